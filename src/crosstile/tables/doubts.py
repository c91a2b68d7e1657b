"""Notes on data that can be counted as given, but were probably meant another way."""

import math

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.tables.frames import Frame, as_pandas, holds_text, is_blank_header, is_numeric
from crosstile.tables.totals import is_surely_total

_GLANCE = 1000
_ROUNDING = 0.003  # Percentages with one decimal seldom add up to exactly 100.


def thousands_notes(weights: Array) -> tuple[str, ...]:
    """Counts such as 1.068 among whole ones: many countries write 1,068 that way."""
    values = weights[:_GLANCE][weights[:_GLANCE] > 0]
    broken = values[values != np.floor(values)]
    if not len(broken) or broken.min() < 1 or values.max() >= 1000:
        return ()
    if len(broken) > len(values) / 2 and values.max() < 10 * broken.max():
        return ()
    telling = broken[broken != broken.round(2)]
    if not len(telling) or (broken != broken.round(3)).any():
        return ()
    return (
        f"Some counts are whole, but others have three decimals, such as {telling[0]:.3f}. "
        "If the point separates thousands, read the file with thousands='.' and decimal=','.",
    )


def shares_notes(counts: Array) -> tuple[str, ...]:
    """Fractional counts that add up to 1 or to 100, in all or along the rows or the columns."""
    if counts.dtype.kind != "f" or counts.size > _GLANCE:
        return ()
    axes = range(counts.ndim)
    for summed in [axes, *(axes[:at] for at in axes[1:]), *(axes[at:] for at in axes[1:])]:
        sums = np.atleast_1d(counts.sum(tuple(summed)))
        for whole, kind in ((1, "proportions"), (100, "percentages")):
            if np.allclose(sums[sums > 0], whole, rtol=_ROUNDING):
                return (
                    f"These look like {kind}, but are taken as numbers of cases. If so, tests and "
                    "intervals are wrong: give the counts behind them.",
                )
    return ()


def unused_counts_notes(frame: Frame, named: tuple[str, ...]) -> tuple[str, ...]:
    """A frame with one row for most combinations of its labels, and a column of numbers to spare."""
    if not 1 < len(frame) <= _GLANCE or len(set(frame.names)) < len(frame.names):
        return ()
    used = named or frame.names[:-1]
    unused = [name for name in frame.names if name not in used and not is_blank_header(name)]
    spare = next((name for name in unused if is_numeric(frame[name])), None)
    if spare is None or not used or (frame.numbers(spare) < 0).any():
        return ()
    texts = [name for name in unused if holds_text(frame[name])]
    labels = Frame({name: frame[name] for name in (*used, *texts)}).to_pandas()
    if labels.duplicated().any() or 2 * len(frame) <= math.prod(labels.nunique().tolist()):
        return ()
    return (f"Each row was counted once. If {spare!r} holds counts, pass weights={spare!r}.",)


def total_row_notes(frame: Frame) -> tuple[str, ...]:
    """A last row that alone says "Total" in the first column, under rows of cases."""
    if not frame.names or frame.names.count(frame.names[0]) > 1:
        return ()
    column = frame[frame.names[0]]
    last = column.iloc[-1] if isinstance(column, pd.Series) else as_pandas(column[-1:]).iloc[0]
    if not is_surely_total(last) or (as_pandas(column) == last).sum() > 1:
        return ()
    return (f"The last row is labelled {last!r}, but was read as a case. If it holds totals, drop it.",)
