"""A sample of counts: reading and checking it, and the bins that it is shown and tested in."""

import math
from collections.abc import Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array, is_whole
from crosstile.checks import name_list
from crosstile.phrasing import listing
from crosstile.tables import counting
from crosstile.tables.frames import as_column, column_name, reads_as_numbers, require_same_index
from crosstile.tables.layout import holds_counts
from crosstile.tables.rebuilding import noted, recast
from crosstile.tables.size import TooManyLevels
from crosstile.tables.table import Table
from crosstile.tables.variable import Level, Variable, unused_name
from crosstile.tables.weights import is_count_name

_MOST_BINS = 60


@dataclass(frozen=True)
class CountSample:
    """The distinct `values` seen, in order, with their `frequencies`. `top` is the largest count listed."""

    table: Table
    values: Array
    frequencies: Array
    top: int
    starts: Array
    """Where each bin begins. The last bin is open, unless `top` is the `bound` of what can occur."""
    bound: bool = False

    @property
    def name(self) -> str:
        return self.table.names[0]

    @cached_property
    def cases(self) -> float:
        return float(self.frequencies.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.values @ self.frequencies / self.cases)

    @property
    def variance(self) -> float:
        squares = float((self.values - self.mean) ** 2 @ self.frequencies)
        return squares / (self.cases - 1) if self.cases > 1 else math.nan

    @property
    def grouped(self) -> bool:
        """Whether some bin holds more than one of the counts up to `top`."""
        return len(self.starts) <= self.top

    @cached_property
    def binned(self) -> Table:
        bins = np.searchsorted(self.starts, self.values, side="right") - 1
        counts = np.bincount(bins, self.frequencies, len(self.starts)).astype(np.int64)
        levels = bin_levels(self.starts, self.bound and self.starts[-1] == self.top)
        return recast(self.table, counts, [Variable(self.name, levels)])

    def bounded(self, top: int) -> "CountSample":
        """With bins up to `top`, the largest count that can occur."""
        return replace(self, top=top, starts=_bin_starts(self.values, self.frequencies, top), bound=True)


def _as_number(level: Level) -> float:
    if isinstance(level, str):
        return float(level) if level.strip().removeprefix("-").replace(".", "", 1).isdecimal() else math.nan
    return float(level) if isinstance(level, Real | Decimal) and not isinstance(level, bool) else math.nan


def level_values(variable: Variable) -> Array:
    """The levels as numbers, with NaN for those that are none."""
    if set(map(type, variable.levels)) <= {int, float}:
        return np.array(variable.levels, dtype=float)
    return np.array([_as_number(level) for level in variable.levels])


def looks_like_counts(variable: Variable) -> bool:
    """Three or more whole numbers that start near zero, unlike flags and years."""
    if len(variable) < 3 or math.isnan(_as_number(variable.levels[0])):
        return False
    values = level_values(variable)
    whole = np.isfinite(values).all() and (values == np.rint(values)).all()
    return bool(whole and 0 <= values.min() <= np.ptp(values))


def read_counts(counts: Any, data: Any = None, by: Any = None, weights: Any = None) -> Table:
    """A table whose first variable holds the counts, and whose others are strata."""
    try:
        return _counted(counts, data, by, weights)
    except TooManyLevels:
        raise ValueError(
            f"The counts, or their strata, have more than {limits.TABLE_LEVELS:,} distinct values, which is "
            "the limit. Count in larger units, as with counts // 1000, or fit a random sample of the cases."
        ) from None


def _counted(counts: Any, data: Any, by: Any, weights: Any) -> Table:
    if data is not None and not isinstance(counts, str):
        raise TypeError("With data=, name the column of counts, as in goodfit('deaths', data=df).")
    if data is None and isinstance(counts, str):
        raise TypeError(f"{counts!r} is a column's name, so pass the frame too: data=df.")
    if data is None and isinstance(counts, Sized) and not len(counts):
        raise ValueError("The counts are empty. Give at least one count.")
    if isinstance(counts, Mapping) and all(isinstance(value, Real) for value in counts.values()):
        counts = Table(list(counts.values()), {"count": list(counts)})
    one_column = (
        data is None and not isinstance(counts, Table | Mapping) and len(getattr(counts, "shape", [0])) < 2
    )
    if one_column and isinstance(by, str):
        raise TypeError(
            f"by={by!r} names a column, so name the counts too: goodfit('x', data=df, by={by!r})."
        )
    if one_column and not (by is None and weights is None and _is_tally(counts)):
        given = {"the counts": counts, "by=": by, "weights=": weights}
        require_same_index({what: s.index for what, s in given.items() if isinstance(s, pd.Series)})
        columns = {column_name(column := as_column(counts), "count"): column}
        if by is not None:
            groups = as_column(by)
            columns[unused_name(column_name(groups, "group"), columns)] = groups
        return counting.table(columns, *columns, weights=False if weights is None else weights)
    if not isinstance(by, str | list | tuple | pd.Index | None):
        raise TypeError("With a frame or a table, by= is the name of a column in it, or a list of names.")
    strata = name_list(by)
    if isinstance(data, Table) and not strata and weights is None:
        return data.pivot(counts)
    if data is not None:
        unweighted = weights is None and is_count_name(counts)
        return counting.table(data, counts, *strata, weights=False if unweighted else weights)
    if weights is None and not isinstance(counts, Table) and getattr(counts, "shape", ())[1:] > (1,):
        raise ValueError("Name the column of counts, as in goodfit('x', data=df), with any weights='Freq'.")
    table = _counts_first(counting.table(counts, weights=weights), strata)
    if one_column:
        remark = "The Series was read as the frequencies of the counts in its index, as value_counts() gives."
        return noted(table, remarks=[remark])
    return table


def _is_tally(counts: Any) -> bool:
    """Whether this is frequencies by value, as `value_counts()` gives. A frame's own column is not."""
    if not isinstance(counts, pd.Series) or (
        isinstance(counts.index, pd.RangeIndex) and not counts.index.name
    ):
        return False
    labels = counts.index.categories if isinstance(counts.index, pd.CategoricalIndex) else counts.index
    if labels.nlevels == 1 and not reads_as_numbers(labels.to_series()):
        return False
    with suppress(ValueError):
        if not (tally := holds_counts(counts)) or not _lacks_a_tail(counts):
            return tally
    name = "" if counts.name is None else f" {counts.name!r}"
    raise ValueError(
        f"The Series{name} could hold counts, or the frequencies of the counts in its index. "
        "Pass s.to_numpy() for counts, or s.index with weights=s.to_numpy() for frequencies."
    )


def _lacks_a_tail(tally: "pd.Series[Any]") -> bool:
    """Whether the largest of many labels are as common as the rest, like IDs or years and unlike counts."""
    if tally.index.nlevels > 1 or len(tally) < 20:
        return False
    in_order = tally.iloc[np.argsort(pd.to_numeric(tally.index.tolist(), errors="coerce"))]
    return bool(in_order.iloc[-(len(tally) // 5) :].mean() > max(0.7 * tally.mean(), 2))


def _counts_first(table: Table, strata: Sequence[str]) -> Table:
    others = [variable for variable in table.variables if variable.name not in strata]
    candidates = others if len(others) == 1 else [v for v in others if looks_like_counts(v)]
    if len(candidates) != 1:
        raise ValueError(
            f"Say which of {listing(map(repr, table.names), 'or')} holds the counts, as in "
            "goodfit('name', data=table)."
        )
    return table.margin(candidates[0].name, *strata) if strata else table.pivot(candidates[0].name)


def sample_of(table: Table) -> CountSample:
    """The counts in a table's first variable, summed over any others."""
    table = table if table.ndim == 1 else table.margin(table.names[0])
    variable, frequencies = table.variables[0], table.counts.astype(float)
    if not frequencies.any():
        raise ValueError(
            f"The counts are empty: {variable.name!r} has no cases. {table.missing_note}".strip()
        )
    values = level_values(variable)
    faults = {
        "is not a number. For frequencies of labels, use ct.chisq": np.isnan(values),
        "is negative. If it is a code for a missing value, replace it with NaN": values < 0,
        "is fractional. If these are rates or means, pass the counts behind them": values != np.rint(values),
        f"is above the limit of {limits.LARGEST_COUNT:,}. Count in larger units": values
        > limits.LARGEST_COUNT,
    }
    for fault, found in faults.items():
        if found.any():
            level = variable.levels[found.argmax()]
            raise ValueError(
                f"Counts are whole numbers from 0 up, but {level!r} in {variable.name!r} {fault}."
            )
    if not is_whole(frequencies):
        raise ValueError(
            f"The frequencies of {variable.name!r} are fractional. Give numbers of cases, not shares."
        )
    top = int(values.max())
    values, position = np.unique(values[frequencies > 0], return_inverse=True)
    frequencies = np.bincount(position, frequencies[frequencies > 0])
    return CountSample(table, values, frequencies, top, _bin_starts(values, frequencies, top))


def _bin_starts(values: Array, frequencies: Array, top: int) -> Array:
    """A bin per count if there is room. Otherwise even bins over the bulk, with outliers in the end bins."""
    if top <= _MOST_BINS:
        return np.arange(top + 1.0)
    skip = int(values[0] == 0 and len(values) > 2)  # A spike at zero says nothing of the others' spread.
    running = np.cumsum(frequencies[skip:])
    lower, upper = values[skip:][np.searchsorted(running, np.array([0.25, 0.75]) * (running[-1] - 1))]
    reach = 8 * (upper - lower + 1)
    bulk = values[skip:][(values[skip:] >= lower - reach) & (values[skip:] <= upper + reach)]
    low, high = bulk[0], min(bulk[-1] + 1, top)
    low = 0 if high <= _MOST_BINS or low < high / 4 else low
    rough = max((high - low) / _MOST_BINS, 1)
    step = next(s for f in (1, 2, 5, 10) if (s := f * 10 ** math.floor(math.log10(rough))) >= rough)
    even = np.arange(low // step, high // step + 1) * step
    return np.union1d([0, 1] if values[0] == 0 else [0], even)


def bin_levels(starts: Array, closed: bool = False) -> tuple[Level, ...]:
    """0, 1, '2–4', '5+'."""
    first = [int(start) for start in starts.tolist()]
    inner = (a if b == a + 1 else f"{a:,}–{b - 1:,}" for a, b in pairwise(first))
    return (*inner, first[-1] if closed else f"{first[-1]:,}+")


def pooled_bins(expected: Array, least: float = 5) -> Array:
    """The first bin of each run, when neighbours are merged until every run expects `least` cases."""
    firsts, held = [0], 0.0
    for position, amount in enumerate(expected.tolist()):
        held += amount
        if held >= least:
            firsts.append(position + 1)
            held = 0
    return np.array(firsts[:-1] or [0])
