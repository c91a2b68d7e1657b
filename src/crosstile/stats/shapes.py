"""The check that a method was given the table that it needs."""

from crosstile.phrasing import counted, listing
from crosstile.tables.table import Table


def require_table(table: object, method: str, least: int = 1, most: int | None = None) -> Table:
    """Return `table` if it has cases, and from `least` to `most` variables; else say how to get there."""
    if not isinstance(table, Table):
        raise TypeError(
            f"{method} takes a Table, not {type(table).__name__}. "
            "Make one with ct.table(data, 'A', 'B'), or from a crosstab with ct.table(crosstab)."
        )
    if table.ndim < least or (most is not None and table.ndim > most):
        bound = "" if most == least else "at least " if table.ndim < least else "at most "
        needed = least if table.ndim < least or most is None else most
        seen = f"this one has {table.ndim}" + (f": {listing(table.names)}" if table.ndim else "")
        if table.ndim < least:
            fix = f"Count more columns: ct.table(data, {', '.join([*map(repr, table.names), '...'])})."
        else:
            last = table.variables[-1]
            fix = (
                f"Sum over the rest with t.margin({', '.join(map(repr, table.names[:most]))}), "
                f"or slice with t.select({{{last.name!r}: {last.labels[0]!r}}})."
            )
        raise ValueError(f"{method} needs a table of {bound}{counted(needed, 'variable')}; {seen}. {fix}")
    if not table.counts.any():
        raise ValueError(f"The table has no cases, so {method} has nothing to work on.")
    return table
