"""A number per cell of a table: the base of counts, residuals and proportions alike."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import counted, unknown
from crosstile.tables.variable import Level, Variable
from crosstile.views import Reported, View


class Cells(Reported):
    """A read-only array with a named variable on each axis. `quantity` says what the numbers are."""

    _report = View("reports.table:report")

    def __init__(
        self, values: Array, variables: Iterable[Variable], quantity: str, missing: float = 0
    ) -> None:
        self.values = values
        self.values.flags.writeable = False
        self.variables = tuple(variables)
        self.quantity = quantity
        self.missing = missing

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def levels(self) -> dict[str, list[Level]]:
        return {variable.name: list(variable.levels) for variable in self.variables}

    @property
    def ordered(self) -> tuple[str, ...]:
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
        return f"Left out for missing values: {counted(self.missing, 'case')}." if self.missing else ""

    @property
    def notes(self) -> tuple[str, ...]:
        """All that a report should say about how the data were read."""
        return tuple(filter(None, [self.missing_note]))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.values, dtype=dtype) if copy else np.asarray(self.values, dtype=dtype)

    def axis(self, name: str) -> int:
        if name not in self.names:
            raise unknown("variable", name, self.names)
        return self.names.index(name)

    def variable(self, name: str) -> Variable:
        return self.variables[self.axis(name)]

    def with_values(self, values: Array, quantity: str) -> "Cells":
        """Other numbers, such as residuals, on the same cells."""
        return Cells(values, self.variables, quantity, self.missing)

    def _rebuilt(self, values: Array, variables: Iterable[Variable]) -> Self:
        other = object.__new__(type(self))
        Cells.__init__(other, np.asarray(values), variables, self.quantity, self.missing)
        return other

    def pivot(self, *names: str) -> Self:
        """Put the named variables first, in that order."""
        axes = [self.axis(name) for name in names]
        axes += [axis for axis in range(self.ndim) if axis not in axes]
        return self._rebuilt(self.values.transpose(axes), [self.variables[axis] for axis in axes])

    def select(self, levels: dict[str, Any] | None = None, /, **named: Any) -> Self:
        """Slice at one level, which drops the variable, or keep a list of levels in that order."""
        values, variables = self.values, list(self.variables)
        for name, wanted in {**(levels or {}), **named}.items():
            variable = self.variable(name)
            axis = variables.index(variable)
            if isinstance(wanted, list):
                kept = [variable.index(level) for level in wanted]
                variables[axis] = Variable(name, tuple(variable.levels[i] for i in kept))
                values = values.take(kept, axis)
            else:
                del variables[axis]
                values = values.take(variable.index(wanted), axis)
        return self._rebuilt(values, variables)

    def to_frame(self, **columns: Array) -> pd.DataFrame:
        """A row per cell: the variables, then this quantity, or else the `columns` given."""
        frame = pd.MultiIndex.from_product(self.levels.values(), names=self.names).to_frame(index=False)
        return frame.assign(**{k: np.ravel(v) for k, v in (columns or {self.quantity: self.values}).items()})
