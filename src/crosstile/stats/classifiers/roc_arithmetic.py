"""How far a score parts two classes: the arithmetic of ROC curves, on two sorted samples."""

import math
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from functools import cached_property
from numbers import Real
from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import checked_number
from crosstile.stats.numeric.samples import Sample


class Steps(NamedTuple):
    """The distinct scores of the positives, rising: the only cuts at which the curve climbs."""

    scores: Array
    mass: Array
    """The weight of positives with this score."""
    caught: Array
    """The weight of positives with this score or more."""
    below: Array
    """The weight of negatives with a lower score."""
    tied: Array
    """The weight of negatives with this score."""


@dataclass(frozen=True, eq=False)
class SortedScores:
    """The scores of each class. A score at or above a cut is called positive."""

    negatives: Sample
    positives: Sample

    @classmethod
    def of(cls, is_positive: Array, scores: Array, weights: Array | None) -> "SortedScores":
        def sample(chosen: Array) -> Sample:
            return Sample.of(scores.compress(chosen), None if weights is None else weights.compress(chosen))

        return cls(sample(~is_positive), sample(is_positive))

    @property
    def total(self) -> float:
        return self.negatives.total + self.positives.total

    @property
    def reason(self) -> str:
        """Why there is no curve, or nothing if there is one."""
        if not self.positives.total:
            return "there are no positive cases" if self.total else "there are no cases"
        return "" if self.negatives.total else "there are no negative cases"

    @property
    def are_labels(self) -> bool:
        """Whether there are scores of 0 and of 1, and no others."""
        samples = self.negatives, self.positives
        zeros, ones = (sum(s.position(v, True) - s.position(v) for s in samples) for v in (0, 1))
        return bool(zeros and ones and zeros + ones == sum(len(s.values) for s in samples))

    def counts(self, cut: float) -> Array:
        """[[TN, FP], [FN, TP]]."""
        return np.array([[s.below(cut), s.at_least(cut)] for s in (self.negatives, self.positives)])

    @cached_property
    def steps(self) -> Steps:
        scores, others = self.positives.values, self.negatives.values
        rises = np.ones(len(scores) + 1, bool)
        np.not_equal(scores[1:], scores[:-1], out=rises[1:-1])
        starts = np.flatnonzero(rises)
        scores, before = scores[starts[:-1]], self.positives.weight_before(starts)
        lower = others.searchsorted(scores)
        below = self.negatives.weight_before(lower)
        tied = np.zeros_like(below)
        if len(others):  # A second search only where there is a tie.
            shared = np.flatnonzero(others.take(lower, mode="clip") == scores)
            tied[shared] = self.negatives.below(scores[shared], inclusive=True) - below[shared]
        return Steps(scores, np.diff(before), self.positives.total - before[:-1], below, tied)

    @cached_property
    def area(self) -> tuple[float, float]:
        """The area under the curve and DeLong's standard error, which is undefined for a class of one."""
        if self.reason:
            return math.nan, math.nan
        _, mass, caught, below, tied = self.steps
        n, p = self.negatives.total, self.positives.total
        beaten = (below + tied / 2) / n
        auc = min(_dot(mass, beaten) / p, 1)
        if min(n, p) <= 1:
            return auc, math.nan
        # Negatives between two steps all rank alike, so they too are summed a step at a time.
        between = np.diff(below, prepend=0)
        between[1:] -= tied[:-1]
        shared = np.flatnonzero(tied)
        among_negatives = (
            _dot(between, (caught / p - auc) ** 2)
            + _dot(tied[shared], ((caught[shared] - mass[shared] / 2) / p - auc) ** 2)
            + (n - below[-1] - tied[-1]) * auc**2
        )
        variance = _dot(mass, (beaten - auc) ** 2) / (p * (p - 1.0)) + among_negatives / (n * (n - 1.0))
        return auc, math.sqrt(max(variance, 0))

    def placements(self, is_positive: Array, scores: Array) -> Array:
        """For each case, the share of the other class that it is rightly ordered with; ties count half."""
        shares = np.empty(len(scores))
        for chosen, others in ((is_positive, self.negatives), (~is_positive, self.positives)):
            rows = np.flatnonzero(chosen)
            rows = rows[np.argsort(scores[rows])]  # Searching in order stays within the processor's cache.
            ranked = scores[rows]
            shares[rows] = (others.below(ranked) + others.below(ranked, inclusive=True)) / (2 * others.total)
        return np.where(is_positive, shares, 1 - shares)

    @cached_property
    def average_precision(self) -> float:
        """The mean, over the positives, of the precision at their score."""
        if not self.positives.total:
            return math.nan
        _, mass, caught, below, _ = self.steps
        return _dot(mass, caught / (caught + (self.negatives.total - below))) / self.positives.total

    def cheapest(self, cost_ratio: float) -> float:
        """The cut with the least FP + `cost_ratio` × FN; of equals, the highest. Infinity calls no one."""
        scores, _, caught, below, _ = self.steps
        missed = self.positives.total - caught
        costs = np.append(
            (self.negatives.total - below) + cost_ratio * missed, cost_ratio * self.positives.total
        )
        best = np.flatnonzero(costs <= costs.min() * (1 + 1e-13))[-1]
        return float(scores[best]) if best < len(scores) else math.inf

    @cached_property
    def youden_cut(self) -> float:
        """The cut with the greatest TPR − FPR."""
        return math.nan if self.reason else self.cheapest(self.negatives.total / self.positives.total)

    def cuts(self, most: int | None = None) -> Array:
        """Falling cuts from infinity: every distinct score, or for drawing about `most` of each class.

        Between two thinned cuts, neither rate moves by more than about 1 / `most`.
        """
        parts = [
            s.values if most is None or len(s.values) <= most else _landmarks(s, most)
            for s in (self.negatives, self.positives)
        ]
        cuts = np.unique(np.concatenate(parts))
        if most is not None:  # The score before each keeps the corners of a long tie in place.
            cuts = np.unique(np.concatenate([cuts, np.nextafter(cuts, np.inf)]))
        return np.append(np.inf, cuts[::-1])

    def shortened(self, cut: float) -> float:
        """`cut` rounded down to as few digits, four at least, as leave every case on its side."""
        if not math.isfinite(cut):
            return cut
        sides = self.negatives.position(cut), self.positives.position(cut)
        for digits in range(4, 17):
            short = float(Context(digits, ROUND_FLOOR).create_decimal(str(self.positives.rounded(cut))))
            if (self.negatives.position(short), self.positives.position(short)) == sides:
                return short
        return cut


def _landmarks(sample: Sample, most: int) -> Array:
    """Scores evenly by weight, and more closely at the top, where precision and lift move fast."""
    top = np.geomspace(1, len(sample.values), most // 4).astype(int)
    return np.concatenate([sample.thinned(most).astype(sample.values.dtype), sample.values[-top]])


def _dot(a: Array, b: Array) -> float:
    return float(np.einsum("i,i", a, b, dtype=float))


def cut_text(cut: float) -> str:
    """A cut in full, as it can be pasted into Python."""
    return repr(float(cut)).removesuffix(".0")


def checked_cut(cut: object) -> float:
    cut = getattr(cut, "threshold", cut)  # A best cut stands for its threshold.
    if not isinstance(cut, Real) or math.isnan(cut):
        raise ValueError(f"A threshold is a number on the scale of the scores, such as 0.5, not {cut!r}.")
    return float(cut)


def checked_cost_ratio(cost_ratio: object) -> float:
    wanted = "the cost of a false negative over that of a false positive: a number above 0, such as 5"
    return checked_number("cost_ratio", cost_ratio, wanted)
