"""The explorer of odds ratios."""

from dataclasses import dataclass, replace
from typing import Any

from crosstile.checks import require_choice
from crosstile.drawing.figure import Figure
from crosstile.drawing.scene import stack
from crosstile.plots.fourfold import STANDARDISATIONS, fourfold_key, fourfold_layout
from crosstile.plots.odds_ratios import describe, odds_key, odds_layout
from crosstile.plots.panelled import count_link
from crosstile.reports.blocks import Report, notes
from crosstile.reports.odds_ratios import findings, ratio_grid, remarks, summary
from crosstile.stats.inference.odds_ratios import OddsRatios
from crosstile.stats.two_way import pooled
from crosstile.widgets.controls import Changes, Control, chooser
from crosstile.widgets.panels import Page, Panel, columns, counts_block, plot_height, room
from crosstile.widgets.strata import StratifiedState
from crosstile.widgets.two_way import TwoWayExplorer

_MOST_ROWS = 16


@dataclass(frozen=True, kw_only=True)
class OddsState(StratifiedState):
    standardise: str = "margins"


class OddsRatioExplorer(TwoWayExplorer[OddsState, OddsRatios]):
    """The log odds ratios of all strata, linked to the fourfold display and the counts of one.

    Each setting is an argument, and an attribute to read, set or `observe`:

    by, stratum: The variable that the Stratum slider walks, and its level (None for all).
    standardise: As for `fourfold`.
    selection, presenting, hidden: As for `Table.explore`.

    >>> import crosstile as ct
    >>> w = ct.odds_ratios(ct.datasets.ucb_admissions()).explore(stratum="A")
    >>> round(w.result.pooled, 3)
    0.349
    """

    def __init__(self, result: OddsRatios, **settings: Any) -> None:
        self._whole = result
        super().__init__(result, result.table, OddsState(), settings)

    def _result(self, state: OddsState) -> OddsRatios:
        return self._whole if state.stratum is None else replace(self._whole, table=self._cases(state))

    def _checked(self, state: OddsState, before: OddsState, changes: Changes) -> OddsState:
        require_choice("standardisation", state.standardise, STANDARDISATIONS)
        return super()._checked(state, before, changes)

    def _controls(self, state: OddsState) -> list[Control]:
        options = [name for name in STANDARDISATIONS if name != "panel" or state.standardise == name]
        standardise = chooser("Standardise", "standardise", state.standardise, options)
        return [*super()._controls(state), *[standardise] * (not self._whole.local)]

    def _page(self, state: OddsState, width: float) -> Page:
        whole, result, context = self._whole, self._result(state), self._strata.context(state)
        shown = pooled(result.table)
        link, (wide, narrow) = count_link(shown), columns(width, 0.58, 0.42)
        height = plot_height(width * wide, 0.44, 380)
        size, small = room(width, wide, height), room(width, narrow, height - 50)
        ratios = stack([odds_layout(whole, size, context), odds_key(whole, size.width)])
        plot = Panel("odds_ratios", Figure(ratios, describe(whole)), wide, "Log odds ratios", answer=True)
        counts = Panel("table", counts_block(shown, link), narrow, "Counts")
        figures = [ratio_grid(result, _MOST_ROWS)] if whole.local else summary(result)
        words = Report("", [*findings(result), *figures, *notes(*remarks(result))])
        if whole.local:
            return Page(
                [plot, Panel("result", words, narrow, answer=True), replace(counts, share=1)], context
            )
        quarters = fourfold_layout(shown, small, link, state.standardise, whole.confidence)
        key = fourfold_key(shown, small.width, state.standardise, whole.confidence)
        fourfold = Figure(stack([quarters, key]), "Fourfold display")
        beside = Panel("fourfold", fourfold, narrow, self._scope(state, result.table), answer=True)
        return Page([plot, beside, Panel("result", words, wide, answer=True), counts], context)
