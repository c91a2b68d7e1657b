"""The rank of a hierarchical model's design on part of a table, with a matrix no larger than it needs."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import linalg

from crosstile import limits
from crosstile.arrays import Array
from crosstile.progress import progress
from crosstile.stats.loglinear.design import Design, independent_columns, margin

_LEAST_EFFORT = 200**3
"""Setting up a matrix takes about as long as decomposing one with this side."""


def design_rank(live: Array, terms: Sequence[tuple[int, ...]]) -> int:
    """Worked out at once, or a stratum at a time, whichever is less work."""
    width = sum(int(np.count_nonzero(margin(live, term))) for term in terms)
    efforts: dict[int | None, float] = {None: width**3 if width <= limits.MODEL_PARAMETERS else math.inf}
    for axis in set().union(*terms):
        within = sum(math.prod(live.shape[other] for other in term if other != axis) for term in terms)
        if within <= limits.MODEL_PARAMETERS:
            efforts[axis] = live.shape[axis] * (within**3 + _LEAST_EFFORT)
    best = min(efforts, key=efforts.__getitem__)
    return len(Design(live, terms).basis) if best is None else rank_by_strata(live, terms, best)


def rank_by_strata(live: Array, terms: Sequence[tuple[int, ...]], axis: int) -> int:
    """Terms with `axis` have separate columns in each of its strata, so their ranks add.

    The other terms add the rank of what those columns leave unexplained: the Schur complement.
    """
    own = [tuple(other for other in term if other != axis) for term in terms if axis in term]
    shared = [term for term in terms if axis not in term]
    everywhere = np.ones_like(live.take([0], axis))
    design, split = Design(everywhere, [*own, *shared]), Design(everywhere, own).width
    strata = np.moveaxis(live, axis, 0).reshape(live.shape[axis], -1)
    rank, unexplained = 0, np.zeros((design.width - split,) * 2)
    squares = np.zeros(len(unexplained))
    for pattern, repeats in progress(Counter(map(np.ndarray.tobytes, strata)).items(), "Counting parameters"):
        gram = design.gram(np.frombuffer(pattern, bool).reshape(everywhere.shape))
        basis = independent_columns(gram[:split, :split])
        unexplained += gram[split:, split:]
        if len(basis) and shared:
            # All in scipy: numpy has threads of its own, and taking turns with them is many times slower.
            overlap = gram[basis, split:]
            fitted = linalg.cho_solve(linalg.cho_factor(gram[np.ix_(basis, basis)]), overlap)
            unexplained -= linalg.blas.dgemm(1, overlap, fitted, trans_a=True)
        squares += gram.diagonal()[split:]
        rank += repeats * len(basis)
    left = unexplained.diagonal() > 1e-10 * squares  # Any less is rounding error.
    return rank + (
        len(independent_columns(unexplained[np.ix_(left, left)], squares[left])) if left.any() else 0
    )
