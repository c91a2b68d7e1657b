"""A plotting area with labelled sides. The area gives up as much room as the labels need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.drawing.labels import Band, Side
from crosstile.drawing.marks import TEXT_SIZE, Mark, Paint, segments, texts
from crosstile.drawing.scales import Linear, Scale
from crosstile.drawing.scene import Scene
from crosstile.drawing.text import LINE_SPACING, wrap
from crosstile.drawing.theme import GRID, INK


@dataclass(frozen=True)
class Size:
    """The width of a whole plot and the height of its plotting area, in pixels.

    With `inner`, the width too is the area's, so that panels can share a scale.
    """

    width: float
    height: float
    inner: bool = False


class PlotArea:
    """Each side takes a list of scales, the outermost first. `width` and `height` are the area's."""

    def __init__(
        self,
        size: Size,
        left: Sequence[Scale] = (),
        top: Sequence[Scale] = (),
        right: Sequence[Scale] = (),
        bottom: Sequence[Scale] = (),
    ) -> None:
        self.height = size.height
        room = min(max(size.width * 0.4 / max(len(left) + len(right), 1.4), 44), 170)
        self._left, self._right = (
            _side(left, "left", self.height, room),
            _side(right, "right", self.height, room),
        )
        beside = self._left.thickness + self._right.thickness
        self.width = size.width if size.inner else max(size.width - beside, 60)
        room = 130 if len(top) + len(bottom) < 3 and not size.inner else 90
        self._top, self._bottom = (
            _side(top, "top", self.width, room),
            _side(bottom, "bottom", self.width, room),
        )

    def scene(self, marks: Iterable[Mark]) -> Scene:
        """The labels, around `marks` that are placed relative to the area's top left corner."""
        x, y = self._left.thickness, self._top.thickness
        moved = [mark.moved(x, y) for mark in (*marks, *self._left.marks, *self._top.marks)]
        moved += [mark.moved(x + self.width, y) for mark in self._right.marks]
        moved += [mark.moved(x, y + self.height) for mark in self._bottom.marks]
        return Scene(
            x + self.width + self._right.thickness, y + self.height + self._bottom.thickness, moved, (x, y)
        )


class Axes(PlotArea):
    """A frame with one scale each way and grid lines. `equal` gives both the same pixels per unit."""

    def __init__(self, size: Size, x: Scale | Sequence[Scale], y: Scale, *, equal: bool = False) -> None:
        tiers = list(x) if isinstance(x, Sequence) else [x]
        if equal and isinstance(x, Linear) and isinstance(y, Linear):
            size = size if size.inner else replace(size, width=size.width - 64, inner=True)
            per_pixel = max((x.high - x.low) / size.width, (y.high - y.low) / size.height)
            tiers, y = [x.widened(per_pixel * size.width)], y.widened(per_pixel * size.height)
        super().__init__(size, left=[y], bottom=tiers)
        self.x_scale, self.y_scale = tiers[-1], y

    def x(self, values: ArrayLike) -> Array:
        return self.x_scale.share(values) * self.width

    def y(self, values: ArrayLike) -> Array:
        share = self.y_scale.share(values)
        return np.asarray((1 - share if isinstance(self.y_scale, Linear) else share) * self.height)

    def scene(self, marks: Iterable[Mark]) -> Scene:
        lines, paint = [], Paint(stroke=GRID)
        if isinstance(self.x_scale, Linear):
            x = self.x_scale.labelled_ticks(self.width, horizontal=True)[0] * self.width
            lines.append(segments(x, 0, x, self.height, paint))
        if isinstance(self.y_scale, Linear):
            y = (1 - self.y_scale.labelled_ticks(self.height, horizontal=False)[0]) * self.height
            lines.append(segments(0, y, self.width, y, paint))
        return super().scene([*lines, *marks])


def _side(scales: Sequence[Scale], side: Side, length: float, room: float) -> Band:
    horizontal, outward = side in ("top", "bottom"), -1 if side in ("left", "top") else 1
    marks: list[Mark] = []
    headings: list[str] = []
    reach = 0.0
    for depth, scale in enumerate(reversed(scales)):
        band = scale.band(side, length, room, outer=depth > 0)
        shift = (0, reach * outward) if horizontal else (reach * outward, 0)
        marks += [mark.moved(*shift) for mark in band.marks]
        headings.insert(0, scale.heading(band.complete))
        reach += band.thickness
    if title := " / ".join(filter(None, headings)):
        lines, step = wrap(title, int(length), 3, bold=True), TEXT_SIZE * LINE_SPACING
        reach += (2 if horizontal else 6) + len(lines) * step
        across = (np.arange(len(lines)) + 0.5) * step + (-reach if outward < 0 else reach - len(lines) * step)
        x, y = np.broadcast_arrays(length / 2, across)[:: 1 if horizontal else -1]
        marks.append(texts(x, y, lines, INK, bold=True, upright=not horizontal))
    return Band(max(reach, 4), marks)
