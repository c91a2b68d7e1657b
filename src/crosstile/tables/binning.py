"""Grouping numbers into intervals: (a, b], with the first closed at both ends."""

import math
from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.tables.encoding import Encoded, recode
from crosstile.tables.levels import Level, is_number, plain
from crosstile.tables.size import require_countable
from crosstile.tables.variable import Variable

Bins = int | Iterable[float]
"""A number of bins with about equal counts, or their edges."""

Edges = tuple[float, ...]


def read_bins(name: str, bins: Any) -> int | Edges:
    """Bins as a user gave them, checked."""
    if isinstance(bins, Integral) and not isinstance(bins, bool) and int(bins) >= 1:
        require_countable({name: int(bins)})
        return int(bins)
    edges: list[Any] = list(map(plain, bins)) if isinstance(bins, Iterable) else []
    if len(edges) < 2 or not all(map(is_number, edges)) or not all(a < b for a, b in pairwise(edges)):
        raise ValueError(
            f"The bins of {name!r} are {bins!r}. Give a number of bins, such as 4, "
            "or two or more rising edges, such as [0, 18, 65]."
        )
    return tuple(map(float, edges))


def choose_edges(name: str, bins: int | Edges, values: Array, weights: Array | None) -> Edges:
    """The edges themselves, or those that split the weight of `values` most evenly."""
    if not isinstance(bins, int):
        return bins
    known = ~np.isnan(values)
    if not known.any():
        raise ValueError(f"{name!r} has only missing values, so there is nothing to bin.")
    if weights is None:
        points, mass = np.unique(values[known], return_counts=True)
    else:
        points, inverse = np.unique(values[known], return_inverse=True)
        mass = np.bincount(inverse, weights[known])
    cuts = [_shortest_between(points[i], points[i + 1]) for i in _even_splits(mass.cumsum(), bins)]
    return (_rounded(points[0], ROUND_FLOOR), *cuts, _rounded(points[-1], ROUND_CEILING))


def _even_splits(running: Array, bins: int) -> list[int]:
    """The positions after which to cut. Ties cannot be parted, so there may be fewer than asked for."""
    if len(running) == 1:
        return []
    targets = running[-1] * np.arange(1, bins) / bins
    above = np.searchsorted(running[:-1], targets).clip(max=len(running) - 2)
    below = (above - 1).clip(min=0)
    nearest = np.where(targets - running[below] <= running[above] - targets, below, above)
    return sorted(set(nearest.tolist()))


def _shortest_between(low: float, high: float) -> float:
    """The number with the fewest decimals in [low, high): the same split, with a label that reads well."""
    if math.isinf(low):
        return float(low)
    exact = Decimal(str(low))
    rounded = (float(exact.scaleb(n).to_integral(ROUND_CEILING).scaleb(-n)) for n in range(17))
    return next((cut for cut in rounded if cut < float(str(high))), float(exact))


def _rounded(value: float, direction: str) -> float:
    digits = 3 + len(f"{abs(value):.0f}") if abs(value) >= 1 else 3
    return float(Context(digits, direction).create_decimal(str(value)))


def cut(name: str, values: Array, edges: Edges) -> Encoded:
    """Each value's bin. Values beyond the edges get an open bin at that end, which is otherwise left out."""
    bounds = np.array(edges, dtype=values.dtype)  # So that a float32 0.1 is not above the edge 0.1.
    codes = np.searchsorted(bounds, values)
    codes[values == bounds[0]] = 1
    codes[np.isnan(values)] = -1
    ends: list[Any] = [int(edge) if edge.is_integer() and abs(edge) < 2**53 else edge for edge in edges]
    intervals: list[Level] = [
        pd.Interval(-math.inf, ends[0], "left"),
        pd.Interval(ends[0], ends[1], "both"),
        *(pd.Interval(low, high) for low, high in pairwise(ends[1:])),
        pd.Interval(ends[-1], math.inf),
    ]
    first = 0 if (codes == 0).any() else 1
    stop = len(intervals) if (codes == len(edges)).any() else -1
    lookup = [position - first for position in range(len(intervals))]
    return Encoded(recode(codes, lookup), Variable(name, tuple(intervals[first:stop])))
