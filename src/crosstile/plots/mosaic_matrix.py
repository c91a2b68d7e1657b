"""A matrix of the mosaics of all pairs of variables."""

from dataclasses import replace
from itertools import chain, product

import numpy as np

from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import Paint, Paints, rects, texts
from crosstile.drawing.scene import Scene, grid
from crosstile.drawing.text import wrap
from crosstile.drawing.theme import EDGE, WASH
from crosstile.phrasing import listing
from crosstile.plots.captions import captions, value_writer
from crosstile.plots.facets import require_panels
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.shaded import Cutoff, Shaded, legend
from crosstile.plots.splitting import X, Y
from crosstile.plots.tiling import Tiling
from crosstile.stats.loglinear.fit import loglinear
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table

_GAP = 10
_LINE = 16
_SMALLEST_PANEL = 70


def mosaic_matrix(
    table: Table,
    *,
    residual: str = "pearson",
    shading: str = "friendly",
    cutoff: Cutoff = 2,
    title: str | None = None,
    width: float = 820,
) -> Figure:
    """The mosaic of each pair of variables, summed over the rest and shaded for their independence.

    The diagonal shows each variable's own counts. The arguments are as for `mosaic`.

    >>> import crosstile as ct
    >>> ct.mosaic_matrix(ct.datasets.titanic())
    <Figure: Mosaics of each pair of Class, Sex, Age and Survived>
    """
    names = require_table(table, "mosaic_matrix", 2).names
    require_panels(len(names) ** 2)
    if shading == "max" or shading in names:
        raise ValueError(
            "The pairs share one legend, so shading is 'friendly', 'stepped', 'continuous' or 'none'."
        )
    pairs = {
        pair: Shaded(loglinear(table.margin(*dict.fromkeys(pair))), residual, shading, cutoff)
        for pair in product(names, repeat=2)
    }

    def draw(side: float) -> Scene:
        size = Size(side, side, inner=True)
        panels = [
            _panel(shaded, size, down == names[0], across == names[0])
            for (down, across), shaded in pairs.items()
        ]
        # The names are panels of their own, so that they line up however much room their levels take.
        rows = [
            [_name(name, side, True), *panels[i * len(names) : (i + 1) * len(names)]]
            for i, name in enumerate(names)
        ]
        heads = [Scene(0, 0), *(_name(name, side, False) for name in names)]
        return grid([*heads, *chain(*rows)], len(names) + 1, _GAP)

    room = plot_size(width).width
    side = max(room / len(names) - 24, _SMALLEST_PANEL)
    scene = draw(max(side - (draw(side).width - room) / len(names), _SMALLEST_PANEL))
    # The legend must explain every kind of mark that any pair has.
    two_way = [shaded for shaded in pairs.values() if shaded.table.ndim == 2]
    fullest = max(two_way, key=lambda shaded: (np.isnan(shaded.residuals).any(), not shaded.observed.all()))
    key = legend(fullest, room, caption="Each pair is shaded for its own independence, summed over the rest.")
    return Figure(finished(scene, title, key), f"Mosaics of each pair of {listing(names)}")


def _name(name: str, side: float, upright: bool) -> Scene:
    lines = wrap(name, side, 3, bold=True)
    across, depth = (np.arange(len(lines)) + 0.5) * _LINE, len(lines) * _LINE - _GAP / 2
    if upright:
        return Scene(depth, side, [texts(across, side / 2, lines, bold=True, upright=True)])
    return Scene(side, depth, [texts(side / 2, across, lines, bold=True)])


def _panel(shaded: Shaded, size: Size, top_row: bool, left_column: bool) -> Scene:
    diagonal = shaded.table.ndim == 1
    # Rows must line up across a row of panels, so the diagonal is spaced as its neighbours are.
    sizes = shaded.observed[:, None] if diagonal else shaded.observed
    tiling = Tiling.of(shaded, sizes, [Y, X], size)
    rows = replace(tiling.labels(0, far=False), title="")
    columns = rows if diagonal else replace(tiling.labels(1, far=False), title="")
    frame = PlotArea(size, left=[rows] * left_column, top=[columns] * top_row)
    if diagonal:
        start, extent = rows.start * size.width, (rows.end - rows.start) * size.width
        paints = Paints([Paint(WASH, EDGE, 0.8)], np.zeros(len(start), dtype=int))
        tiles = rects(start, start, extent, extent, paints, shaded.link)
    else:
        tiles = tiling.tiles(frame)
    inside = captions(tiles, value_writer(shaded, True))
    return frame.scene([tiles, tiling.zeros(frame, tiles, shaded.observed), *inside])
