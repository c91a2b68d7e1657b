"""The regions into which a rule divides a rectangle, as polygons and boundary lines."""

from collections.abc import Callable, Sequence
from typing import cast

import numpy as np
from contourpy import contour_generator

from crosstile.arrays import Array
from crosstile.drawing.marks import Mark, Paint, Paths

Rule = Callable[[Array, Array], Array]
"""From x and y, in pixels, to the position of the region that each point lies in."""

_HALVINGS = 6


def regions(
    rule: Rule, width: float, height: float, fills: Sequence[Paint], line: Paint, cells: int = 200
) -> list[Mark]:
    """Ask `rule` on a grid with `cells` along its longer side, then find where on each grid line it changes.

    Only the rule's answers are used, so boundaries are as smooth or as sharp as the rule's own.
    """
    spans = np.array([width, height])
    columns, rows = counts = np.maximum(np.rint(cells * spans / spans.max()), 2).astype(int)
    step = spans / counts
    x, y = np.meshgrid(np.arange(columns + 1) * step[0], np.arange(rows + 1) * step[1])
    winners = rule(x.ravel(), y.ravel()).reshape(x.shape)
    nudges = _nudges(rule, winners, step)

    def mark(shapes: Sequence[Array], paint: Paint, closed: bool) -> Paths:
        # Contours of a yes-or-no grid pass through the middles of grid lines: whole numbers, when doubled.
        corners = np.concatenate(shapes)
        doubled = np.rint(2 * corners).astype(int)
        placed = (corners + doubled % 2 * nudges[doubled[:, 1], doubled[:, 0], None]) * step
        return Paths(placed[:, 0], placed[:, 1], np.array([len(shape) for shape in shapes]), paint, closed)

    present = np.flatnonzero(np.bincount(winners.ravel())).tolist()
    areas, lines = [], []
    for position in present:
        contours = contour_generator(z=winners == position, fill_type="OuterOffset", line_type="Separate")
        polygons = cast("tuple[list[Array], list[Array]]", contours.filled(0.5, 2))
        shapes = [_bridged(*polygon, counts) for polygon in zip(*polygons, strict=True)]
        areas.append(mark(shapes, fills[position], closed=True))
        if position != present[-1]:  # The last region's boundary is made of the others'.
            lines += cast("list[Array]", contours.lines(0.5))
    return [*areas, mark(lines, line, closed=False)] if lines else [*areas]


def _nudges(rule: Rule, winners: Array, step: Array) -> Array:
    """On the doubled grid, how far past the middle of each grid line the rule changes, by bisection."""
    across, down = np.argwhere(winners[:, 1:] != winners[:, :-1]), np.argwhere(winners[1:] != winners[:-1])
    row, column = np.concatenate([across, down]).T
    is_down = np.repeat([0, 1], [len(across), len(down)])
    share, start = np.full(len(row), 0.5), winners[row, column]
    for halving in range(_HALVINGS if len(row) else 0):
        same = rule((column + share * (1 - is_down)) * step[0], (row + share * is_down) * step[1]) == start
        share += (same - 0.5) / 2 ** (halving + 1)
    nudges = np.zeros(2 * np.array(winners.shape), np.float32)
    nudges[2 * row + is_down, 2 * column + 1 - is_down] = share - 0.5
    return nudges


def _bridged(corners: Array, offsets: Array, counts: Array) -> Array:
    """An outline and its holes as one polygon, joined by bridges of no width, with no idle corners."""
    outline, *holes = np.split(corners, offsets[1:-1])
    on_border = (outline == 0) | (outline == counts)
    idle = (on_border[:-2] & (outline[:-2] == outline[1:-1]) & (outline[1:-1] == outline[2:])).any(axis=1)
    outline = np.delete(outline, np.flatnonzero(idle) + 1, axis=0)
    return np.concatenate([outline, *(part for hole in holes for part in (hole, outline[:1]))])
