"""Columns as users give them: by name or in full, one or several, in any container."""

from collections.abc import Mapping, Sequence, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import listing
from crosstile.tables.frames import (
    Column,
    Frame,
    as_column,
    column_name,
    is_numeric,
    numbers,
    require_same_index,
)
from crosstile.tables.request import NO_ROWS
from crosstile.tables.variable import require_distinct, unused_name
from crosstile.tables.weights import is_count_name, refuse_unused_counts, require_frequencies


def several(given: Any, otherwise: str) -> dict[Any, Any]:
    """Columns or names, however they were given. Keys are the user's names, or else tuples of a default."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        return {str(name): column for name, column in given.items()}
    if hasattr(given, "columns") and not isinstance(given, pd.Series):
        frame = Frame(given)
        return {name: frame[name] for name in frame.names}
    if isinstance(given, np.ndarray) and given.ndim == 2:
        given = list(given.T)
    elif not (isinstance(given, list | tuple) and any(np.ndim(item) for item in given[:100])):
        return {(otherwise,): given}
    return {(f"{otherwise} {i + 1}" if len(given) > 1 else otherwise,): item for i, item in enumerate(given)}


def names_in(*arguments: Any) -> list[str]:
    """The names of columns among some arguments, which may be lists or dicts of them."""
    groups = (given.values() if isinstance(given, Mapping) else given for given in arguments)
    flat = (group if isinstance(group, list | tuple | ValuesView) else [group] for group in groups)
    return [name for group in flat for name in group if isinstance(name, str)]


def column_count(given: Any) -> int:
    """How many columns a frame, a 2-D array or a list of lists has; 0 for anything else."""
    if isinstance(given, list) and given and isinstance(given[0], list):
        return len(given[0])
    shape: Sequence[int] = getattr(given, "shape", [])
    return shape[1] if len(shape) == 2 else 0


def _transposed(rows: Any) -> Any:
    """A list of rows as a list of columns. Anything else is left as it is."""
    if not isinstance(rows, list | tuple):
        return rows
    try:
        return [list(column) for column in zip(*rows, strict=True)]
    except (TypeError, ValueError):
        raise ValueError("The rows of a nested list differ in length. Give each as many values.") from None


class GivenColumns:
    """The columns asked for, under names that differ."""

    def __init__(self, data: Any) -> None:
        self.frame = None if data is None else Frame(data)
        self.originals: Mapping[Any, Any] = data if isinstance(data, Mapping) else {}
        self.columns: dict[str, Column] = {}
        self.named: list[str] = []
        self.indexes: dict[str, pd.Index[Any]] = {}

    def take(self, given: Any, otherwise: str, keep_name: bool = True) -> str:
        if isinstance(given, str | int):
            if self.frame is None:
                raise TypeError(f"{given!r} is a name, so it needs data=. Or give the column itself.")
            name, column = str(given), self.frame[given]
            name = name if keep_name else otherwise
            self.named.append(str(given))
            given = self.originals.get(given)  # A frame made from a dict has lost its columns' indexes.
        else:
            if column_count(given) == 1:
                given = next(iter(several(_transposed(given), "").values()))
            column = as_column(given)
            name = column_name(column, otherwise) if keep_name else otherwise
        name = unused_name(name, self.columns)
        if isinstance(given, pd.Series):
            self.indexes[name] = given.index
        self.columns[name] = column
        return name

    def take_several(self, given: Any, otherwise: str) -> list[str]:
        if self._lists_names(given):
            require_distinct(given, "the list of columns")
            return [self.take(name, otherwise) for name in given]
        given = _transposed(given) if self._lists_rows(given) else given
        return [
            self.take(column, key, keep_name=False) if isinstance(key, str) else self.take(column, key[0])
            for key, column in several(given, otherwise).items()
        ]

    def _lists_rows(self, given: Any) -> bool:
        """A nested list has a row per case, as a matrix is written, unless its items are whole columns."""
        first = given[0] if isinstance(given, list | tuple) and given else None
        if not isinstance(first, list | tuple | np.ndarray):
            return False
        cases = len(next(iter(self.columns.values())))
        return len(given) == cases or len(given) > len(first) != cases

    def _lists_names(self, given: Any) -> bool:
        """A list of text is a column if it is as long as the rest, unless it is all names of columns."""
        if not isinstance(given, list | tuple | pd.Index):
            return False
        if self.frame is None:
            return not len(given)
        if not all(isinstance(name, str) for name in given):
            return False
        return len(given) != len(self.frame) or set(given) <= set(self.frame.names)

    def frequencies(self, weights: Any, guard: bool) -> Array | None:
        if weights is None and guard and (frame := self.frame) is not None:
            unused = (name for name in frame.names if is_count_name(name) and name not in self.named)
            refuse_unused_counts(name for name in unused if is_numeric(frame[name]))
        if weights is None or weights is False:
            return None
        values = numbers(self.columns[self.take(weights, "weights")], "weights")
        require_frequencies(values, "weights")
        return values

    def require_aligned(self) -> None:
        lengths = {repr(name): len(column) for name, column in self.columns.items()}
        indexes = {repr(name): index for name, index in self.indexes.items()}
        if self.frame is not None:
            lengths["data"] = len(self.frame)
            if isinstance(self.frame.native, pd.DataFrame) and not self.originals:
                indexes = {"data": self.frame.native.index, **indexes}
        if len(set(lengths.values())) > 1:
            firsts = {length: name for name, length in reversed(lengths.items())}.values()
            shown = [name for name in lengths if len(lengths) <= 6 or name in firsts]
            seen = listing((f"{name} has {lengths[name]:,}" for name in shown), most=6)
            raise ValueError(f"The inputs have different lengths: {seen}. Give one value for each case.")
        if not any(lengths.values()):
            raise ValueError(NO_ROWS)
        require_same_index(indexes)
