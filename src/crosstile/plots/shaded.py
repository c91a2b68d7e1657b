"""A fit as the displays of a table see it: residuals, paints, links and legend, worked out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crosstile import limits
from crosstile.arrays import Array
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import SMALL_TEXT, Link, Mark, Paint, Paints, points
from crosstile.drawing.scene import Scene, flow, paragraph, stack
from crosstile.drawing.theme import MUTED, NEUTRAL, PAPER
from crosstile.phrasing import require_choice
from crosstile.plots import shading as shadings
from crosstile.stats.cellfit import CellFit
from crosstile.stats.residuals import RESIDUAL_NAMES
from crosstile.tables.table import Table


def require_drawable(
    table: Table, advice: str = "Sum over a variable with .margin(), slice with .select()"
) -> None:
    if table.size > limits.PLOT_CELLS:
        largest = max(table.variables, key=len)
        raise ValueError(
            f"This table has {table.size:,} cells, and a plot shows at most {limits.PLOT_CELLS:,}. "
            f"{advice}, or merge the {len(largest):,} "
            f"levels of {largest.name!r} with .collapse() or .bin()."
        )


@dataclass(frozen=True)
class Shaded:
    fit: CellFit
    residual: str = "pearson"
    scheme: str = "friendly"
    """One of the schemes, or the name of a variable to colour by."""
    cutoff: float = 2

    def __post_init__(self) -> None:
        require_drawable(self.table)
        require_choice("residual", self.residual, RESIDUAL_NAMES)
        require_choice("shading", self.scheme, [*shadings.SCHEMES, *self.table.names])
        shadings.require_cutoff(self.cutoff)

    @property
    def table(self) -> Table:
        return self.fit.table

    @property
    def observed(self) -> Array:
        return self.table.counts

    @property
    def expected(self) -> Array:
        return self.fit.expected.counts

    @property
    def residuals(self) -> Array:
        return self.fit.residuals_of(self.residual).values

    @cached_property
    def link(self) -> Link:
        labels = {variable.name: variable.labels for variable in self.table.variables}
        residual = f"{RESIDUAL_NAMES[self.residual]} residual"
        return Link(labels, {"Observed": self.observed, "Expected": self.expected, residual: self.residuals})

    @cached_property
    def shading(self) -> shadings.Shading:
        if self.scheme in shadings.RESIDUAL_SCHEMES:
            return shadings.by_residual(self.residuals, self.scheme, (self.cutoff, 2 * self.cutoff))
        if self.scheme == "none":
            return shadings.unshaded(self.table.size)
        positions = np.indices(self.table.shape)[self.table.axis(self.scheme)]
        return shadings.by_level(self.table.variable(self.scheme), positions)

    def paints(self, area: float) -> Paints:
        """A paint per cell, for a plotting area of so many square pixels."""
        return shadings.for_density(self.shading.paints, area / self.table.size)

    def zero_marks(self, x: Array, y: Array, sizes: Array, area: float) -> Mark:
        """A small ring, in the cell's own colour, at each place where `sizes` is zero."""
        empty = np.flatnonzero(sizes == 0)
        radius = round(float(np.clip(np.sqrt(area / sizes.size) / 9, 0.8, 3.5)), 1)
        paints = self.shading.paints
        inks = [MUTED if paint.fill in (NEUTRAL, PAPER) else paint.fill for paint in paints.palette]
        rings = [Paint(PAPER, ink, round(radius / 2.4, 1)) for ink in inks]
        return points(
            x[empty], y[empty], Paints(rings, paints.index[empty]), radius, link=self.link, keys=empty
        )


def legend(panels: Sequence[Shaded], width: float, extras: Sequence[Scene] = ()) -> Scene:
    """The key to the colours, then the model and its test, for one or more panels shaded alike."""
    first = panels[0]
    keys = [first.shading.legend(width), *extras]
    if first.scheme in shadings.RESIDUAL_SCHEMES:
        keys.insert(
            0, paragraph(f"{RESIDUAL_NAMES[first.residual]} residual", width, size=SMALL_TEXT, bold=True)
        )
        if any(np.isnan(panel.residuals).any() for panel in panels):
            reason = "fitted exactly" if all(panel.expected.all() for panel in panels) else "none expected"
            keys.append(swatch(f"no residual: {reason}", shadings.UNDEFINED))
    if not all(panel.observed.all() for panel in panels):
        keys.append(swatch("no cases", Paint(PAPER, MUTED, 1.5), "circle"))
    test = first.fit.test.text if len(panels) == 1 else "Fitted in each panel"
    notes = [f"Model {first.fit.model}.  {test}.", first.table.missing_note]
    lines = [paragraph(note, width, MUTED, SMALL_TEXT) for note in notes]
    return stack([flow([key for key in keys if key.height], width, gap=14), *lines], gap=3)
