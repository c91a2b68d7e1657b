"""The explorer of a multiple correspondence analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from crosstile.checks import require_choice
from crosstile.stats.correspondence.burt import burt_of_table
from crosstile.stats.correspondence.mca import MCA, analyse
from crosstile.stats.correspondence.mca_kinds import KINDS
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control, checked_list, chips, chooser
from crosstile.widgets.correspondence import MapExplorer, MapState


@dataclass(frozen=True, kw_only=True)
class MCAState(MapState):
    order: list[str]
    kind: str

    @property
    def free(self) -> list[str]:
        return self.unfixed(self.order)


class MCAExplorer(MapExplorer[MCAState, MCA]):
    """The map beside a mosaic, in which pointing at a point lights its cells.

    Each setting is an argument, and an attribute to read, set or `observe`:

    order: The variables analysed, in the order in which the mosaic splits.
    kind: As for `mca`.
    by, stratum, axes, flip, lines, rays, selection, presenting, hidden: As in the explorer of `ca`.

    Where the full table of a frame was too large to build, there are no strata, mosaic or selection.

    >>> import crosstile as ct
    >>> w = ct.mca(ct.datasets.titanic()).explore(by="Sex", stratum="Female")
    >>> w.result.cases
    470.0
    """

    def __init__(self, result: MCA, **settings: Any) -> None:
        table = Table(result.cases, {}) if result.table is None else result.table
        by = table.names[-1] if table.ndim > 2 else None
        super().__init__(
            result, table, MCAState(order=list(result.burt.names), kind=result.kind, by=by), settings
        )

    def _checked_choice(self, state: MCAState, before: MCAState, changes: Changes) -> MCAState:
        require_choice("kind", state.kind, KINDS)
        state = replace(state, order=checked_list("variable", state.order, self._first.burt.names))
        if len(state.free) < 2:
            raise ValueError("Keep two variables in the order, besides the stratum's.")
        return state

    def _choice_controls(self, state: MCAState) -> tuple[Sequence[Control], Sequence[Control]]:
        return [], [
            chips("Variables", "order", state.order, self._first.burt.names, minor=True),
            chooser("Kind", "kind", state.kind, KINDS),
        ]

    def _analyse(self, state: MCAState, table: Table) -> MCA:
        first = self._first
        counts = table.margin(*state.free) if table.ndim else None
        burt = (
            first.burt.margin(*state.free)
            if state.stratum is None
            else burt_of_table(table.margin(*state.free))
        )
        extra = [name for name in first.supplementary if name in state.free]
        dimensions = first.dimensions if state.kind == first.kind == "joint" else None
        return replace(analyse(burt, state.kind, extra, dimensions), table=counts, edges=first.edges)

    def _fit(self, result: MCA, table: Table) -> LoglinearFit:
        return loglinear(table, "mutual")

    def _style(self, result: MCA, position: int) -> int:
        return self._first.burt.names.index(result.clouds[position].name)
