"""The panels of the table explorer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.scene import paragraph, stack
from crosstile.drawing.theme import MUTED
from crosstile.plots.association_graph import graph_layout
from crosstile.plots.association_plot import ASSOCIATION
from crosstile.plots.bars import BARS
from crosstile.plots.display import Display
from crosstile.plots.doubledecker import DOUBLEDECKER
from crosstile.plots.mosaic import MOSAIC, mosaic_layout
from crosstile.plots.rootogram import ROOTOGRAM
from crosstile.plots.shaded import Shaded, legend
from crosstile.plots.sieve import SIEVE
from crosstile.plots.tile import TILE
from crosstile.reports.blocks import Block, Report, Text, notes, verdict
from crosstile.reports.fit import caveats
from crosstile.reports.pivot import Pivot
from crosstile.reports.table import count_layer
from crosstile.stats.loglinear import LoglinearFit
from crosstile.widgets.panels import Panel, columns, room

DISPLAYS = {
    "mosaic": MOSAIC,
    "tile": TILE,
    "rootogram": ROOTOGRAM,
    "sieve": SIEVE,
    "association": ASSOCIATION,
    "doubledecker": DOUBLEDECKER,
    "bars": BARS,
}
_TITLES = {"table": "Counts", "graph": "Association graph"}
VIEWS = (*DISPLAYS, *_TITLES)

_MOST_CELLS_LISTED = 500


@dataclass(frozen=True)
class TablePanels:
    fit: LoglinearFit
    shaded: Shaded
    areas: str | float

    def page(self, views: Sequence[str], remarks: Sequence[str], width: float) -> list[Panel]:
        """Views two to a row, with the legend and the test under the first row."""
        shares = columns(width, 0.56, 0.44)
        height = min(max(width * shares[0] * 0.6, 260), 380)
        panels = []
        for position, view in enumerate(views):
            share = shares[position % 2] if len(views) > 1 else 1
            title = DISPLAYS[view].name if view in DISPLAYS else _TITLES[view]
            try:
                content = self._content(view)(room(width, share, height))
            except ValueError as refusal:
                content = Text(str(refusal), "note")
            panels.append(Panel(view, content, share, title))
        keys = [key for view in views if view in DISPLAYS for key in DISPLAYS[view].keys_for(self.shaded)]
        key = legend(self.shaded, room(width, shares[0], 0).width, keys)
        result = [verdict(self.fit.test, self.fit.claim), *notes(" ".join([*remarks, *caveats(self.fit)]))]
        summary = [
            Panel("legend", Figure(key, f"Legend for the model {self.fit.model}"), shares[0]),
            Panel("result", Report("", result), shares[1]),
        ]
        return [*panels[:2], *summary, *panels[2:]]

    def _content(self, view: str) -> Callable[[Size], Figure | Block]:
        if view == "mosaic":
            return partial(self._plot, replace(MOSAIC, layout=partial(mosaic_layout, areas=self.areas)))
        return partial(self._plot, DISPLAYS[view]) if view in DISPLAYS else getattr(self, f"_{view}")

    def _plot(self, display: Display, size: Size) -> Figure:
        scene = display.layout(
            self.shaded, replace(size, height=size.height * display.aspect / MOSAIC.aspect)
        )
        return Figure(scene, display.describe(self.fit.table))

    def _table(self, size: Size) -> Block:
        table = self.fit.table
        most = (_MOST_CELLS_LISTED,) * 2 if table.size <= _MOST_CELLS_LISTED else (16, 10)
        return Pivot(table, [count_layer(table)], link=self.shaded.link, most=most)

    def _graph(self, size: Size) -> Figure:
        graph = graph_layout(
            self.fit.table.names, self.fit.terms, replace(size, height=size.height * 0.8), "term"
        )
        hint = paragraph("Click a line to add or drop that association.", size.width, MUTED, SMALL_TEXT)
        return Figure(stack([graph, hint]), f"Association graph of the model {self.fit.model}")
