"""The classifier explorer's ranking of slices: its search, its controls and its panel."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from crosstile.phrasing import count
from crosstile.reports.blocks import Block, Report, Text, notes
from crosstile.reports.error_slices import slices_grid, slices_sentence
from crosstile.stats.classifiers.error_slices import ERROR_RATES, ErrorSlices, error_rate_named, search_slices
from crosstile.stats.classifiers.rates import TITLES
from crosstile.stats.classifiers.roc_arithmetic import checked_cut, cut_text
from crosstile.stats.classifiers.subgroups import Subgroups
from crosstile.tables.encoding import Encoded
from crosstile.widgets.classifier_state import ClassifierState
from crosstile.widgets.controls import Changes, Control, action, button, chooser
from crosstile.widgets.panels import Panel


def _rates(state: ClassifierState) -> list[str]:
    return ["error_rate"] if state.positive is None else list(ERROR_RATES.values())


class Ranking:
    """A search takes a pass over the rows, so it is made at `ranked_at` and not at every threshold."""

    def __init__(self, cases: Subgroups, features: Mapping[str, Encoded], given: ErrorSlices | None) -> None:
        self._cases, self._features, self._given = cases, tuple(features.values()), given
        self._searched = lru_cache(16)(self._search)

    def _search(self, cut: float | None, rate: str, positive: int | None) -> ErrorSlices | str:
        """The slices, or the reason why there can be none."""
        given = self._given
        if given is not None and (rate, positive) == (given.rate, given.overall.positive_at):
            return given
        source = replace(self._cases.labelled(cut), by=self._features, positive=positive)
        options: dict[str, Any] = {} if given is None else {"min_size": given.min_size, "depth": given.depth}
        try:
            return search_slices(source, rate, confidence=self._cases.template.confidence, **options)
        except ValueError as refusal:
            return str(refusal)

    def _positive(self, state: ClassifierState) -> int | None:
        return None if state.positive is None else self._cases.template.classes.index(state.positive)

    def slices(self, state: ClassifierState) -> ErrorSlices | str:
        return self._searched(state.ranked_at, state.rate, self._positive(state))

    def checked(self, state: ClassifierState, changes: Changes) -> ClassifierState:
        rate = state.rate if state.positive is not None or "rate" in changes else "error_rate"
        cut = state.threshold if state.ranked_at is None else checked_cut(state.ranked_at)
        return replace(state, rate=error_rate_named(rate, self._positive(state)), ranked_at=cut)

    def controls(self, state: ClassifierState) -> list[Control]:
        controls = [
            chooser("Rank slices by", "rate", state.rate, [(rate, TITLES[rate]) for rate in _rates(state)]),
            action("slice", lambda rank: self._visit(state, rank)),
        ]
        if state.threshold is not None:
            controls.append(button("Rank at this threshold", {"ranked_at": state.threshold}))
        return controls

    def _visit(self, state: ClassifierState, rank: int) -> Changes:
        if isinstance(found := self.slices(state), str):
            return {}
        (by, stratum), *others = found.ranked[rank].levels.items()
        return {"by": by, "stratum": stratum, "within": dict(others)}

    def panel(self, state: ClassifierState) -> Panel:
        found, title = self.slices(state), "Where does it fail?"
        if isinstance(found, str):
            return Panel("slices", Text(found), title=title)
        blocks: list[Block] = [Text(slices_sentence(found))]
        if found.ranked:
            blocks.append(slices_grid(found, action="slice"))
            blocks += notes(
                f"Click a slice to see only its cases. A slice has at least {count(found.min_size)} cases."
            )
        if state.ranked_at is not None:
            stale = ", not for the one above" * (state.ranked_at != state.threshold)
            blocks[:0] = notes(f"This ranking is for a threshold of {cut_text(state.ranked_at)}{stale}.")
        return Panel("slices", Report("", blocks), title=title, answer=True)
