"""The Burt matrix: the two-way tables of every pair of variables, counted without the full table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Self

import numpy as np

from crosstile import limits
from crosstile.arrays import Array
from crosstile.tables.encoding import Encoded
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable

_JOINT_LEVELS = 256  # The table of two such groups stays in the processor's cache.


@dataclass(frozen=True, eq=False)
class Burt:
    """`counts` has a row and a column for each level of each variable. `missing` is the weight left out."""

    counts: Array
    variables: tuple[Variable, ...]
    missing: float = 0
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def spans(self) -> dict[str, Array]:
        """The rows of each variable."""
        edges = np.cumsum([0, *map(len, self.variables)]).tolist()
        return {name: np.arange(*ends) for name, ends in zip(self.names, pairwise(edges), strict=True)}

    def margin(self, *names: str) -> Self:
        spans = self.spans
        kept = np.concatenate([spans[name] for name in names])
        variables = tuple(self.variables[self.names.index(name)] for name in names)
        return replace(self, counts=self.counts[np.ix_(kept, kept)], variables=variables)


def burt_of_table(table: Table) -> Burt:
    filled = np.nonzero(table.counts)
    burt = burt_of_cases(list(map(Encoded, filled, table.variables)), table.counts[filled])
    return replace(burt, missing=table.missing, notes=table.notes)


def burt_of_cases(columns: Sequence[Encoded], weights: Array | None) -> Burt:
    """Rows with a missing value in any column are left out."""
    variables = tuple(column.variable for column in columns)
    _require_size(variables)
    codes, missing = [column.codes for column in columns], 0.0
    weights = None if weights is None else weights.astype(float, copy=False)
    if gaps := [column < 0 for column in codes if column.min(initial=0) < 0]:
        gappy = np.logical_or.reduce(gaps)
        missing = float(np.count_nonzero(gappy) if weights is None else weights[gappy].sum())
        complete = np.flatnonzero(~gappy)
        codes = [column.take(complete) for column in codes]
        weights = None if weights is None else weights[complete]
    return Burt(_cross(codes, [len(variable) for variable in variables], weights), variables, missing)


def _require_size(variables: Sequence[Variable]) -> None:
    if (levels := sum(map(len, variables))) > limits.CORRESPONDENCE_LEVELS:
        largest = max(variables, key=len)
        raise ValueError(
            f"The variables have {levels:,} levels in all, and mca takes at most "
            f"{limits.CORRESPONDENCE_LEVELS:,}. {largest.name!r} has the most, {len(largest):,}. "
            f"If it is an ID, leave it out. If it is a measurement, group it with "
            f"bins={{{largest.name!r}: 5}}."
        )


def _cross(codes: Sequence[Array], sizes: Sequence[int], weights: Array | None) -> Array:
    """Variables are joined in small groups first, so that one pass over the rows counts many pairs."""
    most = min(_JOINT_LEVELS, max(math.isqrt(len(codes[0])), 32))
    groups, edges = [], np.cumsum([0, *sizes])
    start = 0
    for end in range(1, len(sizes) + 1):
        if end == len(sizes) or math.prod(sizes[start : end + 1]) > most:
            groups.append(_Group.of(codes[start:end], sizes[start:end], slice(edges[start], edges[end])))
            start = end
    counts = np.empty((edges[-1], edges[-1]))
    for group in groups:
        totals = np.bincount(group.codes, weights, group.size)
        counts[group.span, group.span] = group.split(group.split(np.diag(totals)).T)
    for first, second in combinations(groups, 2):
        cells = first.codes.astype(np.min_scalar_type(first.size * second.size))
        cells *= second.size
        cells += second.codes
        joint = np.bincount(cells, weights, first.size * second.size).reshape(first.size, second.size)
        counts[second.span, first.span] = block = second.split(first.split(joint).T)
        counts[first.span, second.span] = block.T
    return counts


@dataclass(frozen=True)
class _Group:
    """Variables coded as one. `span` is their place in the Burt matrix."""

    codes: Array
    shape: Sequence[int]
    span: slice

    @classmethod
    def of(cls, codes: Sequence[Array], shape: Sequence[int], span: slice) -> Self:
        joint = codes[0].astype(np.min_scalar_type(math.prod(shape)))
        for column, levels in zip(codes[1:], shape[1:], strict=True):
            joint *= levels
            joint += column.astype(joint.dtype)
        return cls(joint, shape, span)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def split(self, counts: Array) -> Array:
        """From a row per combination of levels to a row per level of each variable."""
        margins = []
        for levels in self.shape:
            nested = counts.reshape(levels, -1, counts.shape[1])
            margins.append(nested.sum(axis=1))
            counts = nested.sum(axis=0)
        return np.vstack(margins)
