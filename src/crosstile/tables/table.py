"""Table: counts on named, ordered levels."""

from collections.abc import Iterable, Mapping
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.tables.cells import Cells
from crosstile.tables.variable import Level, Variable
from crosstile.views import View


class Table(Cells):
    """Counts on named, ordered levels."""

    plot = View("plots.mosaic:mosaic")
    explore = View("widgets.table:TableExplorer")

    def __init__(self, counts: ArrayLike, levels: Mapping[str, Iterable[Level]], *, missing: float = 0) -> None:
        variables = [Variable(name, tuple(values)) for name, values in levels.items()]
        super().__init__(np.array(counts), variables, "Freq", missing)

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

    def margin(self, *names: str) -> Self:
        """Keep the named variables, in that order, and sum over the rest."""
        front = self.pivot(*names)
        kept = len(names)
        return self._rebuilt(front.values.sum(axis=tuple(range(kept, self.ndim))), front.variables[:kept])
