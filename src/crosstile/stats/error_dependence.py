"""Whether a classifier's errors depend on a feature, given the true class."""

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.random_tables import affordable_draws, with_margins
from crosstile.stats.simulation import SEED, simulated_test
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
    weights = ratio(1, expected, otherwise=0)

    def pearson(tables: Array) -> Array:
        return np.asarray(((tables - expected) ** 2 * weights).sum((-3, -2, -1)))

    statistic, df = float(pearson(counts)), int(((calls - 1) * (strata - 1))[telling].sum())
    possible = expected[expected > 0]
    if possible.min() >= 1 and np.mean(possible < 5) <= 0.2:
        return chi_squared_test(_NAME, statistic, df)
    draws = affordable_draws(counts.size, _RANDOM_NUMBERS)
    if counts.dtype.kind == "f" or draws < _FEWEST_DRAWS:
        why = "fractional weights cannot be shuffled" if counts.dtype.kind == "f" else "too many to simulate"
        return undefined_test(_NAME, f"the cells are too sparse for X², and {why}; merge strata or classes")
    shuffled = with_margins(counts, [((0, 2), (0,)), ((0, 1), ())], draws, SEED)
    hits = sum(int((pearson(tables) >= statistic * (1 - 1e-9)).sum()) for tables in shuffled)
    return simulated_test(_NAME, "X²", statistic, hits, draws)
