"""The tile plot."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Unpack

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import Names
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import Paint, rects, segments
from crosstile.drawing.scales import Categories, nested
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import GRID
from crosstile.plots.captions import Values, captions, tells_of_fit, value_writer
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table


def tile(
    table: Table | CellFit,
    *,
    rows: Names | None = None,
    columns: Names | None = None,
    values: Values = True,
    **options: Unpack[DisplayOptions],
) -> Figure:
    """The pivot table as a picture: a tile in each cell, with area proportional to its count.

    Args:
        table: A table, or a fit to shade by.
        rows, columns: The variables down the side and across the top; by default, half each.
        values: What to write in tiles, as for `mosaic`.
        options: `model`, `residual`, `shading`, `cutoff`, `by`, `scale`, `title`, `width` and `height`.

    >>> import crosstile as ct
    >>> cells = ct.tile(ct.datasets.hair_eye().margin("Hair", "Eye")).cells
    >>> cells.loc[cells.width.idxmax(), ["Hair", "Eye"]].tolist()
    ['Brown', 'Brown']
    """
    layout = partial(tile_layout, rows=rows, columns=columns, values=values)
    return replace(TILE, layout=layout, draws_fit=tells_of_fit(values))(table, **options)


def headers(table: Table, names: Sequence[str]) -> list[Categories]:
    return nested([(name, table.variable(name).labels) for name in names])


class Lanes(NamedTuple):
    """The rows or the columns of a flat table."""

    names: Sequence[str]
    of_cell: Array
    number: int


def flat_grid(table: Table, rows: Names | None, columns: Names | None) -> tuple[Lanes, Lanes]:
    """Each cell's row and column when the table is laid flat."""
    down, across = table.split_axes(rows, columns)
    if left_out := [name for name in table.names if name not in (*down, *across)]:
        raise ValueError(f"{left_out[0]!r} is in neither rows nor columns. Add it, or sum over it first.")
    indices = np.indices(table.shape).reshape(table.ndim, -1)

    def lanes(names: Sequence[str]) -> Lanes:
        position, number = np.zeros(table.size, dtype=int), 1
        for axis in map(table.axis, names):
            position, number = position * table.shape[axis] + indices[axis], number * table.shape[axis]
        return Lanes(names, position, number)

    return lanes(down), lanes(across)


def tile_layout(
    shaded: Shaded, size: Size, rows: Names | None = None, columns: Names | None = None, values: Values = True
) -> Scene:
    table = shaded.table
    (down, row, n_rows), (across, column, n_columns) = flat_grid(table, rows, columns)
    size = size if size.inner else replace(size, height=min(size.height, n_rows * 130))
    frame = PlotArea(size, left=headers(table, down), top=headers(table, across))
    cell_width, cell_height, area = frame.width / n_columns, frame.height / n_rows, frame.width * frame.height
    x, y = (column + 0.5) * cell_width, (row + 0.5) * cell_height

    side = np.sqrt(shaded.observed.ravel() / shaded.largest_count)
    width, height = (side * (length - min(6, length / 8)) for length in (cell_width, cell_height))
    tiles = rects(x - width / 2, y - height / 2, width, height, shaded.paints(area), shaded.link, name=TILES)

    xs, ys = _rules(table, across, frame.width), _rules(table, down, frame.height)
    rules = [
        segments(xs, 0, xs, frame.height, Paint(stroke=GRID)),
        segments(0, ys, frame.width, ys, Paint(stroke=GRID)),
    ]
    inside = captions(tiles, value_writer(shaded, values), cell_size=(cell_width, cell_height))
    return frame.scene([*rules, tiles, shaded.zero_marks(x, y, shaded.observed, area), *inside])


def _rules(table: Table, names: Sequence[str], length: float) -> Array:
    """Lines between the finest groups that leave room to see them."""
    groups = np.cumprod([1, *(len(table.variable(name)) for name in names)])
    return np.linspace(0, length, groups[groups * 9 <= length].max(initial=1) + 1)


TILE = Display("Tile plot", tile_layout)
