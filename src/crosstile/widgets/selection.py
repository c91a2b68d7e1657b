"""The selection: a list of {variable: level}. The page knows levels only by their labels."""

from collections.abc import Mapping, Sequence
from typing import Any

from crosstile.tables.table import Table
from crosstile.tables.variable import Level

Cell = dict[str, Level]


def checked_cell(table: Table, cell: Mapping[str, Level]) -> Cell:
    """The table's own levels for `cell`, in which labels may stand for them."""
    return {name: (v := table.variable(name)).levels[v.index(level)] for name, level in cell.items()}


def labelled_cell(table: Table, labels: Mapping[str, str]) -> Cell:
    return {name: (v := table.variable(name)).levels[v.labels.index(label)] for name, label in labels.items()}


def cell_labels(table: Table, cell: Cell) -> dict[str, str]:
    return {name: (v := table.variable(name)).labels[v.index(level)] for name, level in cell.items()}


def checked_selection(table: Table, given: Any) -> list[Cell]:
    cells = [given] if isinstance(given, Mapping) else [] if given is None else given
    if not isinstance(cells, Sequence) or not all(isinstance(cell, Mapping) and cell for cell in cells):
        raise ValueError(f"selection is a list of cells such as [{{'Sex': 'Male'}}], not {given!r}.")
    return [checked_cell(table, cell) for cell in cells]


def toggled(
    table: Table, selection: list[Cell], clicked: Sequence[Mapping[str, str]], add: bool
) -> list[Cell]:
    """The selection after a click on some cells: they replace or join it, or else leave it."""
    cells = [
        labelled_cell(table, cell)
        for cell in clicked
        if all(name in table.names and label in table.variable(name).labels for name, label in cell.items())
    ]
    if cells and all(cell in selection for cell in cells) and (add or len(cells) == len(selection)):
        return [cell for cell in selection if cell not in cells]
    return [*selection, *(cell for cell in cells if cell not in selection)] if add else cells
