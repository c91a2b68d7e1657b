"""Rootograms side by side: of several families fitted to one sample, or of several samples."""

from typing import Unpack

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.scene import Scene
from crosstile.phrasing import number
from crosstile.plots.display import DisplayOptions
from crosstile.plots.facets import facets
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.rootogram import rootogram, rootogram_display
from crosstile.plots.shaded import Shaded, legend
from crosstile.stats.counts.comparison import FamilyComparison, SampleComparison


def plot_families(
    result: FamilyComparison,
    *,
    style: str = "hanging",
    confidence: float = 0.95,
    title: str | None = None,
    width: float = 900,
) -> Figure:
    """A rootogram for each family, on one scale, from the lowest AIC up."""
    fits, room = list(result.fits.values()), plot_size(width).width
    display, panels = rootogram_display(style, confidence), Shaded.on_one_scale([Shaded(fit) for fit in fits])

    def draw(position: int, size: Size) -> Scene:
        return display.layout(panels[position], size)

    titles = [f"{fit.recipe.family.heading}, AIC {number(fit.aic, 1)}" for fit in fits]
    key = legend(panels[0], room, display.keys_for(panels[0]), "Each family is fitted by maximum likelihood.")
    scene = finished(facets(titles, draw, room, aspect=0.55, narrowest=230), title, key)
    return Figure(scene, f"Rootograms of {len(fits)} families fitted to {result.best.sample.name}")


def plot_samples(
    result: SampleComparison, *, style: str = "hanging", **options: Unpack[DisplayOptions]
) -> Figure:
    """A rootogram for each sample, against the distribution of all of them together."""
    options.setdefault("by", result.table.names[0])
    options.setdefault("width", 640 if result.table.shape[0] == 2 else 900)
    return rootogram(result, style=style, **options)
