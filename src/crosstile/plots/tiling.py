"""A table split into labelled tiles: what the mosaic, the sieve and the doubledecker have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import name_list, require_choice
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.labels import Side
from crosstile.drawing.marks import Mark, Rects, rects
from crosstile.drawing.scales import Categories
from crosstile.plots.display import TILES
from crosstile.plots.shaded import Shaded
from crosstile.plots.splitting import Blocks, X, Y, edge_blocks, spacing, split, thinned

Directions = str | Sequence[str]

_DIRECTIONS = {"rows": Y, "columns": X}
_SIDES: dict[int, tuple[Side, Side]] = {X: ("top", "bottom"), Y: ("left", "right")}


def read_directions(directions: Directions, n: int) -> list[int]:
    for direction in name_list(directions):
        require_choice("direction", direction, _DIRECTIONS)
    if isinstance(directions, str):
        return [(_DIRECTIONS[directions] + depth) % 2 for depth in range(n)]
    if len(directions) != n:
        raise ValueError(f"Give a direction for each of the {n} variables, not {len(directions)}.")
    return [_DIRECTIONS[direction] for direction in directions]


@dataclass(frozen=True)
class Tiling:
    shaded: Shaded
    sizes: Array
    ways: Sequence[int]
    steps: Sequence[Blocks]

    @classmethod
    def of(
        cls, shaded: Shaded, sizes: Array, ways: Sequence[int], size: Size, last_gap: bool = True
    ) -> "Tiling":
        gaps = spacing(sizes.shape, ways, (size.width, size.height))
        gaps[-1] *= last_gap
        steps = split(sizes, ways, gaps)
        if len(shaded.peers) > 1:  # So that a case has the same area in every panel.
            steps = thinned(steps, ways[0], sizes.sum() / shaded.largest_total)
        return cls(shaded, sizes, ways, steps)

    def labels(self, depth: int, far: bool) -> Categories:
        """The levels of one variable along the top or left edge, or with `far` the bottom or right."""
        variable, step, way = self.shaded.table.variables[depth], self.steps[depth], self.ways[depth]
        blocks = edge_blocks(self.steps, self.ways, depth, far)
        start = step.start[way].ravel()[blocks]
        names = variable.labels * (len(blocks) // len(variable))
        return Categories(variable.name, names, start, start + step.extent[way].ravel()[blocks])

    def frame(self, size: Size) -> PlotArea:
        """Splits that run the same way take turns between the near side and the far one."""
        sides: dict[str, list[Categories]] = {}
        for depth, way in enumerate(self.ways):
            far = self.ways[:depth].count(way) % 2 == 1
            sides.setdefault(_SIDES[way][far], []).append(self.labels(depth, far))
        return PlotArea(size, **sides)

    def tiles(self, frame: PlotArea) -> Rects:
        pixels, last = np.array([[frame.width], [frame.height]]), self.steps[-1]
        x, y = last.start.reshape(2, -1) * pixels
        width, height = last.extent.reshape(2, -1) * pixels
        paints = self.shaded.paints(frame.width * frame.height)
        return rects(x, y, width, height, paints, self.shaded.link, name=TILES)

    def zeros(self, frame: PlotArea, tiles: Rects, counts: Array) -> Mark:
        x, y = tiles.x + tiles.width / 2, tiles.y + tiles.height / 2
        return self.shaded.zero_marks(x, y, counts, frame.width * frame.height)
