"""Cohen's kappa, plain and weighted."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile.arrays import Array, ratio
from crosstile.stats.estimates import Estimate, normal_quantile, wald
from crosstile.stats.hypothesis import HypothesisTest, Tested, undefined_test, z_test
from crosstile.stats.raters.square import Order, by_both_levels, missing_order, square_table
from crosstile.stats.two_way import frame_by, layers, named_strata, pooled
from crosstile.tables.table import Table
from crosstile.views import Result, View

POWERS = {"linear": 1, "quadratic": 2}
NO_DISAGREEMENT_POSSIBLE = "chance alone gives full agreement, as when both raters use only one level"

_ROUNDING = 1e-13


def step_weights(levels: int, weighting: str) -> Array:
    """Credit for each pair of ratings: 1 on the diagonal, falling to 0 at the scale's full length."""
    if weighting == "plain":
        return np.eye(levels)
    at = np.arange(levels) / max(levels - 1, 1)
    return np.asarray(1 - np.abs(at[:, None] - at) ** POWERS[weighting])


class _Shares:
    """What kappa and its variance are made of, for counts of shape (..., k, k).

    Working with disagreement keeps its precision when agreement is nearly perfect. Sums go through
    einsum, so that thousands of classes need few arrays of k × k.
    """

    def __init__(self, counts: ArrayLike, weights: Array | None) -> None:
        self.counts = np.asarray(counts, dtype=float)
        self.cost = ~np.eye(self.counts.shape[-1], dtype=bool) if weights is None else 1 - weights
        self.cases = self.counts.sum((-2, -1))
        self.rows, self.columns = (ratio(self.counts.sum(axis), self.cases[..., None]) for axis in (-1, -2))
        self.by_row = np.einsum("...j,ij->...i", self.columns, self.cost)
        self.by_column = np.einsum("...i,ij->...j", self.rows, self.cost)
        self.observed = ratio(np.einsum("...ij,ij->...", self.counts, self.cost), self.cases)
        self.chance = (self.rows * self.by_row).sum(-1)
        self.remaining = ratio(self.observed, self.chance)

    def se(self, counts: Array, remaining: ArrayLike) -> Array:
        """Under `counts` with these margins, from the variance of cost − remaining · (by_row + by_column)."""

        def mean(parts: str, *values: Array) -> Array:
            return ratio(np.einsum(f"...ij,{parts}->...", counts, *values), self.cases)

        cost, row, column = self.cost, self.by_row, self.by_column
        margins = (self.rows * row**2 + self.columns * column**2).sum(-1) + 2 * mean("...i,...j", row, column)
        squares = mean("ij,ij", cost, cost) + np.square(remaining) * margins
        crossed = mean("ij,...i", cost, row) + mean("ij,...j", cost, column)
        variance = squares - 2 * crossed * remaining - (self.chance * remaining) ** 2
        variance = np.where(variance < _ROUNDING * squares, 0, variance)
        return np.sqrt(ratio(variance, self.cases * self.chance**2))


def kappa_of(counts: ArrayLike, weights: Array | None = None) -> tuple[Array, Array]:
    """Kappa and its standard error for counts of shape (..., k, k); NaN where it is undefined.

    >>> kappa_of([[20, 5], [10, 15]])[0].round(3).item()
    0.4
    """
    shares = _Shares(counts, weights)
    return 1 - shares.remaining, shares.se(shares.counts, shares.remaining)


def kappa_interval(estimate: Array, se: Array, confidence: float) -> tuple[Array, Array]:
    """The normal interval, cut at 1, and at −1 unless weights have taken the estimate below that."""
    reach = normal_quantile(confidence) * se
    return np.maximum(estimate - reach, np.minimum(estimate, -1)), np.minimum(estimate + reach, 1)


class Kappa(Result, Tested):
    """Kappa over all strata together. `weights` is the credit for each pair of ratings."""

    table: Table
    weighting: str
    weights: Array
    interval: Estimate
    test: HypothesisTest
    """The test that agreement is no better or worse than chance."""
    observed: float
    chance: float
    by: tuple[str, ...] = ()

    _report = View("reports.agreement:report_kappa")
    plot = View("plots.agreement:plot_agreement")
    explore = View("widgets.agreement:AgreementExplorer")

    estimate = property(lambda self: self.interval.estimate)
    se = property(lambda self: self.interval.se)
    low = property(lambda self: self.interval.low)
    high = property(lambda self: self.interval.high)
    confidence = property(lambda self: self.interval.confidence)
    reason = property(lambda self: self.interval.reason)

    def __float__(self) -> float:
        return float(self.interval)

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """Kappa within each stratum."""
        counts = layers(self.table)
        estimate, se = kappa_of(counts, self.weights)
        low, high = kappa_interval(estimate, se, self.confidence)
        return frame_by(
            self.table.variables[2:], cases=counts.sum((-2, -1)), estimate=estimate, se=se, low=low, high=high
        )

    def to_frame(self) -> pd.DataFrame:
        return self.interval.to_frame().assign(statistic=self.statistic, pvalue=self.pvalue)


def kappa(
    table: Any,
    second: Any = None,
    *,
    weights: str | ArrayLike | pd.DataFrame | None = None,
    data: Any = None,
    by: Any = None,
    order: Order = None,
    confidence: float = 0.95,
) -> Kappa:
    """Cohen's kappa: the share of the disagreement expected by chance that two raters avoid.

    Standard errors are those of Fleiss, Cohen and Everitt (1969).

    Args:
        table, second: A Table, or two columns of ratings, or their names in `data`.
        weights: Credit for near misses: "linear", "quadratic", or a matrix with 1 on its diagonal
            (or 0, for costs of disagreement). A DataFrame is matched by its labels.
        by: The strata; by default a table's variables after the first two. They are pooled for
            `.estimate`, and kept apart in `.by_stratum`.
        order: The levels from one end of the scale to the other, which weights need for text labels.

    >>> import crosstile as ct
    >>> ct.kappa(ct.datasets.ms_patients(), weights="quadratic").interval.text
    '0.589 (95% interval 0.499 to 0.679)'
    """
    if isinstance(weights, str | bool) and weights not in ("plain", *POWERS):
        raise ValueError(
            f"On kappa, weights is the credit for near misses: 'linear', 'quadratic' or a matrix, not "
            f"{weights!r}. For frequencies, count first: ct.kappa(ct.table(data, ..., weights=...))."
        )
    square = square_table(table, second, data=data, by=by, order=order, method="kappa")
    return weighted_kappa(square, *_read_weights(square, weights), confidence, named_strata(square, by))


def weighted_kappa(
    square: Table, weighting: str, weights: Array, confidence: float, by: tuple[str, ...] = ()
) -> Kappa:
    """Kappa for a table that is already square, and weights that are already checked."""
    shares = _Shares(pooled(square).counts, weights)
    estimate, se = float(1 - shares.remaining), float(shares.se(shares.counts, shares.remaining))
    name = "Kappa" if weighting == "plain" else f"Kappa, {weighting} weights"
    interval = wald(name, estimate, se, confidence, NO_DISAGREEMENT_POSSIBLE, (min(estimate, -1), 1))
    independent = np.outer(shares.rows * shares.cases, shares.columns)
    test = z_test("Agreement by chance", float(ratio(estimate, shares.se(independent, 1))))
    if not test.defined:
        test = undefined_test(test.name, interval.reason or "the raters' totals leave kappa no room to vary")
    agreed, by_chance = float(1 - shares.observed), float(1 - shares.chance)
    return Kappa(square, weighting, weights, interval, test, agreed, by_chance, by)


def _read_weights(square: Table, weights: Any) -> tuple[str, Array]:
    scale = square.variables[0]
    weights = "plain" if weights is None else weights
    if isinstance(weights, str):
        weighting, matrix = weights, step_weights(len(scale), weights)
    elif isinstance(weights, pd.DataFrame):
        return "custom", _as_credit(by_both_levels(weights, scale, "weights"), len(scale))
    else:
        weighting, matrix = "custom", _as_credit(weights, len(scale))
    if weighting != "plain" and (reason := missing_order(square)):
        raise ValueError(f"Weighted kappa counts steps along a scale, but {reason}.")
    return weighting, matrix


def _as_credit(weights: ArrayLike, levels: int) -> Array:
    if np.shape(weights) != (levels, levels):
        raise ValueError(
            f"On kappa, weights is the credit for each pair of ratings: a {levels}×{levels} matrix, not one "
            f"of shape {np.shape(weights)}. For frequencies, count first: ct.table(data, ..., weights=)."
        )
    matrix = np.array(weights, dtype=float)
    sound = np.isfinite(matrix).all() and matrix.min() >= 0
    if sound and matrix.any() and not matrix.diagonal().any():
        return np.asarray(1 - matrix / matrix.max())
    if not (sound and matrix.max() <= 1 and (matrix.diagonal() == 1).all()):
        raise ValueError(
            "weights must be credits from 0 to 1 with 1 on the diagonal, or costs of 0 or more with 0 on it."
        )
    return matrix
