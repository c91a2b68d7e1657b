"""The agreement plot."""

from collections.abc import Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import name_list, require_choice
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, swatch
from crosstile.drawing.marks import Link, Mark, Paint, Paints, rects, segments
from crosstile.drawing.scales import Categories
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import BLUE, EDGE, GRID, ORANGE, POSITIVE, WASH
from crosstile.plots.captions import captions
from crosstile.plots.finishing import finished, no_cases
from crosstile.plots.panelled import by_panel, count_link, described, panel_keys, square_panels, square_size
from crosstile.plots.shaded import require_drawable
from crosstile.plots.wedges import captioned
from crosstile.stats.raters.agreement import Agreement, bangdiwala_of, default_credit, near_diagonal
from crosstile.stats.raters.kappa import Kappa
from crosstile.stats.raters.square import missing_order
from crosstile.stats.raters.symmetry import MarginalHomogeneity
from crosstile.stats.two_way import By
from crosstile.tables.table import Table

_POSSIBLE = Paint(WASH, EDGE)
_EVEN = Paint(stroke=ORANGE, width=1.5, dashed=True)


def plot_agreement(
    result: Agreement | Kappa | MarginalHomogeneity,
    *,
    by: By = None,
    title: str | None = None,
    width: float | None = None,
    height: float = 360,
) -> Figure:
    """Bangdiwala's plot: a box per level, as wide and high as the raters' totals, filled as they agree.

    Boxes that leave the diagonal show that one rater favours one end of the scale.

    Args:
        by: Strata to give a panel each; by default those that the result was given as `by`.
        height: The most that a panel's square may measure.
    """
    outer = result.by if by is None else name_list(by)
    for name in outer:
        require_choice("variable for by", name, result.table.names[2:])
    table = result.table.margin(*result.table.names[:2], *outer)
    size = square_size(bool(outer), width, height, alone=560)
    credit = credit_of(result)
    scene = finished(agreement_layout(table, size, credit), title, agreement_key(table, size.width, credit))
    return Figure(scene, described("Agreement plot", table))


def credit_of(result: Agreement | Kappa | MarginalHomogeneity) -> tuple[float, ...]:
    return result.credit if isinstance(result, Agreement) else default_credit(result.table)


def agreement_layout(
    table: Table, size: Size, credit: Sequence[float] = (), link: Link | None = None, caption: bool = True
) -> Scene:
    """The plot of a square table without its key, with a panel per stratum."""
    require_drawable(table)
    counts, keys, cells = by_panel(table.counts, 2), panel_keys(table, 2), link or count_link(table)
    plain, weighted = bangdiwala_of(counts), bangdiwala_of(counts, credit)

    def draw(at: int, room: Size) -> Scene:
        if not counts[at].any():
            return no_cases(room)
        frame = _frame(table, counts[at], room)
        scene = frame.scene(_marks(counts[at], frame.height, len(credit), cells, keys[at]))
        figures = f"B = {phrasing.number(plain[at])}"
        figures += f", weighted {phrasing.number(weighted[at])}" * bool(credit)
        return captioned(scene, [figures], scene.origin[0] + frame.width / 2) if caption else scene

    return square_panels(table, 2, draw, size, 130 if len(counts) > 6 else 220)


def agreement_key(table: Table, width: float, credit: Sequence[float] = ()) -> Scene:
    names = ["agree", *(f"within {phrasing.counted(i + 1, 'step')}" for i in range(len(credit)))]
    keys = [swatch(name, paint) for name, paint in zip(names, _paints(len(credit)), strict=False)]
    keys += [swatch("the raters' totals", _POSSIBLE), swatch("equal totals", _EVEN, "line")]
    unordered = "The levels are in no known order, so near misses are not shown." * bool(missing_order(table))
    return key_and_notes(keys, [unordered, table.missing_note], width)


def _paints(steps: int) -> list[Paint]:
    """For exact agreement, each step away from it, and the rest."""
    near = [Paint(POSITIVE[max(5 - 2 * step, 0)]) for step in range(steps)]
    return [Paint(BLUE), *near, Paint(WASH)]


def _frame(table: Table, counts: Array, size: Size) -> PlotArea:
    rows, columns = table.variables[:2]
    up, across = (np.cumsum([0, *counts.sum(axis)]) / counts.sum() for axis in (1, 0))
    left = [Categories(rows.name, rows.labels[::-1], 1 - up[:0:-1], 1 - up[-2::-1])]
    bottom = [Categories(columns.name, columns.labels, across[:-1], across[1:])]
    side = min(size.width if size.inner else PlotArea(size, left).width, size.height)
    return PlotArea(Size(side, side, inner=True), left, bottom=bottom)


def _marks(counts: Array, side: float, steps: int, link: Link, keys: Array) -> list[Mark]:
    lengths, palette = counts * (side / counts.sum()), _paints(steps)
    heights, widths, agreed = lengths.sum(1), lengths.sum(0), lengths.diagonal()
    left, bottom = np.cumsum(widths) - widths, np.cumsum(heights) - heights

    def boxes(
        x: Array, y: Array, width: Array, height: Array, paint: Paint | Paints, at: Array | None = None
    ) -> Mark:
        return rects(x, side - y - height, width, height, paint, None if at is None else link, at)

    marks = [rects(0, 0, side, side, Paint(stroke=GRID)), boxes(left, bottom, widths, heights, Paint(WASH))]
    for step in range(steps, 0, -1):
        (below, height), (before, width) = near_diagonal(lengths, step), near_diagonal(lengths.T, step)
        marks.append(boxes(left + before, bottom + below, width, height, palette[step]))

    # Each disagreement is a strip beside one dark square and above or below another, there to be hovered.
    x, y = left + lengths.cumsum(0) - lengths, bottom[:, None] + lengths.cumsum(1) - lengths
    row, column = np.nonzero(lengths * (1 - np.eye(len(lengths))))
    paints = Paints(palette, np.minimum(np.abs(row - column), steps + 1))
    off, at = lengths[row, column], keys[row, column]
    marks.append(boxes(x[row, column], y[column, column], off, agreed[column], paints, at))
    marks.append(boxes(x[row, row], y[row, column], agreed[row], off, paints, at))

    dark = Paints(palette, np.zeros(len(lengths), int))
    squares = rects(x.diagonal(), side - y.diagonal() - agreed, agreed, agreed, dark, link, keys.diagonal())
    return [
        *marks,
        segments(0, side, side, 0, _EVEN),
        squares,
        boxes(left, bottom, widths, heights, Paint(stroke=EDGE)),
        *captions(squares, lambda level: phrasing.count(counts[level, level])),
    ]
