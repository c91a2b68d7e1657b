"""The formulas for odds ratios and risks, on counts whose leading axes are strata.

In a 2×2 layer [[a, b], [c, d]] the rows are the groups and the first column is the event.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array, ratio


class LogOdds(NamedTuple):
    log: Array
    se: Array
    corrected: Array
    """Where 0.5 was added."""
    informative: Array
    """False where a margin is empty: `log` then comes from the added 0.5 and tells nothing."""


def half_added(counts: ArrayLike) -> tuple[Array, Array]:
    """Add 0.5 to all cells of each stratum that has both cases and a zero. Also says which those are.

    >>> half_added([[[1, 2], [3, 4]], [[0, 2], [3, 4]]])[0].tolist()
    [[[1.0, 2.0], [3.0, 4.0]], [[0.5, 2.5], [3.5, 4.5]]]
    """
    counts = np.asarray(counts, dtype=float)
    corrected = np.asarray(counts.any((-2, -1)) & ~counts.all((-2, -1)))
    return counts + 0.5 * corrected[..., None, None], corrected


def _blocks(counts: Array) -> tuple[Array, Array, Array, Array]:
    return counts[..., :-1, :-1], counts[..., :-1, 1:], counts[..., 1:, :-1], counts[..., 1:, 1:]


def local_log_odds(counts: ArrayLike) -> LogOdds:
    """The log odds ratios of neighbouring rows and columns: (..., r, c) gives (..., r − 1, c − 1).

    A stratum without cases gives NaN.
    """
    filled, corrected = half_added(counts)
    a, b, c, d = _blocks(np.where(filled > 0, filled, np.nan))
    log, se = np.log(a / b) - np.log(c / d), np.sqrt(1 / a + 1 / b + 1 / c + 1 / d)
    a, b, c, d = _blocks(np.asarray(counts) > 0)
    informative = (a & d) | (b & c)
    return LogOdds(log, se, np.broadcast_to(corrected[..., None, None], log.shape), informative)


def log_odds_of(counts: ArrayLike) -> LogOdds:
    """The log odds ratio of each layer of counts of shape (..., 2, 2).

    >>> log_odds_of([[10, 5], [5, 10]]).log.round(3).item()
    1.386
    """
    return LogOdds(*(part[..., 0, 0] for part in local_log_odds(counts)))


def corners(counts: Array) -> tuple[Array, Array, Array, Array]:
    return counts[..., 0, 0], counts[..., 0, 1], counts[..., 1, 0], counts[..., 1, 1]


def _quotient(top: Array, bottom: Array) -> Array:
    """Infinite where only the bottom is zero."""
    return np.where((top > 0) & (bottom == 0), np.inf, ratio(top, bottom))


def mantel_haenszel(counts: Array) -> tuple[Array, Array]:
    """The common odds ratio of (..., strata, 2, 2) counts, and the standard error of its log.

    The variance is that of Robins, Breslow and Greenland (1986).
    """
    a, b, c, d = corners(counts)
    share = ratio(1, a + b + c + d, otherwise=0)
    r, s, p, q = a * d * share, b * c * share, (a + d) * share, (b + c) * share
    top, bottom = r.sum(-1), s.sum(-1)
    twice = ratio((p * r).sum(-1), top**2) + ratio((p * s + q * r).sum(-1), top * bottom)
    return _quotient(top, bottom), np.sqrt((twice + ratio((q * s).sum(-1), bottom**2)) / 2)


def relative_risk(counts: Array) -> tuple[Array, Array]:
    """The Mantel-Haenszel risk ratio of (..., strata, 2, 2) counts, and the standard error of its log.

    The variance is that of Greenland and Robins (1985). One stratum gives the usual formulas.
    """
    a, b, c, d = corners(counts)
    share = ratio(1, a + b + c + d, otherwise=0)
    top, bottom = (a * (c + d) * share).sum(-1), (c * (a + b) * share).sum(-1)
    spread = ((a * d * (a + b) + b * c * (c + d)) * share**2).sum(-1)
    return _quotient(top, bottom), np.sqrt(ratio(spread, top * bottom))


def risk_difference(counts: Array) -> tuple[Array, Array]:
    """The Mantel-Haenszel risk difference of (..., strata, 2, 2) counts, with Sato's (1989) error."""
    a, b, c, d = corners(counts)
    first, second, share = a + b, c + d, ratio(1, a + b + c + d, otherwise=0)
    weight = (first * second * share).sum(-1)
    difference = ratio(((a * d - b * c) * share).sum(-1), weight)
    p = ((first**2 * c - second**2 * a + first * second * (second - first) / 2) * share**2).sum(-1)
    q = ((a * d + b * c) * share / 2).sum(-1)
    return difference, np.sqrt(np.maximum(difference * p + q, 0)) / np.where(weight > 0, weight, np.nan)


def with_odds_ratio(counts: Array, odds_ratio: ArrayLike) -> Array:
    """The (..., 2, 2) tables that have the margins of `counts` and the odds ratio given."""
    rows, columns = counts.sum(-1)[..., :, None], counts.sum(-2)[..., None, :]
    rest = counts.sum((-2, -1), keepdims=True) - rows - columns
    # Each cell solves its own quadratic, so that a tiny one is not the difference of two large ones.
    psi = np.asarray(odds_ratio, dtype=float)[..., None, None] ** np.array([[1, -1], [-1, 1]])
    slope, product = psi * (rows + columns) + rest, psi * rows * columns
    root = np.sqrt(np.maximum(slope**2 - 4 * (psi - 1) * product, 0))
    return np.where(slope > 0, ratio(2 * product, slope + root), ratio(slope - root, 2 * (psi - 1)))


def woolf_statistic(counts: Array) -> float:
    """How far the log odds ratios of (strata, 2, 2) counts lie from their weighted mean (Woolf 1955)."""
    log, se, *_ = log_odds_of(counts)
    return float(np.sum(((log - np.average(log, weights=se**-2)) / se) ** 2))


def breslow_day_statistic(counts: Array, common: float) -> float:
    """How far (strata, 2, 2) counts lie from those with the `common` odds ratio (Breslow and Day 1980)."""
    expected = with_odds_ratio(counts, common)
    return float(np.sum((counts - expected) ** 2 / expected))
