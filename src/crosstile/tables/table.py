"""Table: counts on named, ordered levels."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.checks import Names, spread_names
from crosstile.phrasing import listing
from crosstile.tables import regrouping
from crosstile.tables.binning import Bins
from crosstile.tables.cells import Cells, by_variable
from crosstile.tables.frames import Frame, numbers
from crosstile.tables.layout import has_labels
from crosstile.tables.provenance import Derived, origin_of, regrouped
from crosstile.tables.size import require_cells
from crosstile.tables.variable import Level, Variable, checked_variable, require_distinct
from crosstile.tables.weights import as_counts, require_frequencies
from crosstile.views import View


class Table(Cells):
    """Counts on named, ordered levels. To count a frame, use `ct.table`.

    `counts` has an axis for each entry of `levels`, in that order. `missing` is the weight left out.

    >>> t = Table([[10, 5], [3, 12]], {"Treated": ["no", "yes"], "Better": ["no", "yes"]})
    >>> t.total, t.margin("Better").counts.tolist()
    (30, [13, 17])
    """

    plot = View("plots.mosaic:mosaic")
    explore = View("widgets.table:TableExplorer")

    def __init__(
        self, counts: ArrayLike, levels: Mapping[str, Iterable[Level]], *, missing: float = 0
    ) -> None:
        if not isinstance(levels, Mapping):
            raise TypeError(f"levels must be a dict from each variable's name to its levels, not {levels!r}.")
        variables = [checked_variable(name, values) for name, values in levels.items()]
        require_distinct((variable.name for variable in variables), "the variables")
        require_cells({variable.name: len(variable) for variable in variables})
        if isinstance(counts, pd.DataFrame | pd.Series):
            _require_same_order(counts, variables)
        values = np.asarray(counts)
        shape = tuple(map(len, variables))
        if values.shape != shape:
            raise ValueError(
                f"The counts have shape {values.shape}, but the levels call for {shape}: an axis for each "
                f"of {list(levels)}, in that order."
            )
        if values.dtype.kind not in "iuf":
            values = numbers(values.ravel(), "counts").reshape(shape)
        require_frequencies(values, "counts")
        require_frequencies(np.asarray(missing), "missing")
        super().__init__(as_counts(values), variables, "Freq", as_counts(np.asarray(missing)).item())
        vars(self)["_origin"] = origin_of(variables)

    @classmethod
    def _counted(cls, counts: Array, variables: Iterable[Variable], **state: Any) -> Self:
        """A table from parts that are known to be sound."""
        table = object.__new__(cls)
        table.__setstate__({"values": counts, "variables": tuple(variables), "quantity": "Freq", **state})
        return table

    @property
    def counts(self) -> Array:
        return self.values

    @property
    def total(self) -> float:
        total: float = self.values.sum().item()
        return total

    def with_counts(self, counts: Array) -> Self:
        """Other counts, such as expected ones, on the same cells."""
        return self._rebuilt(counts, self.variables)

    def margin(self, *names: Names) -> Self:
        """Keep the named variables, in that order, and sum over the rest.

        >>> from crosstile.datasets import titanic
        >>> titanic().margin("Sex", "Survived").counts.tolist()
        [[1364, 367], [126, 344]]
        """
        front = self.pivot(*names)
        kept = len(spread_names(names))
        return self._rebuilt(front.values.sum(axis=tuple(range(kept, self.ndim))), front.variables[:kept])

    def proportions(self, *given: Names) -> Cells:
        """Each cell's share of the total, or of its margin of the `given` variables (NaN if that is empty).

        >>> from crosstile.datasets import titanic
        >>> titanic().margin("Sex", "Survived").proportions("Sex").values.round(2).tolist()
        [[0.79, 0.21], [0.27, 0.73]]
        """
        summed = tuple(set(range(self.ndim)).difference(self._axes(spread_names(given))))
        return self.with_values(ratio(self.values, self.values.sum(summed, keepdims=True)), "Proportion")

    def _regrouped(self, name: str, change: regrouping.Regrouping) -> Self:
        axis, variables = self.axis(name), list(self.variables)
        step = regrouped(variables[axis], change[1])
        variables[axis] = change[0]
        return self._derived(regrouping.summed_into(self.values, axis, change), variables, [step])

    def collapse(
        self, groups: Mapping[str, regrouping.Groups] | None = None, /, **named: regrouping.Groups
    ) -> Self:
        """Merge levels, by `{new level: [old levels]}` or by a function of the level. Others are kept.

        >>> from crosstile.datasets import hair_eye
        >>> t = hair_eye().margin("Hair").collapse(Hair={"Dark": ["Black", "Brown"]})
        >>> t.levels, t.counts.tolist()
        ({'Hair': ['Dark', 'Red', 'Blond']}, [394, 71, 127])
        """
        table = self
        for name, grouping in by_variable(groups, named).items():
            table = table._regrouped(name, regrouping.collapsed(self.variable(name), grouping))
        return table

    def bin(self, bins: Mapping[str, Bins] | None = None, /, **named: Bins) -> Self:
        """Group a numeric variable at the edges given, or into so many bins of about equal count.

        Bins are (a, b], and the first includes its lower edge. Values beyond the edges get an open bin.

        >>> from crosstile.datasets import saxony
        >>> saxony().bin(nMales=[0, 4, 7]).variable("nMales").labels
        ('[0, 4]', '(4, 7]', '> 7')
        """
        table = self
        for name, wanted in by_variable(bins, named).items():
            change = regrouping.binned(self.variable(name), wanted, self.margin(name).values)
            table = table._regrouped(name, change)
        return table

    def combine(self, *names: Names, name: str | None = None, sep: str = ":") -> Self:
        """Make one variable of several, with a level for each combination, in the place of the earliest.

        >>> from crosstile.datasets import titanic
        >>> titanic().combine("Sex", "Age").levels["Sex:Age"]
        ['Male:Child', 'Male:Adult', 'Female:Child', 'Female:Adult']
        """
        axes = self._axes(spread_names(names))
        if len(axes) < 2:
            raise ValueError(f"Name two or more variables to combine, from {listing(map(repr, self.names))}.")
        parts = [self.variables[axis] for axis in axes]
        if (levels := math.prod(map(len, parts))) > limits.TABLE_LEVELS:
            raise ValueError(
                f"The combined variable would have {levels:,} levels, and the limit is "
                f"{limits.TABLE_LEVELS:,}. Merge levels with .collapse() first, or use .flat()."
            )
        joint = regrouping.crossed(parts, name, sep)
        variables = [variable for axis, variable in enumerate(self.variables) if axis not in axes]
        variables.insert(min(axes), joint)
        require_distinct((variable.name for variable in variables), "the variables", "Choose another name=.")
        values = self.pivot(*self.names[: min(axes)], *spread_names(names)).values.reshape(
            [len(v) for v in variables]
        )
        step = Derived(joint.name, tuple(part.name for part in parts), tuple(map(len, parts)))
        return self._derived(values, variables, [step])

    def drop_empty(self) -> Self:
        """Remove the levels that have no cases.

        >>> from crosstile.datasets import titanic
        >>> titanic().select(Age="Child").drop_empty().levels["Class"]
        ['1st', '2nd', '3rd']
        """
        if not self.total:
            raise ValueError("The table has no cases, so dropping its empty levels would leave nothing.")
        values, variables, step = self.values, [], []
        for axis, variable in enumerate(self.variables):
            used = self.margin(variable.name).values > 0
            levels = tuple(level for level, keep in zip(variable.levels, used, strict=True) if keep)
            values = values.compress(used, axis)
            variables.append(Variable(variable.name, levels, variable.ordered))
            step.append(regrouped(variable, variable.lookup_in(variables[-1])))
        return self._derived(values, variables, step)

    def __add__(self, other: "Table") -> Self:
        """Add counts, matching variables and levels by name. A level that only one table has is kept.

        >>> (Table([1, 2], {"x": [1, 2]}) + Table([10, 20], {"x": [2, 3]})).counts.tolist()
        [1, 12, 20]
        """
        if not isinstance(other, Table):
            return NotImplemented
        if set(self.names) != set(other.names):
            raise ValueError(
                f"Tables can be added only if they have the same variables, but these have {self.names} "
                f"and {other.names}. Use margin or rename first."
            )
        variables = [regrouping.united(mine, other.variable(mine.name)) for mine in self.variables]
        require_cells({variable.name: len(variable) for variable in variables})
        left, right = self._spread(variables), other.pivot(*self.names)._spread(variables)
        return self._rebuilt(
            as_counts(np.asarray(left.values + right.values)),
            variables,
            missing=self.missing + other.missing,
            _remarks=tuple(dict.fromkeys(self._remarks + other._remarks)),
            _origin=tuple(dict.fromkeys(left._origin + right._origin)),
        )

    def __radd__(self, other: int) -> Self:
        """Let `sum` start from zero."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def _spread(self, variables: list[Variable]) -> Self:
        """The same counts on variables that have these levels and perhaps more."""
        table = self
        for mine, wider in zip(self.variables, variables, strict=True):
            if mine.positions != wider.positions:
                table = table._regrouped(mine.name, (wider, mine.lookup_in(wider)))
        return table

    def to_cases(self) -> pd.DataFrame:
        """A row per case.

        >>> Table([2, 1], {"Answer": ["yes", "no"]}).to_cases()["Answer"].tolist()
        ['yes', 'yes', 'no']
        """
        counts = as_counts(self.values).ravel()
        if counts.dtype.kind != "i":
            raise ValueError(
                "Fractional counts cannot be written as cases. Use to_frame() for a row per cell."
            )
        if self.total * self.ndim > limits.CASE_VALUES:
            raise ValueError(
                f"That would be {self.total:,.0f} rows of {self.ndim} values, and the limit is "
                f"{limits.CASE_VALUES:,} values. Use to_frame() for a row per cell, with its count."
            )
        filled = np.flatnonzero(counts)
        positions = np.unravel_index(filled, self.shape) if self.ndim else ()
        columns = {
            variable.name: variable.categorical(codes).repeat(counts[filled])
            for variable, codes in zip(self.variables, positions, strict=True)
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(counts.sum()))

    def rows(self, frame: Any, selection: Iterable[Mapping[str, Level]] | Mapping[str, Level]) -> Any:
        """The rows of `frame` that were counted in the selected cells, in the frame's own type.

        Each entry of `selection` is `{variable: level}`, and takes in every level of a variable that it
        does not name. Names and levels are those of this table, however it has been reshaped.

        >>> import crosstile as ct
        >>> df = ct.datasets.arthritis()
        >>> t = ct.table(df, "Sex", "Improved").collapse(Improved={"Any": ["Some", "Marked"]})
        >>> len(t.rows(df, [{"Sex": "Male", "Improved": "Any"}]))
        8
        """
        if not self._origin:
            raise ValueError("These cells are bins of a fit. Ask the table that was fitted for its rows.")
        cells = [
            {str(name): self.variable(name).index(level) for name, level in cell.items()}
            for cell in ([selection] if isinstance(selection, Mapping) else selection)
        ]
        source = Frame(frame)
        return source.where(np.logical_or.reduce([recipe.matches(source, cells) for recipe in self._origin]))


def _require_same_order(counts: "pd.DataFrame | pd.Series[Any]", variables: list[Variable]) -> None:
    """Counts are read by position, so labels that they carry must not be these levels in other places."""
    for index, variable in zip(counts.axes, variables, strict=False):
        own = tuple(index)
        is_given = any(set(own) == set(other.levels) for other in variables)
        if has_labels(index) and is_given and own != variable.levels:
            raise ValueError(
                f"The counts are labelled {listing(map(repr, own))} where the levels of {variable.name!r} "
                f"are {listing(map(repr, variable.levels))}. To keep each count with its label, use "
                "ct.table(counts, wide=True), then .reorder(...) or .pivot(...)."
            )
