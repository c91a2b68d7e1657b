"""How far observed counts lie from expected ones. Cells expected to be empty have no residual."""

import numpy as np
from scipy import special

from crosstile.arrays import Array, ratio

RESIDUAL_NAMES = {"pearson": "Pearson", "deviance": "Deviance", "adjusted": "Adjusted"}


def pearson(observed: Array, expected: Array) -> Array:
    return ratio(observed - expected, np.sqrt(expected))


def deviance(observed: Array, expected: Array) -> Array:
    squared = 2 * np.maximum(special.kl_div(observed, expected), 0)
    return np.where(expected > 0, np.copysign(np.sqrt(squared), observed - expected), np.nan)


def adjusted(observed: Array, expected: Array, leverage: Array) -> Array:
    """Haberman's residual, with unit variance. A cell that the model must fit exactly has none."""
    free_share = np.where(leverage < 1 - 1e-10, 1 - leverage, 0)
    return ratio(observed - expected, np.sqrt(expected * free_share))


def sum_of_squares(residuals: Array) -> float:
    """X² from Pearson residuals, G² from deviance residuals."""
    return float(np.nansum(residuals**2))


def too_sparse(expected: Array) -> bool:
    """Cochran's rule: some cell expects less than one case, or over a fifth of them less than five."""
    possible = expected[expected > 0]
    return bool(possible.min() < 1 or np.mean(possible < 5) > 0.2)
