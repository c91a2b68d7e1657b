"""Reading counts that are already laid out by label: a cross-tabulation, a sheet, a Series of counts."""

from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import counted, listing
from crosstile.tables.encoding import Encoded, encode, recode
from crosstile.tables.frames import is_blank_header, is_numeric, numbers
from crosstile.tables.layout import WHOLE_NUMBER, has_labels, has_number_header, label_columns
from crosstile.tables.levels import Level, is_missing, label, looks_sorted
from crosstile.tables.rebuilding import noted
from crosstile.tables.request import NO_ROWS
from crosstile.tables.table import Table
from crosstile.tables.tally import tally
from crosstile.tables.totals import is_total_word
from crosstile.tables.variable import Variable, unused_name
from crosstile.tables.weights import require_frequencies


def count_series(series: "pd.Series[Any]", missing: str) -> Table:
    if series.empty:
        raise ValueError(NO_ROWS)
    # `value_counts` lists the commonest first, which is not an order of the levels.
    as_listed = series.name not in ("count", "proportion")
    columns = _read_axis(series.index, "value", [], as_listed)
    return tally(columns, _frequencies(numbers(series, "The counts")), missing, {}, [])


def count_sheet(sheet: pd.DataFrame, missing: str, header_name: str | None = None) -> Table:
    """`header_name` names the variable that runs across the top, if the sheet does not."""
    sheet = _labelled(sheet)
    if sheet.empty:
        raise ValueError(NO_ROWS)
    values = np.column_stack([numbers(column, f"Column {name!r}") for name, column in sheet.items()])
    if np.isnan(values).all():
        raise ValueError(
            "The sheet holds no numbers. Check the separator and the header row it was read with."
        )
    down = _read_axis(sheet.index, "row", [])
    header = _header(sheet.columns, down[0].variable)
    across = _read_axis(header, header_name or "column", [column.variable.name for column in down])
    height, width = sheet.shape
    columns = [Encoded(codes.repeat(width), variable) for codes, variable in down]
    columns += [Encoded(np.tile(codes, height), variable) for codes, variable in across]
    table = tally(columns, _frequencies(values.ravel()), missing, {}, [])
    # pandas leaves gaps for cells with no cases. A file's gaps may also be "n/a", or withheld counts.
    gaps = 0 if any(sheet.columns.names) else int(np.isnan(values).sum())
    return noted(table, remarks=[f"Taken as zero: {counted(gaps, 'empty cell')}."]) if gaps else table


def _frequencies(values: Array) -> Array:
    filled = np.where(np.isnan(values), 0, values)  # An empty cell had no cases.
    require_frequencies(filled, "The counts")
    return filled


def _labelled(sheet: pd.DataFrame) -> pd.DataFrame:
    """The sheet with its row labels in the index, and without the rows and columns that are only padding."""
    sheet = sheet.loc[:, ~(sheet.isna().all().to_numpy() & [is_blank_header(name) for name in sheet.columns])]
    if not has_labels(sheet.index) and sheet.shape[1] > 1 and not _all_counts(sheet):
        _require_plain_labels(sheet)
        split = label_columns(sheet)
        labels = [column.rename(_first_word(name)) for name, column in sheet.iloc[:, :split].items()]
        sheet = sheet.iloc[:, split:].set_index(labels)
        _require_own_labels(sheet)
    unlabelled = sheet.index.to_frame().map(is_missing).all(axis=1).to_numpy()
    return sheet.loc[~(unlabelled & sheet.isna().all(axis=1).to_numpy())]


def _all_counts(sheet: pd.DataFrame) -> bool:
    """Whether the first column holds counts like the rest, and so the row labels are the index."""
    return has_number_header(sheet) and is_numeric(sheet.iloc[:, 0])


def _require_plain_labels(sheet: pd.DataFrame) -> None:
    """An index of numbers that does not start at 0 may be labels, such as years, or what a filter left."""
    first = sheet.columns[0]
    if len(sheet) and 0 not in sheet.index and is_numeric(sheet.iloc[:, 0]) and not is_blank_header(first):
        raise ValueError(
            f"The row labels could be the numbers in the index, or those in {first!r}. "
            f"Pass data.rename_axis('row') for the index, or data.set_index({first!r}) for that column."
        )


def _require_own_labels(sheet: pd.DataFrame) -> None:
    """Labels that repeat suggest a further column of labels, such as years, that was taken for counts."""
    labels = pd.DataFrame(sheet.index.tolist(), dtype=object)
    labels = labels[~labels.map(lambda level: is_missing(level) or is_total_word(level)).any(axis=1)]
    if len(repeats := labels[labels.duplicated()]):
        names = [*sheet.index.names, sheet.columns[0]]
        raise ValueError(
            f"More than one row is labelled {listing(map(repr, repeats.iloc[0]))}. If {names[-1]!r} "
            f"holds labels too, pass data.set_index({names!r}). To add such rows up, "
            f"pass data.set_index({names[:-1]!r})."
        )


def _first_word(name: Any) -> Any:
    """Under nested headers, `reset_index` pads the name of a label column with blanks."""
    return name[0] if isinstance(name, tuple) else name


def _header(columns: "pd.Index[Any]", rows: Variable) -> "pd.Index[Any]":
    if isinstance(columns, pd.MultiIndex):
        # `pivot_table(values=[...])` puts the name of the values above the variables.
        lone = columns.names[0] is None and columns.get_level_values(0).nunique() == 1
        return columns.droplevel(0) if lone else columns
    if columns.name is not None:
        return columns
    # A file's header is always text. It may stand for whole numbers, or for the row labels.
    same: dict[str, Level] = {name: int(name) for name in map(str, columns) if WHOLE_NUMBER.fullmatch(name)}
    same |= {label(level): level for level in rows.levels}
    if all(name in same or is_total_word(name) for name in columns):
        return pd.Index([same.get(name, name) for name in columns])
    return columns.map(lambda name: None if is_blank_header(name) else name)


def _read_axis(
    index: "pd.Index[Any]", default: str, taken: list[str], as_listed: bool = True
) -> list[Encoded]:
    labels = [index.get_level_values(depth) for depth in range(index.nlevels)]
    is_body = ~np.logical_or.reduce([[is_total_word(level) for level in values] for values in labels])
    # A group-by sorts its rows. Then a level's first appearance says nothing of its place.
    as_listed = as_listed and not index[is_body].is_monotonic_increasing
    columns: list[Encoded] = []
    for values in labels:
        name = default if is_blank_header(values.name) else str(values.name)
        column = encode(values, unused_name(name, [*taken, *(done.variable.name for done in columns)]))
        declared = isinstance(values, pd.CategoricalIndex)
        columns.append(_in_listed_order(column) if as_listed and not declared else column)
    return columns


def _in_listed_order(column: Encoded) -> Encoded:
    codes, variable = column
    levels = tuple(variable.levels[code] for code in pd.unique(codes[codes >= 0]))
    if looks_sorted(tuple(level for level in levels if not is_total_word(level))):
        return column
    listed = Variable(variable.name, levels)
    return Encoded(recode(codes, variable.lookup_in(listed)), listed)
