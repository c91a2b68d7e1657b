"""The explorer of a correspondence analysis."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from crosstile.stats.correspondence.ca import CA, ca
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control, checked_list, chips, stepper
from crosstile.widgets.correspondence import MapExplorer, MapState


@dataclass(frozen=True, kw_only=True)
class CAState(MapState):
    # Not `rows`, which every explorer has as a method: the data's rows in the selection.
    row_variables: list[str]
    column_variables: list[str]

    @property
    def sides(self) -> tuple[list[str], list[str]]:
        """The rows and columns that a stratum leaves. If it empties a side, the other gives up a variable."""
        down, across = self.unfixed(self.row_variables), self.unfixed(self.column_variables)
        both = down + across
        return (down, across) if down and across else (both[:-1], both[-1:])


class CAExplorer(MapExplorer[CAState, CA]):
    """The map beside a mosaic, in which pointing at a point lights its cells.

    Each setting is an argument, and an attribute to read, set or `observe`:

    row_variables, column_variables: The stacking. A variable put on one side leaves the other, and those
        on neither are summed over.
    by, stratum: The variable that the Stratum slider walks, and its level (None for all).
    axes: The dimensions shown: two, or one.
    flip: The dimensions that are reversed. Each move sets it so that the map keeps facing the same way.
    lines, rays: Lines through ordered levels, and rays from the origin to the columns.
    selection, presenting, hidden: As in `Table.explore`.

    >>> import crosstile as ct
    >>> w = ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye").explore()
    >>> w.stratum = "Female"
    >>> w.result.cases
    313.0
    """

    def __init__(self, result: CA, **settings: Any) -> None:
        table, (down, across) = result.table, (list(cloud.names) for cloud in result.clouds[:2])
        spare = [name for name in table.names if name not in down + across]
        stacked = [name for side in (down, across) if len(side) > 1 for name in side]
        start = CAState(
            row_variables=down, column_variables=across, by=next(reversed(spare or stacked), None)
        )
        super().__init__(result, table, start, settings)

    def _checked_choice(self, state: CAState, before: CAState, changes: Changes) -> CAState:
        names = self._whole.names
        down = checked_list("variable", state.row_variables, names)
        across = checked_list("variable", state.column_variables, names)
        if "column_variables" not in changes:
            down, across = _made_way(down, across, before.row_variables)
        elif "row_variables" not in changes:
            across, down = _made_way(across, down, before.column_variables)
        checked_list("variable", down + across, names)
        state = replace(state, row_variables=down, column_variables=across)
        if not (down and across and all(state.sides)):
            raise ValueError("Keep a variable in the rows and one in the columns, besides the stratum's.")
        return state

    def _choice_controls(self, state: CAState) -> tuple[Sequence[Control], Sequence[Control]]:
        names, (down, across) = self._whole.names, state.sides
        free = [name for name in names if name in down + across]
        fixed = [name for name in state.row_variables + state.column_variables if name not in free]

        def restack(position: int) -> Changes:
            # The bits of the position say which variables are columns, the last variable being the lowest.
            top = [name for i, name in enumerate(free) if (position + 1) >> (len(free) - 1 - i) & 1]
            return {
                "row_variables": [name for name in free if name not in top] + fixed,
                "column_variables": top,
            }

        position = sum(1 << (len(free) - 1 - free.index(name)) for name in across) - 1
        text = f"{':'.join(down)} by {':'.join(across)}"
        return [stepper("Stacking", position, 2 ** len(free) - 2, text, restack)], [
            chips("Rows", "row_variables", state.row_variables, names, minor=True),
            chips("Columns", "column_variables", state.column_variables, names, minor=True),
        ]

    def _analyse(self, state: CAState, table: Table) -> CA:
        down, across = state.sides
        held_out = {name: levels for name, levels in self._first.held_out.items() if name in down + across}
        extra = [
            c.name for c in self._first.clouds[2:] if c.name in table.names and c.name not in down + across
        ]
        return ca(table, rows=down, columns=across, supplementary=held_out or extra)

    def _fit(self, result: CA, table: Table) -> LoglinearFit:
        across = result.clouds[1].names
        return loglinear(table, [[name for name in table.names if name not in across], list(across)])


def _made_way(changed: list[str], other: list[str], before: list[str]) -> tuple[list[str], list[str]]:
    """The other side gives up what the changed side took. If that is all it had, it gets one in return."""
    left = [name for name in other if name not in changed]
    if left:
        return changed, left
    given = [name for name in before if name not in changed] or before[-1:]
    return [name for name in changed if name not in given], given
