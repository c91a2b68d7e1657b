"""The picture of a test of symmetry."""

from typing import Any

from crosstile.drawing.figure import Figure
from crosstile.plots.mosaic import mosaic
from crosstile.stats.square_models import symmetric_fit
from crosstile.stats.symmetry import SymmetryResult
from crosstile.stats.two_way import pooled


def plot_symmetry(result: SymmetryResult, **options: Any) -> Figure:
    """The mosaic over all strata, shaded by how each cell departs from its mirror image.

    Takes the options of `mosaic`.
    """
    return mosaic(symmetric_fit(pooled(result.table)), **options)
