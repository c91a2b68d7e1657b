"""What to count: the arguments of `ct.table`, checked against the columns that there are."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from crosstile.phrasing import listing
from crosstile.tables.binning import Edges
from crosstile.tables.frames import require_column
from crosstile.tables.variable import require_distinct
from crosstile.tables.weights import is_count_name, refuse_unused_counts, weights_name

NO_ROWS = "The data have no rows, so there is nothing to count. Check any filter that came before."


@dataclass(frozen=True)
class Request:
    names: tuple[str, ...]
    weights: Any
    missing: str
    bins: Mapping[str, int | Edges]

    @property
    def weighted(self) -> bool:
        return self.weights is not None and self.weights is not False

    def columns(
        self, present: tuple[str, ...], holds_numbers: Callable[[str], bool], index: tuple[str, ...] = ()
    ) -> tuple[str, ...]:
        """The columns to count. Those in `index` serve if they are named, or if there are no others."""
        weights = weights_name(self.weights)
        for name in (*self.names, *self.bins, *([] if weights is None else [weights])):
            require_column(name, present + index)
        require_distinct(self.names, "the columns to count")
        used = {*self.names, *self.bins, weights}
        counts = [
            name for name in present if name not in used and is_count_name(name) and holds_numbers(name)
        ]
        if self.weights is None:
            refuse_unused_counts(counts)
        ignored = counts if self.weights is False else [weights]
        names = self.names or tuple(name for name in present if name not in ignored) or index
        if not names:
            raise ValueError("There are no columns to count, apart from any weights.")
        if stray := [name for name in self.bins if name not in names]:
            raise ValueError(f"bins names {listing(map(repr, stray))}. Add that to the columns to count.")
        return names
