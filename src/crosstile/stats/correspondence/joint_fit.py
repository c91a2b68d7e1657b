"""Joint correspondence analysis: the axes that best fit the tables between different variables."""

from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array

_TOLERANCE = 1e-11


class JointFit(NamedTuple):
    residuals: Array
    """The Burt matrix's standardized residuals, with each variable's table with itself as fitted."""
    explained: float
    """The share of the inertia between different variables that the axes fit."""
    cycles: int
    converged: bool


def fit_jointly(between: Array, owners: Array, dimensions: int, max_cycles: int) -> JointFit:
    """Fill the diagonal blocks from the axes, and find the axes anew, until nothing moves (Greenacre, 1988).

    `between` has zeros in those blocks, and `owners` numbers the variable of each row. The best fit may lie
    at infinity, as in the Heywood case of factor analysis. Without convergence, the result is therefore the
    last cycle in which no block was fitted as more than the variable's perfect tie with itself.
    """
    own, variables = owners[:, None] == owners, int(owners.max()) + 1
    loadings = _loadings(between * variables / (variables - 1), dimensions)  # The adjusted solution.
    history, converged = [loadings], False
    fitted = loadings @ loadings.T
    while not converged and len(history) <= max_cycles:
        history.append(loadings := _loadings(np.where(own, fitted, between), dimensions))
        fitted, before = loadings @ loadings.T, fitted
        converged = bool(np.abs(fitted - before).max() < _TOLERANCE)
    cycles = len(history) - 1
    if not converged:
        path = np.array(history)
        ties = [np.linalg.norm(path[:, owners == q], 2, axis=(1, 2)) ** 2 for q in range(variables)]
        cycles = int(np.flatnonzero(np.max(ties, axis=0) <= 1 / variables + _TOLERANCE).max(initial=0))
        fitted = history[cycles] @ history[cycles].T
    total = float(np.sum(between**2))
    explained = 1 - float(np.sum((between - fitted)[~own] ** 2)) / total if loadings.any() else np.nan
    return JointFit(np.where(own, fitted, between), explained, cycles, converged)


def _loadings(matrix: Array, dimensions: int) -> Array:
    from scipy.linalg import eigh

    size = len(matrix)
    values, vectors = eigh(matrix, subset_by_index=(size - dimensions, size - 1), check_finite=False)
    return np.asarray(vectors * np.sqrt(np.where(values > _TOLERANCE, values, 0)))
