"""Scores: a number for each level of an ordered variable."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.phrasing import listing
from crosstile.tables.levels import MISSING
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable

Scores = str | Mapping[str, str | Sequence[float] | Mapping[Any, float]]

RULES = ("integer", "midrank", "levels")


def why_unordered(table: Table, name: str) -> str:
    """Why a variable's levels cannot be taken as a scale; empty if they can. Two levels always can."""
    variable, used = table.variable(name), table.margin(name).counts > 0
    if used.sum() <= 2:
        return ""
    if any(level == MISSING for level, has in zip(variable.levels, used, strict=True) if has):
        return f"the missing values of {name} have no place in its order (leave out missing='level')"
    if variable.ordered:
        return ""
    return f"the order of {name} is only alphabetical (give one with t.reorder({{{name!r}: [...]}}))"


def read_scores(table: Table, names: Sequence[str], scores: Scores) -> dict[str, Array | str]:
    """The scores of each named variable, or else the reason that it has none."""
    if not isinstance(scores, str | Mapping):
        raise TypeError(
            f"scores must be {listing(map(repr, RULES), 'or')}, or a dict like {{{names[0]!r}: [0, 1, 5]}}."
        )
    given = dict.fromkeys(names, scores) if isinstance(scores, str) else scores
    for name in given:
        require_choice("variable to score", name, names)
    return {name: _scores_of(table, name, given.get(name, "integer")) for name in names}


def _scores_of(table: Table, name: str, given: Any) -> Array | str:
    variable = table.variable(name)
    if not isinstance(given, str):
        return by_level(variable, given, "scores")
    require_choice("rule for scores", given, RULES)
    if given == "levels":
        return by_level(variable, variable.levels, "scores")
    if reason := why_unordered(table, name):
        return reason
    totals = table.margin(name).counts
    return np.arange(1.0, len(variable) + 1) if given == "integer" else np.cumsum(totals) - (totals - 1) / 2


def by_level(variable: Variable, given: Any, what: str) -> Array:
    """A finite number for each level, from a list in the levels' order or from a dict or Series by level."""
    if hasattr(given, "items"):
        found = {variable.index(level): value for level, value in given.items()}
        if absent := [text for i, text in enumerate(variable.labels) if i not in found]:
            raise ValueError(
                f"The {what} of {variable.name!r} leave out {listing(absent)}. Give every level one."
            )
        given = [found[i] for i in range(len(variable))]
    values = list(given) if np.iterable(given) else [given]
    if len(values) != len(variable) or not all(isinstance(v, Real) and np.isfinite(float(v)) for v in values):
        raise ValueError(
            f"The {what} of {variable.name!r} must be {len(variable)} finite numbers, one for each of "
            f"{listing(variable.labels)}; got {listing(map(repr, values))}."
        )
    return np.array(values, dtype=float)
