"""Whether a classifier's errors depend on a feature, given the true class."""

from crosstile.stats import residuals
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.loglinear.random_tables import affordable_draws, with_margins
from crosstile.stats.simulation import SEED, simulated_pearson
from crosstile.tables.table import Table

_NAME = "Errors by stratum, given the class"
_RANDOM_NUMBERS = 2_000_000
_FEWEST_DRAWS = 200


def error_dependence(table: Table) -> HypothesisTest:
    """Pearson's X² of predicted class by stratum, summed over the actual classes.

    Unlike the CMH test, it does not let opposite effects in two classes cancel. Where expected counts
    are small, as they are when errors are rare, p comes from shuffling the strata within each class.
    """
    if table.ndim == 2:
        return undefined_test(_NAME, "there are no strata; give features in by=")
    counts = table.counts.reshape(*table.shape[:2], -1)
    calls, strata = counts.any(2).sum(1), counts.any(1).sum(1)
    telling = (calls > 1) & (strata > 1)
    if not telling.any():
        return undefined_test(_NAME, "within each class, the predictions or the strata do not vary")
    counts = counts[telling][:, :, counts[telling].any((0, 1))]
    expected = counts.sum(2, keepdims=True) * (
        counts.sum(1, keepdims=True) / counts.sum((1, 2), keepdims=True)
    )
    if not residuals.too_sparse(expected):
        statistic = residuals.sum_of_squares(residuals.pearson(counts, expected))
        return chi_squared_test(_NAME, statistic, int(((calls - 1) * (strata - 1))[telling].sum()))
    draws = affordable_draws(counts.size, _RANDOM_NUMBERS)
    if counts.dtype.kind == "f" or draws < _FEWEST_DRAWS:
        why = "fractional weights cannot be shuffled" if counts.dtype.kind == "f" else "too many to simulate"
        return undefined_test(_NAME, f"the cells are too sparse for X², and {why}; merge strata or classes")
    shuffled = with_margins(counts, [((0, 2), (0,)), ((0, 1), ())], draws, SEED)
    return simulated_pearson(_NAME, counts, expected, shuffled)
