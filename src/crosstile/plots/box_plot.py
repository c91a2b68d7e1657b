"""Boxes on jittered points."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crosstile import limits, phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.scene import Scene
from crosstile.plots.distributions import MOST_POINTS, boxes, boxes_height, thinning_note
from crosstile.plots.facets import facets
from crosstile.plots.finishing import finished, plot_size
from crosstile.stats.numeric.measurements import Features, Measurements
from crosstile.stats.numeric.samples import Grouped
from crosstile.tables.frames import Frame
from crosstile.tables.weights import read_weights, weights_name


def box_plot(
    data: Any,
    features: Features = None,
    by: str | None = None,
    *,
    weights: Any = None,
    title: str | None = None,
    width: float = 720,
    height: float | None = None,
) -> Figure:
    """The median and quartiles of a number in each group, over the cases as jittered points.

    Whiskers reach the furthest case within 1.5 box lengths of the box.

    Args:
        data: A frame.
        features: A numeric column, or a list of them for a panel each. By default, all of them.
        by: The column that gives the groups.
        weights: Frequencies, as a column's name or an array.

    >>> import crosstile as ct
    >>> ct.box_plot(ct.datasets.pima(), "glu", by="type")
    <Figure: Box plot of glu by type>
    """
    cases = Measurements.read(data, features, by, besides=weights_name(weights))
    names, groups = cases.names, cases.classes
    if len(groups) > limits.PANELS:
        raise ValueError(
            f"{by!r} has {len(groups):,} groups, and a box plot has at most {limits.PANELS}. "
            "Merge groups first, or cut a number into bins, as with pandas.qcut."
        )
    panels = feature_panels(cases, read_weights(Frame(data), weights))
    several = len(panels) > 1
    size = plot_size(width, height, boxes_height(panels[0]) * (0.7 if len(panels) > 3 else 1))
    most = MOST_POINTS // min(len(panels), 3)

    def draw(position: int, area: Size) -> Scene:
        return boxes(replace(panels[position], name=""), replace(area, height=size.height), most=most).scene()

    plot = facets(names, draw, size.width, narrowest=170) if several else boxes(panels[0], size).scene()
    remarks = [left_out_note(panels), max(thinning_note(panel, most) for panel in panels)]
    below = small_print(remarks, size.width)
    description = f"Box plot of {phrasing.listing(names)}" + ("" if by is None else f" by {by}")
    return Figure(finished(plot, title, below), description)


def feature_panels(cases: Measurements, weights: Array | None = None) -> list[Grouped]:
    """Each column by class, from every row that has its value and a class."""
    if len(cases.names) > limits.PANELS:
        raise ValueError(
            f"There are {len(cases.names):,} numeric columns, and a figure has at most {limits.PANELS} "
            "panels. Name the columns to draw."
        )
    panels = [cases.grouped(column, weights) for column in range(len(cases.names))]
    if not any(sample.total for panel in panels for sample in panel.samples):
        raise ValueError("There is nothing to draw: no row has both a value and a class.")
    return panels


def left_out_note(panels: Sequence[Grouped]) -> str:
    lost = [f"{phrasing.counted(p.missing, 'case')} for {p.name}" for p in panels if p.missing]
    return f"Left out as missing or infinite: {phrasing.listing(lost, most=8)}." if lost else ""
