"""Tables made from parts that are known to be sound, for layers that count in their own way."""

from collections.abc import Iterable, Sequence

from crosstile.arrays import Array
from crosstile.tables.provenance import origin_of
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable


def assembled(counts: Array, variables: Sequence[Variable], missing: float = 0) -> Table:
    """A table in which each variable stands for the column of its name."""
    return Table._counted(counts, variables, missing=missing, _origin=origin_of(variables))


def recast(table: Table, counts: Array, variables: Iterable[Variable]) -> Table:
    """Counts on other cells, with the notes of `table`. They no longer lead back to rows."""
    return table._rebuilt(counts, variables, _origin=())


def widened(table: Table, variables: Sequence[Variable]) -> Table:
    """The same counts on variables that have the same levels, and perhaps more."""
    spread = table._spread(list(variables))
    return spread._rebuilt(spread.counts, variables)


def noted(table: Table, missing: float = 0, remarks: Iterable[str] = ()) -> Table:
    """The same counts, owning up to more cases left out, and making more `remarks`."""
    changes = {"missing": table.missing + missing, "_remarks": (*table._remarks, *remarks)}
    return table._rebuilt(table.counts, table.variables, **changes)


def with_notes_of(table: Table, other: Table) -> Table:
    """The same counts, with the cases left out and the remarks of `other` in place of their own."""
    return table._rebuilt(table.counts, table.variables, missing=other.missing, _remarks=other._remarks)
