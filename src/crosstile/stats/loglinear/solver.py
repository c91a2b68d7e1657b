"""Maximum-likelihood fits of hierarchical loglinear models, on bare arrays.

A decomposable model is a product of margins; any other is fitted by iterative proportional scaling.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.progress import progress
from crosstile.stats.loglinear.design import Design, margin
from crosstile.stats.loglinear.rank import design_rank

Axes = tuple[int, ...]
Chain = list[tuple[Axes, Axes]]

_FIRST_CHECKPOINT = 16
_CELLS_FOR_PROGRESS = 10_000


@dataclass(frozen=True)
class Solution:
    expected: Array
    df: int
    cycles: int = 0
    """Rounds of scaling; 0 for a closed form."""
    converged: bool = True


def solve(
    counts: Array, terms: Sequence[Axes], possible: Array, tolerance: float, max_cycles: int
) -> Solution:
    """Fit the margins `terms` to the `possible` cells of `counts`, which is zero elsewhere."""
    chain = decompose(terms) if possible.all() else None
    return _closed_form(counts, chain) if chain else _iterate(counts, terms, possible, tolerance, max_cycles)


def leverage(expected: Array, terms: Sequence[Axes], possible: Array) -> Array:
    """Each cell's share in its own fit: the diagonal of the hat matrix."""
    chain = decompose(terms) if possible.all() else None
    if chain is None:
        return Design(expected > 0, terms).leverage(expected)

    def share(axes: Axes) -> Array:
        return ratio(expected, margin(expected, axes), otherwise=0)

    return share(()) + sum(share(term) - share(overlap) for term, overlap in chain)


def decompose(terms: Sequence[Axes]) -> Chain | None:
    """Each term with its overlap on the later ones, if one later term always holds all of that overlap."""
    left, chain = [set(term) for term in terms], []
    while left:
        for term in left:
            others = [other for other in left if other is not term]
            overlap = term & set().union(*others)
            if not others or any(overlap <= other for other in others):
                chain.append((tuple(term), tuple(overlap)))
                left = others
                break
        else:
            return None
    return chain


def _closed_form(counts: Array, chain: Chain) -> Solution:
    expected, rank = margin(counts, ()), 1
    for term, overlap in chain:
        of_term = margin(counts, term)
        of_overlap = margin(of_term, overlap)
        expected = expected * ratio(of_term, of_overlap, otherwise=0)
        rank += int(np.count_nonzero(of_term) - np.count_nonzero(of_overlap))
    # Variables in no term share the counts equally among their levels.
    expected = np.broadcast_to(expected, counts.shape) / (counts.size // expected.size)
    return Solution(expected, int(np.count_nonzero(expected)) - rank)


def _iterate(
    counts: Array, terms: Sequence[Axes], possible: Array, tolerance: float, max_cycles: int
) -> Solution:
    expected = possible.astype(float)
    batches = _batches(counts, terms)
    rounds, earlier, checkpoint = iter(range(1, max_cycles + 1)), np.zeros(()), _FIRST_CHECKPOINT
    for cycles in progress(rounds, "Fitting") if counts.size > _CELLS_FOR_PROGRESS else rounds:
        if converged := bool(max(_scale(expected, *batch) for batch in batches) <= tolerance):
            break
        if cycles == checkpoint:
            # A fit on its way to zero about halves as the cycles double, and would never arrive.
            suspects = (counts == 0) & (expected > 0) & (expected < 0.8 * earlier)
            if suspects.any():
                expected[Design(expected > 0, terms).vanishing(suspects)] = 0
            earlier, checkpoint = expected.copy(), 2 * checkpoint
    live = expected > 0
    return Solution(expected, int(live.sum()) - rank_of(live, terms), cycles, converged)


def _batches(counts: Array, terms: Sequence[Axes]) -> list[tuple[Axes, list[tuple[Axes, Array]]]]:
    """Group terms under margins much smaller than the table, so that few steps touch every cell."""
    largest = max(counts.size // 16, 500)
    left, batches = list(terms), []
    while left:
        span = set(left[0])
        for term in left:
            if math.prod(counts.shape[axis] for axis in span.union(term)) <= largest:
                span.update(term)
        observed = margin(counts, tuple(span))
        batches.append((tuple(span), [(term, margin(observed, term)) for term in left if span >= set(term)]))
        left = [term for term in left if not span >= set(term)]
    return batches


def _scale(expected: Array, span: Axes, targets: list[tuple[Axes, Array]]) -> float:
    """Match each target margin in turn, in place. Returns the largest relative gap met."""
    before = margin(expected, span)
    after, gap = before.copy(), 0.0
    for term, target in targets:
        factor = ratio(target, margin(after, term), otherwise=1)
        after *= factor
        gap = max(gap, np.abs(factor - 1).max())
    expected *= ratio(after, before, otherwise=0)
    return gap


def rank_of(live: Array, terms: Sequence[Axes]) -> int:
    """How many parameters of the model the `live` cells can tell apart."""
    sizes = [np.count_nonzero(margin(live, (axis,))) for axis in range(live.ndim)]
    if math.prod(sizes) != np.count_nonzero(live):
        return design_rank(live, terms)
    # Empty levels aside, the table is complete, so the parameters can be counted.
    return sum(math.prod(int(sizes[axis]) - 1 for axis in effect) for effect in implied(terms))


def implied(terms: Sequence[Axes]) -> list[Axes]:
    """Every subset of the terms, from the empty one up."""
    subsets = {part for term in terms for k in range(len(term) + 1) for part in combinations(sorted(term), k)}
    return sorted(subsets, key=lambda part: (len(part), part))
