"""Two raters' verdicts as a square table, with their levels matched by name."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import listing
from crosstile.stats.two_way import compared_first
from crosstile.tables import counting
from crosstile.tables.frames import as_column, column_name
from crosstile.tables.levels import MISSING, Level
from crosstile.tables.rebuilding import widened
from crosstile.tables.regrouping import united
from crosstile.tables.size import require_cells
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable, checked_variable, unused_name

Order = Iterable[Level] | None


def square_table(
    table: Any,
    second: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    order: Order = None,
    weights: Any = None,
    method: str = "square_table",
) -> Table:
    """A table whose first two variables have the same levels in the same order. The rest are strata.

    A level that only one rater used is kept.

    Args:
        table: A Table; or the first rater's ratings, as a column or as a name in `data`.
        second: The second rater's ratings, likewise.
        data: A frame or a Table that holds the columns named.
        by: The strata: names, or one more column.
        order: The levels from one end of the scale to the other. It may add levels that nobody used.
        weights: The frequency of each pair of ratings.
        method: The name that errors give the caller.

    >>> t = square_table(["lo", "hi", "hi"], ["lo", "mid", "hi"], order=["lo", "mid", "hi"])
    >>> t.counts.tolist()
    [[1, 0, 0], [0, 0, 0], [0, 1, 1]]
    """
    counted = _counted(table, second, data, by, weights, method)
    rows, columns, *strata = counted.variables
    scale = _shared_scale(rows, columns, method) if order is None else _given_scale(counted, order)
    variables = [replace(scale, name=rows.name), replace(scale, name=columns.name), *strata]
    require_cells({variable.name: len(variable) for variable in variables})
    for rater in (rows, columns):
        kept = [level for level, at in zip(rater.levels, rater.lookup_in(scale), strict=True) if at >= 0]
        if len(kept) < len(rater):
            counted = counted.select({rater.name: kept})
    return widened(counted, variables)


def missing_order(table: Table) -> str:
    """Why steps along a square table's scale cannot be counted, and what to do; empty if they can."""
    scale = table.variables[0]
    if len(scale) <= 2 or (scale.ordered and MISSING not in scale.levels):
        return ""
    if MISSING in scale.levels:
        return f"{MISSING!r} has no place on a scale. Count with missing='drop'"
    return (
        f"the order of {listing(map(repr, scale.levels), most=8)} is not known. "
        "List them from one end of the scale to the other in order=[...]"
    )


def by_both_levels(frame: pd.DataFrame, scale: Variable, what: str) -> Array:
    """A labelled matrix, with its rows and its columns in the order of `scale`."""
    levels = list(scale.levels)
    if absent := [level for level in levels if level not in frame.index or level not in frame]:
        raise ValueError(f"{what} needs a row and a column for {listing(map(repr, absent))}.")
    return frame.reindex(index=levels, columns=levels).to_numpy(float, copy=True)


def _counted(first: Any, second: Any, data: Any, by: Any, weights: Any, method: str) -> Table:
    if second is None and data is None and isinstance(first, Table):
        return compared_first(
            first if weights is None else counting.table(first, weights=weights), method, by
        )
    if second is None or isinstance(first, Table) or (data is None and isinstance(first, str)):
        raise TypeError(
            f"{method} takes a Table, two columns of ratings, or two names with data=, as in "
            f"ct.{method}('first', 'second', data=df). For an array of counts, use ct.Table(counts, levels)."
        )
    if data is not None:
        strata = [] if by is None else by if isinstance(by, list | tuple) else [by]
        return compared_first(counting.table(data, first, second, *strata, weights=weights), method)
    if isinstance(by, str):
        raise TypeError(f"by={by!r} is a name, so it needs data=. Or give the column itself.")
    columns: dict[str, Any] = {}
    for values, otherwise in ((first, "Rater 1"), (second, "Rater 2"), (by, "Stratum")):
        if values is not None:
            column = as_column(values)
            columns[unused_name(column_name(column, otherwise), columns)] = column
    return compared_first(counting.table(columns, *columns, weights=weights, wide=False), method)


def _shared_scale(rows: Variable, columns: Variable, method: str) -> Variable:
    if not (rows.positions.keys() & columns.positions.keys()) - {(False, MISSING)}:
        raise ValueError(
            f"{method} needs two ratings on one scale, but {rows.name!r} has "
            f"{listing(map(repr, rows.levels), most=5)} and {columns.name!r} has "
            f"{listing(map(repr, columns.levels), most=5)}. Levels are matched by name: convert one "
            f"column, use t.rename({{{columns.name!r}: {{old: new}}}}), or list the whole scale in order=."
        )
    scale = united(rows, columns)
    steps = [np.diff(rater.lookup_in(scale)) for rater in (rows, columns) if rater.ordered]
    at_odds = any((step > 0).any() and (step < 0).any() for step in steps)
    return replace(scale, ordered=False) if at_odds else scale


def _given_scale(table: Table, order: Iterable[Level]) -> Variable:
    scale = checked_variable("order", order)
    for rater in table.variables[:2]:
        used = zip(rater.levels, rater.lookup_in(scale), table.margin(rater.name).counts, strict=True)
        if left_out := [level for level, at, cases in used if at < 0 and cases]:
            raise ValueError(
                f"order= leaves out {listing(map(repr, left_out), most=8)}, which {rater.name!r} used. "
                "List every level."
            )
    return scale
