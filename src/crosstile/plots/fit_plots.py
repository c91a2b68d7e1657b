"""The pictures of tests: mosaics shaded by the model that was tested."""

from typing import Any, Protocol

from crosstile.drawing.figure import Figure
from crosstile.plots.mosaic import mosaic
from crosstile.stats.cellfit import CellFit
from crosstile.stats.inference.max_test import MaxTest


class HasFit(Protocol):
    @property
    def fit(self) -> CellFit: ...


def plot_fit(result: HasFit, **options: Any) -> Figure:
    """The mosaic, shaded by departures from independence. Takes the options of `ct.mosaic`."""
    return mosaic(result.fit, **options)


def plot_max_test(result: MaxTest, **options: Any) -> Figure:
    """The mosaic, shaded past the test's own cut-offs. Takes the options of `ct.mosaic`."""
    if result.df and "cutoff" not in options:
        options = {"shading": "max", "cutoff": result.cutoffs, **options}
    return mosaic(result, **options)
