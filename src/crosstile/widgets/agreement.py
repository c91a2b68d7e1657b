"""The explorer of agreement between two raters."""

from dataclasses import dataclass, replace
from typing import Any

from crosstile.checks import require_choice
from crosstile.drawing.figure import Figure
from crosstile.drawing.scene import stack
from crosstile.plots.agreement import agreement_key, agreement_layout, credit_of
from crosstile.plots.panelled import count_link
from crosstile.reports.agreement import agreement_figures, kappa_remarks, kappa_sentence, largest_shift
from crosstile.reports.blocks import Report, notes
from crosstile.stats.raters.agreement import Agreement
from crosstile.stats.raters.kappa import POWERS, Kappa, step_weights, weighted_kappa
from crosstile.stats.raters.square import missing_order
from crosstile.stats.two_way import pooled
from crosstile.widgets.controls import Changes, Control, chooser
from crosstile.widgets.panels import Page, Panel, columns, counts_block, plot_height, room
from crosstile.widgets.strata import StratifiedState
from crosstile.widgets.two_way import TwoWayExplorer


@dataclass(frozen=True, kw_only=True)
class AgreementState(StratifiedState):
    weights: str = "plain"


class AgreementExplorer(TwoWayExplorer[AgreementState, Kappa]):
    """The agreement plot, linked to the counts, with kappa and B for each stratum in turn.

    Each setting is an argument, and an attribute to read, set or `observe`:

    by, stratum: The variable that the Stratum slider walks, and its level (None for all).
    weights: Kappa's: "plain", "linear", "quadratic", or "custom" if the result explored has such.
    selection, presenting, hidden: As for `Table.explore`.

    `result` is kappa as shown.

    >>> import crosstile as ct
    >>> w = ct.agreement(ct.datasets.ms_patients()).explore(stratum="Winnipeg", weights="linear")
    >>> round(w.result.estimate, 4)
    0.3797
    """

    def __init__(self, result: Agreement | Kappa, **settings: Any) -> None:
        table, kappa = result.table, result.kappa if isinstance(result, Agreement) else result
        self._credit, self._confidence = credit_of(result), result.confidence
        names = ["plain"] if missing_order(table) else ["plain", *POWERS]
        self._weights = {name: step_weights(table.shape[0], name) for name in names}
        self._weights[kappa.weighting] = kappa.weights
        super().__init__(result, table, AgreementState(weights=kappa.weighting), settings)

    @property
    def agreement(self) -> Agreement:
        """Bangdiwala's B at the stratum chosen."""
        return Agreement(self._cases(self._state), self._credit, self._confidence)

    def _result(self, state: AgreementState) -> Kappa:
        return weighted_kappa(
            self._cases(state), state.weights, self._weights[state.weights], self._confidence
        )

    def _checked(self, state: AgreementState, before: AgreementState, changes: Changes) -> AgreementState:
        if state.weights in list(POWERS) and (reason := missing_order(self._selectable)):
            raise ValueError(f"Weighted kappa counts steps along a scale, but {reason}.")
        require_choice("weights", state.weights, self._weights)
        return super()._checked(state, before, changes)

    def _controls(self, state: AgreementState) -> list[Control]:
        weights = chooser("Weights", "weights", state.weights, self._weights)
        return [*super()._controls(state), weights]

    def _page(self, state: AgreementState, width: float) -> Page:
        table, (left, right) = self._cases(state), columns(width, 0.46, 0.54)
        shown = pooled(table)
        link, size, kappa = (
            count_link(shown),
            room(width, left, plot_height(width * left, 0.68, 460)),
            replace(self._result(state), table=shown),
        )
        plot = stack(
            [
                agreement_layout(shown, size, self._credit, link, not state.hidden),
                agreement_key(shown, size.width, self._credit),
            ]
        )
        words = [
            kappa_sentence(kappa),
            *agreement_figures(Agreement(shown, self._credit, self._confidence)),
            *notes(largest_shift(shown), *kappa_remarks(kappa)),
            counts_block(shown, link),
        ]
        panels = [
            Panel("agreement", Figure(plot, "Agreement plot"), left, self._scope(state, table)),
            Panel("result", Report("", words), right, answer=True),
        ]
        return Page(panels, self._strata.context(state))
