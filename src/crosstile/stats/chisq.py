"""Pearson's chi-square test."""

from collections.abc import Iterator

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test
from crosstile.stats.loglinear import LoglinearFit, StructuralZeros, loglinear
from crosstile.stats.shapes import require_table
from crosstile.stats.terms import Model
from crosstile.tables.table import Table
from crosstile.views import View


class ChisqResult(CellFit):
    """A chi-square test. `statistic` and `pvalue` are those of X²."""

    fit: LoglinearFit
    correction: bool

    _report = View("reports.fit:report_chisq")
    explore = View("widgets.table:explore_fit")

    def leverage(self) -> Array:
        return self.fit.leverage()

    def random_tables(self, draws: int, seed: int | None) -> Iterator[Array]:
        return self.fit.random_tables(draws, seed)

    @property
    def test(self) -> HypothesisTest:
        if not self.fit.converged:
            return self.fit.test
        if not self.correction:
            return self.pearson_test
        expected = self.expected.counts
        shrunk = np.maximum(np.abs(self.table.counts - expected) - 0.5, 0)
        statistic = ratio(shrunk**2, expected, otherwise=0).sum()
        return chi_squared_test("Pearson, with Yates' correction", statistic, self.df)


def chisq(
    table: Table,
    model: Model = "mutual",
    *,
    correction: bool = False,
    structural_zeros: StructuralZeros | None = None,
) -> ChisqResult:
    """Test whether a table's variables are independent, or follow another `model` (see `loglinear`).

    Levels with no cases take no part. `correction=True` applies Yates' continuity correction to
    a 2 × 2 table, capped at each cell's deviation.

    >>> import crosstile as ct
    >>> ct.chisq(ct.datasets.hair_eye().margin("Hair", "Eye")).test.text
    'X² = 138.29, df = 9, p = 2.3e−25'
    """
    require_table(table, "chisq")
    fit = loglinear(table, "[]" if table.ndim == 1 else model, structural_zeros=structural_zeros)
    if correction and (table.ndim != 2 or np.count_nonzero(fit.expected.counts) > 4 or fit.df > 1):
        raise ValueError("Yates' correction is for 2 × 2 tables only. Leave out correction=True.")
    return ChisqResult(table, fit.expected, fit.df, fit.model, fit.claim, fit, correction)
