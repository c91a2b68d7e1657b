"""The base of the explorers that compare two variables, one stratum at a time."""

from collections.abc import Mapping
from typing import TypeVar

from crosstile.drawing.marks import Link
from crosstile.phrasing import listing
from crosstile.reports.pivot import Pivot
from crosstile.reports.table import count_layer
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.strata import (
    StratifiedState,
    by_chooser,
    cases_in,
    checked_stratum,
    require_cases,
    sliced,
    stratum_context,
    stratum_slider,
)

S = TypeVar("S", bound=StratifiedState)


class TwoWayExplorer(Explorer[S]):
    """`by` is one of the variables after the first two."""

    @property
    def table(self) -> Table:
        """The table at the stratum chosen."""
        return sliced(self._state, self._selectable)

    def _checked(self, state: S, before: S, changes: Changes) -> S:
        return checked_stratum(state, before, changes, self._selectable, self._selectable.names[2:])

    def _controls(self, state: S) -> list[Control]:
        strata = self._selectable.names[2:]
        choosers = [by_chooser(state, strata)] if len(strata) > 1 else []
        return [stratum_slider(state, self._selectable), *choosers] if strata else []

    def _at(self, state: S) -> tuple[Table, dict[str, str]]:
        """The stratum's table and its labels. Raises if it has no cases."""
        table, context = sliced(state, self._selectable), stratum_context(state, self._selectable)
        require_cases(table, context)
        return table, context


def first_by(table: Table) -> str | None:
    return table.names[2] if table.ndim > 2 else None


def scope(table: Table, context: Mapping[str, str]) -> str:
    """Which cases the two-way panels show."""
    summed = f", summed over {listing(table.names[2:])}" * (table.ndim > 2)
    return cases_in(table, context) + summed


def counts_block(table: Table, link: Link) -> Pivot:
    return Pivot(table, [count_layer(table)], link=link, most=(16, 10))
