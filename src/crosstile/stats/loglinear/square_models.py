"""Models of square tables: symmetry, quasi-symmetry and quasi-independence."""

from dataclasses import replace

import numpy as np
from scipy import special

from crosstile import limits
from crosstile.arrays import Array
from crosstile.stats.cellfit import CellFit, SolvedFit
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.stats.loglinear.concave import maximise
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.loglinear.nesting import nested_test
from crosstile.stats.raters.square import square_table
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.views import View


class SymmetricFit(CellFit):
    @property
    def test(self) -> HypothesisTest:
        """Pearson's X² on this fit is Bowker's test."""
        return self.pearson_test

    def leverage(self) -> Array:
        return np.asarray((1 + np.eye(self.table.shape[0])) / 2 * (self.expected.counts > 0))


class QuasiSymmetry(SolvedFit):
    """The quasi-symmetry model. `statistic` and `pvalue` are those of G²."""

    _report = View("reports.loglinear_models:report_quasi_symmetry")

    @property
    def homogeneity_test(self) -> HypothesisTest:
        """The test of equal margins, if quasi-symmetry holds: the two together are symmetry."""
        return nested_test("Equal margins, given quasi-symmetry", symmetric_fit(self.table), self)


def symmetric_fit(table: Table) -> CellFit:
    """Each cell expected to equal its mirror image, in a two-way table that `square_table` has matched."""
    expected = (table.counts + table.counts.T) / 2
    df = int(np.count_nonzero(np.triu(expected, 1)))
    return SymmetricFit(table, table.with_counts(expected), df, "symmetry", "the table is symmetric")


def _square(table: Table, method: str) -> Table:
    return square_table(require_table(table, method, 2, 2), method=method)


def quasi_independence(table: Table) -> LoglinearFit:
    """Fit independence to the cells off the diagonal. Rows and columns are matched by name.

    >>> import crosstile as ct
    >>> ct.quasi_independence(ct.datasets.visual_acuity().margin("right", "left")).df
    5
    """
    square = _square(table, "quasi_independence")
    diagonal = np.eye(square.shape[0], dtype=bool)
    if not square.counts[~diagonal].any():
        raise ValueError("Every case is on the diagonal, so quasi_independence has nothing to fit.")
    claim = f"{square.names[0]} and {square.names[1]} are independent wherever they differ"
    return replace(loglinear(square, structural_zeros=diagonal), claim=claim)


def quasi_symmetry(table: Table) -> QuasiSymmetry:
    """Fit a symmetric association, with margins that may differ. Rows and columns are matched by name.

    Each cell's odds against its mirror image are then the ratio of one number for each of its two
    levels, as in the Bradley-Terry model. Empty pairs are left out, of the df too.

    >>> import crosstile as ct
    >>> ct.quasi_symmetry(ct.datasets.visual_acuity().margin("right", "left")).df
    3
    """
    from scipy.sparse.csgraph import connected_components  # Slow to import.

    square = _square(table, "quasi_symmetry")
    counts, size = square.counts.astype(float), square.shape[0]
    if size > limits.MODEL_PARAMETERS:
        raise ValueError(
            f"quasi_symmetry takes at most {limits.MODEL_PARAMETERS:,} levels. Merge some first."
        )
    # Between groups of levels where cases run one way only, the odds are infinite and the fit exact.
    groups, group = connected_components(counts > 0, connection="strong")
    contested = (group == group[:, None]) & ~np.eye(size, dtype=bool)
    wins = counts * contested
    pairs, free = wins + wins.T, np.ones(size, dtype=bool)
    free[np.unique(group, return_index=True)[1]] = False

    def shares_at(point: Array) -> Array:
        strength = np.zeros(size)
        strength[free] = point
        return np.asarray(special.expit(strength[:, None] - strength))

    def slopes(point: Array) -> tuple[Array, Array]:
        shares = shares_at(point)
        weights = pairs * shares * shares.T
        gradient = (wins * shares.T - wins.T * shares).sum(1)
        return gradient[free], (np.diag(weights.sum(1)) - weights)[np.ix_(free, free)]

    point = maximise(slopes, np.zeros(size - groups))
    shares, covariance = shares_at(point), np.zeros((size, size))
    covariance[np.ix_(free, free)] = np.linalg.inv(slopes(point)[1])
    variance = covariance.diagonal() + covariance.diagonal()[:, None] - 2 * covariance
    return QuasiSymmetry(
        square,
        square.with_counts(np.where(contested, pairs * shares, counts)),
        int(np.count_nonzero(pairs) // 2 - (size - groups)),
        "quasi-symmetry",
        f"the association of {square.names[0]} and {square.names[1]} is symmetric, whatever their margins",
        np.where(pairs > 0, shares + pairs * shares * shares.T**2 * variance, counts > 0),
    )
