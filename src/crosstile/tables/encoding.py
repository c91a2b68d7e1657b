"""From a column of values to small integer codes and the Variable that they index."""

from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.tables.frames import Column, as_column, column_name
from crosstile.tables.levels import (
    MISSING,
    Level,
    has_own_order,
    identity,
    is_missing,
    looks_sorted,
    natural_key,
    plain,
)
from crosstile.tables.size import require_countable
from crosstile.tables.variable import Variable

MISSING_RULES = ("drop", "level")
_SAMPLE = 20_000


class Encoded(NamedTuple):
    codes: Array
    """Each row's position among the levels, or -1 if it is missing. May be the source's own memory."""
    variable: Variable


class Distinct(NamedTuple):
    """A column as its own library splits it: values in no set order, some perhaps missing or repeated."""

    codes: Array
    values: Any
    declared: bool = False
    """Whether the column's type lists the values, in an order to follow."""
    ordered: bool | None = None
    """Whether that order is meant; None if the type does not say."""


def encode(values: Any, name: str | None = None, *, missing: str = "drop") -> Encoded:
    """The codes and the variable of one column, by the rules of `ct.table`.

    Codes have the smallest signed type that holds them: widen them before doing arithmetic.

    >>> codes, variable = encode(["item10", None, "item2"], "item")
    >>> codes.tolist(), variable.levels
    ([1, -1, 0], ('item2', 'item10'))
    """
    require_choice("rule for missing values", missing, MISSING_RULES)
    column = as_column(values)
    name = column_name(column) if name is None else name
    try:
        found = distinct(column)
    except (TypeError, NotImplementedError) as error:
        raise TypeError(
            f"The values of {name!r} cannot be levels ({error}). Give one plain value in each row."
        ) from error
    require_countable({name: len(found.values)})
    read = _read_levels(found.values)
    levels = tuple({identity(level): level for level in read if level is not None}.values())
    if found.declared:
        ordered = not looks_sorted(levels) if found.ordered is None else found.ordered
    else:
        levels, ordered = tuple(sorted(levels, key=natural_key)), False
    variable = Variable(name, levels, ordered or has_own_order(levels))
    lookup = [variable.positions.get(identity(level), -1) for level in read]
    encoded = Encoded(recode(found.codes, lookup), variable)
    return with_missing_level(encoded) if missing == "level" else encoded


def _read_levels(values: Any) -> list[Level]:
    """Distinct values as levels, with None for those that are missing."""
    read: list[Any] = [None if is_missing(level) else level for level in map(plain, values)]
    floats = [level for level in read if isinstance(level, float)]
    # A gap turns a pandas column of integers into floats.
    if all(level.is_integer() and abs(level) <= 2**53 for level in floats):
        return [int(level) if isinstance(level, float) else level for level in read]
    return read


def recode(codes: Array, lookup: list[int] | tuple[int, ...]) -> Array:
    """`lookup[code]` for each code, with -1 left as it is."""
    if list(lookup) == list(range(len(lookup))):
        return codes
    # Indexing converts narrow codes a block at a time, where `take` would widen them all at once.
    recoded: Array = np.array([*lookup, -1], dtype=np.min_scalar_type(-max(lookup) - 2))[codes]
    return recoded


def with_missing_level(encoded: Encoded) -> Encoded:
    """Give missing values, if there are any, a level of their own."""
    codes, variable = encoded
    if not (codes < 0).any():
        return encoded
    if identity(MISSING) not in variable.positions:
        variable = Variable(variable.name, (*variable.levels, MISSING), variable.ordered)
    lookup = np.array([*range(len(variable)), variable.index(MISSING)], np.min_scalar_type(-len(variable)))
    return Encoded(lookup[codes], variable)


def distinct(column: Column) -> Distinct:
    if len(column) > _SAMPLE and _is_whole(column) and (found := _from_small_integers(column.to_numpy())):
        return found
    if isinstance(column, pd.Series):
        return _from_pandas(column)
    if nw.dependencies.is_polars_series(column):
        return _from_polars(column)
    return _from_arrow(column)


def _is_whole(column: Column) -> bool:
    if isinstance(column, pd.Series):
        return column.dtype.kind in "iub"
    dtype = nw.from_native(column, series_only=True).dtype
    return bool(dtype.is_integer() or dtype == nw.Boolean)


def _from_small_integers(values: Array) -> Distinct | None:
    """Integers in a narrow range are their own codes, which is far quicker than hashing them."""
    if values.dtype.kind not in "iub":  # Missing values have made floats or objects of them.
        return None
    low, high = int(values.min()), int(values.max())
    if high - low > 126:
        return None
    codes = values.astype(np.int8)
    codes -= np.array(low).astype(np.int8)  # Both wrap round alike.
    seen = np.zeros(high - low + 1, bool)
    seen[[0, -1]] = seen[codes[:_SAMPLE]] = True
    if not seen.all():
        seen[codes] = True
    return Distinct(codes, [values.dtype.type(low + i) if used else None for i, used in enumerate(seen)])


def _from_pandas(column: "pd.Series[Any]") -> Distinct:
    array: Any = column.array
    if isinstance(array, pd.Categorical):
        # `astype("category")` sorts text, so an unordered Categorical's order may be only a guess.
        return Distinct(array.codes, array.categories.array, True, array.ordered or None)
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return _from_arrow(array.__arrow_array__())
    if column.dtype == object or isinstance(array, pd.arrays.StringArray):
        return _from_objects(np.ascontiguousarray(array))
    codes, values = pd.factorize(column)
    return Distinct(codes, values.array)


def _from_objects(objects: Array) -> Distinct:
    # Rows mostly share a few objects, whose addresses are far quicker to hash than their contents.
    addresses = np.frombuffer(objects.data, np.intp)
    sample = addresses[:_SAMPLE]
    if len(pd.unique(sample)) > len(sample) // 2:
        return _by_value(objects)
    codes, unique = pd.factorize(addresses, size_hint=1024)
    examples = np.empty(len(unique), np.intp)
    examples[codes] = np.arange(len(codes))
    found = _by_value(objects[examples])
    return Distinct(recode(codes, found.codes.tolist()), found.values)


def _by_value(objects: Array) -> Distinct:
    codes, values = pd.factorize(objects)
    if not any(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return Distinct(codes, values)
    # To a hash table True is 1, so booleans are set apart first.
    is_flag = np.fromiter((isinstance(value, bool | np.bool_) for value in objects), bool, len(objects))
    codes[~is_flag], values = pd.factorize(objects[~is_flag])
    flag_codes, flags = pd.factorize(objects[is_flag])
    codes[is_flag] = flag_codes + len(values)
    return Distinct(codes, [*values, *flags])


def _from_polars(column: Any) -> Distinct:
    import polars as pl

    if isinstance(column.dtype, pl.Enum):
        codes = column.to_physical().cast(pl.Int32).fill_null(-1)
        return Distinct(codes.to_numpy(), column.dtype.categories, True, True)
    if column.dtype.is_nested():
        raise TypeError(f"their type is {column.dtype}")
    if column.dtype in (pl.Categorical, pl.Null):
        column = column.cast(pl.String)
    if column.dtype == pl.String and len(column) > _SAMPLE:
        return _from_polars_text(column)
    return _by_polars_value(column)


def _by_polars_value(column: Any) -> Distinct:
    import polars as pl

    values = column.drop_nulls().unique()
    codes = column.replace_strict(values, np.arange(len(values)), default=-1, return_dtype=pl.Int32)
    return Distinct(codes.to_numpy(), values.to_numpy() if column.dtype.is_float() else values)


def _from_polars_text(column: Any) -> Distinct:
    """One pass codes the values seen in the first rows. Only the rows with other values take two more."""
    import polars as pl

    common = column.head(_SAMPLE).drop_nulls().unique()
    coded = column.cast(pl.Enum(common), strict=False)
    codes = _from_polars(coded).codes
    if coded.null_count() == column.null_count():
        return Distinct(codes, common)
    others = coded.is_null() & column.is_not_null()
    rare, codes = _by_polars_value(column.filter(others)), codes.copy()
    codes[others.to_numpy()] = rare.codes + len(common)
    return Distinct(codes, pl.concat([common, rare.values]))


def _from_arrow(column: Any) -> Distinct:
    import pyarrow as pa

    declared = pa.types.is_dictionary(column.type)
    array = (column.unify_dictionaries() if declared else column.dictionary_encode()).combine_chunks()
    codes = array.indices.cast(pa.int32())
    codes = codes.fill_null(-1) if codes.null_count else codes
    values = array.dictionary.to_pandas(integer_object_nulls=True).array
    return Distinct(codes.to_numpy(), values, declared, declared and column.type.ordered)
