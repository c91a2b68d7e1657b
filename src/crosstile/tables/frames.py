"""One face for in-memory data: pandas, Polars and Arrow frames, dicts of columns, single columns."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import pairwise
from numbers import Real
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from crosstile.arrays import Array
from crosstile.checks import unknown
from crosstile.phrasing import listing
from crosstile.tables.levels import is_missing, plain

Column = Any
"""A pandas or Polars Series, or an Arrow ChunkedArray."""

_NUMBER_AS_TEXT = r"\s*[-−$€£]?\d[\d\s.,'’]*%?\s*"
_NO_HEADER = re.compile(r"\s*|Unnamed: \d+(_level_\d+)?|__UNNAMED__\d+|_duplicated_\d+")


class Frame:
    """Columns by name. Names are text, whatever they were in the source.

    >>> frame = Frame({"dose": [1, 2], 7: ["a", "b"]})
    >>> frame.names, len(frame), frame.numbers("dose")
    (('dose', '7'), 2, array([1., 2.]))
    """

    def __init__(self, data: Any) -> None:
        self.native = data = _as_native(data)
        if isinstance(data, pd.DataFrame):
            self.names = tuple(map(str, data.columns))
            # A group-by leaves its variables in the index, so these can be named like columns.
            self._index = {
                str(name): depth
                for depth, name in enumerate(data.index.names)
                if name is not None and str(name) not in self.names
            }
        else:
            self.names = tuple(nw.from_native(data).columns)
            self._index = {}

    @property
    def index_names(self) -> tuple[str, ...]:
        return tuple(self._index)

    def __len__(self) -> int:
        return len(self.native)

    def __getitem__(self, name: object) -> Column:
        name = str(name)
        require_column(name, self.names + self.index_names)
        if name in self._index:
            return pd.Series(self.native.index.get_level_values(self._index[name]))
        if isinstance(self.native, pd.DataFrame):
            return self.native.iloc[:, self.names.index(name)]
        return self.native[name]

    def numbers(self, name: str) -> Array:
        """A column as floats, with NaN where it is missing."""
        return numbers(self[name], f"Column {name!r}")

    def where(self, mask: Array) -> Any:
        """The rows at which `mask` is true, in the source's own type."""
        if isinstance(self.native, pd.DataFrame):
            return self.native.loc[mask]
        return nw.from_native(self.native, eager_only=True)[np.flatnonzero(mask)].to_native()

    def to_pandas(self, most: int | None = None) -> pd.DataFrame:
        """The first rows, or all. Meant for small frames."""
        if isinstance(self.native, pd.DataFrame):
            return self.native.iloc[:most]
        return pd.DataFrame(nw.from_native(self.native, eager_only=True)[:most].to_dict(as_series=False))


def is_blank_header(name: object) -> bool:
    """Whether this is what readers of CSV and Excel files call a column that has no header."""
    return name is None or _NO_HEADER.fullmatch(str(name)) is not None


def require_column(name: str, names: tuple[str, ...]) -> None:
    if name not in names:
        error = unknown("column", name, names)
        if 2 * sum(map(is_blank_header, names)) >= len(names) > 1:
            raise ValueError(f"{error} If the file has titles above its header, read it with skiprows=.")
        raise error
    if names.count(name) > 1:
        raise ValueError(f"There are {names.count(name)} columns named {name!r}. Rename or drop the others.")


def require_same_index(indexes: "Mapping[str, pd.Index[Any]]") -> None:
    """Stop if pandas columns that will be paired by position have different indexes."""
    for (first, index), (second, other) in pairwise(indexes.items()):
        if not index.equals(other):
            raise ValueError(
                f"The pandas indexes of {first} and {second} don't match, so their rows may not be the "
                "same cases. Match them by label with .loc[...], or by position with .to_numpy()."
            )


def require_same_order(what: str, column: Any, rows: Any) -> None:
    """Stop if a pandas column has the labels of `rows` in another order. Unrelated labels go by position."""
    if not isinstance(column, pd.Series) or not isinstance(rows, pd.Series | pd.DataFrame):
        return
    if not column.index.equals(rows.index) and rows.index.isin(column.index).all():
        raise ValueError(
            f"{what} and the other columns have the same row labels in different orders. "
            "Match them by label with .loc[...], or by position with .to_numpy()."
        )


def is_lazy(data: Any) -> bool:
    """Whether the rows live in an engine, such as DuckDB, and not in memory."""
    return not isinstance(data, pd.DataFrame | pd.Series) and isinstance(
        nw.from_native(data, pass_through=True), nw.LazyFrame
    )


def _as_native(data: Any) -> Any:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, Mapping):
        return _from_columns(data)
    if isinstance(data, list) and data and isinstance(data[0], Mapping):
        return pd.DataFrame(data)
    if is_lazy(data):
        raise TypeError("This needs rows in memory, but the frame is lazy. Filter it and collect it first.")
    if isinstance(wrapped := nw.from_native(data, pass_through=True), nw.DataFrame):
        return wrapped.to_native()
    if _is_arrow(data) and hasattr(data, "schema"):  # A record batch
        import pyarrow as pa

        return pa.table(data)
    if isinstance(data, DataFrameGroupBy | SeriesGroupBy):
        raise TypeError("Expected a frame, but got a group-by. Pass the frame itself, or its .size().")
    if isinstance(data, list) and data and isinstance(data[0], list | np.ndarray | pd.Series):
        raise TypeError(
            "Expected a frame or one column, but got a list of them. For rows of counts, use "
            "ct.Table(counts, levels). To cross separate columns, pass them as a dict: {'a': a, 'b': b}."
        )
    column = as_column(data)
    return _from_columns({column_name(column): column})


def _from_columns(data: Mapping[Any, Any]) -> pd.DataFrame:
    columns = {name: as_column(values) for name, values in data.items()}
    if len({len(column) for column in columns.values()}) > 1:
        lengths = listing(f"{name!r} has {len(column):,}" for name, column in columns.items())
        raise ValueError(f"The columns must be equally long, but {lengths} values.")
    return pd.DataFrame({name: as_pandas(column) for name, column in columns.items()}, copy=False)


def as_pandas(column: Column) -> "pd.Series[Any]":
    if isinstance(column, pd.Series):
        return column.reset_index(drop=True)
    series = nw.from_native(column, series_only=True)
    if isinstance(series.dtype, nw.Enum):
        return pd.Series(pd.Categorical(series.to_list(), series.dtype.categories, ordered=True))
    if _is_arrow(column):
        return pd.Series(column.to_pandas(integer_object_nulls=True))
    gappy_integers = series.dtype.is_integer() and series.null_count()
    return pd.Series(series.to_list(), dtype=object) if gappy_integers else pd.Series(series.to_numpy())


def _is_arrow(data: Any) -> bool:
    return type(data).__module__.startswith("pyarrow")


def as_column(values: Any) -> Column:
    """A list, an array or a series of any library, as a `Column`."""
    if isinstance(values, pd.Series):
        return values
    if isinstance(values, nw.Series):
        return values.to_native()
    if nw.dependencies.is_polars_series(values):
        return values
    if _is_arrow(values):
        import pyarrow as pa

        return pa.chunked_array(values)
    if isinstance(values, str | bytes | Mapping | set) or not isinstance(values, Iterable):
        raise TypeError(
            f"Expected a frame or a column of values, but got {type(values).__name__} {values!r:.60}. "
            "To use a file, read it first, as with pandas.read_csv."
        )
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(
            f"Expected one column of values, but got shape {np.shape(values)}. "  # type: ignore[call-overload]
            "For an array of counts, use ct.Table(counts, levels)."
        )
    # Left to infer a type for a list, pandas would round large integers that come with a gap.
    column: Any = values if hasattr(values, "dtype") else np.fromiter(values, dtype=object)
    return pd.Series(column, copy=False)


def column_name(column: Column, otherwise: str = "value") -> str:
    name = getattr(column, "name", None)
    return otherwise if name is None or name == "" else str(name)


def is_numeric(column: Column) -> bool:
    """Whether a column holds numbers. Booleans do not count."""
    if isinstance(column, pd.Series):
        kinds = ("integer", "floating", "mixed-integer-float", "decimal")
        return pd.api.types.infer_dtype(column.iloc[:1000]) in kinds
    return bool(nw.from_native(column, series_only=True).dtype.is_numeric())


def holds_text(column: Column) -> bool:
    if isinstance(column, pd.Series):
        kind = pd.api.types.infer_dtype(column)
        if kind in ("mixed", "mixed-integer"):
            return all(map(pd.api.types.is_scalar, column))
        return kind in ("string", "categorical")
    return is_text_type(nw.from_native(column, series_only=True).dtype)


def is_text_type(dtype: Any) -> bool:
    return isinstance(dtype, nw.String | nw.Categorical | nw.Enum)


def reads_as_numbers(column: "pd.Series[Any]") -> bool:
    """Whether a column is numeric, or is mostly numbers held as text, such as "1,200"."""
    if is_numeric(column):
        return True
    is_text = pd.api.types.infer_dtype(column) in ("string", "mixed-integer")
    if not is_text:
        return False
    codes, texts = pd.factorize(column)
    numeric = np.array([re.fullmatch(_NUMBER_AS_TEXT, str(text)) is not None for text in texts])
    return bool(numeric.any() and numeric[codes[codes >= 0]].mean() >= 0.5)


def numbers(values: Any, what: str) -> Array:
    """A column as floats, with NaN where it is missing. `what` names it in the error for text."""
    column = as_pandas(as_column(values))
    if column.dtype.kind in "iufb":
        narrow = getattr(column.dtype, "numpy_dtype", column.dtype) == np.float32
        return column.to_numpy(np.float32 if narrow else np.float64, na_value=np.nan)
    items = [np.nan if is_missing(item) else plain(item) for item in column]
    if strays := [item for item in items if not isinstance(item, Real | Decimal)]:
        worst = next((item for item in strays if not str(item).strip().isdigit()), strays[0])
        raise ValueError(
            f"{what} must hold numbers, but holds {worst!r}. Convert it first, as with pandas.to_numeric, "
            "or read the file with thousands=, decimal= or na_values=."
        )
    return np.array(items, dtype=float)
