"""The state of the table explorer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from crosstile.stats.loglinear.terms import Model, Terms, highest, model_name, read_terms
from crosstile.widgets.edits import Edit
from crosstile.widgets.shading import ShadedState
from crosstile.widgets.strata import StratifiedState


@dataclass(frozen=True, kw_only=True)
class TableState(StratifiedState, ShadedState):
    order: list[str]
    displays: list[str] = field(default_factory=lambda: ["mosaic", "tile", "rootogram", "table"])
    model: Model = "mutual"
    splits: int | None = None
    areas: str | float = "observed"
    editing: bool = False
    edits: list[Edit] = field(default_factory=list)
    count: str | None = None
    family: str = "poisson"

    @property
    def free(self) -> list[str]:
        """The variables in `order` that a stratum has not fixed."""
        return self.unfixed(self.order)

    @property
    def shown(self) -> list[str]:
        return self.free[: self.splits]

    def terms(self, names: Sequence[str]) -> Terms:
        """The model on the whole table's `names`. A name covers the order; other variables stand alone."""
        if not model_name(self.model):
            return read_terms(self.model, names)
        return highest([*read_terms(self.model, self.order), *((name,) for name in names)])
