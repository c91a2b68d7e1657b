"""The `by` and `stratum` settings, with their controls, for every explorer that has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from crosstile.checks import require_choice
from crosstile.drawing.text import shorten
from crosstile.phrasing import counted, listing
from crosstile.tables.table import Table
from crosstile.tables.variable import Level, Variable
from crosstile.widgets.controls import Changes, Control, chooser, stepper
from crosstile.widgets.state import State


@dataclass(frozen=True, kw_only=True)
class StratifiedState(State):
    by: str | None = None
    stratum: Level | None = None

    def unfixed(self, names: Iterable[str]) -> list[str]:
        """Those of `names` that the stratum leaves to vary."""
        return [name for name in names if self.stratum is None or name != self.by]


S = TypeVar("S", bound=StratifiedState)


class Strata:
    """The variables that `by` may name."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        self.variables = {variable.name: variable for variable in variables}

    def checked(self, state: S, before: S, changes: Changes) -> S:
        """`stratum` must be a level of `by`. A new `by` starts at All."""
        require_choice("variable for by", state.by, [*self.variables, None])
        if state.stratum is None or (state.by != before.by and "stratum" not in changes):
            return replace(state, stratum=None)
        if state.by is None:
            raise ValueError("A stratum is a level of the variable `by`, so set that too.")
        return replace(state, stratum=self._level(self.variables[state.by], state.stratum))

    def _level(self, variable: Variable, given: Level) -> Level:
        return variable.levels[variable.index(given)]

    def context(self, state: StratifiedState) -> dict[str, str]:
        """{by: the stratum's label}, or nothing at All."""
        if state.by is None or state.stratum is None:
            return {}
        variable = self.variables[state.by]
        return {state.by: variable.labels[variable.index(state.stratum)]}

    def condition(self, state: StratifiedState) -> str:
        """'Dept = A', or nothing at All."""
        return "".join(f"{name} = {label}" for name, label in self.context(state).items())

    def scope(self, state: StratifiedState, cases: float, summed: Sequence[str] = ()) -> str:
        """'933 cases with Dept = A, summed over Sex'."""
        condition = self.condition(state)
        words = counted(cases, "case") + f" with {condition}" * bool(condition)
        return words + f", summed over {listing(summed)}" * bool(summed)

    def require_cases(self, state: StratifiedState, table: Table) -> Table:
        """`table`, which the stratum has sliced, unless that has left it empty."""
        if not table.counts.any():
            condition = self.condition(state)
            advice = f" with {condition}. Move on to another stratum" * bool(condition)
            raise ValueError(f"There are no cases{advice}.")
        return table

    def controls(self, state: StratifiedState) -> list[Control]:
        """The Stratum slider, if there are strata, and a chooser of `by` if there is a choice."""
        if not self.variables:
            return []
        options: list[str | tuple[None, str]] = [(None, "nothing"), *self.variables]
        has_choice = len(self.variables) > 1 or state.by is None
        return [self._slider(state), *[chooser("Stratify by", "by", state.by, options)] * has_choice]

    def _slider(self, state: StratifiedState) -> Control:
        if state.by is None:
            return stepper("Stratum", 0, 1, "All", lambda _: {})
        variable = self.variables[state.by]
        levels = [None, *variable.levels]
        position = 0 if state.stratum is None else variable.index(state.stratum) + 1
        text = f"{shorten(state.by, 100)}: {variable.labels[position - 1] if position else 'All'}"
        return stepper("Stratum", position, len(levels), text, lambda i: {"stratum": levels[i]})


def sliced(state: StratifiedState, table: Table) -> Table:
    return table if state.by is None or state.stratum is None else table.select({state.by: state.stratum})
