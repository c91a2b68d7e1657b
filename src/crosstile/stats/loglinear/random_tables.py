"""Random tables with given margins: what shuffling the cases would give, without listing the cases.

Arrays are in Fortran order, so that numpy's inner loops run along the many draws, not the few levels.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from crosstile.arrays import Array
from crosstile.stats.loglinear.design import margin
from crosstile.stats.loglinear.solver import Chain
from crosstile.stats.simulation import DRAWS, batches

_LARGEST_URN = 10**9
"""numpy draws only from urns smaller than this."""


def affordable_draws(cells: int, numbers: int) -> int:
    """The usual count of draws, or fewer if they would take more than so many random `numbers`."""
    return min(DRAWS, numbers // cells // 100 * 100)


def with_margins(counts: Array, chain: Chain, draws: int, seed: int | None) -> Iterator[Array]:
    """Batches of tables, stacked on a first axis, that match `counts` on a decomposable model's margins."""
    random, counts = np.random.default_rng(seed), counts.astype(np.int64)
    for size in batches(draws, counts.size):
        tables = np.full(size, counts.sum())
        placed: list[int] = []
        for term, overlap in reversed(chain):
            rest = [axis for axis in placed if axis not in overlap]
            new = [axis for axis in term if axis not in overlap]
            strata, height, width = (
                math.prod(counts.shape[a] for a in part) for part in (overlap, rest, new)
            )
            rows = tables.transpose(0, *(1 + placed.index(axis) for axis in (*overlap, *rest)))
            columns = np.moveaxis(margin(counts, term), (*overlap, *new), range(len(term)))
            placed = [*overlap, *rest, *new]
            tables = _crossed(rows.reshape(size, strata, height), columns.reshape(strata, width), random)
            tables = tables.reshape(size, *(counts.shape[axis] for axis in placed))
        if free := [axis for axis in range(counts.ndim) if axis not in placed]:
            shape = [counts.shape[axis] for axis in free]
            tables = random.multinomial(tables, np.full(math.prod(shape), 1 / math.prod(shape)))
            tables = tables.reshape(*tables.shape[:-1], *shape)
        yield tables.transpose(0, *(1 + np.argsort([*placed, *free])))


def _crossed(rows: Array, columns: Array, random: Generator) -> Array:
    """A two-way table for each set of margins. Blocks of rows are halved together, down to single rows."""
    tables = np.broadcast_to(columns[..., None, :], (*rows.shape[:-1], 1, columns.shape[-1]))
    for totals in _halvings(rows):
        pairs = totals.shape[-1] // 2
        first = _sample(tables[..., :pairs, :], totals[..., : 2 * pairs : 2], random)
        tables = _split(tables.swapaxes(-1, -2), first.swapaxes(-1, -2)).swapaxes(-1, -2)
    return tables


def _sample(colours: Array, size: Array, random: Generator) -> Array:
    """How many of each colour are among `size` balls, drawn without replacement."""
    drawn = size[..., None]
    for totals in _halvings(colours):
        pairs = totals.shape[-1] // 2
        first = _hypergeometric(totals[..., : 2 * pairs : 2], totals[..., 1::2], drawn[..., :pairs], random)
        drawn = _split(drawn, first)
    return drawn


def _halvings(values: Array) -> list[Array]:
    """Sums of neighbours along the last axis, from two blocks down to `values` themselves."""
    levels = []
    while values.shape[-1] > 1:
        levels.append(values)
        values = values[..., ::2].copy("F")
        values[..., : levels[-1].shape[-1] // 2] += levels[-1][..., 1::2]
    return levels[::-1]


def _split(wholes: Array, first: Array) -> Array:
    """Each whole as its `first` part and the rest, along the last axis. An odd one out stays whole."""
    pairs = first.shape[-1]
    parts = np.empty((*wholes.shape[:-1], wholes.shape[-1] + pairs), np.int64, "F")
    parts[..., : 2 * pairs : 2], parts[..., 1 : 2 * pairs : 2] = first, wholes[..., :pairs] - first
    parts[..., 2 * pairs :] = wholes[..., pairs:]
    return parts


def _hypergeometric(good: Array, bad: Array, size: Array, random: Generator) -> Array:
    if max(good.max(), bad.max()) < _LARGEST_URN:
        return np.asarray(random.hypergeometric(good.T, bad.T, size.T)).T
    # Taking each ball by chance gives a fair sample of nearly the right size. The few balls too many
    # are then drawn from the sample in the same way, or those too few from the rest.
    drawn, sign = np.zeros(size.shape, np.int64), np.ones(size.shape, np.int64)
    while size.any():
        chance = size / np.maximum(good + bad, 1)
        hits, misses = random.binomial(good, chance), random.binomial(bad, chance)
        drawn += sign * hits
        over = hits + misses > size
        good, bad = np.where(over, hits, good - hits), np.where(over, misses, bad - misses)
        size, sign = np.abs(size - hits - misses), np.where(over, -sign, sign)
    return drawn
