"""The mosaic plot."""

from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import Unpack

import numpy as np

from crosstile.drawing.axes import Frame, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.labels import Side
from crosstile.drawing.marks import rects
from crosstile.drawing.scales import Categories
from crosstile.drawing.scene import Scene
from crosstile.phrasing import require_choice
from crosstile.plots.captions import Values, captions, value_writer
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.splitting import Blocks, X, Y, edge_blocks, spacing, split
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table

_DIRECTIONS = {"rows": Y, "columns": X}
_SIDES: dict[int, tuple[Side, Side]] = {X: ("top", "bottom"), Y: ("left", "right")}


def mosaic(
    table: Table | CellFit,
    *,
    areas: str | float = "observed",
    directions: str | Sequence[str] = "rows",
    values: Values = True,
    labels: bool = True,
    **options: Unpack[DisplayOptions],
) -> Figure:
    """A tile per cell, with area proportional to its count, split by one variable at a time.

    Args:
        table: A table, split in the order of its variables, or a fit to shade by.
        areas: "observed", "expected", or a number from 0 (expected) to 1 (observed) to blend them.
        directions: "rows" or "columns" for the first split, after which they alternate; or a list
            with one of the two for each variable.
        values: What to write in tiles: True (what the area shows), False, "observed", "expected",
            "residual" or "percent".
        labels: Whether tiles with room also name their levels.
        options: `model`, `residual`, `shading`, `cutoff`, `title`, `width` and `height`.

    >>> import crosstile as ct
    >>> cells = ct.mosaic(ct.datasets.titanic(), model="joint").cells
    >>> len(cells), int(cells.observed.sum())
    (32, 2201)
    """
    layout = partial(mosaic_layout, areas=areas, directions=directions, values=values, labels=labels)
    return Display("Mosaic plot", layout)(table, **options)


def mosaic_layout(
    shaded: Shaded,
    size: Size,
    areas: str | float = "observed",
    directions: str | Sequence[str] = "rows",
    values: Values = True,
    labels: bool = True,
) -> Scene:
    table, share = shaded.table, observed_share(areas)
    sizes = share * shaded.observed + (1 - share) * shaded.expected
    ways = _read_directions(directions, table.ndim)
    steps = split(sizes, ways, spacing(table.shape, ways, (size.width, size.height)))
    frame = Frame(size, **_side_labels(table, steps, ways))
    pixels, area = np.array([[frame.width], [frame.height]]), frame.width * frame.height
    x, y = steps[-1].start.reshape(2, -1) * pixels
    width, height = steps[-1].extent.reshape(2, -1) * pixels
    tiles = rects(x, y, width, height, shaded.paints(area), shaded.link, name=TILES)

    def inner_levels(cell: int) -> list[str]:
        # The first split lines up with its labels at the side; later ones drift away from theirs.
        position = np.unravel_index(cell, table.shape)
        return [variable.labels[i] for variable, i in zip(table.variables[1:], position[1:], strict=True)]

    inside = captions(tiles, value_writer(shaded, values, sizes), inner_levels if labels else None)
    return frame.scene([tiles, shaded.zero_marks(x + width / 2, y + height / 2, sizes, area), *inside])


def observed_share(areas: str | float) -> float:
    """How far `areas` lies on the way from expected to observed."""
    share = {"observed": 1, "expected": 0}.get(areas) if isinstance(areas, str) else areas
    if not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise ValueError(f"areas must be 'observed', 'expected' or a number from 0 to 1, not {areas!r}.")
    return float(share)


def _read_directions(directions: str | Sequence[str], n: int) -> list[int]:
    for direction in [directions] if isinstance(directions, str) else directions:
        require_choice("direction", direction, _DIRECTIONS)
    if isinstance(directions, str):
        return [(_DIRECTIONS[directions] + depth) % 2 for depth in range(n)]
    if len(directions) != n:
        raise ValueError(f"Give a direction for each of the {n} variables, not {len(directions)}.")
    return [_DIRECTIONS[direction] for direction in directions]


def _side_labels(table: Table, steps: Sequence[Blocks], ways: Sequence[int]) -> dict[str, list[Categories]]:
    """Splits that run the same way take turns between the near side and the far one."""
    sides: dict[str, list[Categories]] = {}
    for depth, (variable, step, way) in enumerate(zip(table.variables, steps, ways, strict=True)):
        far = ways[:depth].count(way) % 2
        blocks = edge_blocks(steps, ways, depth, bool(far))
        start = step.start[way].ravel()[blocks]
        names = variable.labels * (len(blocks) // len(variable))
        scale = Categories(variable.name, names, start, start + step.extent[way].ravel()[blocks])
        sides.setdefault(_SIDES[way][far], []).append(scale)
    return sides
