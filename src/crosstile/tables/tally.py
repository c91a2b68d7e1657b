"""Adding up encoded rows into a Table. Every kind of input ends here."""

import math
from collections.abc import Mapping

import numpy as np

from crosstile.arrays import Array
from crosstile.tables.binning import Edges
from crosstile.tables.doubts import shares_notes, thousands_notes
from crosstile.tables.encoding import Encoded, with_missing_level
from crosstile.tables.levels import Level
from crosstile.tables.provenance import Recipe, Source
from crosstile.tables.size import require_cells
from crosstile.tables.table import Table
from crosstile.tables.totals import find_totals, totals_notes, without_totals
from crosstile.tables.weights import as_counts

_BLOCK = 1 << 17  # Rows at a time: the working arrays stay in the processor's cache.


def tally(
    columns: list[Encoded],
    weights: Array | None,
    missing: str,
    edges: Mapping[str, Edges],
    marks: list[Encoded] | None = None,
) -> Table:
    """Count `columns`.

    `marks` is None if the rows are cases. If they are frequencies, some may be totals, and `marks`
    holds any further columns that could say so.
    """
    columns, weights, dropped, remarks = countable(columns, weights, missing, marks)
    variables = [column.variable for column in columns]
    require_cells({variable.name: len(variable) for variable in variables})
    shape = tuple(map(len, variables))
    sums = _add_rows([column.codes for column in columns], shape, weights)
    counts = (sums[:-1] if weights is None else as_counts(sums[:-1])).reshape(shape)
    sources = tuple(Source(variable, edges.get(variable.name), missing) for variable in variables)
    return Table._counted(
        counts,
        variables,
        missing=as_counts(sums[-1:]).item(),
        _remarks=remarks + shares_notes(counts),
        _origin=(Recipe(sources, tuple(dropped)),),
    )


def countable(
    columns: list[Encoded], weights: Array | None, missing: str, marks: list[Encoded] | None
) -> tuple[list[Encoded], Array | None, list[tuple[str, Level]], tuple[str, ...]]:
    """The columns and weights with totals taken out and `missing` applied, the totals, and notes on them."""
    dropped: list[tuple[str, Level]] = []
    remarks: tuple[str, ...] = ()
    if marks is not None and weights is not None:
        everything = columns + marks
        if found := find_totals(everything, weights):
            dropped = [(everything[at].variable.name, everything[at].variable.levels[i]) for at, i in found]
            everything, weights = without_totals(everything, weights, found)
        columns = everything[: len(columns)]
        remarks = totals_notes(dropped, [column.variable for column in everything]) + thousands_notes(weights)
    if missing == "level":
        columns = [with_missing_level(column) for column in columns]
    for _, variable in columns:
        if not variable.levels:
            raise ValueError(
                f"Every value of {variable.name!r} is missing, so there is nothing to count. "
                "Leave it out, or pass missing='level'."
            )
    return columns, weights, dropped, remarks


def _add_rows(columns: list[Array], shape: tuple[int, ...], weights: Array | None) -> Array:
    """The weight in each cell, flat, and after those the weight of the rows with a missing value."""
    size = math.prod(shape)
    sums = np.zeros(size + 1, np.int64 if weights is None else np.float64)
    narrow = np.min_scalar_type(-size - 1)
    gappy = [codes for codes in columns if codes.min() < 0]
    for start in range(0, len(columns[0]), _BLOCK):
        block = slice(start, start + _BLOCK)
        cell = columns[0][block].astype(narrow)
        for codes, length in zip(columns[1:], shape[1:], strict=True):
            cell *= length
            cell += codes[block]
        for codes in gappy:
            np.putmask(cell, codes[block] < 0, size)
        np.add.at(sums, cell, 1 if weights is None else weights[block].astype(float, copy=False))
    return sums
