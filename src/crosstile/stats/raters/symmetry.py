"""Whether two raters disagree evenly: symmetry and marginal homogeneity."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.stats.hypothesis import HypothesisTest, Tested, chi_squared_test, undefined_test
from crosstile.stats.raters.square import Order, square_table
from crosstile.stats.two_way import frame_by, layers, named_strata, pooled
from crosstile.tables.table import Table
from crosstile.views import Result, View

NO_DISAGREEMENT = "the raters never disagree"


def _has_two_levels(counts: Array) -> Array:
    return np.asarray(np.count_nonzero(counts.sum(-1) + counts.sum(-2), axis=-1) == 2)


def _with_pvalue(statistic: Array, df: Array) -> tuple[Array, Array, Array]:
    statistic = np.where(df > 0, statistic, np.nan)
    return statistic, df, special.chdtrc(df, statistic)


def mcnemar_of(counts: ArrayLike, correction: bool = True) -> tuple[Array, Array, Array]:
    """The McNemar-Bowker statistic, df and p for counts of shape (..., k, k); NaN without disagreements.

    Empty mirrored pairs are left out. `correction` applies only where just two levels are in use.

    >>> [value.round(4).item() for value in mcnemar_of([[205, 18], [50, 59]])]
    [14.1324, 1, 0.0002]
    """
    counts = np.asarray(counts, dtype=float)
    used = counts.any(tuple(range(counts.ndim - 2)))
    row, column = np.nonzero(np.triu(used | used.T, 1))
    above, below = counts[..., row, column], counts[..., column, row]
    gap = np.maximum(np.abs(above - below) - (correction & _has_two_levels(counts))[..., None], 0)
    df = np.asarray(np.count_nonzero(above + below, axis=-1))
    return _with_pvalue(ratio(gap**2, above + below, otherwise=0).sum(-1), df)


def stuart_maxwell_of(counts: ArrayLike) -> tuple[Array, Array, Array]:
    """The Stuart-Maxwell statistic, df and p for counts of shape (..., k, k); NaN without disagreements."""
    levels = np.shape(counts)[-1]
    moved = np.asarray(counts, dtype=float) * (1 - np.eye(levels))
    either = moved + moved.swapaxes(-2, -1)
    variances, directions = np.linalg.eigh(either.sum(-1)[..., None] * np.eye(levels) - either)
    # Levels that are never confused with the rest cannot shift, and so cost a degree of freedom.
    free = variances > variances[..., -1:] * levels * 1e-14
    shifts = np.einsum("...i,...ij->...j", moved.sum(-1) - moved.sum(-2), directions)
    return _with_pvalue(ratio(shifts**2, variances * free, otherwise=0).sum(-1), free.sum(-1))


class SquareTest(Result, Tested):
    """A test on a square table, over all strata together."""

    table: Table
    test: HypothesisTest
    by: tuple[str, ...]

    df = property(lambda self: self.test.df)

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """The test within each stratum."""
        counts = layers(self.table)
        statistic, df, pvalue = self._tested(counts)
        cases = counts.sum((-2, -1))
        return frame_by(self.table.variables[2:], cases=cases, statistic=statistic, df=df, pvalue=pvalue)

    def to_frame(self) -> pd.DataFrame:
        return self.test.to_frame()

    def _tested(self, counts: Array) -> tuple[Array, Array, Array]:
        raise NotImplementedError


class Symmetry(SquareTest):
    correction: bool

    _report = View("reports.symmetry:report_symmetry")
    plot = View("plots.symmetry:plot_symmetry")

    @property
    def corrected(self) -> bool:
        """Whether the continuity correction was applied."""
        return self.correction and bool(_has_two_levels(pooled(self.table).counts))

    def _tested(self, counts: Array) -> tuple[Array, Array, Array]:
        return mcnemar_of(counts, self.correction)


class MarginalHomogeneity(SquareTest):
    _report = View("reports.symmetry:report_homogeneity")
    plot = View("plots.agreement:plot_agreement")

    def _tested(self, counts: Array) -> tuple[Array, Array, Array]:
        return stuart_maxwell_of(counts)


def _test(name: str, figures: tuple[Array, Array, Array], reason: str = NO_DISAGREEMENT) -> HypothesisTest:
    statistic, df, _ = figures
    return chi_squared_test(name, float(statistic), int(df)) if df else undefined_test(name, reason)


def mcnemar_test(counts: Array, correction: bool = True, reason: str = NO_DISAGREEMENT) -> HypothesisTest:
    """`reason` says, in the caller's words, that every case is on the diagonal."""
    name = "McNemar" if np.count_nonzero(counts.sum(0) + counts.sum(1)) <= 2 else "McNemar-Bowker"
    return _test(name, mcnemar_of(counts, correction), reason)


def symmetry(
    table: Any,
    second: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    order: Order = None,
    weights: Any = None,
    correction: bool = True,
) -> Symmetry:
    """Test that each disagreement is as common as its mirror image (McNemar 1947; Bowker 1948).

    Args:
        table, second, data, by, order, weights: As for `agreement`.
        correction: Whether two levels get McNemar's continuity correction.

    >>> import crosstile as ct
    >>> ct.symmetry(ct.datasets.visual_acuity().select(gender="female")).test.text
    'X² = 19.11, df = 6, p = 0.00399'
    """
    square = square_table(table, second, data=data, by=by, order=order, weights=weights, method="symmetry")
    test = mcnemar_test(pooled(square).counts, correction)
    return Symmetry(square, test, named_strata(square, by), correction)


def marginal_homogeneity(
    table: Any,
    second: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    order: Order = None,
    weights: Any = None,
) -> MarginalHomogeneity:
    """Test that two raters use each level equally often (Stuart 1955; Maxwell 1970).

    The arguments are those of `agreement`.

    >>> import crosstile as ct
    >>> ct.marginal_homogeneity(ct.datasets.visual_acuity().select(gender="female")).test.text
    'X² = 11.96, df = 3, p = 0.00753'
    """
    method = "marginal_homogeneity"
    square = square_table(table, second, data=data, by=by, order=order, weights=weights, method=method)
    if square.shape[0] > limits.MODEL_PARAMETERS:
        raise ValueError(
            f"There are {square.shape[0]:,} levels, and {method} takes at most "
            f"{limits.MODEL_PARAMETERS:,}. Merge some with .collapse() or .bin()."
        )
    return MarginalHomogeneity(
        square, _test("Stuart-Maxwell", stuart_maxwell_of(pooled(square).counts)), named_strata(square, by)
    )
