"""Wedges of a circle: four in a labelled square, or any number in a ring of groups."""

from collections.abc import Callable, Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Size
from crosstile.drawing.marks import (
    SMALL_TEXT,
    TEXT_SIZE,
    Anchor,
    Link,
    Mark,
    Paint,
    Paints,
    paths,
    rects,
    segments,
    texts,
)
from crosstile.drawing.scene import Scene, place
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import EDGE, GRID, INK, MUTED
from crosstile.tables.variable import Variable

_BAND = 18
_QUARTER = np.pi / 2
_QUADRANTS = np.array([3, 0, 2, 1]) * _QUARTER
"""Where each cell of a 2×2 table begins, clockwise from the top, so that it lies as in the table."""
DIAGONAL = np.array([1, 0, 0, 1])
_NAMED_FROM = 170
"""The least diameter of a ring whose groups have their names beside them, not numbers."""


def arcs(radii: Array, start: Array, sweep: float) -> tuple[Array, Array]:
    """A row of points for each arc about (0, 0). Angles run clockwise from the top."""
    angles = start[:, None] + np.linspace(0, sweep, max(int(sweep * 13), 3))
    radii = np.where(radii > 0, radii, np.nan).reshape(-1, 1)
    return radii * np.sin(angles), -radii * np.cos(angles)


def wedges(radii: Array, start: Array, sweep: float, paint: Paints, link: Link, keys: Array) -> Mark:
    x, y = (np.column_stack([np.zeros(len(start)), part]) for part in arcs(radii, start, sweep))
    return paths(x, y, paint, closed=True, link=link, keys=keys)


def quadrant_wedges(radii: Array, paint: Paints, link: Link, keys: Array) -> Mark:
    return wedges(radii, _QUADRANTS, _QUARTER, paint, link, keys)


def quadrant_arcs(radii: Array, paint: Paint) -> Mark:
    return paths(*arcs(radii, _QUADRANTS, _QUARTER), paint)


def quadrant_frame(
    variables: Sequence[Variable],
    counts: Array,
    largest: Array,
    size: Size,
    draw: Callable[[float], Sequence[Mark]],
) -> Scene:
    """A square with levels on its sides and counts in its corners, around `draw(radius)` about (0, 0).

    The radius keeps clear of the longest number in `largest`, so that panels can share it.
    """
    side = min(size.width - (0 if size.inner else 2 * _BAND), size.height)
    half, font = side / 2, TEXT_SIZE if side > 160 else SMALL_TEXT
    widest = min(max(width_of(phrasing.count(value), font, True) for value in largest.flat), half - 6)
    radius = min(half - 3, float(np.hypot(half - widest - 4, half - font - 4)))
    numbers = [shorten(phrasing.count(value), half - 6, font, True) for value in counts.ravel().tolist()]
    rows, columns = (_side_labels(variable, side, font) for variable in variables)
    ends = np.array([-1, 1])
    marks = [
        segments([-half, 0], [0, -half], [half, 0], [0, half], Paint(stroke=GRID)),
        rects(-half, -half, side, side, Paint(stroke=EDGE)),
        *draw(radius),
        texts(4 - half, ends * (half - font * 0.8), numbers[::2], INK, font, "start", bold=True),
        texts(half - 4, ends * (half - font * 0.8), numbers[1::2], INK, font, "end", bold=True),
        texts(0, ends * (half + _BAND / 2), rows, INK, font),
        texts(ends * (half + _BAND / 2), 0, columns, INK, font, upright=True),
    ]
    centre = half + _BAND
    return Scene(2 * centre, 2 * centre, [mark.moved(centre, centre) for mark in marks], (_BAND, _BAND))


def _side_labels(variable: Variable, room: float, font: float) -> list[str]:
    named = [f"{variable.name}: {label}" for label in variable.labels]
    fits = all(width_of(text, font) <= room for text in named)
    return named if fits else [shorten(label, room, font) for label in variable.labels]


def sides_note(variables: Sequence[Variable]) -> str:
    rows, columns = variables
    return f"Top and bottom: {rows.name}. Left and right: {columns.name}."


def ring(shares: Array, groups: Sequence[str], size: Size, paint: Paints, link: Link, keys: Array) -> Scene:
    """Equal wedges clockwise from the top, with areas in proportion to `shares` of the whole radius."""
    room = min(max(width_of(name) for name in groups), 130, size.width * 0.2) + 8
    diameter = min(size.width - (0 if size.inner else 2 * room), size.height)
    if diameter < _NAMED_FROM:
        groups, room = [str(i + 1) for i in range(len(groups))], _BAND
        diameter = min(size.width - (0 if size.inner else 2 * room), size.height)
    radius, sweep = diameter / 2, 2 * np.pi / shares.size
    edges = np.arange(len(groups)) * 2 * np.pi / len(groups)
    middles = edges + np.pi / len(groups)
    x, y = (radius + 4) * np.sin(middles), -(radius + 8) * np.cos(middles)
    names = np.array([shorten(name, room - 4, SMALL_TEXT) for name in groups], dtype=object)
    sides: dict[Anchor, Array] = {"start": x > 1, "middle": np.abs(x) <= 1, "end": x < -1}
    marks = [
        paths(*arcs(np.array([radius, radius / 2]), np.zeros(2), 2 * np.pi), Paint(stroke=GRID)),
        wedges(radius * np.sqrt(shares), np.arange(shares.size) * sweep, sweep, paint, link, keys),
        segments(0, 0, radius * np.sin(edges), -radius * np.cos(edges), Paint(stroke=EDGE, width=0.7)),
        *(texts(x[on], y[on], names[on].tolist(), INK, SMALL_TEXT, side) for side, on in sides.items()),
    ]
    moved = [mark.moved(radius + room, radius + _BAND) for mark in marks]
    return Scene(diameter + 2 * room, diameter + 2 * _BAND, moved, (room, _BAND))


def captioned(scene: Scene, lines: Sequence[str], centre: float | None = None) -> Scene:
    """A plot over centred lines of text: its headline figure, then any small print."""
    centre = scene.width / 2 if centre is None else centre
    shown = [shorten(line, 2 * (scene.width - centre), SMALL_TEXT) for line in lines]
    caption = [
        texts(centre, 11 + 15 * row, [line], MUTED if row else INK, SMALL_TEXT)
        for row, line in enumerate(shown)
    ]
    return place([(Scene(scene.width, 15 * len(lines) + 4, caption), 0, scene.height), (scene, 0, 0)])
