"""Two scores on the same cases: DeLong's paired test."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.classifiers import scored
from crosstile.stats.classifiers.roc import Roc
from crosstile.stats.estimates import Estimate, wald
from crosstile.stats.hypothesis import HypothesisTest, Tested, undefined_test, z_test
from crosstile.tables.encoding import Encoded
from crosstile.tables.frames import Frame
from crosstile.views import Result, View

_NAME = "DeLong's paired test"


class RocComparison(Result, Tested):
    """`difference` is the first AUC less the second. `curves` are on the cases that both scores have."""

    names: tuple[str, str]
    curves: tuple[Roc, Roc]
    difference: Estimate
    test: HypothesisTest

    _report = View("reports.roc:report_comparison")
    plot = View("plots.roc:plot_roc")

    estimate = property(lambda self: self.difference.estimate)
    se = property(lambda self: self.difference.se)
    low = property(lambda self: self.difference.low)
    high = property(lambda self: self.difference.high)

    def to_frame(self) -> pd.DataFrame:
        return self.difference.to_frame().assign(statistic=self.statistic, pvalue=self.pvalue)


def compare(first: Roc, other: Roc, names: tuple[str, str] | None = None) -> RocComparison:
    """Test whether two scores of the same cases, in the same order, have the same AUC.

    The test is that of DeLong, DeLong and Clarke-Pearson (1988). `names` are for the report and plot.

    >>> import crosstile as ct
    >>> women = ct.datasets.pima()
    >>> glucose, mass = (ct.roc("type", x, data=women, positive="Yes") for x in ("glu", "bmi"))
    >>> glucose.compare(mass).pvalue < 0.001
    True
    """
    if not isinstance(other, Roc):
        raise TypeError(
            f"compare takes the ct.roc of another score, not {type(other).__name__}. "
            "Call ct.roc(actual, other_score) first."
        )
    a, b = _paired(first, other)
    if names is None:
        names = (a.name, b.name) if a.name != b.name else (f"{a.name} 1", f"{b.name} 2")
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(f"names must be a pair, such as ('Logistic', 'Forest'), not {names!r}.")
    estimate, se = a.auc - b.auc, _paired_se(a, b)
    difference = wald("Difference in AUC", estimate, se, a.confidence, a.sorted_scores.reason, (-1, 1))
    if se > 1e-12:
        test = z_test(_NAME, estimate / se)
    elif se >= 0 and abs(estimate) < 1e-12:
        test = z_test(_NAME, 0)
    else:
        reason = "the difference is the same in every case" if se >= 0 else "a class has only one case"
        test = undefined_test(_NAME, a.sorted_scores.reason or reason)
    return RocComparison((str(names[0]), str(names[1])), (a, b), difference, test)


def _paired_se(a: Roc, b: Roc) -> float:
    if math.isnan(a.area.se):
        return math.nan
    gaps = a.sorted_scores.placements(a.is_positive, a.scores) - b.sorted_scores.placements(
        b.is_positive, b.scores
    )
    squares, weights = (gaps - (a.auc - b.auc)) ** 2, a.source.weights
    sums = np.bincount(a.is_positive, squares if weights is None else squares * weights)
    sizes = np.array([a.sorted_scores.negatives.total, a.sorted_scores.positives.total], float)
    return math.sqrt((sums / (sizes * (sizes - 1))).sum())


def _paired(first: Roc, other: Roc) -> tuple[Roc, Roc]:
    """Both results on the rows that both have. Raises unless those are the same cases."""
    lengths = [len(Frame(result.source.data)) for result in (first, other)]
    if lengths[0] != lengths[1]:
        raise ValueError(
            f"A paired test needs the same cases, but one curve has {lengths[0]:,} rows and the other "
            f"{lengths[1]:,}. Score the same rows with both models."
        )
    a, b = first, other
    if first.source.positions is not None or other.source.positions is not None:
        mine, theirs = (
            np.arange(lengths[0]) if result.source.positions is None else result.source.positions
            for result in (first, other)
        )
        a, b = (
            _restricted(first, mine, np.isin(mine, theirs)),
            _restricted(other, theirs, np.isin(theirs, mine)),
        )
    weights = [np.ones(len(r.scores)) if r.source.weights is None else r.source.weights for r in (a, b)]
    for what, same in (
        ("actual classes, or the positive class,", np.array_equal(a.is_positive, b.is_positive)),
        ("weights", np.array_equal(weights[0], weights[1])),
    ):
        if not same:
            raise ValueError(
                f"A paired test needs the same cases in the same order, but the {what} differ between "
                "the two curves. Give both calls the same actual, positive= and weights=."
            )
    return a, b


def _restricted(result: Roc, positions: Array, kept: Array) -> Roc:
    if not kept.any():
        raise ValueError("No row has both scores, so there are no pairs to compare.")
    source = result.source
    fewer = scored.recounted(
        source,
        actual=Encoded(source.actual.codes[kept], source.classes),
        scores={result.name: result.scores[kept]},
        by=(),
        weights=None if source.weights is None else source.weights[kept],
        positions=positions[kept],
    )
    return replace(result, source=scored.noted_rows(fewer, source.totals.total - fewer.totals.total, ()))
