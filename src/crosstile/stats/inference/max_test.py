"""The permutation test on the largest residual, and the shading cut-offs that come from it."""

import math

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.loglinear.random_tables import affordable_draws
from crosstile.stats.loglinear.terms import Model, read_terms
from crosstile.stats.shapes import require_table
from crosstile.stats.simulation import DRAWS, SEED, TIE, require_whole_counts, simulated_test
from crosstile.stats.two_way import By, apart_from
from crosstile.tables.table import Table
from crosstile.views import View

LEVELS = (0.9, 0.99)

_NAME = "Largest residual"
_NUMBERS_FOR_SHADING = 2_000_000
_FEWEST_DRAWS = 500


class MaxTest(CellFit):
    """A test on the largest absolute Pearson residual. `maxima` holds that of each random table.

    By chance, the largest residual passes the first of the `cutoffs` in at most 10% of tables, and
    the second in at most 1%.
    """

    fit: LoglinearFit
    maxima: Array

    _report = View("reports.inference:report_max_test")
    plot = View("plots.fit_plots:plot_max_test")

    def leverage(self) -> Array:
        return self.fit.leverage()

    @property
    def cutoffs(self) -> tuple[float, float]:
        return _cutoffs(self.maxima) if self.df else (math.nan, math.nan)

    @property
    def test(self) -> HypothesisTest:
        if not self.df:
            return undefined_test(_NAME, "no degrees of freedom are left")
        largest = float(np.nanmax(np.abs(self.residuals.values)))
        hits = int(np.count_nonzero(self.maxima >= largest - TIE))
        return simulated_test(_NAME, "M", largest, hits, len(self.maxima))


def max_test(
    table: Table,
    model: Model = "mutual",
    *,
    by: By = None,
    draws: int = DRAWS,
    seed: int | None = SEED,
) -> MaxTest:
    """Test independence by the largest Pearson residual, so that the test also says which cells stand out.

    The residual is compared with the largest in each of `draws` random tables that have the same
    margins (Zeileis, Meyer and Hornik, 2007). With `by`, the other variables are shuffled within its
    strata. `model` may be any loglinear model with a closed form.

    >>> import crosstile as ct
    >>> result = ct.max_test(ct.datasets.ucb_admissions(), by="Dept")
    >>> round(result.statistic, 2), result.pvalue < 0.01
    (3.13, True)
    """
    require_whole_counts(require_table(table, "max_test"), "max_test")
    compared, strata = apart_from(table, by)
    if len(compared) < 2 and model == "mutual":
        raise ValueError(
            f"max_test needs at least 2 variables besides those in by=; this table has {len(compared)}. "
            "Count more columns: ct.table(data, 'A', 'B', ...)."
        )
    fit = loglinear(table, [[*term, *strata] for term in read_terms(model, compared) or [()]])
    return MaxTest(table, fit.expected, fit.df, fit.model, fit.claim, fit, _maxima(fit, draws, seed))


def max_cutoffs(fit: CellFit) -> tuple[float, float]:
    """The 90% and 99% points of the largest Pearson residual under `fit`. Large tables get fewer draws.

    Raises ValueError, with the reason, where random tables cannot be drawn from the model.
    """
    if not fit.df:
        raise ValueError(f"The model {fit.model} fits every cell exactly, so no residual can stand out.")
    if isinstance(fit, MaxTest):
        return fit.cutoffs
    draws = max(affordable_draws(fit.table.size, _NUMBERS_FOR_SHADING), _FEWEST_DRAWS)
    return _cutoffs(_maxima(fit, draws, SEED))


def _maxima(fit: CellFit, draws: int, seed: int | None) -> Array:
    expected = fit.expected.counts
    scale = ratio(1, np.sqrt(expected), otherwise=0)
    maxima = []
    for tables in fit.random_tables(draws, seed):
        residuals = np.subtract(tables, expected, order="F")
        residuals *= scale
        maxima.append(np.abs(residuals, out=residuals).reshape(len(tables), -1, order="F").max(1))
    return np.concatenate(maxima)


def _cutoffs(maxima: Array) -> tuple[float, float]:
    # In small tables the maximum takes few values; a residual that only equals a cut-off must not pass it.
    low, high = np.quantile(maxima, LEVELS, method="higher").tolist()
    return low + TIE, high + 2 * TIE
