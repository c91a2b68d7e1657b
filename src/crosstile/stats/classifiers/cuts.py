"""What one cut of a score does."""

import math

import pandas as pd

from crosstile.arrays import ratio
from crosstile.stats.classifiers.roc_arithmetic import SortedScores
from crosstile.views import Result, View

_FIGURES = ("threshold", "tp", "fp", "fn", "tn", "tpr", "fpr", "precision", "youden", "cost")


class Cut(Result):
    """The counts and rates when a score of `threshold` or more is called positive.

    `shown` is the threshold with fewer digits, which still gives the same counts. `cost` is per case,
    if a false positive costs 1 and a false negative `cost_ratio`.
    """

    threshold: float
    shown: float
    tn: float
    fp: float
    fn: float
    tp: float
    cost_ratio: float = 1
    reason: str = ""
    prevalence: float | None = None
    """The share of positives that `cost` assumes, if it is not the one seen."""

    _report = View("reports.roc:report_cut")

    def __float__(self) -> float:
        return self.threshold

    @property
    def tpr(self) -> float:
        return float(ratio(self.tp, self.tp + self.fn))

    @property
    def fpr(self) -> float:
        return float(ratio(self.fp, self.fp + self.tn))

    @property
    def specificity(self) -> float:
        return 1 - self.fpr

    @property
    def precision(self) -> float:
        return float(ratio(self.tp, self.tp + self.fp))

    @property
    def youden(self) -> float:
        return self.tpr - self.fpr

    @property
    def cost(self) -> float:
        if self.prevalence is not None:
            return self.fpr * (1 - self.prevalence) + self.cost_ratio * (1 - self.tpr) * self.prevalence
        return float(ratio(self.fp + self.cost_ratio * self.fn, self.tn + self.fp + self.fn + self.tp))

    sensitivity = recall = tpr

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([{name: getattr(self, name) for name in _FIGURES}])


def cut_at(sorted_scores: SortedScores, threshold: float, cost_ratio: float = 1) -> Cut:
    """The cut at `threshold`, which is NaN where a best cut is undefined."""
    if math.isnan(threshold):
        return Cut(*(math.nan,) * 6, cost_ratio, sorted_scores.reason)
    tn, fp, fn, tp = sorted_scores.counts(threshold).ravel().tolist()
    return Cut(threshold, sorted_scores.shortened(threshold), tn, fp, fn, tp, cost_ratio)
