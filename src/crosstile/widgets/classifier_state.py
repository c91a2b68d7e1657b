"""The classifier explorer's state, and the subgroup of cases that it names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from crosstile.checks import require_choice
from crosstile.phrasing import listing
from crosstile.stats.classifiers.slice_search import Condition
from crosstile.stats.classifiers.subgroups import Where
from crosstile.tables.levels import MISSING
from crosstile.tables.variable import Level, Variable
from crosstile.widgets.controls import Changes, Control
from crosstile.widgets.strata import Strata, StratifiedState


@dataclass(frozen=True, kw_only=True)
class ClassifierState(StratifiedState):
    within: dict[str, Level] = field(default_factory=dict)
    threshold: float | None = None
    cost_ratio: float | None = 1
    positive: Level = None
    rate: str = "error_rate"
    ranked_at: float | None = None

    @property
    def conditions(self) -> dict[str, list[Level]]:
        """The levels of each feature that the cases shown must have."""
        stratum = {} if self.by is None or self.stratum is None else {self.by: self.stratum}
        return {name: _listed(levels) for name, levels in (stratum | self.within).items()}


def _listed(levels: Any) -> list[Level]:
    return levels if isinstance(levels, list) else [levels]


def _condition_text(variable: Variable, positions: Sequence[int]) -> str:
    """'sex = male', or for a run of levels that reaches an end of the scale, 'age > 40'."""
    first, stop = positions[0], positions[-1] + 1
    run = stop - first == len(positions) and variable.ordered and MISSING not in variable.levels[first:stop]
    at_end = (first == 0) != (stop == len(variable) - (variable.levels[-1] == MISSING))
    if len(positions) == 1 or (run and at_end):
        return Condition(variable, first, stop).label
    return f"{variable.name} = {listing((variable.labels[at] for at in positions), 'or', most=5)}"


class FeatureStrata(Strata):
    """Strata of which several can be taken together, and narrowed `within` the levels of other features."""

    def checked_subgroup(
        self, state: ClassifierState, before: ClassifierState, changes: Changes
    ) -> ClassifierState:
        state = self.checked(state, before, changes)
        within = {} if state.by != before.by and "within" not in changes else state.within or {}
        if not isinstance(within, dict):
            raise ValueError(f"within is a dict such as {{'sex': 'female'}}, not {within!r}.")
        for name in within:
            require_choice("feature for within", name, [name for name in self.variables if name != state.by])
        return replace(
            state, within={n: self._level(self.variables[n], given) for n, given in within.items()}
        )

    def where(self, state: ClassifierState) -> Where:
        conditions = state.conditions.items()
        return tuple((name, tuple(map(self.variables[name].index, levels))) for name, levels in conditions)

    def condition(self, state: StratifiedState) -> str:
        assert isinstance(state, ClassifierState)
        return listing(_condition_text(self.variables[name], at) for name, at in self.where(state))

    def _level(self, variable: Variable, given: Any) -> Any:
        """One level as itself, or several as a list in order."""
        levels = [variable.levels[at] for at in sorted(set(map(variable.index, _listed(given))))]
        if not levels:
            raise ValueError(f"Give at least one level of {variable.name!r}, or None for all.")
        return levels if len(levels) > 1 else levels[0]

    def _slider(self, state: StratifiedState) -> Control:
        assert isinstance(state, ClassifierState)
        control = super()._slider(replace(state, stratum=_listed(state.stratum)[-1]))
        if isinstance(state.stratum, list) or state.within:
            return replace(control, settings={**control.settings, "text": self.condition(state)})
        return control
