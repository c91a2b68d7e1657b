"""What a table remembers of its making, so that it can find the rows behind a cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from crosstile.arrays import Array
from crosstile.tables.binning import Edges, cut
from crosstile.tables.encoding import encode, recode, with_missing_level
from crosstile.tables.frames import Frame
from crosstile.tables.variable import Level, Variable


@dataclass(frozen=True)
class Source:
    """A column, and the variable that was read from it."""

    variable: Variable
    edges: Edges | None = None
    missing: str = "level"

    def codes(self, frame: Frame) -> Array:
        name = self.variable.name
        found = cut(name, frame.numbers(name), self.edges) if self.edges else encode(frame[name], name)
        codes, variable = with_missing_level(found) if self.missing == "level" else found
        return recode(codes, variable.lookup_in(self.variable))


@dataclass(frozen=True)
class Derived:
    """A variable made from others: their joint code, then through `lookup`, where -1 drops the row."""

    name: str
    inputs: tuple[str, ...]
    shape: tuple[int, ...]
    lookup: tuple[int, ...] | None = None

    def codes(self, known: Mapping[str, Array]) -> Array:
        # A row at -1 has been dropped already, so what it wraps round to does not matter.
        joint = np.ravel_multi_index([known[name] for name in self.inputs], self.shape, mode="wrap")
        return joint if self.lookup is None else recode(joint, self.lookup)


@dataclass(frozen=True)
class Recipe:
    """How rows became cells. Summing and pivoting move no row out of the table, so they add no step."""

    sources: tuple[Source, ...]
    totals: tuple[tuple[str, Level], ...] = ()
    """The columns and levels that mark rows of totals, which were not counted."""
    steps: tuple[tuple[Derived, ...], ...] = ()

    def matches(self, frame: Frame, cells: list[dict[str, int]]) -> Array:
        """Which rows were counted in any of these cells, each given as positions of levels."""
        known = {source.variable.name: source.codes(frame) for source in self.sources}
        counted = np.ones(len(frame), bool)
        for codes in known.values():
            counted &= codes >= 0
        for name, level in self.totals:
            if name in frame.names + frame.index_names:
                counted &= Source(Variable(name, (level,))).codes(frame) < 0
        for step in self.steps:
            made = {derived.name: derived.codes(known) for derived in step}
            for codes in made.values():
                counted &= codes >= 0
            known |= made
        chosen = np.zeros(len(frame), bool)
        for cell in cells:
            chosen |= np.logical_and.reduce([counted, *(known[name] == at for name, at in cell.items())])
        return chosen


Origin = tuple[Recipe, ...]
"""One recipe, or for a sum of tables, one for each way in which its parts were made."""


def origin_of(variables: Iterable[Variable]) -> Origin:
    """The origin of a table that was not counted here: each variable is the column of its name."""
    return (Recipe(tuple(map(Source, variables))),)


def followed_by(origin: Origin, step: Iterable[Derived]) -> Origin:
    step = tuple(step)
    return tuple(replace(recipe, steps=(*recipe.steps, step)) for recipe in origin) if step else origin


def regrouped(variable: Variable, lookup: Iterable[int]) -> Derived:
    """The step that moves each level of a variable to another position."""
    return Derived(variable.name, (variable.name,), (len(variable),), tuple(lookup))
