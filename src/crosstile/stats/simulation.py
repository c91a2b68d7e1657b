"""What every simulated test shares: its draws, its seed, and its p-value with the error of that."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from crosstile import limits
from crosstile.arrays import Array, is_whole, ratio
from crosstile.checks import checked_whole
from crosstile.progress import progress
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.tables.table import Table

DRAWS = 10_000
SEED = 0

TIE = 1e-7
"""Statistics that differ by less than this count as equal."""

_NUMBERS_AT_A_TIME = 500_000


def require_draws(draws: int, numbers_per_draw: int = 0) -> None:
    checked_whole("draws", draws, most=limits.SIMULATION_DRAWS)
    if int(draws) * numbers_per_draw > limits.SIMULATED_CELLS:
        raise ValueError(
            f"{draws:,} draws of {numbers_per_draw:,} cells are too many: the limit is "
            f"{limits.SIMULATED_CELLS:,} in all. Use draws={limits.SIMULATED_CELLS // numbers_per_draw} "
            "or fewer, or shrink the table with .margin() or .collapse()."
        )


def batches(draws: int, numbers_per_draw: int) -> Iterator[int]:
    """Split `draws` into batches of bounded memory, with a progress bar if they take long."""
    require_draws(draws, numbers_per_draw)
    size = max(_NUMBERS_AT_A_TIME // max(numbers_per_draw, 1), 1)
    return progress([min(size, draws - done) for done in range(0, draws, size)], "Simulating")


def simulated_test(name: str, symbol: str, statistic: float, hits: int, draws: int) -> HypothesisTest:
    """`hits` of the draws were at least as extreme. The data count as one more, so p is never zero."""
    p = (hits + 1) / (draws + 1)
    return HypothesisTest(
        name, symbol, float(statistic), None, p, draws=draws, error=math.sqrt(p * (1 - p) / draws)
    )


def simulated_pearson(name: str, observed: Array, expected: Array, drawn: Iterable[Array]) -> HypothesisTest:
    """Pearson's X² against its values in batches of random tables."""
    weights = ratio(1, expected, otherwise=0).ravel()

    def pearson(tables: Array) -> Array:
        return np.asarray(((tables - expected) ** 2).reshape(len(tables), -1) @ weights)

    statistic, others = pearson(observed[None]).item(), np.concatenate([*map(pearson, drawn)])
    return simulated_test(name, "X²", statistic, int((others >= statistic - TIE).sum()), len(others))


def require_whole_counts(table: Table, method: str) -> None:
    if not is_whole(table.counts):
        raise ValueError(
            f"{method} needs whole counts, and this table has fractional weights. "
            "Count without weights=, or use a large-sample test such as ct.chisq."
        )
