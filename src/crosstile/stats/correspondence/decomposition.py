"""The decomposition behind every correspondence analysis, and the rule for the signs of its axes."""

from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array

NEGLIGIBLE = 1e-11
"""Singular values are correlations, at most 1, so any below this is left over from rounding."""

_SMALL = 128


class Decomposition(NamedTuple):
    values: Array
    """Singular values, largest first."""
    standard: Array
    """The columns' standard coordinates; zero on an axis whose value is zero, as it has no direction."""


def standardized(counts: Array) -> Array:
    """Pearson residuals over √n, whose squares sum to the inertia. No row or column may be empty."""
    shares = counts / counts.sum()
    scale = np.outer(np.sqrt(shares.sum(axis=1)), np.sqrt(shares.sum(axis=0)))
    return np.asarray(shares / scale - scale)


def decompose(residuals: Array, masses: Array, *, symmetric: bool = False) -> Decomposition:
    """The axes of `residuals`, whose columns have these masses.

    A symmetric matrix is split by its eigenvalues, of which the negative ones count as zero.
    """
    if symmetric:
        from scipy.linalg import eigh

        # Divide and conquer starts threads, which on a busy machine cost a small matrix 100 times its work.
        found = eigh(residuals, driver="ev" if len(residuals) <= _SMALL else "evd", check_finite=False)
        values, vectors = (part[..., ::-1] for part in found)
    else:
        _, values, across = np.linalg.svd(residuals, full_matrices=False)
        vectors = across.T
    real = values > NEGLIGIBLE
    return Decomposition(
        np.where(real, values, 0), vectors * _signs(vectors) * real / np.sqrt(masses)[:, None]
    )


def _signs(vectors: Array) -> Array:
    """The column that contributes most to an axis lies on its positive side; among equals, the first."""
    sizes = np.abs(vectors)
    leaders = np.argmax(sizes >= sizes.max(axis=0) * (1 - 1e-7), axis=0)
    return np.asarray(np.sign(vectors[leaders, np.arange(len(leaders))]))


def project(counts: Array, masses: Array, standard: Array) -> tuple[Array, Array]:
    """Each row of `counts` as the average of the columns' standard coordinates: its principal coordinates.

    Also gives each row's squared chi-square distance from the average profile, `masses`.
    """
    deviations = counts / counts.sum(axis=1, keepdims=True) - masses
    return deviations @ standard, deviations**2 @ (1 / masses)
