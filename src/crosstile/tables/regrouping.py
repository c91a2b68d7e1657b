"""Working out new variables from old ones: merged, binned, crossed, or shared by two tables."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

import numpy as np

from crosstile.arrays import Array
from crosstile.tables.binning import choose_edges, cut, read_bins
from crosstile.tables.encoding import with_missing_level
from crosstile.tables.frames import numbers
from crosstile.tables.levels import MISSING, Level, has_own_order, identity, natural_key, plain
from crosstile.tables.variable import Variable, checked_variable, require_distinct

Groups = Mapping[Any, Any] | Callable[[Any], Level]
Regrouping = tuple[Variable, tuple[int, ...]]
"""The new variable, and the position in it of each old level."""


def collapsed(variable: Variable, groups: Groups) -> Regrouping:
    """Merge levels. Each group stands where its first member stood."""
    targets = list(variable.levels)
    if isinstance(groups, Mapping):
        moves = [
            (variable.index(old), new)
            for new, members in groups.items()
            for old in (members if _is_several(members) else [members])
        ]
        require_distinct((variable.levels[at] for at, _ in moves), f"the groups of {variable.name!r}")
        for at, new in moves:
            targets[at] = new
    elif callable(groups):
        targets = [level if level == MISSING else groups(level) for level in targets]
    else:
        raise TypeError(
            f"To collapse {variable.name!r}, give {{new level: [old levels]}} or a function, not {groups!r}."
        )
    keys = [identity(plain(target)) for target in targets]
    levels = dict(zip(keys, targets, strict=True))
    positions = {key: at for at, key in enumerate(levels)}
    return checked_variable(variable.name, levels.values(), variable.ordered), tuple(
        map(positions.__getitem__, keys)
    )


def _is_several(members: object) -> bool:
    return isinstance(members, Iterable) and not isinstance(members, str)


def binned(variable: Variable, bins: Any, counts: Array) -> Regrouping:
    name = variable.name
    values = numbers([None if level == MISSING else level for level in variable.levels], f"To bin, {name!r}")
    edges = choose_edges(name, read_bins(name, bins), values, counts)
    codes, intervals = with_missing_level(cut(name, values, edges))
    return intervals, tuple(codes.tolist())


def crossed(variables: list[Variable], name: str | None, separator: str) -> Variable:
    """One variable with a level for each combination."""
    levels = tuple(map(separator.join, product(*(variable.labels for variable in variables))))
    require_distinct(levels, "the combined levels", "Choose another sep=.")
    name = separator.join(variable.name for variable in variables) if name is None else str(name)
    return Variable(name, levels, all(variable.ordered for variable in variables))


def united(first: Variable, second: Variable) -> Variable:
    """A variable with the levels of both, in an order that was given if there is one."""
    levels = tuple({identity(level): level for level in first.levels + second.levels}.values())
    for variable in (first, second):
        if variable.ordered and len(variable) == len(levels):
            return variable
    if not any(map(_has_chosen_order, (first, second))):
        return Variable(first.name, tuple(sorted(levels, key=natural_key)), has_own_order(levels))
    levels = tuple(sorted(levels, key=lambda level: level == MISSING))
    only_missing_is_new = len(levels) == len(first) + 1 and levels[-1] == MISSING not in first.levels
    return Variable(first.name, levels, first.ordered and only_missing_is_new)


def _has_chosen_order(variable: Variable) -> bool:
    levels = variable.levels
    by_value = has_own_order(levels) and list(levels) == sorted(levels, key=natural_key)
    return variable.ordered and not by_value


def summed_into(counts: Array, axis: int, regrouping: Regrouping) -> Array:
    """The counts with each slice of `axis` added to its new position."""
    variable, lookup = regrouping
    front = np.moveaxis(counts, axis, 0)
    summed = np.zeros((len(variable), *front.shape[1:]), counts.dtype)
    np.add.at(summed, np.array(lookup), front)
    return np.moveaxis(summed, 0, axis)
