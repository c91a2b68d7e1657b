"""The explorer of a discriminant rule: the priors move the boundary and the confusion matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crosstile import phrasing
from crosstile.checks import require_choice
from crosstile.plots.discriminant import Stage
from crosstile.reports.blocks import Beside, Report, notes
from crosstile.reports.discriminant import error_sentence, matrices
from crosstile.stats.numeric.discriminant import Discriminant
from crosstile.stats.numeric.normal_classes import KINDS, fit_normals
from crosstile.stats.numeric.priors import read_priors
from crosstile.tables.frames import Frame
from crosstile.tables.variable import Level
from crosstile.widgets.controls import Changes, Control, chooser, slider
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page, Panel, columns, plot_height, reason_panel, room
from crosstile.widgets.state import State


@dataclass(frozen=True, kw_only=True)
class DiscriminantState(State):
    kind: str
    priors: dict[Level, float]
    prior_of: Level
    prior: float


class DiscriminantExplorer(Explorer[DiscriminantState, Discriminant]):
    """The boundary beside the apparent and leave-one-out confusion matrices.

    Each setting is an argument, and an attribute to read, set or `observe`:

    kind: "linear" or "quadratic".
    prior_of: The class whose prior the slider sets; at first, the positive class or else the first.
    prior: That class's prior. The other classes share the rest, and keep their proportions.
    priors: All of them, as for `ct.discriminant`.
    selection: Cells of the apparent confusion matrix, whose cases `rows(frame)` gives.

    `result` is the rule as shown.

    >>> import crosstile as ct
    >>> w = ct.discriminant(ct.datasets.pima(), "type", "glu").explore(prior_of="Yes", prior=0.8)
    >>> w.result.priors.to_dict()
    {'No': 0.2, 'Yes': 0.8}
    """

    def __init__(self, result: Discriminant, **settings: Any) -> None:
        self._classes, self._rules = result.classes, {result.kind: result}
        self._stages: dict[str, Stage] = {}
        priors = dict(zip(self._classes.levels, result.prior_shares.tolist(), strict=True))
        level = self._classes.levels[result.positive_at or 0]
        start = DiscriminantState(kind=result.kind, priors=priors, prior_of=level, prior=priors[level])
        super().__init__(result, result.confusion.table, start, settings)

    def rows(self, frame: Any) -> Any:
        """The rows of `frame` whose actual and predicted classes are those of a selected cell."""
        source, (actual, predicted) = Frame(frame), self._selectable.names
        columns = {actual: source[actual], predicted: self._result(self._state).predict(frame)}
        return source.where(np.isin(np.arange(len(source)), super().rows(columns).index))

    def _first_rule(self, kind: str) -> Discriminant:
        """The rule of this kind under the first priors."""
        if kind not in self._rules:
            first = self._rules[self._start.kind]
            self._rules[kind] = replace(first, fit=fit_normals(first.fit.cases, kind))
        return self._rules[kind]

    def _result(self, state: DiscriminantState) -> Discriminant:
        return replace(self._first_rule(state.kind), prior_shares=np.array(list(state.priors.values())))

    def _checked(
        self, state: DiscriminantState, before: DiscriminantState, changes: Changes
    ) -> DiscriminantState:
        require_choice("kind", state.kind, KINDS)
        classes, sizes = self._classes, self._first_rule(state.kind).fit.sizes
        level = classes.levels[classes.index(state.prior_of)]
        shares = read_priors(state.priors, classes, sizes)
        if "prior" in changes and state.prior != shares[classes.index(level)]:
            # Rounding leaves 0.2 beside 0.8, where subtraction would leave 0.19999999999999996.
            shares = np.array(
                [float(f"{p:.12g}") for p in read_priors({level: state.prior}, classes, shares)]
            )
        priors = dict(zip(classes.levels, shares.tolist(), strict=True))
        return replace(state, priors=priors, prior_of=level, prior=priors[level])

    def _code(self, state: DiscriminantState) -> str:
        return super()._code(replace(state, prior=self._start.prior))  # `priors` says it already.

    def _controls(self, state: DiscriminantState) -> Sequence[Control]:
        classes = self._classes
        text = f"{classes.labels[classes.index(state.prior_of)]}: {phrasing.significant(state.prior, 3)}"
        options = list(zip(classes.levels, classes.labels, strict=True))
        return [
            slider("Prior", state.prior, (0.01, 0.99, 0.01), text, lambda value: {"prior": round(value, 2)}),
            *[chooser("Prior of", "prior_of", state.prior_of, options)] * (len(classes) > 2),
            chooser("Kind", "kind", state.kind, KINDS),
        ]

    def _page(self, state: DiscriminantState, width: float) -> Page:
        rule = self._result(state)
        left, right = columns(width, 0.58, 0.42) if len(self._classes) <= 4 else (1, 1)
        try:
            if state.kind not in self._stages:
                self._stages[state.kind] = Stage(self._first_rule(state.kind))
            figure = self._stages[state.kind].draw(
                rule, room(width, left, plot_height(width * left, 0.65, 460))
            )
            picture = Panel("boundary", figure, left, answer=True)
        except ValueError as refusal:
            picture = reason_panel(str(refusal))
        shares = zip(self._classes.labels, state.priors.values(), strict=True)
        priors = phrasing.listing(f"{label} {phrasing.significant(share, 3)}" for label, share in shares)
        remarks = notes(f"Priors: {priors}.", *rule.notes)
        report = Report("", [error_sentence(rule), Beside(matrices(rule)), *remarks])
        return Page([picture, Panel("confusion", report, right, answer=True)])
