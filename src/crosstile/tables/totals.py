"""Finding rows of totals among frequencies, so that they are not counted twice."""

from itertools import combinations, compress

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import listing
from crosstile.tables.encoding import Encoded, distinct, recode
from crosstile.tables.frames import Column
from crosstile.tables.levels import has_own_order
from crosstile.tables.variable import Level, Variable

_WORDS = ("total", "totals", "grand total", "subtotal", "row total", "column total", "all", "sum")
TOTAL_WORDS = tuple(word + ending for word in _WORDS for ending in ("", ":", " (n)"))
OTHER = "other"

_MOST_CANDIDATES = 10  # Beyond this many, trying every subset is too slow.
_KEPT = -2

Mark = tuple[int, int]
"""A column's position, and the code in it of a level that may stand for a total."""


def is_total_word(level: object) -> bool:
    return isinstance(level, str) and level.strip().casefold() in TOTAL_WORDS


def is_surely_total(level: object) -> bool:
    """A total word other than "All" and "Sum", which are often real levels."""
    return is_total_word(level) and "total" in str(level).casefold()


def total_marks(column: Column, name: str) -> Encoded | None:
    """A column that is not being counted, reduced to its total words and the rest; None if it has none."""
    found = distinct(column)
    values = pd.Series(np.asarray(found.values, dtype=object), dtype=object)
    marked = values.astype(str).str.strip().str.lower().isin(TOTAL_WORDS).to_numpy()
    if not marked.any():
        return None
    lookup = np.where(marked, marked.cumsum(), 0).tolist()
    return Encoded(recode(found.codes, lookup), Variable(name, (OTHER, *values[marked])))


def find_totals(columns: list[Encoded], weights: Array) -> list[Mark]:
    """The largest set of levels with a name like "Total" whose rows are all sums of the other rows."""
    candidates = [
        (at, code)
        for at, (codes, variable) in enumerate(columns)
        for code, level in enumerate(variable.levels)
        if is_total_word(level) and weights[codes == code].any()
    ]
    if not candidates:
        return []
    cells = pd.Series(weights).groupby([column.codes for column in columns]).sum()
    cells = cells[cells > 0]
    codes = cells.index.to_frame().to_numpy(np.int64)
    smallest = 1 if len(candidates) <= _MOST_CANDIDATES else len(candidates) - 1
    for size in range(len(candidates), smallest - 1, -1):
        for marks in combinations(candidates, size):
            marked = np.zeros(codes.shape, bool)
            for at, code in marks:
                marked[:, at] |= codes[:, at] == code
            # Beside a "Total", a blank is either a missing value or a label that nobody filled in.
            is_total = np.asarray(marked.any(axis=1))
            blank, after = codes < 0, np.logical_or.accumulate(marked, axis=1)
            readings = (marked, marked | blank, marked | (blank & after))
            if any(_add_up(codes, cells.to_numpy(), is_total, summed) for summed in readings):
                return list(marks)
    return []


def _add_up(codes: Array, weights: Array, is_total: Array, summed: Array) -> bool:
    """Whether each block of totals (by row, by column, grand and so on) is that margin of the other rows."""
    signed = np.where(is_total, -weights, weights)
    patterns = np.where(summed, codes, _KEPT)
    for pattern in np.unique(patterns[is_total], axis=0):
        rows = ~is_total | (patterns == pattern).all(axis=1)
        keys = [*codes[rows][:, pattern == _KEPT].T, np.zeros(rows.sum())]
        sums = pd.DataFrame({"gap": signed[rows], "size": weights[rows]}).groupby(keys).sum()
        if (sums["gap"].abs() > 1e-11 * sums["size"]).any():
            return False
    return True


def without_totals(columns: list[Encoded], weights: Array, marks: list[Mark]) -> tuple[list[Encoded], Array]:
    """The columns and weights with the marked rows and levels taken out."""
    kept = ~np.logical_or.reduce([columns[at].codes == code for at, code in marks])
    remaining = []
    for at, (codes, variable) in enumerate(columns):
        stays = [(at, code) not in marks for code in range(len(variable))]
        levels = tuple(compress(variable.levels, stays))
        smaller = Variable(variable.name, levels, variable.ordered or has_own_order(levels))
        remaining.append(Encoded(recode(codes[kept], variable.lookup_in(smaller)), smaller))
    return remaining, weights[kept]


def totals_notes(dropped: list[tuple[str, Level]], variables: list[Variable]) -> tuple[str, ...]:
    """What was left out as a total, and what is called a total but was counted."""
    notes = [
        f"{level!r} in {variable.name!r} is not the sum of the other levels, so it is counted as a level."
        for variable in variables
        for level in variable.levels
        if is_surely_total(level)
    ]
    notes += [
        f"In {variable.name!r}, what look like subtotals are counted as levels: "
        f"{listing(map(repr, found), most=3)}. Drop those rows first."
        for variable in variables
        if (found := _subtotals(variable))
    ]
    if dropped:
        where = listing(f"{level!r} in {name!r}" for name, level in dropped)
        notes.insert(0, f"Left out as the sum of the other levels: {where}.")
    return tuple(notes)


def _subtotals(variable: Variable) -> list[str]:
    """Levels such as "North Total" beside "North", as Excel's pivot tables have."""
    texts = [level for level in variable.levels if isinstance(level, str) and level.endswith(" Total")]
    return [text for text in texts if text.removesuffix(" Total") in variable.labels]
