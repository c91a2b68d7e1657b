"""What all displays of a table share: their options, the fit, the title, the legend and `.cells`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import pandas as pd

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import MARGIN, Figure
from crosstile.drawing.marks import Rects
from crosstile.drawing.scene import Scene, paragraph, stack
from crosstile.phrasing import count
from crosstile.plots.shaded import Shaded, legend, require_drawable
from crosstile.stats.cellfit import CellFit
from crosstile.stats.loglinear import loglinear
from crosstile.stats.shapes import require_table
from crosstile.stats.terms import Model
from crosstile.tables.table import Table

TILES = "tiles"
"""The name of the mark that `.cells` describes."""


class DisplayOptions(TypedDict, total=False):
    """The options of every display of a table.

    model: The loglinear model behind the shading; mutual independence by default.
    residual: "pearson" (the default), "deviance" or "adjusted".
    shading: "friendly" (the default), "stepped", "continuous", "none", or a variable to colour by.
    cutoff: Colour deepens at this residual and at twice it; 2 by default.
    title: A heading.
    width: The figure's width in pixels.
    height: The plotting area's height in pixels; labels and legend add to it.
    """

    model: Model | None
    residual: str
    shading: str
    cutoff: float
    title: str
    width: float
    height: float


@dataclass(frozen=True)
class Display:
    """One way to draw a shaded table. `layout` leaves out the legend, to which `keys` add."""

    name: str
    layout: Callable[[Shaded, Size], Scene]
    keys: Sequence[Scene] = ()
    aspect: float = 0.6
    """The plotting area's height, as a share of the figure's width."""

    def describe(self, table: Table) -> str:
        return f"{self.name} of {' by '.join(table.names)}, {count(table.total)} cases"

    def __call__(
        self,
        source: Table | CellFit,
        *,
        model: Model | None = None,
        residual: str = "pearson",
        shading: str = "friendly",
        cutoff: float = 2,
        title: str = "",
        width: float = 720,
        height: float | None = None,
    ) -> Figure:
        shaded = Shaded(self._fit(source, model), residual, shading, cutoff)
        size = plot_size(width, width * self.aspect if height is None else height)
        scene = finished(self.layout(shaded, size), title, legend([shaded], size.width, self.keys))
        return Figure(scene, self.describe(shaded.table), partial(_cells, shaded))

    def _fit(self, source: Table | CellFit, model: Model | None) -> CellFit:
        if isinstance(source, CellFit) and model is None:
            return source
        table = require_table(source.table if isinstance(source, CellFit) else source, self.name.lower())
        require_drawable(table)
        return loglinear(table, "mutual" if model is None else model)


def plot_size(width: float, height: float) -> Size:
    """The room inside a figure of the size that a user asked for."""
    if not (240 <= width <= 10_000 and 60 <= height <= 10_000):
        raise ValueError(
            f"Sizes are in pixels, from 240 wide and 60 high up to 10,000; got {width:g} by {height:g}."
        )
    return Size(width - 2 * MARGIN, height)


def finished(plot: Scene, title: str, *below: Scene) -> Scene:
    """A plot under its title, over its legend and notes."""
    return stack([paragraph(title, plot.width, size=16, bold=True, most=3), plot, *below], gap=10)


def _cells(shaded: Shaded, scene: Scene) -> pd.DataFrame:
    tiles = next(mark for mark in scene.marks if isinstance(mark, Rects) and mark.name == TILES)
    return shaded.table.to_frame(
        observed=shaded.observed,
        expected=shaded.expected,
        residual=shaded.residuals,
        x=tiles.x,
        y=tiles.y,
        width=tiles.width,
        height=tiles.height,
    )
