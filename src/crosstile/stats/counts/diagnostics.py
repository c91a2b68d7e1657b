"""Transformations of frequencies that fall on a straight line if the counts follow a family."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.stats.counts.families import BINOMIAL, POISSON, resolved
from crosstile.stats.counts.goodfit import GoodFit
from crosstile.stats.counts.sample import CountSample
from crosstile.stats.estimates import normal_quantile

_FLAT = 0.1


@dataclass(frozen=True)
class Line:
    """Points with the line through them. `low` and `high` bound each point, where that is known."""

    x: Array
    y: Array
    frequencies: Array
    intercept: float
    slope: float
    low: Array | float = math.nan
    high: Array | float = math.nan


def ord_line(sample: CountSample) -> Line:
    """k·n(k) / n(k − 1) against k (Ord, 1967), with the line weighted by √(n(k) − 1)."""
    follows = np.flatnonzero(np.diff(sample.values) == 1) + 1
    if len(follows) < 2:
        raise ValueError(
            "An Ord plot needs at least two pairs of neighbouring counts, such as 0, 1 and 2. "
            "Use ct.rootogram for these."
        )
    k, frequencies = sample.values[follows], sample.frequencies[follows]
    ratios, weights = k * frequencies / sample.frequencies[follows - 1], np.sqrt(frequencies - 1)
    slope, intercept = np.polyfit(k, ratios, 1, w=np.sqrt(weights) if np.count_nonzero(weights) > 1 else None)
    return Line(k, ratios, frequencies, intercept, slope)


def ord_reading(line: Line) -> tuple[str, dict[str, float]]:
    """The family that the line's slope and intercept point to, if any, and the parameter they imply."""
    if abs(line.slope) < _FLAT and line.intercept > 0:
        return "Poisson", {"rate": line.intercept}
    if line.slope < 0 < line.intercept:
        return "binomial", {"prob": line.slope / (line.slope - 1)}
    if 0 < line.slope < 1 and line.intercept > -_FLAT:
        return "negative binomial", {"prob": 1 - line.slope}
    if line.slope > 0 and abs(line.intercept + line.slope) < 4 * _FLAT:
        return "logarithmic series", {}
    return "", {}


def metameter_line(fit: GoodFit, confidence: float) -> tuple[Line, dict[str, float]]:
    """Hoaglin and Tukey's (1985) count metameter with intervals, and the parameter its slope implies.

    Counts beyond the fit's last bin are outliers, which are left out so that the others can be seen.
    """
    require_choice(
        "family for a distribution plot", fit.family, ["poisson", "binomial", "nbinom", "geometric"]
    )
    (family, params), sample = resolved(fit.recipe.family, fit.params), fit.sample
    shown = sample.values <= 2 * sample.starts[-1]
    k, n = sample.values[shown], sample.frequencies[shown]
    if len(k) < 2:
        raise ValueError(
            "A distribution plot needs at least two different counts. Use ct.rootogram for these."
        )
    # What is left of ln P(k), at parameters that make its linear term known, is the family's coefficient.
    half = {**params, "rate": 1.0, "prob": 0.5}
    linear = (
        -1
        if family.base is POISSON
        else -math.log(2) * (params.get("size", 1) + k * (family.base is not BINOMIAL))
    )
    coefficient = family.log_mass(k, half) - linear
    share = n / sample.cases
    y = np.log(share) - coefficient
    centre = y + np.log(np.where(n > 1, n - 0.67, 1 / math.e) / n)
    reach = normal_quantile(confidence) * np.sqrt((1 - share) / (n - (0.47 + 0.25 * share) * np.sqrt(n)))
    slope, intercept = np.polyfit(k, y, 1)
    if family.base is POISSON:
        implied = {"rate": float(np.exp(slope))}
    else:
        implied = {"prob": float(special.expit(slope) if family.base is BINOMIAL else -np.expm1(slope))}
    return Line(k, y, n, intercept, slope, centre - reach, centre + reach), implied
