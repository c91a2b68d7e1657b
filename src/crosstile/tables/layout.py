"""Telling a wide table of counts from rows of cases, and stopping where the data do not say."""

import re
from typing import Any

import numpy as np
import pandas as pd

from crosstile.tables.frames import Frame, is_blank_header, is_numeric, reads_as_numbers
from crosstile.tables.totals import is_total_word
from crosstile.tables.weights import is_count_name

WHOLE_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}")

_GLANCE = 1000


def has_labels(index: "pd.Index[Any]") -> bool:
    """Whether an index is more than row numbers or time stamps."""
    return isinstance(index, pd.MultiIndex) or index.name is not None or index.dtype.kind not in "iuM"


def has_number_header(sheet: pd.DataFrame) -> bool:
    """Whether every column is headed by a whole number or a total, so that none is headed as labels are."""
    return all(WHOLE_NUMBER.fullmatch(str(name)) or is_total_word(name) for name in sheet.columns)


def label_columns(sheet: pd.DataFrame) -> int:
    """How many leading columns hold row labels: those up to the first of numbers, but at least one."""
    for at in range(1, sheet.shape[1]):
        if reads_as_numbers(sheet.iloc[:_GLANCE, at]) or sheet.iloc[:, at].isna().all():
            return at
    return 1


def holds_counts(series: "pd.Series[Any]") -> bool:
    """Whether a Series is counts by label, as `value_counts()` gives, and not a case in each row."""
    index = series.index
    if not is_numeric(series) or not index.is_unique:
        return False
    named_for_counts = is_count_name(series.name) or series.name in ("size", "proportion")
    if not has_labels(index) and not is_count_name(series.name):
        return False
    # Row numbers that a filter left look like labels. Only `value_counts()` puts the commonest first.
    labelled = has_labels(index) or (series.is_monotonic_decreasing and not isinstance(index, pd.RangeIndex))
    if labelled and (named_for_counts or series.name is None):
        return True
    raise ValueError(
        f"The Series {series.name!r} could hold counts of the labels in its index, or a case in each row. "
        "Pass wide=True for counts, or wide=False for cases."
    )


def is_wide(frame: Frame, names: tuple[str, ...]) -> bool:
    """Whether a frame that came with no weights is a wide table of counts."""
    if names and all(name in frame.names for name in names):
        return False
    if names and not isinstance(frame.native, pd.DataFrame):
        return False
    sheet = frame.to_pandas(_GLANCE)
    if sheet.empty or _is_words(sheet.iloc[:, -1]):  # Most frames of cases are told by this alone.
        return False
    sheet = sheet.dropna(how="all")
    headed = isinstance(sheet.columns, pd.MultiIndex) or sheet.columns.name is not None
    if sheet.empty or (names and not headed):
        return False
    if has_labels(sheet.index) and _all_numbers(sheet):
        if headed:
            return True
        if sheet.shape[1] == 1 and is_count_name(sheet.columns[0]):
            return False
        if sheet.index.is_unique and (sheet.shape[1] == 1 or _like_cases(sheet)):
            raise _ambiguity("its index", sheet)
        return sheet.index.is_unique
    if _is_square(sheet):
        raise _ambiguity("its index", sheet)
    split = label_columns(sheet)
    labels, body = sheet.iloc[:, :split], sheet.iloc[:, split:].dropna(axis=1, how="all")
    if body.empty or not _all_numbers(body) or labels.dropna().duplicated().any():
        return False
    if headed or _has_totals(labels, body):
        return True
    if any(map(is_count_name, body.columns)) or len(sheet) < 2:
        return False
    if is_blank_header(labels.columns[0]) and not is_numeric(labels.iloc[:, 0]) and not _like_cases(body):
        return True
    raise _ambiguity(repr(str(labels.columns[0])), body)


def _is_square(sheet: pd.DataFrame) -> bool:
    """Whether a header of text repeats the index, as when a table of ratings is read with `index_col=0`."""
    return len(sheet) > 1 and list(map(str, sheet.index)) == list(sheet.columns) and _all_numbers(sheet)


def _is_words(column: "pd.Series[Any]") -> bool:
    """Whether a column has values, and does not read as numbers."""
    return bool(column.notna().any()) and not reads_as_numbers(column)


def _all_numbers(sheet: pd.DataFrame) -> bool:
    filled = [column for _, column in sheet.items() if column.notna().any()]
    return bool(filled) and all(map(reads_as_numbers, filled))


def _like_cases(body: pd.DataFrame) -> bool:
    """Whether the numbers look like codes or measurements: counts are whole, and seldom repeat."""
    if not all(is_numeric(column) for _, column in body.items()):
        return False
    values = body.to_numpy(float, na_value=np.nan)
    values = values[~np.isnan(values)]
    repeating = len(body) >= 6 and bool((body.nunique() <= len(body) / 2).any())
    return (
        repeating or bool((values < 0).any()) or (len(body) >= 6 and bool((values != values.round()).any()))
    )


def _has_totals(labels: pd.DataFrame, body: pd.DataFrame) -> bool:
    """Whether there are several columns of numbers, and the last row or column is their total."""
    if body.shape[1] < 2 or any(map(is_count_name, body.columns)):
        return False
    if not all(is_numeric(column) for _, column in body.items()):
        return False
    values = body.to_numpy(float, na_value=0)
    row_adds_up = is_total_word(labels.iloc[-1, 0]) and np.allclose(values[:-1].sum(axis=0), values[-1])
    column_adds_up = is_total_word(body.columns[-1]) and np.allclose(
        values[:, :-1].sum(axis=1), values[:, -1]
    )
    return row_adds_up or (column_adds_up and not _like_cases(body))


def _ambiguity(labels: str, body: pd.DataFrame) -> ValueError:
    first = str(body.columns[0])
    weights = f" If {first!r} holds counts, pass weights={first!r}." if body.shape[1] == 1 else ""
    return ValueError(
        f"This could be a wide table of counts, with row labels in {labels}, or a case in each row. "
        f"Pass wide=True for counts. For cases, name the columns to count or pass wide=False.{weights}"
    )
