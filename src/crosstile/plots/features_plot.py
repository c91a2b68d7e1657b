"""A panel for each numeric column, with its distribution in each class."""

from dataclasses import replace
from typing import Any

import numpy as np

from crosstile import phrasing
from crosstile.checks import require_choice
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.scales import Linear
from crosstile.drawing.scene import Scene
from crosstile.plots.box_plot import box_plot, feature_panels, left_out_note
from crosstile.plots.distributions import densities, group_legend, histograms
from crosstile.plots.facets import facets
from crosstile.plots.finishing import finished, plot_size
from crosstile.stats.numeric.measurements import Features, Measurements


def features_plot(
    data: Any,
    features: Features = None,
    by: str | None = None,
    *,
    kind: str = "density",
    title: str | None = None,
    width: float = 820,
    height: float | None = None,
) -> Figure:
    """Each numeric column by class, to see which ones tell the classes apart.

    A panel uses every row that has its value and a class. Every class has the same area, whatever its size.

    Args:
        data: A frame.
        features: The numeric columns; by default all of them.
        by: The column that gives the classes.
        kind: "density", "histogram", or "box" for boxes on jittered points.
        height: Of each panel's plotting area.

    >>> import crosstile as ct
    >>> ct.features_plot(ct.datasets.pima(), ["glu", "bmi"], by="type")
    <Figure: Distributions of glu and bmi by type>
    """
    require_choice("kind", kind, ["density", "histogram", "box"])
    if kind == "box":
        return box_plot(data, features, by, title=title, width=width, height=height)
    size = plot_size(width, height, 110)
    cases = Measurements.read(data, features, by)
    panels = feature_panels(cases)

    def draw(position: int, area: Size) -> Scene:
        area = replace(area, height=height or min(area.height, 220))
        panel = replace(panels[position], name="")
        layers = densities(panel, area) if kind == "density" else histograms(panel, area, shares=True)
        # Heights are on a scale of each panel's own, so numbers beside them would only take room.
        return Axes(area, layers.axes.x_scale, Linear("", 0, 1, {})).scene(layers.marks)

    plot = facets(cases.names, draw, size.width, aspect=0.62, narrowest=170)
    everyone = replace(cases, values=np.zeros((len(cases), 1))).grouped(0)
    legend = [] if by is None else [group_legend(everyone, size.width)]
    remarks = [
        "Each class is drawn with the same area, whatever its size." * (by is not None),
        left_out_note(panels),
        *cases.notes,
    ]
    description = f"Distributions of {phrasing.listing(cases.names)}" + ("" if by is None else f" by {by}")
    return Figure(finished(plot, title, *legend, small_print(remarks, size.width)), description)
