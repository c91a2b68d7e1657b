"""A fit as the displays of a table see it: residuals, paints, links and legend, worked out once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property

import numpy as np

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.drawing.legend import key_and_notes, swatch
from crosstile.drawing.marks import SMALL_TEXT, Link, Mark, Paint, Paints, points
from crosstile.drawing.scene import Scene, paragraph
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import MUTED, PAPER
from crosstile.plots import shading as shadings
from crosstile.plots.facets import strata
from crosstile.plots.finishing import require_few
from crosstile.plots.panelled import labels_of
from crosstile.stats.cellfit import CellFit
from crosstile.stats.residuals import RESIDUAL_NAMES
from crosstile.tables.doubts import shares_notes
from crosstile.tables.table import Table

Cutoff = float | Sequence[float]

SCHEMES = (*shadings.RESIDUAL_SCHEMES, "max", "none")


def require_drawable(
    table: Table, advice: str = "Sum over a variable with .margin(), slice with .select()"
) -> None:
    largest = max(table.variables, key=len)
    merge = f"merge the {len(largest):,} levels of {largest.name!r} with .collapse() or .bin()"
    require_few(table.size, "cells", f"{advice}, or {merge}.")


class Shaded:
    """`scheme` is one of SCHEMES, or the name of a variable to colour by."""

    def __init__(
        self, fit: CellFit, residual: str = "pearson", scheme: str = "friendly", cutoff: Cutoff = 2
    ) -> None:
        require_drawable(fit.table)
        require_choice("shading", scheme, [*SCHEMES, *fit.table.names])
        # The permutation test's cut-offs are for Pearson residuals.
        self.residual = "pearson" if scheme == "max" else residual
        self.fit, self.scheme, self.table = fit, scheme, fit.table
        self.observed, self.expected = fit.table.counts, fit.expected.counts
        self.residuals = fit.residuals_of(self.residual).values
        self.shading = self._shade(shadings.checked_cutoffs(cutoff))
        self.stratum: Mapping[str, str] = {}
        self.cells = np.arange(self.table.size)
        """Each cell's flat position in the fit's table."""
        self._peers: Sequence[Shaded] = ()
        self._gathered: dict[object, Array] = {}

    def _shade(self, cutoffs: tuple[float, float]) -> shadings.Shading:
        if self.scheme == "max":
            from crosstile.stats.inference.max_test import max_cutoffs

            return shadings.by_residual(self.residuals, "friendly", max_cutoffs(self.fit))
        if self.scheme in shadings.RESIDUAL_SCHEMES:
            return shadings.by_residual(self.residuals, self.scheme, cutoffs)
        if self.scheme == "none":
            return shadings.unshaded(self.table.size)
        positions = np.indices(self.table.shape)[self.table.axis(self.scheme)]
        return shadings.by_level(self.table.variable(self.scheme), positions)

    @property
    def by_residual(self) -> bool:
        return self.scheme in (*shadings.RESIDUAL_SCHEMES, "max")

    def panels(self, by: Sequence[str], shared: bool) -> list["Shaded"]:
        """A slice of this for each stratum, shaded as the whole is. `shared` makes them peers."""
        panels: list[Shaded] = []
        for stratum in strata(self.table.with_counts(self.cells.reshape(self.table.shape)), by):
            panel, cells = object.__new__(Shaded), stratum.table.counts
            vars(panel).update(
                fit=self.fit,
                scheme=self.scheme,
                residual=self.residual,
                stratum=stratum.labels,
                cells=cells.ravel(),
                table=stratum.table.with_counts(self.observed.flat[cells]),
                observed=self.observed.flat[cells],
                expected=self.expected.flat[cells],
                residuals=self.residuals.flat[cells],
                shading=shadings.Shading(self.shading.paints[cells.ravel()], self.shading.legend),
                _peers=(),
                _gathered={},
            )
            panels.append(panel)
        return self.on_one_scale(panels) if shared else panels

    @staticmethod
    def on_one_scale(panels: list["Shaded"]) -> list["Shaded"]:
        """Make these panels each other's peers."""
        for panel in panels:
            panel._peers, panel._gathered = panels, panels[0]._gathered
        return panels

    @property
    def peers(self) -> Sequence["Shaded"]:
        """The panels that share this one's scale, itself among them."""
        return self._peers or [self]

    def of_peers(self, values_of: Callable[..., Array], *arguments: Hashable) -> Array:
        """`values_of(peer, *arguments)` for every peer, end to end. Worked out once for them all."""
        if (key := (values_of, arguments)) not in self._gathered:
            self._gathered[key] = np.concatenate([np.ravel(values_of(p, *arguments)) for p in self.peers])
        return self._gathered[key]

    @property
    def largest_count(self) -> float:
        """In any panel on this one's scale."""
        return float(self.of_peers(_observed).max())

    @property
    def largest_total(self) -> float:
        """The most cases, observed or expected, in any panel on this one's scale."""
        return float(self.of_peers(_totals).max())

    @cached_property
    def link(self) -> Link:
        labels = {name: (label,) for name, label in self.stratum.items()}
        residual = f"{RESIDUAL_NAMES[self.residual]} residual"
        return Link(
            {**labels, **labels_of(self.table.variables)},
            {"Observed": self.observed, "Expected": self.expected, residual: self.residuals},
        )

    def paints(self, area: float) -> Paints:
        """A paint per cell, for a plotting area of so many square pixels."""
        return shadings.for_density(self.shading.paints, area / self.table.size)

    def zero_marks(self, x: Array, y: Array, sizes: Array, area: float) -> Mark:
        """A small ring, in the cell's own colour, at each place where `sizes` is zero."""
        empty = np.flatnonzero(sizes == 0)
        radius = round(float(np.clip(np.sqrt(area / sizes.size) / 9, 0.8, 3.5)), 1)
        rings = shadings.as_lines(self.shading.paints, round(radius / 2.4, 1), PAPER)
        return points(x[empty], y[empty], rings[empty], radius, link=self.link, keys=empty)


def _observed(shaded: Shaded) -> Array:
    return shaded.observed


def _totals(shaded: Shaded) -> Array:
    return np.array([shaded.observed.sum(), shaded.expected.sum()])


def model_lines(fit: CellFit, width: float) -> list[str]:
    """The model and its test: on one line of small text if that fits in `width`, and else on one each."""
    parts = [f"Model: {fit.model}.", f"{fit.test.text}."]
    return [line] if width_of(line := " ".join(parts), SMALL_TEXT) <= width else parts


def legend(shaded: Shaded, width: float, extras: Sequence[Scene] = (), caption: str | None = None) -> Scene:
    """The key to the colours, then `caption`: by default, the model and its test."""
    keys = [shaded.shading.legend(width), *extras]
    notes = (
        [*model_lines(shaded.fit, width), *shares_notes(shaded.table.counts)]
        if caption is None
        else [caption]
    )
    if shaded.by_residual:
        name = f"{RESIDUAL_NAMES[shaded.residual]} residual"
        keys.insert(0, paragraph(name, width, size=SMALL_TEXT, bold=True))
        if (np.isnan(shaded.residuals) & (shaded.observed > 0)).any():
            reason = "fitted exactly" if shaded.expected.all() else "none expected"
            keys.append(swatch(f"no residual: {reason}", shadings.UNDEFINED))
    if shaded.scheme == "max":
        notes.append("Cut-offs are the 90% and 99% points of the largest residual under the model.")
    if not shaded.observed.all():
        keys.append(swatch("no cases", Paint(PAPER, MUTED, 1.5), "circle"))
    return key_and_notes(keys, [*notes, shaded.table.missing_note], width)
