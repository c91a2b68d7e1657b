"""Counting and testing every slice of one or two features."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from crosstile import limits
from crosstile.arrays import Array
from crosstile.progress import progress
from crosstile.tables.encoding import Encoded, recode
from crosstile.tables.levels import MISSING, Level, label
from crosstile.tables.variable import Variable

_PAIR_MARGIN = 20
"""A pair's p must be so many times below each condition's own, as some pair beats them by chance."""
_MOST_RANGED_LEVELS = 20
PAIRED_LEVELS = 100
"""Only so many of a feature's commonest levels are crossed with other features."""


@dataclass(frozen=True)
class Condition:
    """A feature lies at one of its levels from `start` up to, but not including, `stop`."""

    variable: Variable
    start: int
    stop: int

    @property
    def levels(self) -> list[Level]:
        return list(self.variable.levels[self.start : self.stop])

    @property
    def label(self) -> str:
        name, labels, levels = self.variable.name, self.variable.labels, self.levels
        first, last, top = levels[0], levels[-1], _known(self.variable)
        if isinstance(first, pd.Interval) and isinstance(last, pd.Interval):
            if self.start == 0 and self.stop < top:
                return f"{name} {'≤' if last.closed_right else '<'} {label(last.right)}"
            if self.start > 0 and self.stop == top:
                return f"{name} {'≥' if first.closed_left else '>'} {label(first.left)}"
            return f"{name} in {labels[self.start]}"
        if len(levels) == 1:
            return f"{name} = {labels[self.start]}"
        return f"{name} ≥ {labels[self.start]}" if self.start else f"{name} ≤ {labels[self.stop - 1]}"

    def overlaps(self, other: "Condition") -> bool:
        return self.start < other.stop and other.start < self.stop


class Found(NamedTuple):
    """Slices, an entry each. `bounds` has feature, start and stop for two conditions; feature -1 is none."""

    bounds: Array
    n: Array
    errors: Array
    log_p: Array


def _known(variable: Variable) -> int:
    return len(variable) - (variable.levels[-1] == MISSING)


def log_upper_tail(errors: Array, n: Array, all_errors: float, everyone: float) -> Array:
    """Log of Fisher's one-sided p, for slices with more errors than their share; 0 for the others.

    >>> np.exp(log_upper_tail(np.array([3.0]), np.array([4.0]), 4, 8)).round(4).item()
    0.2429
    """

    def log_choose(whole: Array | float, part: Array) -> Array:
        return np.asarray(-np.log1p(whole) - special.betaln(whole - part + 1, part + 1))

    log_p, worse = np.zeros(len(n)), np.flatnonzero(errors * everyone > n * all_errors)
    x, size, right = errors[worse], n[worse], everyone - all_errors
    first = log_choose(all_errors, x) + log_choose(right, size - x) - log_choose(everyone, size)
    # Past the mean the terms fall, so each sum runs until they no longer matter.
    total, term, active = np.ones(len(x)), np.ones(len(x)), np.arange(len(x))
    while len(active):
        at = x[:, None] + np.arange(int(np.clip(200_000 // len(x), 4, 64)))
        steps = (
            np.maximum(all_errors - at, 0)
            * (size[:, None] - at)
            / (at + 1)
            / (right - size[:, None] + at + 1)
        )
        terms = term[:, None] * steps.cumprod(1)
        total[active] += terms.sum(1)
        going = terms[:, -1] > 1e-13 * total[active]
        x, size, term, active = at[going, -1] + 1, size[going], terms[going, -1], active[going]
    log_p[worse] = np.minimum(first + np.log(total), 0)
    return log_p


class SliceSearch:
    """`wrong` marks the errors among the rows. Which slices are tested never depends on it."""

    def __init__(self, features: list[Encoded], wrong: Array, weights: Array | None, min_size: float) -> None:
        self.features, self.wrong, self.weights, self.min_size = features, wrong, weights, min_size
        self.everyone = float(len(wrong) if weights is None else weights.sum())
        self.all_errors = float(wrong.sum() if weights is None else weights[wrong].sum())
        self.singles = [self._single(at) for at in range(len(features))]
        self.tested = sum(len(found.n) for found in self.singles)

    def pairs(self) -> list[Found]:
        """The slices of two features that say more than either of their conditions does alone."""
        sides = [self._side(at) for at, found in enumerate(self.singles) if len(found.n)]
        sizes = np.array([len(side.found.n) for side in sides])
        if (number := (sizes.sum() ** 2 - (sizes**2).sum()) // 2) > limits.SLICES:
            raise ValueError(
                f"That would be {number:,} slices, and the limit is {limits.SLICES:,}. "
                "Rank the features with depth=1 first, and then cross the leading ones."
            )
        return [self._pair(*pair) for pair in progress(list(combinations(sides, 2)), "Searching")]

    def _counts(self, doubled: Array, size: int) -> Array:
        """Cases and errors for each code, from twice the code, plus one for an error."""
        counts = np.bincount(doubled, self.weights, 2 * size).reshape(size, 2).astype(float)
        return np.column_stack([counts.sum(1), counts[:, 1]])

    def _single(self, at: int) -> Found:
        codes, variable = self.features[at]
        counts = self._counts(codes.astype(np.intp) * 2 + self.wrong, len(variable))
        spans, top = [(i, i + 1) for i in range(len(variable))], _known(variable)
        if variable.ordered and top <= _MOST_RANGED_LEVELS:
            spans += [(0, i) for i in range(2, top)] + [(i, top) for i in range(1, top - 1)]
        start, stop = np.array(spans).T
        running = np.vstack([[0, 0], counts.cumsum(0)])
        n, errors = (running[stop] - running[start]).T
        # A range that ends on an empty level repeats a shorter one.
        kept = (n >= self.min_size) & (n < self.everyone) & (counts[start, 0] * counts[stop - 1, 0] > 0)
        bounds = np.column_stack(np.broadcast_arrays(at, start, stop, -1, 0, 0))[kept]
        return Found(bounds, n[kept], errors[kept], self._log_p(errors[kept], n[kept]))

    def _side(self, at: int) -> "_Side":
        found, (codes, variable) = self.singles[at], self.features[at]
        if len(variable) <= PAIRED_LEVELS:
            levels = np.arange(len(variable))
            return _Side(found, codes, (found.bounds[:, 1:2] <= levels) & (levels < found.bounds[:, 2:3]))
        commonest = np.argsort(-found.n, kind="stable")[:PAIRED_LEVELS]
        found = Found(*(part[commonest] for part in found))
        lookup = np.full(len(variable), len(commonest))
        lookup[found.bounds[:, 1]] = np.arange(len(commonest))
        return _Side(found, recode(codes, lookup.tolist()), np.eye(len(commonest), len(commonest) + 1))

    def _pair(self, first: "_Side", second: "_Side") -> Found:
        shape = first.members.shape[1], second.members.shape[1]
        doubled = (first.codes.astype(np.int16) * shape[1] + second.codes) * 2 + self.wrong
        counts = self._counts(doubled, shape[0] * shape[1]).T.reshape(2, *shape)
        n, errors = first.members @ counts @ second.members.T
        rows, columns = np.nonzero(
            (n >= self.min_size) & (n < np.minimum.outer(first.found.n, second.found.n))
        )
        n, errors = n[rows, columns], errors[rows, columns]
        self.tested += len(n)
        log_p = self._log_p(errors, n)
        kept = log_p + np.log(_PAIR_MARGIN) < np.minimum(first.found.log_p[rows], second.found.log_p[columns])
        bounds = np.hstack([first.found.bounds[rows[kept], :3], second.found.bounds[columns[kept], :3]])
        return Found(bounds, n[kept], errors[kept], log_p[kept])

    def _log_p(self, errors: Array, n: Array) -> Array:
        return log_upper_tail(errors, n, self.all_errors, self.everyone)


class _Side(NamedTuple):
    """A feature ready to be crossed. `members` says which codes each of its slices takes in."""

    found: Found
    codes: Array
    members: Array
