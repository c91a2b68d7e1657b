"""The rootogram of a fitted table."""

from typing import Unpack

import numpy as np

from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint, rects, segments
from crosstile.drawing.scales import root_scale
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import INK, MUTED
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.tile import headers
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table

_EXPECTED = Paint(stroke=INK, width=2)


def rootogram(table: Table | CellFit, **options: Unpack[DisplayOptions]) -> Figure:
    """A bar per cell, hanging from its expected count on a square-root scale.

    A bar that passes the zero line has more cases than expected, and one that stops short has fewer.

    Args:
        table: A table, or a fit.
        options: `model`, `residual`, `shading`, `cutoff`, `title`, `width` and `height`.

    >>> import crosstile as ct
    >>> ct.rootogram(ct.loglinear(ct.datasets.hair_eye(), "joint"))
    <Figure: Rootogram of Hair by Eye by Sex, 592 cases>
    """
    return ROOTOGRAM(table, **options)


def rootogram_layout(shaded: Shaded, size: Size) -> Scene:
    table = shaded.table
    top, length = np.sqrt(shaded.expected.ravel()), np.sqrt(shaded.observed.ravel())
    low, high = min((top - length).min(), 0), top.max()
    spare = (high - low) * 0.04
    scale = root_scale("Count (root scale)", low - spare, high + spare, size.height)
    axes = Axes(size, headers(table, table.names), scale)
    step, area = axes.width / table.size, axes.width * axes.height
    width = min(step * 0.8, 60) if step > 4 else step
    x, y = axes.x(np.arange(table.size)) - width / 2, axes.y(top)
    bars = rects(
        x,
        y,
        width,
        axes.y(top - length) - y,
        shaded.paints(area * min(step / 12, 1) ** 2),
        shaded.link,
        name=TILES,
    )
    return axes.scene(
        [
            bars,
            segments(0, axes.y(0), axes.width, axes.y(0), Paint(stroke=MUTED, width=1.2)),
            segments(x, y, x + width, y, _EXPECTED if step > 4 else Paint(stroke=INK), shaded.link),
            shaded.zero_marks(x + width / 2, y, shaded.observed, min(area, table.size * (step * 4) ** 2)),
        ]
    )


ROOTOGRAM = Display("Rootogram", rootogram_layout, [swatch("expected", _EXPECTED, "line")], aspect=0.4)
