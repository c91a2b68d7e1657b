"""Cohen's kappa, plain and weighted."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from crosstile.arrays import Array, ratio
from crosstile.phrasing import listing
from crosstile.stats.estimates import Estimate, normal_quantile, wald
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.stats.square import Order, missing_order, square_table
from crosstile.stats.two_way import frame_by, layers, named_strata, pooled
from crosstile.tables.table import Table
from crosstile.views import Result, View

POWERS = {"linear": 1, "quadratic": 2}
NO_DISAGREEMENT_POSSIBLE = "chance alone gives full agreement, as when both raters use only one level"

_ROUNDING = 1e-14


def step_weights(levels: int, weighting: str) -> Array:
    """Credit for each pair of ratings: 1 on the diagonal, falling to 0 at the scale's full length."""
    if weighting == "plain":
        return np.eye(levels)
    at = np.arange(levels) / max(levels - 1, 1)
    return np.asarray(1 - np.abs(at[:, None] - at) ** POWERS[weighting])


class _Shares:
    """What kappa and its variances are made of, for counts of shape (..., k, k)."""

    def __init__(self, counts: ArrayLike, weights: Array | None) -> None:
        counts = np.asarray(counts, dtype=float)
        self.cases = counts.sum((-2, -1))
        self.cells = ratio(counts, self.cases[..., None, None])
        self.rows, self.columns = self.cells.sum(-1), self.cells.sum(-2)
        # Working with disagreement keeps its precision when agreement is nearly perfect.
        self.cost = 1 - (np.eye(counts.shape[-1]) if weights is None else weights)
        by_row, by_column = self.columns @ self.cost.T, self.rows @ self.cost
        self.margins = by_row[..., :, None] + by_column[..., None, :]
        self.observed, self.chance = _weighted_sum(self.cells, self.cost), (self.rows * by_row).sum(-1)

    def se(self, cells: Array, one_less_kappa: Array) -> Array:
        influence = self.margins * -one_less_kappa[..., None, None]
        influence += self.cost
        influence -= _weighted_sum(cells, influence)[..., None, None]
        influence *= influence
        influence[influence < _ROUNDING**2] = 0
        return np.sqrt(ratio(_weighted_sum(cells, influence), self.cases * self.chance**2))


def _weighted_sum(cells: Array, values: Array) -> Array:
    return np.asarray(np.einsum("...ij,...ij->...", cells, values))  # With no array of the products.


def kappa_of(counts: ArrayLike, weights: Array | None = None) -> tuple[Array, Array]:
    """Kappa and its standard error for counts of shape (..., k, k); NaN where it is undefined.

    >>> kappa_of([[20, 5], [10, 15]])[0].round(3).item()
    0.4
    """
    shares = _Shares(counts, weights)
    remaining = ratio(shares.observed, shares.chance)
    return 1 - remaining, shares.se(shares.cells, remaining)


class KappaResult(Result):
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
    statistic = property(lambda self: self.test.statistic)
    pvalue = property(lambda self: self.test.pvalue)

    def __float__(self) -> float:
        return float(self.interval)

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """Kappa within each stratum."""
        counts = layers(self.table)
        estimate, se = kappa_of(counts, self.weights)
        reach = normal_quantile(self.confidence) * se
        low, high = np.maximum(estimate - reach, np.minimum(estimate, -1)), np.minimum(estimate + reach, 1)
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
) -> KappaResult:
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
) -> KappaResult:
    """Kappa for a table that is already square, and weights that are already checked."""
    shares = _Shares(pooled(square).counts, weights)
    remaining = ratio(shares.observed, shares.chance)
    estimate, se = float(1 - remaining), float(shares.se(shares.cells, remaining))
    name = "Kappa" if weighting == "plain" else f"Kappa, {weighting} weights"
    interval = wald(name, estimate, se, confidence, NO_DISAGREEMENT_POSSIBLE, (min(estimate, -1), 1))
    z = float(ratio(estimate, shares.se(np.outer(shares.rows, shares.columns), np.ones(()))))
    test = HypothesisTest("Agreement by chance", "z", z, None, float(2 * special.ndtr(-abs(z))))
    if not test.defined:
        test = undefined_test(test.name, interval.reason or "the raters' totals leave kappa no room to vary")
    agreed, by_chance = float(1 - shares.observed), float(1 - shares.chance)
    return KappaResult(square, weighting, weights, interval, test, agreed, by_chance, by)


def _read_weights(square: Table, weights: Any) -> tuple[str, Array]:
    scale = square.variables[0]
    weights = "plain" if weights is None else weights
    if isinstance(weights, str):
        weighting, matrix = weights, step_weights(len(scale), weights)
    elif isinstance(weights, pd.DataFrame):
        levels = list(scale.levels)
        if absent := [level for level in levels if level not in weights.index or level not in weights]:
            raise ValueError(f"weights needs a row and a column for {listing(map(repr, absent))}.")
        return "custom", _as_credit(weights.reindex(index=levels, columns=levels), len(scale))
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
