"""The Cohen-Friendly association plot."""

from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import Names
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import Paint, Paints, rects, segments
from crosstile.drawing.scales import Categories
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import EDGE, PAPER
from crosstile.plots.captions import LOWEST_CAPTIONED, Values, captions, value_writer
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.tile import flat_grid, headers
from crosstile.stats.cellfit import CellFit
from crosstile.stats.residuals import pearson
from crosstile.tables.table import Table

_LINE = 14


def association_plot(
    table: Table | CellFit,
    *,
    rows: Names | None = None,
    columns: Names | None = None,
    values: Values = "residual",
    **options: Unpack[DisplayOptions],
) -> Figure:
    """A bar per cell, above or below its row's line, with area proportional to observed − expected.

    Heights are Pearson residuals and widths the roots of expected counts. The arguments are those of `tile`.

    >>> import crosstile as ct
    >>> ct.association_plot(ct.datasets.hair_eye(), by="Sex")
    <Figure: Association plot of Hair by Eye by Sex, 592 cases>
    """
    layout = partial(association_layout, rows=rows, columns=columns, values=values)
    return replace(ASSOCIATION, layout=layout)(table, **options)


def association_layout(
    shaded: Shaded,
    size: Size,
    rows: Names | None = None,
    columns: Names | None = None,
    values: Values = "residual",
) -> Scene:
    table = shaded.table
    (down, row, n_rows), (across, column, n_columns) = flat_grid(table, rows, columns)
    above, below, widest = np.zeros(n_rows), np.zeros(n_rows), np.zeros(n_columns)
    heights, widths = (shaded.of_peers(figure).reshape(-1, table.size) for figure in (_heights, _widths))
    np.maximum.at(above, row, heights.max(axis=0))
    np.maximum.at(below, row, -heights.min(axis=0))
    np.maximum.at(widest, column, widths.max(axis=0))
    (y_edges, y_unit), (x_edges, x_unit) = _lanes(above + below), _lanes(widest)
    baselines = _middles(y_edges) + (above - below) / 2 * y_unit
    left = _on(headers(table, down), y_edges)
    if left:  # A row's name belongs by its line.
        reach = np.minimum(baselines - y_edges[:-1], y_edges[1:] - baselines)
        left[-1] = replace(left[-1], start=baselines - reach, end=baselines + reach)
    frame = PlotArea(size, left=left, top=_on(headers(table, across), x_edges))

    lines = baselines * frame.height
    centres, area = _middles(x_edges)[column] * frame.width, frame.width * frame.height
    width, rise = (
        _widths(shaded) * x_unit * frame.width,
        _heights(shaded) * y_unit * frame.height,
    )
    top = lines[row] - np.maximum(rise, 0)
    bars = rects(centres - width / 2, top, width, np.abs(rise), shaded.paints(area), shaded.link, name=TILES)
    value = value_writer(shaded, values)
    # A bar too low for its value has it across the line, if that side of its lane has the room.
    across_line = np.where(rise > 0, y_edges[1:][row] - baselines[row], baselines[row] - y_edges[:-1][row])
    low = (
        (np.abs(rise) < LOWEST_CAPTIONED)
        & (across_line * frame.height >= _LINE)
        & (shaded.expected.ravel() > 0)
    )
    lane, y = np.diff(x_edges)[column] * frame.width, lines[row] - np.where(rise > 0, -2, _LINE + 2)
    plates = rects(
        centres - lane / 2, y, lane * low, _LINE, Paints([Paint(PAPER)], np.zeros(table.size, int))
    )
    return frame.scene(
        [
            segments(0, lines, frame.width, lines, Paint(stroke=EDGE, width=0.8)),
            bars,
            shaded.zero_marks(centres, lines[row], shaded.observed, area),
            *captions(bars, value),
            *captions(plates, value),
        ]
    )


def _widths(shaded: Shaded) -> Array:
    return np.sqrt(shaded.expected.ravel())


def _heights(shaded: Shaded) -> Array:
    return np.nan_to_num(pearson(shaded.observed, shaded.expected).ravel()).round(12)


def _lanes(needs: Array) -> tuple[Array, float]:
    """The edges of lanes that hold `needs` with a margin, and what one unit takes, as shares of the side."""
    edges = np.cumsum([0, *(needs + (needs.mean() * 0.22 or 1))])
    return edges / edges[-1], float(1 / edges[-1])


def _middles(edges: Array) -> Array:
    return np.asarray((edges[:-1] + edges[1:]) / 2)


def _on(tiers: list[Categories], edges: Array) -> list[Categories]:
    """Move evenly nested headers on to uneven lanes."""
    bounds = [edges[:: (len(edges) - 1) // len(tier.names)] for tier in tiers]
    return [replace(tier, start=at[:-1], end=at[1:]) for tier, at in zip(tiers, bounds, strict=True)]


ASSOCIATION = Display("Association plot", association_layout, draws_fit=True)
