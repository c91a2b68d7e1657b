"""The `by` and `stratum` settings, with their controls, for every explorer that has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from crosstile.drawing.text import shorten
from crosstile.phrasing import counted, require_choice
from crosstile.tables.table import Table
from crosstile.tables.variable import Level
from crosstile.widgets.controls import Changes, Control, chooser, stepper
from crosstile.widgets.explorer import State
from crosstile.widgets.selection import cell_labels, checked_cell


@dataclass(frozen=True, kw_only=True)
class StratifiedState(State):
    by: str | None = None
    stratum: Level | None = None


S = TypeVar("S", bound=StratifiedState)


def checked_stratum(state: S, before: S, changes: Changes, table: Table, offered: Sequence[str]) -> S:
    """`by` must be among `offered`, and `stratum` one of its levels. A new `by` starts at All."""
    require_choice("variable for by", state.by, [*offered, None])
    if state.stratum is None or (state.by != before.by and "stratum" not in changes):
        return replace(state, stratum=None)
    if state.by is None:
        raise ValueError("A stratum is a level of the variable `by`, so set that too.")
    return replace(state, stratum=checked_cell(table, {state.by: state.stratum})[state.by])


def stratum_context(state: StratifiedState, table: Table) -> dict[str, str]:
    """{by: the stratum's label}, or nothing at All."""
    return {} if state.by is None or state.stratum is None else cell_labels(table, {state.by: state.stratum})


def sliced(state: StratifiedState, table: Table) -> Table:
    return table if state.by is None or state.stratum is None else table.select({state.by: state.stratum})


def cases_in(table: Table, context: Mapping[str, str]) -> str:
    """'933 cases with Dept = A'."""
    return counted(table.total, "case") + _with(context)


def require_cases(table: Table, context: Mapping[str, str]) -> None:
    if not table.counts.any():
        raise ValueError(
            f"There are no cases{_with(context)}." + " Move on to another stratum." * bool(context)
        )


def _with(context: Mapping[str, str]) -> str:
    return "".join(f" with {name} = {label}" for name, label in context.items())


def stratum_slider(state: StratifiedState, table: Table) -> Control:
    if state.by is None:
        return stepper("Stratum", 0, 1, "All", lambda _: {})
    variable = table.variable(state.by)
    position = 0 if state.stratum is None else variable.index(state.stratum) + 1
    text = f"{shorten(state.by, 100)}: {variable.labels[position - 1] if position else 'All'}"
    return stepper(
        "Stratum",
        position,
        len(variable) + 1,
        text,
        lambda i: {"stratum": variable.levels[i - 1] if i else None},
    )


def by_chooser(state: StratifiedState, offered: Sequence[str]) -> Control:
    return chooser("Stratify by", "by", state.by, [(None, "nothing"), *((name, name) for name in offered)])
