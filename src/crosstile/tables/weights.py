"""Weights are frequencies: finding them, checking them, and keeping whole ones whole."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from crosstile.arrays import Array, is_whole
from crosstile.tables.frames import Frame, is_numeric, numbers, require_same_order
from crosstile.tables.levels import is_missing

_COUNT_NAMES = {"freq", "frequency", "count", "counts", "n", "count_all", "count_star()"}
# What pandas and Polars call a group's count; also names of measurements.
_GROUP_SIZE_NAMES = ("size", "len", "0")


def is_count_name(name: object) -> bool:
    return str(name).strip().casefold() in _COUNT_NAMES


def weights_name(weights: Any) -> str | None:
    """The column that `weights=` names, if it names one."""
    return str(weights) if isinstance(weights, str | int | np.integer) and weights is not False else None


def refuse_unused_counts(unused_numeric: Iterable[str]) -> None:
    for name in filter(is_count_name, unused_numeric):
        raise _looks_like_counts(name)


def refuse_group_sizes(frame: Frame, names: tuple[str, ...], counts: Array) -> None:
    """The result of a group-by has a row per cell, with the size of the group in its last column."""
    for name in frame.names[-1:]:
        if name in _GROUP_SIZE_NAMES and name not in names and counts.max() == 1 and is_numeric(frame[name]):
            raise _looks_like_counts(name)


def _looks_like_counts(name: str) -> ValueError:
    return ValueError(
        f"Column {name!r} looks like counts. Pass weights={name!r} to use it, "
        "or weights=False to ignore it and count each row once."
    )


def read_weights(frame: Frame, weights: Any) -> Array | None:
    """Each row's weight, from a column's name or from an array; None if each row counts once."""
    if weights is None or weights is False:
        return None
    name = weights_name(weights)
    what = "weights" if name is None else f"The weights in {name!r}"
    values = numbers(weights if name is None else frame[name], what)
    if len(values) != len(frame):
        raise ValueError(f"There are {len(values):,} weights for {len(frame):,} rows. Give one for each row.")
    require_same_order("weights", weights, frame.native)
    gaps = np.isnan(values)
    if (
        name is not None
        and gaps.any()
        and Frame(frame.where(gaps)).to_pandas().map(is_missing).all(axis=None)
    ):
        values = np.where(gaps, 0, values)  # The empty rows that space out a spreadsheet.
    require_frequencies(values, what)
    return values


def require_frequencies(values: Array, what: str) -> None:
    if not values.size:
        return
    low, high = values.min(), values.max()
    if np.isnan(low):
        raise ValueError(f"{what} must not have missing values (NaN). Fill them with 0, or drop those rows.")
    if low < 0:
        raise ValueError(f"{what} must not be negative, but one is {low:g}. Correct it or leave it out.")
    if np.isinf(high):
        raise ValueError(f"{what} must be finite, but one is infinite. Correct it or leave it out.")


def as_counts(values: Array) -> Array:
    """A copy as int64 if every value is whole and their sum fits, else as float64."""
    return values.astype(np.int64 if is_whole(values) and values.sum(dtype=float) < 2**62 else np.float64)
