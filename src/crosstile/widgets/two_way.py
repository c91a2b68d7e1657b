"""The base of the explorers that compare two variables, one stratum at a time."""

from dataclasses import replace
from typing import TypeVar

from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.strata import Strata, StratifiedState, sliced

S = TypeVar("S", bound=StratifiedState)
R = TypeVar("R")


class TwoWayExplorer(Explorer[S, R]):
    """`by` is one of the variables after the first two, and starts as the first of them."""

    def __init__(self, source: object, table: Table, start: S, settings: Changes) -> None:
        self._strata = Strata(table.variables[2:])
        super().__init__(source, table, replace(start, by=next(iter(table.names[2:]), None)), settings)

    @property
    def table(self) -> Table:
        """The table at the stratum chosen."""
        return sliced(self._state, self._selectable)

    def _checked(self, state: S, before: S, changes: Changes) -> S:
        return self._strata.checked(state, before, changes)

    def _controls(self, state: S) -> list[Control]:
        return self._strata.controls(state)

    def _cases(self, state: S) -> Table:
        return self._strata.require_cases(state, sliced(state, self._selectable))

    def _scope(self, state: S, table: Table) -> str:
        """Which cases the two-way panels show."""
        return self._strata.scope(state, table.total, table.names[2:])
