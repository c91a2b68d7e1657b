"""The doubledecker and spine plots: an outcome's shares within each group."""

from dataclasses import replace
from functools import partial
from typing import Unpack

from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.scales import Linear
from crosstile.drawing.scene import Scene
from crosstile.phrasing import percent
from crosstile.plots.captions import Values, captions, tells_of_fit, value_writer
from crosstile.plots.display import Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.splitting import X, Y
from crosstile.plots.tiling import Tiling
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table

_SHARES = Linear("", 0, 1, {quarter / 4: percent(quarter / 4, 0) for quarter in range(5)})


def doubledecker(
    table: Table | CellFit, *, values: Values = "share", **options: Unpack[DisplayOptions]
) -> Figure:
    """A column per group, as wide as the group is large, divided by the last variable: the outcome.

    Colours are the outcome's levels unless you give a `model`, a fit or a `shading`. `values` is as for
    `mosaic`; "share" is the percentage within the column.

    >>> import crosstile as ct
    >>> ct.doubledecker(ct.datasets.ucb_admissions().pivot("Dept", "Gender"))
    <Figure: Doubledecker plot of Dept by Gender by Admit, 4,526 cases>
    """
    layout = partial(doubledecker_layout, values=values)
    return replace(DOUBLEDECKER, layout=layout, draws_fit=tells_of_fit(values))(table, **options)


def spine(table: Table | CellFit, *, values: Values = "share", **options: Unpack[DisplayOptions]) -> Figure:
    """The doubledecker plot of one grouping variable, such as a binned number, and an outcome.

    >>> import crosstile as ct
    >>> ct.spine(ct.table(ct.datasets.arthritis(), "Age", "Improved", bins={"Age": 4}))
    <Figure: Spine plot of Age by Improved, 84 cases>
    """

    def layout(shaded: Shaded, size: Size) -> Scene:
        if shaded.table.ndim != 2:
            raise ValueError(
                f"spine needs a table of 2 variables, besides any in by=; this one has {shaded.table.ndim}. "
                "Keep a group and an outcome with t.margin(group, outcome), or use ct.doubledecker."
            )
        return doubledecker_layout(shaded, size, values)

    display = replace(DOUBLEDECKER, name="Spine plot", layout=layout, draws_fit=tells_of_fit(values))
    return display(table, **options)


def doubledecker_layout(shaded: Shaded, size: Size, values: Values = "share") -> Scene:
    groups = shaded.table.ndim - 1
    tiling = Tiling.of(shaded, shaded.observed, [X] * groups + [Y], size, last_gap=False)
    below = [tiling.labels(depth, far=True) for depth in range(groups)]
    frame = PlotArea(size, left=[_SHARES], right=[tiling.labels(groups, far=True)], bottom=below)
    tiles = tiling.tiles(frame)
    inside = captions(tiles, value_writer(shaded, values))
    return frame.scene([tiles, tiling.zeros(frame, tiles, shaded.observed), *inside])


DOUBLEDECKER = Display("Doubledecker plot", doubledecker_layout, aspect=0.45, response=True)
