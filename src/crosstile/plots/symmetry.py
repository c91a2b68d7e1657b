"""The picture of a test of symmetry."""

from collections.abc import Callable
from typing import Any

from crosstile.checks import require_choice
from crosstile.drawing.figure import Figure
from crosstile.plots.mosaic import mosaic
from crosstile.plots.tile import tile
from crosstile.stats.loglinear.square_models import symmetric_fit
from crosstile.stats.raters.symmetry import Symmetry
from crosstile.stats.two_way import pooled

_DISPLAYS: dict[str, Callable[..., Figure]] = {"mosaic": mosaic, "tile": tile}


def plot_symmetry(result: Symmetry, kind: str = "mosaic", **options: Any) -> Figure:
    """The table over all strata, shaded by how each cell departs from its mirror image.

    `kind` is "mosaic", or "tile", in which mirrored cells face each other across the diagonal. Takes
    the options of that plot.
    """
    require_choice("kind", kind, _DISPLAYS)
    return _DISPLAYS[kind](symmetric_fit(pooled(result.table)), **options)
