"""Python source that reproduces a view. Users' text enters it only through repr."""

import math
import sys
from collections.abc import Mapping
from typing import Any

from crosstile.tables.table import Table
from crosstile.tables.variable import label

_MOST_CELLS_WRITTEN_OUT = 1000


def literal(value: Any) -> str:
    """Source for a value. Levels with no literal, such as dates, are written as their labels."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    return repr(value if _has_literal(value) else label(value))


def _has_literal(value: object) -> bool:
    return type(value) in (type(None), bool, int, str) or (type(value) is float and math.isfinite(value))


def call(function: str, arguments: Mapping[str, Any]) -> str:
    written = [f"{name}={literal(value)}" for name, value in arguments.items()]
    if len(", ".join(written)) <= 70:
        return f"{function}({', '.join(written)})"
    return f"{function}(\n" + "".join(f"    {argument},\n" for argument in written) + ")"


def name_in_notebook(value: object) -> str | None:
    """A variable of the user's that holds this very object."""
    names = (name for name, held in list(vars(sys.modules["__main__"]).items()) if held is value)
    return next((name for name in names if name.isidentifier() and not name.startswith("_")), None)


def table_source(table: Table) -> str:
    """The table's name if it has one; otherwise the table itself, if that is short enough to paste."""
    if name := name_in_notebook(table):
        return name
    if table.size > _MOST_CELLS_WRITTEN_OUT:
        return "# t is the table that was explored.\nt"
    levels = table.levels
    missing = {"missing": table.missing} if table.missing else {}
    return call("ct.Table", {"counts": table.counts.tolist(), "levels": levels, **missing})
