"""A number per cell of a table: the base of counts, residuals and proportions alike."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import Names, name_list, spread_names, unknown
from crosstile.phrasing import listing, missing_note
from crosstile.tables.provenance import Derived, Origin, followed_by, regrouped
from crosstile.tables.variable import Level, Variable, checked_variable, require_distinct, unused_name
from crosstile.views import Reported, View

_LISTS = (list, range, np.ndarray, pd.Index, pd.Series)


def by_variable(given: Mapping[Any, Any] | None, named: Mapping[str, Any]) -> dict[str, Any]:
    """Settings per variable, from a dict (which suits any name) and from keywords."""
    if not isinstance(given, Mapping | None):
        raise TypeError(f"Expected keywords, or a dict from variable names to settings, but got {given!r}.")
    return {str(name): setting for name, setting in {**(given or {}), **named}.items()}


class Cells(Reported):
    """A read-only array with a named variable on each axis. `quantity` says what the numbers are."""

    _report = View("reports.table:report")

    values: Array
    variables: tuple[Variable, ...]
    quantity: str
    missing: float
    _remarks: tuple[str, ...] = ()
    _origin: Origin = ()

    def __init__(
        self, values: Array, variables: Iterable[Variable], quantity: str, missing: float = 0
    ) -> None:
        self.__setstate__(
            {"values": values, "variables": tuple(variables), "quantity": quantity, "missing": missing}
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, values=np.asarray(state["values"]))
        self.values.flags.writeable = False

    def _rebuilt(self, values: Array, variables: Iterable[Variable], **changes: Any) -> Self:
        other = object.__new__(type(self))
        other.__setstate__({**vars(self), "values": values, "variables": tuple(variables), **changes})
        return other

    def _derived(self, values: Array, variables: Iterable[Variable], step: Iterable[Derived]) -> Self:
        return self._rebuilt(values, variables, _origin=followed_by(self._origin, step))

    def _refuse_change(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(
            f"Cannot change {name!r}: a table is immutable. Its methods, such as rename, return a new one."
        )

    __setattr__ = __delattr__ = _refuse_change

    def __eq__(self, other: object) -> bool:
        """Equal tables have the same variables, levels and numbers, in the same order."""
        if not isinstance(other, Cells):
            return NotImplemented
        same_cells = self._layout() == other._layout()
        return same_cells and np.array_equal(self.values, other.values, equal_nan=True)

    def __hash__(self) -> int:
        return hash(self._layout())

    def _layout(self) -> tuple[Any, ...]:
        return self.quantity, *((variable.name, *variable.positions) for variable in self.variables)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype) if copy else np.asarray(self.values, dtype=dtype)

    def __float__(self) -> float:
        if self.size != 1:
            raise TypeError(f"There are {self.size:,} cells. Select a level of {listing(self.names)} first.")
        return float(self.values.item())

    def __int__(self) -> int:
        return int(float(self))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def levels(self) -> dict[str, list[Level]]:
        return {variable.name: list(variable.levels) for variable in self.variables}

    @property
    def ordered(self) -> tuple[str, ...]:
        """The variables whose level order was given or is numeric, not guessed from text."""
        return tuple(variable.name for variable in self.variables if variable.ordered)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def ndim(self) -> int:
        return self.values.ndim

    @property
    def size(self) -> int:
        return self.values.size

    @property
    def missing_note(self) -> str:
        """What every display says about cases left out; empty if there are none."""
        return missing_note(self.missing)

    @property
    def notes(self) -> tuple[str, ...]:
        """All that a report should say about how the data were read."""
        lookalikes = (variable.lookalike_note for variable in self.variables)
        return tuple(filter(None, [self.missing_note, *self._remarks, *lookalikes]))

    def axis(self, name: str) -> int:
        names = self.names
        if str(name) not in names:
            raise unknown("variable", name, names)
        return names.index(str(name))

    def _axes(self, names: Iterable[str]) -> list[int]:
        axes = [self.axis(name) for name in names]
        if len(set(axes)) < len(axes):
            require_distinct((self.names[axis] for axis in axes), "the variables")
        return axes

    def variable(self, name: str) -> Variable:
        return self.variables[self.axis(name)]

    def with_values(self, values: Array, quantity: str) -> "Cells":
        """Other numbers, such as residuals, on the same cells."""
        other = Cells(values, self.variables, quantity, self.missing)
        vars(other)["_remarks"] = self._remarks
        return other

    def pivot(self, *names: Names) -> Self:
        """Put the named variables first, in that order.

        >>> from crosstile.datasets import hair_eye
        >>> hair_eye().pivot("Sex").names
        ('Sex', 'Hair', 'Eye')
        """
        axes = self._axes(spread_names(names))
        axes += [axis for axis in range(self.ndim) if axis not in axes]
        return self._rebuilt(self.values.transpose(axes), [self.variables[axis] for axis in axes])

    def select(self, levels: Mapping[str, Any] | None = None, /, **named: Any) -> Self:
        """Slice at one level, which drops the variable, or keep a list of levels in that order.

        >>> from crosstile.datasets import hair_eye
        >>> hair_eye().select(Hair="Red", Eye=["Green", "Blue"]).counts.tolist()
        [[7, 7], [10, 7]]
        """
        values, variables, step = self.values, list(self.variables), []
        for name, wanted in by_variable(levels, named).items():
            variable = self.variable(name)
            axis = variables.index(variable)
            is_tuple_of_levels = isinstance(wanted, tuple) and wanted not in variable.levels
            if isinstance(wanted, _LISTS) or is_tuple_of_levels:
                kept = [variable.index(level) for level in wanted]
                variables[axis] = checked_variable(name, [variable.levels[i] for i in kept])
                values = values.take(kept, axis)
            else:
                kept = [variable.index(wanted)]
                del variables[axis]
                values = np.asarray(values.take(kept[0], axis))
            lookup = [-1] * len(variable)
            for new, old in enumerate(kept):
                lookup[old] = new
            step.append(regrouped(variable, lookup))
        return self._derived(values, variables, step)

    def reorder(self, orders: Mapping[str, Any] | None = None, /, **named: Any) -> Self:
        """Put the listed levels first, in that order. The rest follow as they were.

        >>> from crosstile.datasets import hair_eye
        >>> hair_eye().reorder(Hair=["Blond", "Red"]).levels["Hair"]
        ['Blond', 'Red', 'Black', 'Brown']
        """
        wanted = {}
        for name, order in by_variable(orders, named).items():
            variable = self.variable(name)
            first = [variable.index(level) for level in checked_variable(name, order).levels]
            rest = sorted(set(range(len(variable))).difference(first))
            wanted[name] = [variable.levels[i] for i in first + rest]
        return self.select(wanted)

    def rename(self, changes: Mapping[str, Any] | None = None, /, **named: Any) -> Self:
        """Give a variable a new name, or, with a dict from old to new, give its levels new names.

        >>> from crosstile.datasets import titanic
        >>> titanic().margin("Age", "Sex").rename(Age="Stage", Sex={"Male": "M"}).levels
        {'Stage': ['Child', 'Adult'], 'Sex': ['M', 'Female']}
        """
        variables, step = list(self.variables), []
        for name, change in by_variable(changes, named).items():
            axis, variable = self.axis(name), self.variable(name)
            if isinstance(change, Mapping):
                new = {variable.index(old): level for old, level in change.items()}
                levels = [new.get(i, level) for i, level in enumerate(variable.levels)]
                variables[axis] = checked_variable(name, levels, variable.ordered)
            elif isinstance(change, str):
                variables[axis] = replace(variable, name=change)
                step.append(Derived(change, (name,), (len(variable),)))
            else:
                raise TypeError(f"To rename {name!r}, give a name or {{old level: new}}, not {change!r}.")
        require_distinct((variable.name for variable in variables), "the variables", "Choose another name.")
        return self._derived(self.values, variables, step)

    def split_axes(
        self, rows: Names | None = None, columns: Names | None = None
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The variables of the rows and of the columns: by default, the first half (rounded up) and the rest.

        Give one side, and the other takes what remains.

        >>> from crosstile.datasets import hair_eye
        >>> hair_eye().split_axes(), hair_eye().split_axes(columns="Hair")
        ((('Hair', 'Eye'), ('Sex',)), (('Eye', 'Sex'), ('Hair',)))
        """
        if rows is None and columns is None:
            rows = self.names[: (self.ndim + 1) // 2]
        down, across = name_list(rows), name_list(columns)
        named = self._axes(down + across)
        rest = tuple(name for axis, name in enumerate(self.names) if axis not in named)
        if rest and rows is not None and columns is not None:
            raise ValueError(
                f"Neither rows nor columns include {listing(map(repr, rest))}. "
                f"Place every variable, or sum first with .margin{down + across!r}."
            )
        return (rest, across) if rows is None else (down, across + rest)

    def flat(self, rows: Names | None = None, columns: Names | None = None) -> pd.DataFrame:
        """A rows × columns DataFrame, with a MultiIndex on a side that has several variables.

        >>> from crosstile.datasets import titanic
        >>> int(titanic().flat().loc[("Crew", "Male"), ("Adult", "No")])
        670
        """
        down, across = self.split_axes(rows, columns)
        index, header = self._nested_index(down), self._nested_index(across)
        values = self.pivot(*down, *across).values.reshape(len(index), len(header))
        return pd.DataFrame(values, index, header, copy=True)

    def _nested_index(self, names: tuple[str, ...]) -> "pd.Index[Any]":
        indexes = [self.variable(name).pandas_index for name in names] or [pd.Index([self.quantity])]
        return pd.MultiIndex.from_product(indexes) if len(indexes) > 1 else indexes[0].copy()

    def to_frame(self, **columns: Array) -> pd.DataFrame:
        """A row per cell: the variables, then this quantity, or else the `columns` given.

        A variable with the name of one of those columns gets the suffix "_".

        >>> from crosstile.datasets import titanic
        >>> titanic().margin("Survived").to_frame()
          Survived  Freq
        0       No  1490
        1      Yes   711
        """
        columns = columns or {self.quantity: self.values}
        data: dict[str, Any] = {}
        for variable, codes in zip(self.variables, np.indices(self.shape, np.int32, True), strict=True):
            name = variable.name
            if name in columns:
                name = unused_name(name, [*columns, *self.names, *data])
            data[name] = variable.categorical(np.broadcast_to(codes, self.shape).ravel())
        return pd.DataFrame(data | {name: np.ravel(values) for name, values in columns.items()})
