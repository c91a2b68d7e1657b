"""What the displays of counts without a fitted model share: links, panels, keys and notes."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Size
from crosstile.drawing.marks import Link
from crosstile.drawing.scene import Scene
from crosstile.plots.facets import facets, strata
from crosstile.plots.finishing import plot_size
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable


def ratio_text(value: float) -> str:
    """An odds ratio to three figures, with its trailing zeros: 0.340, 1.50, 72.5."""
    if 0.1 <= value < 99.95:
        return phrasing.number(value, 3 - int(value >= 0.9995) - int(value >= 9.995))
    return phrasing.significant(value, 3)


def count_link(table: Table) -> Link:
    return Link(labels_of(table.variables), {"Count": table.counts})


def labels_of(variables: Iterable[Variable]) -> dict[str, Sequence[str]]:
    return {variable.name: variable.labels for variable in variables}


def described(name: str, table: Table) -> str:
    """What a screen reader says of a plot of a table."""
    return f"{name} of {' by '.join(table.names)}, {phrasing.counted(table.total, 'case')}"


def by_panel(values: Array, inner: int) -> Array:
    """An array whose first `inner` axes fill a panel, with the rest as one leading axis of panels."""
    return np.moveaxis(values.reshape(*values.shape[:inner], -1), -1, 0)


def panel_keys(table: Table, inner: int) -> Array:
    """Each panel's cells, as keys of the table's link."""
    return by_panel(np.arange(table.size).reshape(table.shape), inner)


def square_size(panelled: bool, width: float | None, height: float, alone: float = 480) -> Size:
    """Without a `width`, a figure of several panels is wider than one that stands `alone`."""
    return plot_size((900 if panelled else alone) if width is None else width, height)


def square_panels(
    table: Table, inner: int, draw: Callable[[int, Size], Scene], size: Size, narrowest: float
) -> Scene:
    """A panel for each stratum after the first `inner` variables, none higher than `size` allows."""
    if table.ndim == inner:
        return draw(0, size)

    def panel(position: int, room: Size) -> Scene:
        side = min(room.width, size.height)
        return draw(position, Size(side, side, inner=True))

    titles = [stratum.counted_title for stratum in strata(table, table.names[inner:])]
    run = table.shape[-1] if table.ndim > inner + 1 else 1
    return facets(titles, panel, size.width, 1, min(narrowest, size.height), run)
