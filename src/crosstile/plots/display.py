"""What all displays of a table share: their options, the fit, panels, title, legend and `.cells`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypedDict

import numpy as np
import pandas as pd

from crosstile.checks import require_choice, unknown
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import Paint, Rects, rects
from crosstile.drawing.scene import Scene
from crosstile.plots.facets import Stratum, facets, split_by
from crosstile.plots.finishing import finished, no_cases, plot_size
from crosstile.plots.panelled import described
from crosstile.plots.shaded import Cutoff, Shaded, legend, require_drawable
from crosstile.stats.cellfit import CellFit
from crosstile.stats.loglinear.fit import loglinear
from crosstile.stats.loglinear.terms import Model, model_name, read_terms
from crosstile.stats.shapes import require_table
from crosstile.stats.two_way import By
from crosstile.tables.table import Table

TILES = "tiles"
"""The name of the mark that `.cells` describes."""


class DisplayOptions(TypedDict, total=False):
    """The options of every display of a table.

    model: The loglinear model behind the shading; mutual independence by default.
    residual: "pearson" (the default), "deviance" or "adjusted".
    shading: "friendly" (the default), "stepped", "continuous", "max", "none", or a variable to colour by.
    cutoff: Colour deepens at this residual and at twice it, or at each of a pair; 2 by default.
    by: One or more variables, for a panel per stratum. The model is fitted within each.
    scale: "shared" (the default) gives a case the same area in every panel; "free" fills each panel.
    title: A heading.
    width: The figure's width in pixels.
    height: The plotting area's height in pixels; labels and legend add to it.
    """

    model: Model | None
    residual: str
    shading: str
    cutoff: Cutoff
    by: By
    scale: str
    title: str | None
    width: float
    height: float


@dataclass(frozen=True)
class Display:
    """One way to draw a shaded table. `layout` leaves out the legend, to which `keys` add."""

    name: str
    layout: Callable[[Shaded, Size], Scene]
    keys: Sequence[Scene] | Callable[[Shaded], Sequence[Scene]] = ()
    aspect: float = 0.6
    """The plotting area's height, as a share of the figure's width."""
    response: bool = False
    """Whether the last variable is an outcome: by default it gives the colours, and is tested on the rest."""
    draws_fit: bool = False
    """Whether shapes or values show the model, so that the legend must name it whatever the colours."""

    def describe(self, table: Table) -> str:
        return described(self.name, table)

    def keys_for(self, shaded: Shaded) -> Sequence[Scene]:
        return self.keys(shaded) if callable(self.keys) else self.keys

    def __call__(
        self,
        source: Table | CellFit,
        *,
        model: Model | None = None,
        residual: str = "pearson",
        shading: str | None = None,
        cutoff: Cutoff = 2,
        by: By = None,
        scale: str = "shared",
        title: str | None = None,
        width: float | None = None,
        height: float | None = None,
        **others: object,
    ) -> Figure:
        for name in others:
            raise TypeError(*unknown("option", name, DisplayOptions.__annotations__).args)
        require_choice("scale", scale, ["shared", "free"])
        table = require_table(source.table if isinstance(source, CellFit) else source, self.name.lower())
        require_drawable(table)
        inner, outer = split_by(table, by)
        fit = (
            source if isinstance(source, CellFit) and model is None else self._fit(table, model, inner, outer)
        )
        modelled = isinstance(source, CellFit) or model is not None
        default = inner[-1] if self.response and not modelled else "friendly"
        shaded = Shaded(fit, residual, shading or default, cutoff)
        outcome = self.response and shaded.scheme == inner[-1]
        caption = None if modelled or outcome or self.draws_fit or shaded.by_residual else ""

        width = (900 if outer else 720) if width is None else width
        size = plot_size(width, height, aspect=self.aspect)
        panels = shaded.panels(outer, shared=scale == "shared") if outer else [shaded]
        plot = self._grid(panels, size.width, height, len(table.variable(outer[-1]))) if outer else None
        key = legend(shaded, size.width, self.keys_for(panels[0]), caption)
        scene = finished(plot or self.layout(shaded, size), title, key)
        return Figure(scene, self.describe(table), partial(_cells, shaded, panels))

    def _fit(self, table: Table, model: Model | None, inner: Sequence[str], outer: Sequence[str]) -> CellFit:
        """Fitting a model in each stratum is fitting it once, with the strata in every term."""
        model = ("joint" if self.response else "mutual") if model is None else model
        terms = read_terms(model, inner if model_name(model) else table.names)
        return loglinear(table, [(*term, *outer) for term in terms or [()]])

    def _grid(self, panels: Sequence[Shaded], width: float, height: float | None, run: int) -> Scene:
        def draw(position: int, size: Size) -> Scene:
            size = size if height is None else Size(size.width, height, inner=True)
            return (
                self.layout(panels[position], size)
                if panels[position].observed.any()
                else empty(position, size)
            )

        def empty(position: int, size: Size) -> Scene:
            nothing = np.zeros(panels[position].table.size)
            return no_cases(size, rects(nothing, 0, 0, 0, Paint(), name=TILES))

        titles = [Stratum(dict(panel.stratum), panel.table).counted_title for panel in panels]
        narrowest = float(np.clip(38 * np.sqrt(panels[0].table.size), 100, 420))
        return facets(titles, draw, width, self.aspect + 0.2, narrowest, run if len(panels) > run else 1)


def _cells(shaded: Shaded, panels: Sequence[Shaded], scene: Scene) -> pd.DataFrame:
    tiles = [mark for mark in scene.marks if isinstance(mark, Rects) and mark.name == TILES]
    order = np.argsort(np.concatenate([panel.cells for panel in panels]))
    geometry = {
        name: np.concatenate([getattr(mark, name) for mark in tiles])[order]
        for name in ("x", "y", "width", "height")
    }
    return shaded.table.to_frame(
        observed=shaded.observed, expected=shaded.expected, residual=shaded.residuals, **geometry
    )
