"""An explorer's state: frozen, with each field a trait."""

from copy import deepcopy
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

import traitlets

from crosstile.checks import require_choice
from crosstile.tables.variable import Level
from crosstile.widgets.controls import Changes


@dataclass(frozen=True, kw_only=True)
class State:
    selection: list[dict[str, Level]] = field(default_factory=list)
    presenting: bool = False
    hidden: bool = False


S = TypeVar("S", bound=State)


class StateField(traitlets.TraitType[Any, Any]):
    """A field of the state as a trait, so that it can be set, observed and linked like any other."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        return deepcopy(getattr(obj._state, str(self.name)))

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


def with_changes(before: S, changes: Changes) -> S:
    """A state that shares nothing with `changes`, in which numpy's and pandas' values are Python's own."""
    for name in changes:
        require_choice("setting", name, vars(before))
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in changes.items()}
    state = replace(before, **deepcopy(plain))
    for switch in (entry.name for entry in fields(state) if entry.type is bool):
        require_choice(f"value for {switch}", getattr(state, switch), [True, False])
    return state
