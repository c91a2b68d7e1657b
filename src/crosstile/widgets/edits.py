"""What if: counts typed over a table's own."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from crosstile.arrays import Array
from crosstile.tables.table import Table
from crosstile.widgets.selection import Cell, checked_cell

Edit = tuple[Cell, float]


def checked_edits(table: Table, given: Any) -> list[Edit]:
    edits = []
    for edit in given or ():
        if not (isinstance(edit, Sequence) and len(edit) == 2 and isinstance(edit[0], Mapping)):
            raise ValueError(f"edits is a list of pairs such as [({{'Sex': 'Male'}}, 40)], not {given!r}.")
        if not isinstance(edit[1], Real) or not 0 <= float(edit[1]) < 2**53:
            raise ValueError(f"A count is a number, zero or more, not {edit[1]!r}.")
        edits.append((checked_cell(table, edit[0]), count if (count := float(edit[1])) % 1 else int(count)))
    return edits


def edited(table: Table, edits: Sequence[Edit]) -> Table:
    """A copy with each edit made in turn. An edit of a sum is shared out over the cells that make it up."""
    if not edits:
        return table
    whole = table.counts.dtype.kind == "i" and all(isinstance(count, int) for _, count in edits)
    counts = table.counts.astype(int if whole else float)
    for cell, count in edits:
        at = {table.axis(name): table.variable(name).index(level) for name, level in cell.items()}
        part = tuple(
            slice(at[axis], at[axis] + 1) if axis in at else slice(None) for axis in range(table.ndim)
        )
        counts[part] = _shared_out(count, counts[part], whole)
    return table.with_counts(counts)


def _shared_out(total: float, old: Array, whole: bool) -> Array:
    shares = old.ravel() / old.sum() if old.any() else np.full(old.size, 1 / old.size)
    running = np.cumsum(total * shares)
    # Rounding the running sum keeps the total exact.
    return np.diff(np.rint(running) if whole else running, prepend=0).reshape(old.shape)
