"""The sieve diagram."""

import math
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, Paints, Rects, rects, segments
from crosstile.drawing.scene import Scene, paragraph
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import EDGE, INK, PAPER
from crosstile.phrasing import counted
from crosstile.plots.captions import Values, captions, value_writer
from crosstile.plots.display import Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.shading import as_lines
from crosstile.plots.tiling import Directions, Tiling, read_directions
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table

_BOXES = 2000
_CLOSEST_LINES = 1.5


def sieve(
    table: Table | CellFit,
    *,
    directions: Directions = "rows",
    values: Values = True,
    **options: Unpack[DisplayOptions],
) -> Figure:
    """Tiles with the expected areas, each ruled into as many boxes as it has cases.

    A dense mesh has more cases than expected, and an open one fewer. In a large table a box stands
    for several cases, as the legend says. The arguments are those of `mosaic`.

    >>> import crosstile as ct
    >>> ct.sieve(ct.datasets.hair_eye().margin("Hair", "Eye"))
    <Figure: Sieve diagram of Hair by Eye, 592 cases>
    """
    return replace(SIEVE, layout=partial(sieve_layout, directions=directions, values=values))(
        table, **options
    )


def sieve_layout(shaded: Shaded, size: Size, directions: Directions = "rows", values: Values = True) -> Scene:
    tiling = Tiling.of(shaded, shaded.expected, read_directions(directions, shaded.table.ndim), size)
    frame = tiling.frame(size)
    tiles = tiling.tiles(frame)
    # The mesh carries the colour: under a solid fill, an empty tile would look the densest.
    paints = shaded.paints(frame.width * frame.height)
    washes = Paints([Paint(paint.fill, opacity=0.22) for paint in paints.palette], paints.index)
    edges = Paints([replace(paint, fill=None) for paint in paints.palette], paints.index)
    inks = as_lines(shaded.shading.paints, 0.9, grey=EDGE)
    mesh = _mesh(tiles, shaded.observed.ravel() / _cases_per_box(shaded), inks)
    outlines = rects(tiles.x, tiles.y, tiles.width, tiles.height, edges)
    zeros = tiling.zeros(frame, tiles, shaded.observed)
    return frame.scene(
        [replace(tiles, paint=washes), *mesh, outlines, zeros, *_plated(tiles, shaded, values)]
    )


def _cases_per_box(shaded: Shaded) -> float:
    """One case, or the next round number that keeps the mesh open enough to see."""
    needed = shaded.largest_total / _BOXES * min(shaded.fit.table.size / shaded.table.size, 6)
    if needed <= 1 and shaded.fit.table.counts.dtype.kind == "i":
        return 1
    power = 10.0 ** math.floor(math.log10(needed or 1))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= needed)


def _mesh(tiles: Rects, boxes: Array, inks: Paints) -> list[Mark]:
    """Rule each tile into about `boxes` boxes, as nearly square as may be."""
    across = np.rint(np.sqrt(boxes * ratio(tiles.width, tiles.height, otherwise=0))).clip(1, np.ceil(boxes))
    down = np.rint(ratio(boxes, across, otherwise=0))

    def rules(parts: Array, length: Array) -> tuple[Array, Array]:
        lines = (np.minimum(parts, length // _CLOSEST_LINES) - 1).clip(0).astype(int)
        cell = np.repeat(np.arange(len(lines)), lines)
        number = np.arange(len(cell)) - (np.cumsum(lines) - lines)[cell] + 1
        return cell, number * (length / (lines + 1))[cell]

    (upright, dx), (flat, dy) = rules(across, tiles.width), rules(down, tiles.height)
    x, y, right, bottom = tiles.x, tiles.y, tiles.x + tiles.width, tiles.y + tiles.height
    return [
        segments(x[upright] + dx, y[upright], x[upright] + dx, bottom[upright], inks[upright]),
        segments(x[flat], y[flat] + dy, right[flat], y[flat] + dy, inks[flat]),
    ]


def _plated(tiles: Rects, shaded: Shaded, values: Values) -> list[Mark]:
    """Values on plates of paper, in tiles large enough that the plate hides little of the mesh."""
    roomy = (tiles.width * tiles.height > 1500) & (shaded.observed.ravel() > 0)
    plates = replace(
        tiles, width=tiles.width * roomy, paint=Paints([Paint(PAPER)], np.zeros(len(tiles), int))
    )
    marks: list[Mark] = []
    for text in captions(plates, value_writer(shaded, values)):
        widths = np.array([width_of(line, text.size, text.bold) + 4 for line in text.texts])
        across, down = (14, widths) if text.upright else (widths, 14)
        marks += [rects(text.x - across / 2, text.y - down / 2, across, down, Paint(PAPER)), text]
    return marks


def _keys(shaded: Shaded) -> list[Scene]:
    keys = ["sieve areas are expected counts"]
    if len(shaded.peers) > 1 or not shaded.stratum:  # Panels on free scales each have their own unit.
        keys.append(f"a box is about {counted(_cases_per_box(shaded), 'case')}")
    return [paragraph(key, 228, INK, SMALL_TEXT) for key in keys]


SIEVE = Display("Sieve diagram", sieve_layout, _keys, draws_fit=True)
