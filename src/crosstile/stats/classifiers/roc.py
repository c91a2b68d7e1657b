"""ct.roc: how well a score ranks the cases, and what each cut of it does."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits, phrasing
from crosstile.arrays import Array, ratio
from crosstile.stats.classifiers import score_tables, scored
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE, positive_position
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.cuts import Cut, cut_at
from crosstile.stats.classifiers.features import FeatureBins
from crosstile.stats.classifiers.predictions import Predictions, read_predictions
from crosstile.stats.classifiers.roc_arithmetic import SortedScores, checked_cost_ratio, checked_cut
from crosstile.stats.classifiers.stakes import read_costs, read_prevalence
from crosstile.stats.estimates import Estimate, tail_share, wald
from crosstile.stats.numeric.samples import rows_by_code
from crosstile.stats.two_way import frame_by
from crosstile.tables.binning import Bins
from crosstile.tables.variable import Level, Variable
from crosstile.views import Result, View


class Roc(Result):
    """One score against two classes. A score at or above a cut is called positive."""

    source: Predictions
    confidence: float = 0.95

    _report = View("reports.roc:report_roc")
    plot = View("plots.roc:plot_roc")
    explore = View("widgets.classifier:explore_roc")
    compare = View("stats.classifiers.roc_comparison:compare")

    def __getstate__(self) -> dict[str, Any]:
        return {"source": scored.without_data(self.source), "confidence": self.confidence}

    @property
    def name(self) -> str:
        return next(iter(self.source.scores))

    @property
    def scores(self) -> Array:
        return self.source.scores[self.name]

    @property
    def positive_at(self) -> int:
        return int(self.source.positive == 1)

    @property
    def positive(self) -> Level:
        return self.classes.levels[1]

    @cached_property
    def classes(self) -> Variable:
        """The negative class, then the positive."""
        classes = self.source.classes
        return classes if self.positive_at else replace(classes, levels=classes.levels[::-1])

    @cached_property
    def is_positive(self) -> Array:
        return np.asarray(self.source.actual.codes == self.positive_at)

    @cached_property
    def sorted_scores(self) -> SortedScores:
        return self.among(slice(None))

    def among(self, rows: Array | slice) -> SortedScores:
        """The sorted scores of some rows."""
        weights = self.source.weights
        return SortedScores.of(
            self.is_positive[rows], self.scores[rows], None if weights is None else weights[rows]
        )

    @cached_property
    def area(self) -> Estimate:
        """The area under the curve, with DeLong's standard error and interval."""
        return area_of(self.sorted_scores, self.confidence)

    @property
    def auc(self) -> float:
        return self.area.estimate

    @property
    def auc_ci(self) -> tuple[float, float]:
        return self.area.low, self.area.high

    @property
    def average_precision(self) -> float:
        return self.sorted_scores.average_precision

    @property
    def brier(self) -> float:
        """The mean squared error of scores that are probabilities."""
        return score_tables.brier_score(self.sorted_scores)

    @cached_property
    def best(self) -> Cut:
        """The cut with the greatest Youden's index, TPR − FPR; of equals, the highest."""
        return cut_at(self.sorted_scores, self.sorted_scores.youden_cut)

    def best_by_cost(self, cost_ratio: float = 1, *, prevalence: float | None = None) -> Cut:
        """The cheapest cut, if a false negative costs `cost_ratio` times as much as a false positive.

        `prevalence` is the share of positives where the model will be used, if it is not the one seen here.
        """
        part, cost_ratio = self.sorted_scores, checked_cost_ratio(cost_ratio)
        shares = read_prevalence(prevalence, self.classes, 1)
        if part.reason:
            return cut_at(part, np.nan, cost_ratio)
        shift = 1 if shares is None else shares[1] / shares[0] * part.negatives.total / part.positives.total
        best = cut_at(part, part.cheapest(cost_ratio * shift), cost_ratio)
        return best if shares is None else replace(best, prevalence=float(shares[1]))

    def at(self, threshold: float | Cut, cost_ratio: float = 1) -> Cut:
        """The counts and rates at a threshold."""
        return cut_at(self.sorted_scores, checked_cut(threshold), checked_cost_ratio(cost_ratio))

    def predictions(self, threshold: float | Cut) -> Predictions:
        """The rows, with the labels that a threshold gives them."""
        called = self.scores >= self.sorted_scores.positives.rounded(checked_cut(threshold))
        return scored.with_predicted(self.source, (called if self.positive_at else ~called).view(np.int8))

    def confusion(self, threshold: float | Cut, *, costs: Any = None, prevalence: Any = None) -> Confusion:
        """The matrix when scores of `threshold` or more are positive. Options as in `ct.confusion`."""
        rows, at = self.predictions(threshold), self.positive_at
        stakes = read_prevalence(prevalence, rows.classes, at), read_costs(costs, rows.classes, at)
        return Confusion(rows.table(), at, *stakes, self.confidence, rows)

    def to_frame(self) -> pd.DataFrame:
        """The whole curve: counts, rates, precision and lift at each distinct score, from the top down."""
        return pd.DataFrame(score_tables.curve_columns(self.sorted_scores))

    def precision_recall(self) -> pd.DataFrame:
        """Recall and precision at each distinct score, from the top down."""
        curve = self.to_frame().iloc[1:].reset_index(drop=True).rename(columns={"tpr": "recall"})
        return curve[["threshold", "recall", "precision"]]

    def gains(self, groups: int = 10) -> pd.DataFrame:
        """For each top share of the cases: the share of positives found (`gain`), and the `lift`."""
        return score_tables.gains_frame(self.sorted_scores, groups)

    def calibration(self, bins: Bins = 10) -> pd.DataFrame:
        """The mean score beside the share of positives, in so many bins of equal count, or between edges."""
        return score_tables.calibration_frame(self.sorted_scores, bins, self.confidence)

    @cached_property
    def strata(self) -> dict[str, SortedScores]:
        """The scores in each stratum, by its title; nothing without `by=`."""
        if not (by := self.source.by):
            return {}
        variables = [column.variable for column in by]
        shape = tuple(map(len, variables))
        titles = map(", ".join, product(*([f"{v.name} = {label}" for label in v.labels] for v in variables)))
        members = rows_by_code(np.ravel_multi_index([column.codes for column in by], shape), prod(shape))[1:]
        return dict(zip(titles, map(self.among, members), strict=True))

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """A row for each stratum, with `n` and the AUC. Without `by=`, the one row "All"."""
        rows = pd.DataFrame(
            [_summary(part, self.confidence) for part in self.strata.values() or [self.sorted_scores]]
        )
        variables = [column.variable for column in self.source.by]
        shape = tuple(map(len, variables))
        return frame_by(variables, **{str(name): rows[name].to_numpy().reshape(shape) for name in rows})

    @property
    def summary(self) -> dict[str, float]:
        return _summary(self.sorted_scores, self.confidence)

    @property
    def direction_note(self) -> str:
        """A warning, if the score ranks the classes the wrong way round."""
        if not self.auc < 0.5:
            return ""
        negative, positive = self.classes.labels
        return (
            "This is worse than chance, and the score was not flipped: higher scores were taken to mean "
            f"{positive}. If they mean {negative}, change positive= or negate them."
        )

    @property
    def missing_note(self) -> str:
        return self.source.totals.missing_note

    @property
    def notes(self) -> tuple[str, ...]:
        totals = self.source.totals
        frequencies = "Weights are taken as frequencies, so the interval depends on their scale."
        weighted = scored.weighted_by_user(self.source.weights, totals.notes)
        labels = (
            "The score is only 0 or 1, so the curve has one corner. If these are a model's labels, "
            "give its predict_proba instead."
        )
        return (*totals.notes, *[frequencies] * weighted, *[labels] * self.sorted_scores.are_labels)


def area_of(sorted_scores: SortedScores, confidence: float) -> Estimate:
    return wald("AUC", *sorted_scores.area, confidence, sorted_scores.reason, (0, 1))


def _summary(part: SortedScores, confidence: float) -> dict[str, float]:
    area = area_of(part, confidence)
    return {
        "n": part.total,
        "positives": part.positives.total,
        "auc": area.estimate,
        "se": area.se,
        "low": area.low,
        "high": area.high,
        "average_precision": part.average_precision,
    }


class OneAgainstRest(Result):
    """A curve for each class against the rest. `result[level]` is that class's `Roc`."""

    source: Predictions
    """With the scores in the order of `classes`."""
    classes: Variable
    confidence: float = 0.95

    _report = View("reports.roc:report_one_against_rest")
    plot = View("plots.roc:plot_roc")
    explore = View("widgets.classifier:explore_classes")

    def __getstate__(self) -> dict[str, Any]:
        return {
            "source": scored.without_data(self.source),
            "classes": self.classes,
            "confidence": self.confidence,
        }

    def __getitem__(self, level: Level) -> Roc:
        return self.curves[self.classes.index(level)]

    @cached_property
    def curves(self) -> tuple[Roc, ...]:
        pairs = zip(map(self.source.classes.index, self.classes.levels), self.source.scores, strict=True)
        return tuple(Roc(scored.against_rest(self.source, *pair), self.confidence) for pair in pairs)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        return pd.DataFrame([curve.summary for curve in self.curves], self.classes.pandas_index)

    @property
    def by_stratum(self) -> pd.DataFrame:
        """A row for each class in each stratum."""
        return pd.concat([curve.by_stratum for curve in self.curves], keys=self.classes.pandas_index)

    @property
    def auc(self) -> float:
        """The mean AUC of the classes that have one."""
        return float(self.by_class["auc"].mean())

    @property
    def weighted_auc(self) -> float:
        """The mean AUC, with each class weighted by its cases."""
        known = self.by_class.dropna(subset="auc")
        return float(ratio(known["auc"] @ known["positives"], known["positives"].sum()))

    @property
    def notes(self) -> tuple[str, ...]:
        return self.curves[0].notes

    def confusion(self) -> Confusion:
        """The confusion matrix when each case gets the class with its highest score; of equals, the first."""
        positions = np.array([self.source.classes.index(level) for level in self.classes.levels])
        rows = scored.with_predicted(
            self.source, positions[np.argmax(list(self.source.scores.values()), axis=0)]
        )
        return Confusion(rows.table(), confidence=self.confidence, source=rows)

    def to_frame(self) -> pd.DataFrame:
        return self.by_class.copy()


def roc(
    actual: Any,
    score: Any,
    data: Any = None,
    *,
    by: Any = None,
    bins: FeatureBins = None,
    positive: Level = None,
    classes: Iterable[Level] | None = None,
    weights: Any = None,
    confidence: float = 0.95,
) -> Any:
    """The ROC curve of a score: its area with an interval, its best cut, and the matrix at any cut.

    Higher scores must mean the positive class; a score that is worse than chance is never flipped.
    Ties count half. The interval is that of DeLong, DeLong and Clarke-Pearson (1988).

    Args:
        actual: A column of class labels, or its name in `data`.
        score: A column of numbers, or its name. Or a score for each class, as `predict_proba` gives.
        data: A frame or a Table.
        by, bins: Features that give strata, as in `ct.confusion`.
        positive: The class that high scores point to. True or 1 by default.
        classes: The class of each column of `score`. By default, the columns' names; for an array,
            the classes in sorted order, as in scikit-learn.
        weights: Each row's frequency.

    Returns:
        A `Roc`; or, for a score per class and no positive class, a `OneAgainstRest`.

    >>> import crosstile as ct
    >>> result = ct.roc([0, 0, 1, 0, 1, 1], [0.1, 0.3, 0.4, 0.4, 0.7, 0.9])
    >>> round(result.auc, 3), result.best.threshold, result.confusion(0.4).table.counts.tolist()
    (0.944, 0.7, [[2, 1], [0, 3]])
    """
    tail_share(confidence)
    source = read_predictions(actual, scores=score, data=data, by=by, bins=bins, weights=weights)
    if not source.scores:
        raise TypeError("There is no score. Give a column of numbers, or its name in data=.")
    if (strata := prod(len(column.variable) for column in source.by)) > limits.SCORED_STRATA:
        raise ValueError(
            f"by= gives {strata:,} strata, and ct.roc takes at most {limits.SCORED_STRATA:,}. "
            "Use fewer features, or merge their levels."
        )
    source = scored.owned(source)
    names = list(source.scores)
    if len(names) == 1:
        if set(source.classes.levels) <= {0, 1}:
            source = scored.with_classes(source, map(type(source.classes.levels[0]), (0, 1)))
        return _of_one_score(source, positive, confidence)
    named = isinstance(score, Mapping) or hasattr(score, "columns") or isinstance(score[0], str)
    levels = scored.column_classes(source, classes, named)
    source = scored.with_classes(source, levels)
    positions = [source.classes.index(level) for level in levels]
    covered = replace(source.classes, levels=tuple(source.classes.levels[at] for at in positions))
    if (at := positive_position(covered, positive)) is None:
        return OneAgainstRest(source, covered, confidence)
    source = source if named else replace(source, scores={"Score": source.scores[names[at]]})
    return Roc(scored.against_rest(source, positions[at], names[at] if named else "Score"), confidence)


def _of_one_score(source: Predictions, positive: Level, confidence: float) -> Roc:
    if (at := positive_position(source.classes, positive)) is None:
        seen = phrasing.listing(map(repr, source.classes.levels), most=8)
        raise ValueError(
            f"{source.classes.name!r} has the classes {seen}, "
            f"and the curve depends on which of them high scores point to. {NEEDS_POSITIVE}"
        )
    return Roc(scored.against_rest(source, at, next(iter(source.scores))), confidence)
