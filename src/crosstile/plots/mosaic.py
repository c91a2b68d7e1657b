"""The mosaic plot."""

from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Unpack

import numpy as np

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.scene import Scene, paragraph
from crosstile.phrasing import percent
from crosstile.plots.captions import Values, captions, tells_of_fit, value_writer
from crosstile.plots.display import Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.tiling import Directions, Tiling, read_directions
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table


def mosaic(
    table: Table | CellFit,
    *,
    areas: str | float = "observed",
    directions: Directions = "rows",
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
            "residual", "percent" (of all cases) or "share" (within the levels of all but the last variable).
        labels: Whether tiles with room also name their levels.
        options: `model`, `residual`, `shading`, `cutoff`, `by`, `scale`, `title`, `width` and `height`.

    >>> import crosstile as ct
    >>> cells = ct.mosaic(ct.datasets.titanic(), model="joint").cells
    >>> len(cells), int(cells.observed.sum())
    (32, 2201)
    """
    layout = partial(mosaic_layout, areas=areas, directions=directions, values=values, labels=labels)
    keys = areas_keys(areas)
    display = replace(MOSAIC, layout=layout, keys=keys, draws_fit=bool(keys) or tells_of_fit(values))
    return display(table, **options)


def mosaic_layout(
    shaded: Shaded,
    size: Size,
    areas: str | float = "observed",
    directions: Directions = "rows",
    values: Values = True,
    labels: bool = True,
) -> Scene:
    table, share = shaded.table, observed_share(areas)
    sizes = share * shaded.observed + (1 - share) * shaded.expected
    tiling = Tiling.of(shaded, sizes, read_directions(directions, table.ndim), size)
    frame = tiling.frame(size)
    tiles = tiling.tiles(frame)

    def inner_levels(cell: int) -> list[str]:
        # The first split lines up with its labels at the side; later ones drift away from theirs.
        position = np.unravel_index(cell, table.shape)
        return [variable.labels[i] for variable, i in zip(table.variables[1:], position[1:], strict=True)]

    inside = captions(tiles, value_writer(shaded, values, sizes), inner_levels if labels else None)
    return frame.scene([tiles, tiling.zeros(frame, tiles, sizes), *inside])


def areas_keys(areas: str | float) -> list[Scene]:
    """What the legend must say if areas are not the observed counts."""
    share = observed_share(areas)
    meaning = f"{percent(share, 0)} observed, the rest expected" if share else "expected counts"
    return [paragraph(f"areas are {meaning}", 220, size=SMALL_TEXT)] if share < 1 else []


def observed_share(areas: str | float) -> float:
    """How far `areas` lies on the way from expected to observed."""
    share = {"observed": 1, "expected": 0}.get(areas) if isinstance(areas, str) else areas
    if not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise ValueError(f"areas must be 'observed', 'expected' or a number from 0 to 1, not {areas!r}.")
    return float(share)


MOSAIC = Display("Mosaic plot", mosaic_layout)
