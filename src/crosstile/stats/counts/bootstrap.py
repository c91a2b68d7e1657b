"""The parametric bootstrap: draw samples from the fit, and refit each."""

import numpy as np
from scipy import special

from crosstile import limits
from crosstile.arrays import Array
from crosstile.stats.counts.estimation import fit_batch, log_likelihood
from crosstile.stats.counts.families import Family, Params, resolved
from crosstile.stats.counts.sample import CountSample
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.stats.simulation import batches, simulated_test

_GRID = 2048
_POINTS_PER_REFIT = 8


def exact_g2(family: Family, params: Params, values: Array, frequencies: Array) -> Array:
    """Twice the log of the ratio between the likelihood of the observed shares and that of the fit."""
    saturated = special.xlogy(frequencies, frequencies / frequencies.sum(-1, keepdims=True)).sum(-1)
    return np.asarray(np.maximum(2 * (saturated - log_likelihood(family, params, values, frequencies)), 0))


def largest_gap(family: Family, params: Params, values: Array, frequencies: Array) -> Array:
    """Kolmogorov's D: the largest gap between the observed and the fitted distribution function."""
    shares = frequencies / frequencies.sum(-1, keepdims=True)
    above = 1 - np.cumsum(shares, -1)
    fitted = family.tail(values + 1, params)
    gaps = np.abs([above - fitted, above + shares - fitted - np.exp(family.log_mass(values, params))])
    return np.asarray(np.where(frequencies > 0, gaps.max(0), 0).max(-1))


def bootstrap_test(
    family: Family,
    params: Params,
    fixed: Params,
    sample: CountSample,
    symbol: str,
    draws: int,
    seed: int | None,
) -> HypothesisTest:
    """`params` are the ML estimates, given `fixed`. `symbol` chooses the statistic: "G²" or "D"."""
    statistic, tie = (exact_g2, 1e-3) if symbol == "G²" else (largest_gap, 1e-5)
    source, cases = resolved(family, params), int(sample.cases)
    powers = 2.0 ** np.arange(1, 53)
    reach = int(powers[np.count_nonzero(source[0].tail(powers[:-1], source[1]) > 1e-6 / cases)])
    if draws * min(cases, reach) > limits.BOOTSTRAP_COUNTS:
        reason = (
            f"it would draw more than {limits.BOOTSTRAP_COUNTS:,} counts; lower draws, or use test='pooled'"
        )
        return undefined_test("Parametric bootstrap", reason)
    observed = float(statistic(*source, sample.values, sample.frequencies))
    family, fixed = resolved(family, fixed)
    random, hits = np.random.default_rng(seed), 0
    for size in batches(draws, min(cases, reach) * _POINTS_PER_REFIT):
        if reach <= max(cases, 64):
            support = np.arange(float(reach))
            shares = source[0].shares(support, source[1])
            drawn = random.multinomial(cases, shares / shares.sum(), size)
            values, frequencies = _packed(np.broadcast_to(support, drawn.shape), drawn)
        else:
            values, frequencies = _tallied(_quantiles(*source, 1 - random.random((size, cases)), reach))
        refits = fit_batch(family, values, frequencies / cases, fixed, tolerance=1e-4 / cases)
        hits += int(np.sum(statistic(family, refits, values, frequencies) >= observed - tie))
    return simulated_test("Goodness of fit", f"Bootstrap {symbol}", observed, hits, draws)


def _quantiles(family: Family, params: Params, chances: Array, reach: int) -> Array:
    """The largest k with P(X ≥ k) ≥ each chance: looked up on a grid, then found by halving."""
    grid = np.union1d(np.linspace(0, reach, _GRID + 1).round(), np.geomspace(1, reach, _GRID).round())
    above = np.minimum(np.searchsorted(-family.tail(grid, params), -chances, side="right"), len(grid) - 1)
    low, high = grid[above - 1], grid[above]
    while (unsettled := high - low > 1).any():
        middle = (low[unsettled] + high[unsettled]) // 2
        reached = family.tail(middle, params) >= chances[unsettled]
        low[unsettled] = np.where(reached, middle, low[unsettled])
        high[unsettled] = np.where(reached, high[unsettled], middle)
    return np.asarray(low)


def _tallied(counts: Array) -> tuple[Array, Array]:
    counts = np.sort(counts, axis=1)
    firsts = np.flatnonzero(np.diff(counts, axis=1, prepend=-1))
    frequencies = np.zeros(counts.shape)
    frequencies.flat[firsts] = np.diff(firsts, append=counts.size)
    return _packed(counts, frequencies)


def _packed(values: Array, frequencies: Array) -> tuple[Array, Array]:
    """Each row's values that occur, moved to the front, in as few columns as the fullest row needs."""
    order = np.argsort(frequencies == 0, axis=1, kind="stable")[:, : np.count_nonzero(frequencies, 1).max()]
    return np.take_along_axis(values, order, 1), np.take_along_axis(frequencies, order, 1)
