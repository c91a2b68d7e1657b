"""Marks to SVG. Shapes of one paint share one path, since a page pays for elements, not for shapes."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from crosstile.arrays import Array
from crosstile.drawing.marks import SHAPES, Buttons, Link, Mark, Paint, Paints, Paths, Points, Rects, Texts
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import DARK, FONT, PAPER, dark_rules

THEMES = ("light", "dark", "auto")

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_COLOUR = re.compile(r'(?<= )(fill|stroke)="(#[0-9a-f]{6})"')


def printable(text: str) -> str:
    """Control characters as spaces: XML forbids them, and they crash Vega's renderer."""
    return _NOT_IN_XML.sub(" ", text)


@lru_cache(maxsize=20_000)
def escape(text: str) -> str:
    """Users' text, safe between tags and in attributes, in HTML and XML alike."""
    return html.escape(printable(text))


def link_attribute(link: Link, links: list[Link]) -> str:
    """Name a link by its place in `links`, adding it if it is new."""
    if link not in links:
        links.append(link)
    return f' data-link="{links.index(link)}"'


def to_svg(scene: Scene, description: str, links: list[Link] | None = None) -> str:
    """Write a scene. For a live page, pass `links` to collect what the shapes stand for."""
    width, height = int(np.ceil(scene.width)), int(np.ceil(scene.height))
    interactive = links is not None and any(isinstance(mark, Buttons) for mark in scene.marks)
    role = "group" if interactive else "img"
    body = "".join(_element(mark, links) for mark in scene.marks)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="{role}"'
        f' viewBox="0 0 {width} {height}" aria-label="{escape(description)}" font-family="{FONT}">'
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>{body}</svg>'
    )


def themed(svg: str, theme: str) -> str:
    """Recolour an SVG for a dark page, or with "auto" let it follow the page that shows it."""
    if theme == "dark":
        return _COLOUR.sub(lambda found: f'{found[1]}="{DARK.get(found[2], found[2])}"', svg)
    if theme == "auto":
        rules = dark_rules(dict.fromkeys(colour for _, colour in _COLOUR.findall(svg)))
        return (
            f"{svg.removesuffix('</svg>')}<style>@media (prefers-color-scheme:dark){{{rules}}}</style></svg>"
        )
    return svg


@lru_cache(maxsize=256)
def outline(shape: str, radius: float) -> str:
    return re.sub(r"\{(.*?)\}", lambda size: f"{float(size[1]) * radius:.4g}", SHAPES[shape])


def _element(mark: Mark, links: list[Link] | None) -> str:
    if isinstance(mark, Texts):
        return _texts(mark)
    if isinstance(mark, Buttons):
        return "" if links is None else _buttons(mark)
    assert isinstance(mark, Rects | Points | Paths)
    keys = mark.link_keys() if links is not None and mark.link else None
    elements = []
    for paint, shapes in _by_paint(mark):
        named = (
            ""
            if keys is None
            else f' data-keys="{("%d " * len(shapes) % tuple(keys[shapes].tolist()))[:-1]}"'
        )
        elements.append(f'<path{_attributes(paint)}{named} d="{_outlines(mark, shapes)}"/>')
    linked = link_attribute(mark.link, links) if links is not None and mark.link else ""
    return f"<g{linked}>{''.join(elements)}</g>" if linked else "".join(elements)


def drawn(mark: Rects | Points | Paths) -> Array:
    """Which shapes there is anything to draw for: not those of no area, nor those at undefined places."""
    finite: Array = np.isfinite(mark.x + mark.y)
    if isinstance(mark, Paths):
        return (
            np.logical_and.reduceat(finite, np.cumsum(mark.lengths) - mark.lengths) if len(mark) else finite
        )
    return finite & (np.abs(mark.width * mark.height) > 0) if isinstance(mark, Rects) else finite


def _by_paint(mark: Rects | Points | Paths) -> Iterator[tuple[Paint, Array]]:
    paints = mark.paint if isinstance(mark.paint, Paints) else Paints([mark.paint], np.zeros(len(mark), int))
    shown, index = drawn(mark), paints.index.ravel()
    for position in np.flatnonzero(np.bincount(index[shown])).tolist():
        paint, shapes = paints.palette[position], np.flatnonzero(shown & (index == position))
        if paint.opacity < 1 and isinstance(mark, Points):  # Overlaps darken only between elements.
            yield from ((paint, shapes[layer::16]) for layer in range(min(16, len(shapes))))
        else:
            yield paint, shapes


def _outlines(mark: Rects | Points | Paths, shapes: Array) -> str:
    """Path data in which each shape, and nothing else, begins with a capital M."""
    if isinstance(mark, Paths):
        end = "z" if mark.closed else ""
        template = "".join(f"M%.2f %.2f{'L%.2f %.2f' * (n - 1)}{end}" for n in mark.lengths[shapes].tolist())
        chosen = np.zeros(len(mark), dtype=bool)
        chosen[shapes] = True
        columns, shapes = [mark.x, mark.y], np.repeat(chosen, mark.lengths)
    elif isinstance(mark, Rects):
        template = "M%.2f %.2fh%.2fv%.2fh%.2fz" * len(shapes)
        columns = [mark.x, mark.y, mark.width, mark.height, -mark.width]
    else:
        template, columns = f"M%.2f %.2f{outline(mark.shape, mark.radius)}" * len(shapes), [mark.x, mark.y]
    return template % tuple(np.array(columns).T[shapes].ravel().tolist())


@lru_cache(maxsize=512)
def _attributes(paint: Paint) -> str:
    attributes = f' fill="{escape(paint.fill or "none")}"'
    if paint.stroke:
        attributes += f' stroke="{escape(paint.stroke)}" stroke-width="{paint.width:g}"'
        attributes += ' stroke-linejoin="round"' if paint.width > 1.5 else ""
        attributes += ' stroke-dasharray="4 2.5"' if paint.dashed else ""
    return attributes + (f' opacity="{paint.opacity:g}"' if paint.opacity < 1 else "")


def _texts(mark: Texts) -> str:
    if not len(mark):
        return ""
    x, y = (-mark.y, mark.x) if mark.upright else (mark.x, mark.y)
    baseline = y + 0.35 * mark.size
    lines = "".join(
        f'<text x="{left:.1f}" y="{top:.1f}">{escape(text)}</text>'
        for left, top, text in zip(x.tolist(), baseline.tolist(), mark.texts, strict=True)
    )
    extras = (' font-weight="bold"' if mark.bold else "") + (
        ' transform="rotate(-90)"' if mark.upright else ""
    )
    return (
        f'<g fill="{mark.colour}" font-size="{mark.size:g}" text-anchor="{mark.anchor}"{extras}>{lines}</g>'
    )


def _buttons(mark: Buttons) -> str:
    return "".join(
        f'<path d="M{x:.1f} {y:.1f}l{dx:.1f} {dy:.1f}" stroke="transparent" stroke-width="{mark.thickness:g}"'
        f' role="button" tabindex="0" data-action="{mark.action}" data-value="{i}">'
        f"<title>{escape(label)}</title></path>"
        for i, (x, y, dx, dy, label) in enumerate(
            zip(mark.x, mark.y, mark.dx, mark.dy, mark.labels, strict=True)
        )
    )
