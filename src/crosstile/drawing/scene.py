"""A scene is marks in a box. Scenes are put together in rows, columns and grids."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from crosstile.drawing.marks import TEXT_SIZE, Mark, Paint, rects, texts
from crosstile.drawing.text import LINE_SPACING, width_of, wrap
from crosstile.drawing.theme import INK, WASH


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    marks: Sequence[Mark] = ()
    origin: tuple[float, float] = (0, 0)
    """The top left corner of the plotting area, on which grids align."""


def place(scenes: Iterable[tuple[Scene, float, float]]) -> Scene:
    """Put each scene at its x and y. The last one's plotting area becomes that of the whole."""
    placed = list(scenes)
    if not placed:
        return Scene(0, 0)
    last, last_x, last_y = placed[-1]
    return Scene(
        max(x + scene.width for scene, x, _ in placed),
        max(y + scene.height for scene, _, y in placed),
        [mark.moved(x, y) if x or y else mark for scene, x, y in placed for mark in scene.marks],
        (last_x + last.origin[0], last_y + last.origin[1]),
    )


def padded(scene: Scene, margin: float) -> Scene:
    inner = place([(scene, margin, margin)])
    return Scene(inner.width + margin, inner.height + margin, inner.marks, inner.origin)


def stack(scenes: Iterable[Scene], gap: float = 8) -> Scene:
    """One below another. Empty scenes take no room."""
    filled = [scene for scene in scenes if scene.height]
    tops = np.cumsum([0, *(scene.height + gap for scene in filled)])
    return place((scene, 0, top) for scene, top in zip(filled, tops, strict=False))


def flow(scenes: Iterable[Scene], width: float, gap: float = 16, line_gap: float = 4) -> Scene:
    """Side by side, starting a new line when `width` is used up."""
    placed, x, top, bottom = [], 0.0, 0.0, 0.0
    for scene in scenes:
        if x and x + scene.width > width:
            x, top = 0, bottom + line_gap
        placed.append((scene, x, top))
        x, bottom = x + scene.width + gap, max(bottom, top + scene.height)
    return place(placed)


def grid(scenes: Sequence[Scene], columns: int, gap: float = 14) -> Scene:
    """Rows of `columns` scenes, with their plotting areas in line."""

    def offsets(lanes: list[Sequence[Scene]], axis: int) -> list[float]:
        starts, edge = [], 0.0
        for lane in lanes:
            starts.append(edge + max(scene.origin[axis] for scene in lane))
            edge = starts[-1] + gap + max((s.width, s.height)[axis] - s.origin[axis] for s in lane)
        return starts

    lefts = offsets([scenes[i::columns] for i in range(min(columns, len(scenes)))], 0)
    tops = offsets([scenes[i : i + columns] for i in range(0, len(scenes), columns)], 1)
    return place(
        (scene, lefts[i % columns] - scene.origin[0], tops[i // columns] - scene.origin[1])
        for i, scene in enumerate(scenes)
    )


def paragraph(
    text: str, width: float, colour: str = INK, size: float = TEXT_SIZE, bold: bool = False, most: int = 8
) -> Scene:
    """Text wrapped to `width`, in at most `most` lines."""
    if not text:
        return Scene(0, 0)
    lines, step = wrap(text, width, most, size, bold), size * LINE_SPACING + 1
    mark = texts(0, (np.arange(len(lines)) + 0.5) * step, lines, colour, size, "start", bold)
    return Scene(max(width_of(line, size, bold) for line in lines), len(lines) * step, [mark])


def titled(scene: Scene, title: str, clearance: float = 0) -> Scene:
    """A panel under a strip with its heading, with at least `clearance` between strip and plotting area."""
    if not title:
        return scene
    heading = padded(paragraph(title, scene.width - 8, bold=True, most=3), 3)
    strip = Scene(scene.width, heading.height, [rects(0, 0, scene.width, heading.height, Paint(WASH))])
    top = strip.height + 3 + max(clearance - scene.origin[1], 0)
    return place([(strip, 0, 0), (heading, (scene.width - heading.width) / 2, 0), (scene, 0, top)])
