"""Estimates with their intervals."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.checks import checked_number
from crosstile.views import Result, View


class Estimate(Result):
    """A figure with its interval. Where it is undefined it is NaN, and `reason` says why."""

    name: str
    estimate: float
    se: float
    low: float
    high: float
    confidence: float = 0.95
    reason: str = ""

    _report = View("reports.blocks:report_line")

    def __float__(self) -> float:
        return float(self.estimate)

    @property
    def text(self) -> str:
        """The estimate in a line: '0.257 (95% interval 0.173 to 0.341)'."""
        if math.isnan(self.estimate):
            return f"{phrasing.UNDEFINED}, as {self.reason}"
        bounds = phrasing.interval(self.low, self.high, 3)
        share = phrasing.exact_percent(self.confidence)
        return f"{phrasing.number(self.estimate, 3)} ({share} interval {bounds})"

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {key: getattr(self, key) for key in ("estimate", "se", "low", "high")}, [self.name]
        )


def undefined_estimate(name: str, confidence: float, reason: str) -> Estimate:
    return Estimate(name, math.nan, math.nan, math.nan, math.nan, confidence, reason)


def tail_share(confidence: float) -> float:
    """The probability on each side of an interval: 0.025 for 0.95."""
    return (1 - checked_number("confidence", confidence, "between 0 and 1, such as 0.95", below=1)) / 2


def normal_quantile(confidence: float) -> float:
    """How many standard errors a two-sided interval reaches: 1.96 for 0.95."""
    return float(-special.ndtri(tail_share(confidence)))


def wald(
    name: str,
    estimate: float,
    se: float,
    confidence: float = 0.95,
    reason: str = "",
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Estimate:
    """An estimate with the normal interval, cut at `bounds`. `reason` is kept only if it is undefined."""
    reach = normal_quantile(confidence) * se
    low, high = np.clip([estimate - reach, estimate + reach], *bounds).tolist()
    return Estimate(name, float(estimate), float(se), low, high, confidence, reason * math.isnan(estimate))


def ratio_interval(estimate: ArrayLike, log_se: ArrayLike, confidence: float) -> tuple[Array, Array]:
    """The normal interval of a ratio's log, carried back to the ratio."""
    with np.errstate(over="ignore"):
        reach = np.exp(normal_quantile(confidence) * np.asarray(log_se))
    return ratio(estimate, reach), np.asarray(np.multiply(estimate, reach))


def proportion_interval(hits: ArrayLike, trials: ArrayLike, confidence: float = 0.95) -> tuple[Array, Array]:
    """Clopper and Pearson's exact interval; undefined where there are no trials."""
    tail, hits, misses = tail_share(confidence), np.asarray(hits, float), np.subtract(trials, hits)
    low = np.where(hits > 0, special.betaincinv(hits, misses + 1, tail), 0)
    high = np.where(misses > 0, special.betaincinv(hits + 1, misses, 1 - tail), 1)
    return np.where(hits + misses > 0, low, np.nan), np.where(hits + misses > 0, high, np.nan)
