"""The classifier explorer: for scores, for labels alone, and for the slices where a model fails."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import pandas as pd

from crosstile.plots.roc import by_class
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE, positive_position
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.error_slices import ErrorSlices
from crosstile.stats.classifiers.roc import OneAgainstRest, Roc
from crosstile.stats.classifiers.roc_arithmetic import checked_cost_ratio, checked_cut
from crosstile.stats.classifiers.score_tables import are_probabilities
from crosstile.stats.classifiers.stakes import read_costs
from crosstile.stats.classifiers.subgroups import Subgroups, read_features
from crosstile.tables.table import Table
from crosstile.tables.variable import Level
from crosstile.widgets import code
from crosstile.widgets.classifier_panels import ScorePanels, arranged, label_panels, matrix_and_figures
from crosstile.widgets.classifier_slices import Ranking
from crosstile.widgets.classifier_sliders import ThresholdScale, cost_slider
from crosstile.widgets.classifier_state import ClassifierState, FeatureStrata
from crosstile.widgets.controls import Changes, Control, button, chooser
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page, reason_panel


class ClassifierExplorer(Explorer[ClassifierState, Confusion]):
    """The confusion matrix and its figures; for scores, the ROC curve and histograms too.

    Each setting is an argument, and an attribute to read, set or `observe`:

    threshold: A score at or above it is called positive. It starts at 0.5 for probabilities, and
        otherwise at the best cut. None for labels.
    cost_ratio: The cost of a false negative over that of a false positive. Changing it moves the
        threshold to the cheapest cut, unless a threshold is given with it.
    by, stratum: The feature that the Stratum slider walks, and its level: None for all, or a list of several.
    within: Further conditions on the cases, as {feature: level}; a slice of two features sets one.
    positive: For labels, the class that sensitivity and the like are about.
    rate, ranked_at: The error rate that slices are ranked by, and the threshold that they were ranked at.
    selection: The selected cells of the matrix, as a list of {variable: level}.

    `result` is the `Confusion` as shown: at this threshold, in this stratum, with these costs.

    >>> import crosstile as ct
    >>> w = ct.roc("type", "glu", data=ct.datasets.pima(), positive="Yes").explore(threshold=140)
    >>> w.selection = {"type": "Yes", "Predicted": "No"}
    >>> w.table.counts.tolist(), len(w.rows())
    ([[310, 45], [83, 94]], 83)
    """

    def __init__(
        self,
        origin: object,
        result: Roc | Confusion,
        features: Any,
        settings: Changes,
        fixed: Changes | None = None,
    ) -> None:
        slices = origin if isinstance(origin, ErrorSlices) else None
        self._first, self._features, self._fixed = result, features, fixed or {}
        searched = (
            {column.variable.name: column for column in slices.source.by} if slices and slices.source else {}
        )
        if features is not None:
            if result.source is None:
                raise ValueError(
                    "features= needs the rows, but this result holds only counts. Use by= instead."
                )
            searched = read_features(result.source, features)
        self._cases = cases = Subgroups(result, searched)
        self._ranking = Ranking(cases, searched, slices) if searched else None
        self._strata = FeatureStrata(column.variable for column in cases.features.values())
        if cases.roc is not None:
            self._scores = ScorePanels(cases.roc, cases)
            self._scale = ThresholdScale(cases.roc)
        start = ClassifierState(
            by=next(iter(cases.features), None),
            positive=cases.template.positive,
            cost_ratio=1 if cases.template.costs is None else None,
            rate=slices.rate if slices else "error_rate",
        )
        super().__init__(origin, cases.template.table, start, settings)

    @property
    def table(self) -> Table:
        """The confusion matrix at this threshold, in this stratum."""
        return self._matrix(self._state)

    @property
    def slices(self) -> ErrorSlices | None:
        """The ranking as shown; None if there is none."""
        found = self._ranking and self._ranking.slices(self._state)
        return found if isinstance(found, ErrorSlices) else None

    def rows(self, frame: Any = None) -> Any:
        """The rows in the selected cells, at this threshold and in this stratum.

        `frame` has the rows that were evaluated, in the same order. By default it is the result's `data`.
        """
        state, cases = self._state, self._cases
        if cases.source.data is None and isinstance(self._first, Confusion):
            if frame is None:
                raise ValueError(
                    "This result holds only counts. Pass the frame that was counted: w.rows(frame)."
                )
            conditions = state.conditions
            strata = [dict(zip(conditions, levels, strict=True)) for levels in product(*conditions.values())]
            return self._first.table.rows(frame, [cell | each for cell in state.selection for each in strata])
        chosen = cases.labelled(state.threshold).mask(state.selection)
        return cases.rows(frame, chosen & cases.mask(self._strata.where(state)))

    def _matrix(self, state: ClassifierState) -> Table:
        counts = self._cases.counts(self._strata.where(state), state.threshold)
        return self._cases.template.table.with_counts(counts)

    def _result(self, state: ClassifierState) -> Confusion:
        template = self._cases.template
        at = None if state.positive is None else template.classes.index(state.positive)
        costs = template.costs
        if state.cost_ratio is not None and at is not None:
            costs = read_costs(state.cost_ratio, template.classes, at)
        table = self._strata.require_cases(state, self._matrix(state))
        return replace(template, table=table, positive_at=at, costs=costs)

    def _checked(self, state: ClassifierState, before: ClassifierState, changes: Changes) -> ClassifierState:
        template = self._cases.template
        state = self._strata.checked_subgroup(state, before, changes)
        at = positive_position(template.classes, state.positive)
        state = replace(state, positive=None if at is None else template.classes.levels[at])
        if state.cost_ratio is not None or template.costs is None:
            checked_cost_ratio(state.cost_ratio)
        if at is None and state.cost_ratio != self._start.cost_ratio:
            if "cost_ratio" in changes:
                raise ValueError(f"A cost ratio weighs one class's misses. {NEEDS_POSITIVE}")
            state = replace(state, cost_ratio=self._start.cost_ratio)
        if (roc := self._cases.roc) is not None:
            if at != template.positive_at:
                raise ValueError(
                    "The scores point to one class. For another, call ct.roc with that positive=."
                )
            state = replace(state, threshold=self._threshold(roc, state, changes))
        elif state.threshold is not None or state.ranked_at is not None:
            raise ValueError(
                "Labels have no threshold to move. For scores, use ct.roc(actual, score).explore()."
            )
        return state if self._ranking is None else self._ranking.checked(state, changes)

    def _threshold(self, roc: Roc, state: ClassifierState, changes: Changes) -> float:
        if "cost_ratio" in changes and "threshold" not in changes:
            return self._best(roc, state, state.cost_ratio)
        if state.threshold is not None:
            return self._scale.finite(checked_cut(state.threshold))
        low, high = by_class(roc, roc.sorted_scores).span
        return 0.5 if are_probabilities(roc.sorted_scores) and low < 0.5 <= high else self._best(roc, state)

    def _best(self, roc: Roc, state: ClassifierState, cost_ratio: float | None = None) -> float:
        """The cheapest cut in the stratum, or Youden's without a `cost_ratio`; failing that, of all."""
        where = self._strata.where(state)
        where = () if self._cases.sorted_scores(where).reason else where
        part = self._cases.sorted_scores(where)
        cut = (
            part.youden_cut
            if cost_ratio is None and not part.reason
            else self._cases.cheapest(where, cost_ratio or 1)
        )
        return self._scale.finite(roc.sorted_scores.shortened(cut))

    def _controls(self, state: ClassifierState) -> Sequence[Control]:
        roc, classes = self._cases.roc, self._cases.template.classes
        controls = [] if state.threshold is None else [self._scale.slider(state.threshold)]
        controls += [] if state.positive is None else [cost_slider(state.cost_ratio)]
        controls += self._strata.controls(state)
        if roc is not None:
            controls += [
                replace(button("Best by Youden", {}), change=lambda _: {"threshold": self._best(roc, state)}),
                button("Lowest cost", {"cost_ratio": state.cost_ratio}),
            ]
        else:
            none: list[tuple[Level, str]] = [(None, "none")] * (positive_position(classes) is None)
            options = [*none, *zip(classes.levels, classes.labels, strict=True)]
            controls.append(chooser("Positive class", "positive", state.positive, options))
        if self._ranking is not None or state.within:
            controls.append(button("All cases", {"stratum": None, "within": {}}))
        return controls + ([] if self._ranking is None else self._ranking.controls(state))

    def _page(self, state: ClassifierState, width: float) -> Page:
        ranking = [] if self._ranking is None else [self._ranking.panel(state)]
        try:
            result, roc = self._result(state), self._cases.roc
        except ValueError as refusal:  # The ranking stays, to lead back to a subgroup with cases.
            return Page([reason_panel(str(refusal)), *ranking])
        scope = f"{self._strata.scope(state, result.table.total)}."
        if result.positive_at is not None:
            scope += f" The positive class is {result.classes.labels[result.positive_at]}."
        remarks = [scope, self._cases.source.totals.missing_note, roc.direction_note if roc else ""]
        if state.threshold is None:
            plots = label_panels(result, width, state.hidden)
        else:
            where = self._strata.where(state)
            plots = self._scores.panels(result, where, state.threshold, state.cost_ratio or 1, width)
        return Page(arranged(plots, matrix_and_figures(result, remarks, width), ranking, width))

    def _fixed_arguments(self) -> Changes:
        return self._fixed

    def _code(self, state: ClassifierState) -> str:
        text, features = super()._code(state), self._features
        if features is None:
            return text
        if isinstance(features, str | list | tuple | pd.Index):
            written = code.literal(features if isinstance(features, str) else list(map(str, features)))
        else:
            written = code.name_in_notebook(features) or "features"
        call, arguments = text.split(".explore(", 1)
        if arguments.startswith("\n"):
            return f"{call}.explore(\n    {written},{arguments}"
        return f"{call}.explore({written}{'' if arguments == ')' else ', '}{arguments}"


def explore_roc(result: Roc, features: Any = None, **settings: Any) -> ClassifierExplorer:
    """Move the threshold, the cost ratio and the stratum. `ClassifierExplorer` lists the settings.

    With `features`, a frame or names in the result's data, the slices where the model fails are ranked too.
    """
    return ClassifierExplorer(result, result, features, settings)


def explore_classes(
    result: OneAgainstRest, features: Any = None, *, positive: Level = None, **settings: Any
) -> ClassifierExplorer:
    """Explore the score of the `positive` class; without one, the labels with the highest score."""
    if positive is None:
        return ClassifierExplorer(result, result.confusion(), features, settings)
    return ClassifierExplorer(result, result[positive], features, settings, {"positive": positive})


def explore_confusion(result: Confusion, features: Any = None, **settings: Any) -> ClassifierExplorer:
    """Walk the strata of a confusion matrix. `ClassifierExplorer` lists the settings.

    With `features`, a frame or names in the result's data, the slices where the model fails are ranked too.
    """
    return ClassifierExplorer(result, result, features, settings)


def explore_slices(result: ErrorSlices, **settings: Any) -> ClassifierExplorer:
    """Click a slice to see its confusion matrix. `ClassifierExplorer` lists the settings."""
    if result.source is None:
        raise ValueError("A pickled result keeps no rows to explore. Run ct.error_slices on the data again.")
    return ClassifierExplorer(result, replace(result.overall, source=result.source), None, settings)
