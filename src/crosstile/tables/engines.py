"""Counting where the data lives: one group-by in the engine, and only the counts come back.

The groups are a small frame in frequency form, which is then read like any other. So levels and
missing values follow the same rules for every engine.
"""

import math
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.tables.binning import Edges
from crosstile.tables.frames import Frame, is_text_type
from crosstile.tables.memory import read_rows
from crosstile.tables.request import NO_ROWS, Request
from crosstile.tables.size import require_countable
from crosstile.tables.table import Table
from crosstile.tables.tally import tally
from crosstile.tables.totals import OTHER, TOTAL_WORDS
from crosstile.tables.weights import require_frequencies, weights_name

Lazy = nw.LazyFrame[Any]

_GLANCE = 2 * limits.TABLE_LEVELS


def count_in_engine(data: Any, request: Request) -> Table:
    source = nw.from_native(data)
    schema = source.collect_schema()
    names = request.columns(tuple(schema), lambda name: schema[name].is_numeric())
    weights = weights_name(request.weights)
    if request.weighted and weights is None:
        raise TypeError("For a lazy frame, weights must be the name of one of its columns.")
    for name in [*request.bins, *([] if weights is None else [weights])]:
        if not (schema[name].is_numeric() or schema[name] == nw.Boolean):
            raise ValueError(
                f"Column {name!r} must hold numbers, but its type is {schema[name]}. Cast it first."
            )
    others = [
        name for name in schema if request.weighted and name not in names and is_text_type(schema[name])
    ]

    declared = {name: dtype for name in names if (dtype := _declared_levels(source, name)) is not None}
    by_code = [name for name in declared if source.implementation.is_dask()]
    if by_code:  # Under pandas 2, Dask cannot join the partitions' groups of an ordered Categorical.
        source = nw.from_native(data.assign(**{name: data[name].cat.codes for name in by_code}))

    aliases = {name: f"column{at}" for at, name in enumerate(schema)}
    keys = {aliases[name]: _key(aliases[name], request.bins.get(name), schema[name]) for name in names}
    keys |= {aliases[name]: _total_mark(aliases[name]) for name in others}
    weight = {} if weights is None else {"weight": nw.col(aliases[weights]).cast(nw.Float64)}
    rows = _renamed(source.lazy(), aliases).select(**keys, **weight)
    counted = {name: aliases[name] for name in names}
    if isinstance(source, nw.LazyFrame):
        # An ID shows itself in the first rows, long before grouping by it would fill the memory.
        _require_few_levels(rows.head(_GLANCE), counted)
    groups = _collect_groups(rows, list(keys), counted)

    columns: dict[str, Any] = {}
    for name in (*names, *others):
        found = groups[aliases[name]]
        if name in by_code:
            columns[name] = pd.Categorical.from_codes(found.to_numpy(), dtype=declared[name])
        elif name in declared:  # Not every engine hands back unused levels.
            columns[name] = pd.Categorical(found.to_list(), dtype=declared[name])
        else:
            columns[name] = found.to_list() if schema[name] == nw.Categorical else found.to_native()
    return tally(*read_rows(Frame(columns), names, _checked_weights(groups, weights), others, request))


def _renamed(rows: Lazy, aliases: dict[str, str]) -> Lazy:
    """The frame under plain names. Spark reads a dot in a name as a field, even to rename it."""
    if not rows.implementation.is_spark_like():
        return rows.rename(aliases)
    renamed: Lazy = nw.from_native(rows.to_native().toDF(*aliases.values()))
    return renamed


def _declared_levels(source: Any, name: str) -> Any:
    """The column's type as a pandas Categorical, if it lists its levels in advance; else None."""
    if source.implementation.is_dask():
        column = source.to_native()[name]
        return column.dtype if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.known else None
    dtype = source.collect_schema()[name]
    return pd.CategoricalDtype(list(dtype.categories), ordered=True) if isinstance(dtype, nw.Enum) else None


def _key(name: str, bins: int | Edges | None, dtype: Any) -> nw.Expr:
    """What to group by: the column, or where edges are given, one value from each row's bin."""
    if bins is None or isinstance(bins, int):
        return nw.col(name)
    value = nw.col(name).cast(nw.Float64)
    # So that a float32 0.1 is not above the edge 0.1.
    bounds = np.array(bins, np.float32 if dtype == nw.Float32 else np.float64).tolist()
    branches = [(value < bounds[0], -math.inf), (value > bounds[-1], math.inf)]
    branches += [(value <= bound, edge) for bound, edge in zip(bounds[1:], bins[1:], strict=True)]
    known = ~value.is_null() & ~value.is_nan()  # Some engines rank NaN above every number.
    return nw.coalesce(*(nw.when(known & test).then(nw.lit(edge, nw.Float64)) for test, edge in branches))


def _total_mark(name: str) -> nw.Expr:
    text = nw.col(name).cast(nw.String)
    is_total = text.str.strip_chars().str.to_lowercase().is_in(TOTAL_WORDS)
    return nw.when(is_total).then(text).otherwise(nw.lit(OTHER))


def _collect(query: Lazy) -> "nw.DataFrame[Any]":
    return query.collect(engine="streaming") if query.implementation.is_polars() else query.collect()


def _require_few_levels(rows: Lazy, aliases: dict[str, str]) -> None:
    sizes = _collect(rows.select(nw.col(alias).n_unique() for alias in aliases.values())).row(0)
    # One of the values may be the missing one, which is no level.
    least = {name: max(int(size or 0) - 1, 1) for name, size in zip(aliases, sizes, strict=True)}
    require_countable(least)


def _collect_groups(rows: Lazy, keys: list[str], counted: dict[str, str]) -> "nw.DataFrame[Any]":
    sums = {"rows": nw.len()}
    if "weight" in rows.columns:
        weight = nw.col("weight")
        sums |= {"sum": weight.sum(), "least": weight.min(), "known": weight.count()}
    query = rows.group_by(keys).agg(**sums)
    groups = _collect(query.head(limits.TABLE_LEVELS + 1))
    if len(groups) > limits.TABLE_LEVELS:
        _require_few_levels(query, counted)
        groups = _collect(query)
    if not len(groups):
        raise ValueError(NO_ROWS)
    return groups


def _checked_weights(groups: "nw.DataFrame[Any]", name: str | None) -> Any:
    rows = groups["rows"].to_numpy().astype(float)
    if name is None:
        return rows
    sums, least, known = (groups[part].to_numpy().astype(float) for part in ("sum", "least", "known"))
    require_frequencies(np.r_[least, np.where(known < rows, np.nan, sums)], f"The weights in {name!r}")
    return sums
