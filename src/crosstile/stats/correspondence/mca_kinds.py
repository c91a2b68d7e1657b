"""The four kinds of multiple correspondence analysis, each a way to treat the Burt matrix's diagonal."""

from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.stats.correspondence.decomposition import NEGLIGIBLE, decompose, standardized
from crosstile.stats.correspondence.joint_fit import fit_jointly

KINDS = ("adjusted", "indicator", "burt", "joint")


class Solution(NamedTuple):
    inertia: Array
    standard: Array
    squared_distances: Array
    total: float
    explained: float
    """The share of all the dimensions kept."""
    converged: bool


def solve(
    counts: Array, masses: Array, owners: Array, kind: str, dimensions: int | None, max_cycles: int
) -> Solution:
    """The axes of a Burt matrix with no empty level. `owners` numbers the variable of each level."""
    variables = int(owners.max()) + 1
    most = min(len(counts) - variables, dimensions or (2 if kind == "joint" else len(counts)))
    matrix, joint = standardized(counts), None
    # A variable's table with itself says nothing about association, yet has most of the inertia.
    if kind in ("adjusted", "joint"):
        matrix[owners[:, None] == owners] = 0
    if kind == "joint":
        joint = fit_jointly(matrix, owners, most, max_cycles)
        matrix = joint.residuals
    values, standard = decompose(matrix, masses, symmetric=True)

    inertia, distances = values**2, np.sum(matrix**2, axis=1) / masses
    if kind == "indicator":
        inertia, distances = values, 1 / (variables * masses) - 1
    elif kind == "adjusted":
        stretch = variables / (variables - 1)
        inertia, distances = inertia * stretch**2, distances * stretch
    kept = most if kind in ("indicator", "burt") else max(int(np.count_nonzero(values[:most])), 1)
    total = float(masses @ distances)
    total = total if total > NEGLIGIBLE**2 else 0.0
    # The adjustment can stretch a point beyond its own distance, which would make a cos² exceed 1.
    distances = np.maximum(distances, standard**2 @ inertia)
    explained = joint.explained if joint else float(ratio(inertia[:kept].sum(), total))
    return Solution(
        inertia[:kept], standard[:, :kept], distances, total, explained, not joint or joint.converged
    )
