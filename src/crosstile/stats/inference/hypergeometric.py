"""The distribution of a 2 × 2 table given its margins, in a time that does not grow with the counts."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from crosstile.arrays import Array
from crosstile.stats.simulation import TIE

_SIGNS = np.array([1, -1, -1, 1])
_MOST_TERMS = 20_000
_NEGLIGIBLE = 40
"""Terms this far below the largest, on the log scale, are lost in rounding."""


class Hypergeometric:
    """The tables that share the margins of `counts`. A *shift* moves so many cases onto the diagonal.

    The observed table has shift 0. `log_odds` is the log of the true odds ratio.
    """

    def __init__(self, counts: Array) -> None:
        self.a, self.b, self.c, self.d = (int(count) for count in counts.ravel())
        self.cells = counts.ravel().astype(float)
        self.least, self.most = -min(self.a, self.d), min(self.b, self.c)

    def pvalue(self, alternative: str) -> float:
        """Two-sided, this is the probability of all tables that are no likelier than the observed."""
        if alternative != "two-sided":
            return self.tail(0, 1 if alternative == "greater" else -1)
        mode = self._mode(0)
        if self._log_weight(mode, 0) <= TIE:
            return 1.0
        away, end = (1, self.most) if mode > 0 else (-1, self.least)
        beyond = range(mode, end + away, away)
        steps = bisect_left(beyond, True, key=lambda shift: bool(self._log_weight(shift, 0) <= TIE))
        other_side = self.tail(beyond[steps], away) if steps < len(beyond) else 0
        return min(self.tail(0, -away) + other_side, 1.0)

    def tail(self, start: int, direction: int, log_odds: float = 0) -> float:
        """The probability of the shift `start` and of all beyond it."""
        bounds = (start, self.most) if direction > 0 else (self.least, start)
        part, whole = self._terms(*bounds, log_odds), self._terms(self.least, self.most, log_odds)
        return min(float(math.exp(part[2] - whole[2]) * part[1].sum() / whole[1].sum()), 1.0)

    def odds_ratio(self) -> float:
        """The conditional maximum-likelihood estimate, at which the mean shift is zero."""
        if self.least == 0 or self.most == 0:
            return 0.0 if self.least == 0 else math.inf

        def mean_shift(log_odds: float) -> float:
            shifts, weights, _ = self._terms(self.least, self.most, log_odds)
            return float(shifts @ weights / weights.sum())

        return self._solve(mean_shift)

    def lower_bound(self, share: float) -> float:
        """The odds ratio at which a table as high as the observed has probability `share`."""
        return self._solve(lambda log_odds: self.tail(0, 1, log_odds) - share) if self.least else 0.0

    def upper_bound(self, share: float) -> float:
        return self._solve(lambda log_odds: share - self.tail(0, -1, log_odds)) if self.most else math.inf

    def _solve(self, rising: Callable[[float], float]) -> float:
        from scipy.optimize import brentq  # Slow to import, and p-values do without it.

        guess = float(_SIGNS @ np.log(self.cells + 0.5))
        reach = 3 * math.sqrt((1 / (self.cells + 0.5)).sum())
        while rising(guess - reach) > 0 or rising(guess + reach) < 0:
            reach *= 2
        return math.exp(brentq(rising, guess - reach, guess + reach, xtol=reach * 1e-11))

    def _log_step(self, shift: int, log_odds: float) -> float:
        """The log of how much likelier `shift + 1` is than `shift`."""
        gain = (self.b - shift) * (self.c - shift) / ((self.a + shift + 1) * (self.d + shift + 1))
        return math.log(gain) + log_odds

    def _mode(self, log_odds: float) -> int:
        shifts = range(self.least, self.most)
        return self.least + bisect_left(shifts, True, key=lambda shift: self._log_step(shift, log_odds) <= 0)

    def _log_weight(self, shifts: ArrayLike, log_odds: float, origin: int = 0) -> Array:
        """The log probability of each shift, counted from `origin`, less that of `origin`."""
        start = (self.cells + _SIGNS * origin + 1)[:, None]
        change = _SIGNS[:, None] * np.atleast_1d(shifts).astype(float)
        # A difference of two log-factorials would lose all its digits at large counts.
        growth = (start + change - 0.5) * np.log1p(change / start) + change * (np.log(start) - 1)
        growth += _stirling_error(start + change) - _stirling_error(start)
        return np.asarray(change[0] * log_odds - growth.sum(0)).reshape(np.shape(shifts))

    def _terms(self, low: int, high: int, log_odds: float) -> tuple[Array, Array, float]:
        """Shifts and weights that stand for a sum from `low` to `high`, and the log of the weights' unit."""
        mode = self._mode(log_odds)
        peak = min(max(mode, low), high)
        spread = 12 / math.sqrt((1 / (self.cells + _SIGNS * peak + 1)).sum()) + _NEGLIGIBLE

        def reach(room: int, step: int) -> int:
            # The distribution is log-concave, so terms go on falling at least as fast as they start.
            fall = abs(self._log_step(step, log_odds)) if room else 0
            return min(room, math.ceil(min(spread, _NEGLIGIBLE / fall if fall else spread)))

        offsets, weights = _summation_rule(-reach(peak - low, peak - 1), reach(high - peak, peak))
        weights = weights * np.exp(self._log_weight(offsets, log_odds, peak))
        return peak + offsets, weights, float(self._log_weight(peak - mode, log_odds, mode))


def _summation_rule(low: int, high: int) -> tuple[Array, Array]:
    """Every whole number in a short range; in a long one, an integral with Euler and Maclaurin's ends."""
    if high - low <= _MOST_TERMS:
        return np.arange(low, high + 1.0), np.ones(high - low + 1)
    nodes, weights = _gauss_legendre()
    half = (high - low + 1) / 2
    return (
        np.r_[(low + high) / 2 + half * nodes, low - 1, low, high, high + 1],
        np.r_[half * weights, np.array([-1, 1, 1, -1]) / 24],
    )


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    return np.polynomial.legendre.leggauss(96)


def _stirling_error(x: Array) -> Array:
    """log Γ(x) less Stirling's approximation to it."""
    error = (1 / 12 - 1 / (360 * x * x)) / x
    small = x[x < 200]
    error[x < 200] = (
        special.gammaln(small) - (small - 0.5) * np.log(small) + small - math.log(2 * math.pi) / 2
    )
    return np.asarray(error)
