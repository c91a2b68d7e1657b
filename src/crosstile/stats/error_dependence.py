"""Whether a classifier's errors depend on a feature, given the true class."""

import numpy as np

from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test
from crosstile.tables.table import Table


def error_dependence(table: Table) -> HypothesisTest:
    """Pearson's X² of predicted class by stratum, summed over the actual classes."""
    statistic, df = 0.0, 0
    for layer in table.counts.reshape(*table.shape[:2], -1):
        used = layer[layer.any(1)][:, layer.any(0)]
        if used.size:
            expected = np.outer(used.sum(1), used.sum(0) / used.sum())
            statistic += ((used - expected) ** 2 / expected).sum()
            df += (used.shape[0] - 1) * (used.shape[1] - 1)
    return chi_squared_test("Errors by stratum, given the class", statistic, df)
