"""The panels of the table explorer."""

from collections.abc import Sequence
from functools import partial

from crosstile.drawing.figure import Figure
from crosstile.plots.display import Display
from crosstile.plots.mosaic import mosaic_layout
from crosstile.plots.rootogram import ROOTOGRAM
from crosstile.plots.shaded import Shaded, legend
from crosstile.plots.tile import tile_layout
from crosstile.reports.blocks import Report, notes, verdict
from crosstile.reports.fit import caveats
from crosstile.reports.pivot import Pivot
from crosstile.reports.table import count_layer
from crosstile.stats.loglinear import LoglinearFit
from crosstile.widgets.panels import Panel, columns, room

_MOST_CELLS_LISTED = 500
_TILE = Display("Tile plot", tile_layout)


def table_panels(shaded: Shaded, areas: str | float, remarks: Sequence[str], width: float) -> list[Panel]:
    fit, table = shaded.fit, shaded.table
    wide, narrow = columns(width, 0.56, 0.44)
    height = min(max(width * wide * 0.6, 260), 380)

    def plot(name: str, display: Display, share: float, height: float) -> Panel:
        figure = Figure(display.layout(shaded, room(width, share, height)), display.describe(table))
        return Panel(name, figure, share, display.name)

    key = legend([shaded], room(width, wide, 0).width, ROOTOGRAM.keys)
    most = (_MOST_CELLS_LISTED,) * 2 if table.size <= _MOST_CELLS_LISTED else (16, 10)
    cautions = caveats(fit) if isinstance(fit, LoglinearFit) else []
    return [
        plot("mosaic", Display("Mosaic plot", partial(mosaic_layout, areas=areas)), wide, height),
        plot("tile", _TILE, narrow, height),
        Panel("legend", Figure(key, f"Legend for the model {fit.model}"), wide),
        Panel(
            "result",
            Report("", [verdict(fit.test, fit.claim), *notes(" ".join([*remarks, *cautions]))]),
            narrow,
        ),
        plot("rootogram", ROOTOGRAM, wide, height * 0.6),
        Panel("table", Pivot(table, [count_layer(table)], link=shaded.link, most=most), narrow, "Counts"),
    ]
