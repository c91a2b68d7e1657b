"""The panels of the table explorer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from crosstile import limits
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.scene import flow, stack
from crosstile.drawing.text import width_of
from crosstile.phrasing import listing
from crosstile.plots.association_graph import graph_layout
from crosstile.plots.association_plot import ASSOCIATION
from crosstile.plots.bars import BARS
from crosstile.plots.display import Display
from crosstile.plots.doubledecker import DOUBLEDECKER
from crosstile.plots.fourfold import fourfold_key, fourfold_layout
from crosstile.plots.mosaic import MOSAIC, mosaic_layout
from crosstile.plots.rootogram import ROOTOGRAM
from crosstile.plots.shaded import Shaded, legend
from crosstile.plots.sieve import SIEVE
from crosstile.plots.tile import TILE
from crosstile.reports.blocks import Block, Report, Text, notes, verdict
from crosstile.reports.fit import caveats
from crosstile.stats.loglinear.fit import LoglinearFit
from crosstile.tables.doubts import shares_notes
from crosstile.tables.table import Table
from crosstile.widgets.count_panel import distribution_panel
from crosstile.widgets.panels import SHORTENED, Panel, columns, counts_block, plot_height, room
from crosstile.widgets.table_state import TableState

DISPLAYS = {
    "mosaic": MOSAIC,
    "tile": TILE,
    "rootogram": ROOTOGRAM,
    "sieve": SIEVE,
    "association": ASSOCIATION,
    "doubledecker": DOUBLEDECKER,
    "bars": BARS,
}
_TITLES = {
    "fourfold": "Fourfold display",
    "distribution": "Distribution",
    "table": "Counts",
    "graph": "Association graph",
}
OFFERED = (*DISPLAYS, *_TITLES)

_MOST_CELLS_LISTED = 500


def suitable(table: Table, counts: Sequence[str]) -> list[str]:
    """The displays that some view of this table, with these count variables, can fill."""
    possible = {"fourfold": table.shape.count(2) >= 2, "distribution": bool(counts)}
    return [name for name in OFFERED if possible.get(name, True)]


@dataclass(frozen=True)
class TablePanels:
    state: TableState
    fit: LoglinearFit
    shaded: Shaded

    def page(self, remarks: Sequence[str], width: float) -> list[Panel]:
        """Displays two to a row, with the legend and the test under the first row."""
        displays = self.state.displays
        shares = columns(width, 0.56, 0.44)
        tallest = 320 if self.state.presenting else 380  # So that the test fits on a projector too.
        height = plot_height(width * shares[0], 0.6, tallest)
        rows: list[list[str]] = []
        for name in displays:
            if rows and len(rows[-1]) == 1 and not any(self._sprawls(n, width) for n in (*rows[-1], name)):
                rows[-1].append(name)
            else:
                rows.append([name])
        panels = []
        for name, share in (
            pair for row in rows for pair in zip(row, shares if row[1:] else [1], strict=True)
        ):
            title = DISPLAYS[name].name if name in DISPLAYS else _TITLES[name]
            try:
                content = self._content(name)(room(width, share, height))
            except ValueError as refusal:
                content = Text(str(refusal), "note")
            panels.append(Panel(name, content, share, title, answer=name in ("fourfold", "distribution")))
        key = legend(self.shaded, room(width, shares[0], 0).width)
        in_legend = (self.fit.table.missing_note, *shares_notes(self.fit.table.counts))
        other_notes = [note for note in self.fit.table.notes if note not in in_legend]
        result = [
            verdict(self.fit.test, self.fit.claim),
            *notes(" ".join(filter(None, [*remarks, *caveats(self.fit), *other_notes]))),
        ]
        summary = [
            Panel("legend", Figure(key, f"Legend for the model {self.fit.model}"), shares[0], answer=True),
            Panel("result", Report("", result), shares[1], answer=True),
        ]
        first = len(rows[0]) if rows else 0
        return [*panels[:first], *summary, *panels[first:]]

    def _sprawls(self, name: str, width: float) -> bool:
        """Whether a display needs a row to itself."""
        table = self.fit.table
        if name != "table":
            return name == "fourfold" and table.size > 8
        down, across = ([table.variable(name) for name in side] for side in table.split_axes())
        stub = sum(min(max(map(width_of, [v.name, *v.labels[:20]])), 200) + 18 for v in down)
        column = 80 if self.state.editing else 44
        return table.size <= 100 and stub + column * (math.prod(map(len, across)) + 1) > width * 0.5

    def _content(self, name: str) -> Callable[[Size], Figure | Block]:
        if name == "mosaic":
            return partial(self._plot, replace(MOSAIC, layout=partial(mosaic_layout, areas=self.state.areas)))
        return partial(self._plot, DISPLAYS[name]) if name in DISPLAYS else getattr(self, f"_{name}")

    def _plot(self, display: Display, size: Size) -> Figure:
        scene = display.layout(
            self.shaded, replace(size, height=size.height * display.aspect / MOSAIC.aspect)
        )
        keys = flow(display.keys_for(self.shaded), size.width)
        return Figure(stack([scene, keys], 2) if keys.height else scene, display.describe(self.fit.table))

    def _fourfold(self, size: Size) -> Figure:
        table = self.fit.table
        return Figure(
            stack([fourfold_layout(table, size, self.shaded.link), fourfold_key(table, size.width)]),
            f"Fourfold display of {listing(table.names)}",
        )

    def _distribution(self, size: Size) -> Figure:
        state, table = self.state, self.fit.table
        if state.count not in table.names:
            raise ValueError("A distribution needs a variable of counts among those shown.")
        return distribution_panel(table, state.count, state.family, self.shaded.scheme, state.cutoff, size)

    def _table(self, size: Size) -> Block:
        table = self.fit.table
        editable = self.state.editing and table.size <= limits.EDITABLE_CELLS
        most = (_MOST_CELLS_LISTED,) * 2 if table.size <= _MOST_CELLS_LISTED else SHORTENED
        return counts_block(table, self.shaded.link, most, editable)

    def _graph(self, size: Size) -> Figure:
        graph = graph_layout(
            self.fit.table.names, self.fit.terms, replace(size, height=size.height * 0.8), "term"
        )
        hint = small_print(["Click a line to add or drop that association."], size.width)
        return Figure(stack([graph, hint]), f"Association graph of the model {self.fit.model}")
