"""Grouped bars."""

from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import rects
from crosstile.drawing.scales import Categories, Linear
from crosstile.drawing.scene import Scene
from crosstile.plots.captions import Values, captions, tells_of_fit, value_writer
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.tile import headers
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table


def bars(table: Table | CellFit, *, values: Values = True, **options: Unpack[DisplayOptions]) -> Figure:
    """A bar per cell, grouped by every variable but the last, which gives the colours.

    Give a `model`, a fit or a `shading` to colour by residual instead. `values` is as for `mosaic`.

    >>> import crosstile as ct
    >>> ct.bars(ct.datasets.hair_eye().margin("Hair", "Eye"))
    <Figure: Bar chart of Hair by Eye, 592 cases>
    """
    layout = partial(bars_layout, values=values)
    return replace(BARS, layout=layout, draws_fit=tells_of_fit(values))(table, **options)


def bars_layout(shaded: Shaded, size: Size, values: Values = True) -> Scene:
    table = shaded.table
    *groups, inner = headers(table, table.names)
    group, place = np.divmod(np.arange(table.size), table.shape[-1])
    step = 1 / (table.size * 1.2)
    start = (group * 1.2 * table.shape[-1] + 0.1 * table.shape[-1] + place) * step
    named_by_colour = shaded.scheme == inner.title and groups
    tiers = (
        groups if named_by_colour else [*groups, Categories(inner.title, inner.names, start, start + step)]
    )
    tallest = shaded.largest_count
    axes = Axes(size, tiers, Linear("Count", 0, tallest * 1.04, whole=table.counts.dtype.kind == "i"))

    width, area = step * axes.width, axes.width * axes.height
    gap = min(width * 0.08, 6)
    x, y = start * axes.width + gap / 2, axes.y(shaded.observed.ravel())
    paints = shaded.paints(area * min(width / 12, 1) ** 2)
    tiles = rects(x, y, width - gap, axes.height - y, paints, shaded.link, name=TILES)
    zeros = shaded.zero_marks(
        x + (width - gap) / 2, y, shaded.observed, min(area, table.size * (4 * width) ** 2)
    )
    return axes.scene([tiles, zeros, *captions(tiles, value_writer(shaded, values))])


BARS = Display("Bar chart", bars_layout, aspect=0.45, response=True)
