"""Boxes on jittered points."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from crosstile import limits, phrasing
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.scene import Scene, paragraph, stack
from crosstile.drawing.theme import MUTED
from crosstile.plots.display import finished, plot_size
from crosstile.plots.distributions import MOST_POINTS, boxes, boxes_height, thinning_note
from crosstile.plots.facets import facets
from crosstile.stats.samples import Grouped
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.frames import Frame, is_numeric
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable
from crosstile.tables.weights import read_weights


def box_plot(
    data: Any,
    value: str | Sequence[str] | None = None,
    by: str | None = None,
    *,
    weights: Any = None,
    title: str = "",
    width: float = 720,
    height: float | None = None,
) -> Figure:
    """The median and quartiles of a number in each group, over the cases as jittered points.

    Whiskers reach the furthest case within 1.5 box lengths of the box.

    Args:
        data: A frame.
        value: A numeric column, or a list of them for a panel each. By default, all of them.
        by: The column that gives the groups.
        weights: Frequencies, as a column's name or an array.

    >>> import crosstile as ct
    >>> ct.box_plot(ct.datasets.pima(), "glu", by="type")
    <Figure: Box plot of glu by type>
    """
    if isinstance(data, Table):
        raise TypeError("box_plot needs a frame with a row per case. Use table.to_cases() for one.")
    frame = Frame(data)
    names = _value_names(frame, value, [by, weights])
    everyone = Encoded(np.zeros(len(frame), np.int8), Variable("", ("All",)))
    codes, groups = everyone if by is None else encode(frame[by], str(by))
    if len(groups) > limits.PANELS:
        raise ValueError(
            f"{by!r} has {len(groups):,} groups, and a box plot has at most {limits.PANELS}. "
            "Merge groups first, or cut a number into bins, as with pandas.qcut."
        )
    frequencies = read_weights(frame, weights)
    panels = [Grouped.of(name, frame.numbers(name), codes, groups, frequencies) for name in names]
    if not any(sample.total for panel in panels for sample in panel.samples):
        raise ValueError("There is nothing to draw: no row has both a value and a group.")
    several = len(panels) > 1
    size = plot_size(width, boxes_height(panels[0]) * (0.7 if several else 1) if height is None else height)
    most = MOST_POINTS // min(len(panels), 3)

    def draw(position: int, area: Size) -> Scene:
        return boxes(replace(panels[position], name=""), replace(area, height=size.height), most=most).scene()

    plot = facets(names, draw, size.width, narrowest=170) if several else boxes(panels[0], size).scene()
    lost = [
        f"{phrasing.counted(panel.missing, 'case')} for {panel.name}" for panel in panels if panel.missing
    ]
    remarks = [
        f"Left out as missing or infinite: {phrasing.listing(lost)}." if lost else "",
        max(thinning_note(panel, most) for panel in panels),
    ]
    below = stack([paragraph(remark, size.width, MUTED, SMALL_TEXT) for remark in remarks], gap=2)
    description = f"Box plot of {phrasing.listing(names)}" + ("" if by is None else f" by {by}")
    return Figure(finished(plot, title, below), description)


def _value_names(frame: Frame, value: str | Sequence[str] | None, others: Sequence[Any]) -> list[str]:
    if value is None:
        taken = [other for other in others if isinstance(other, str)]
        value = [name for name in frame.names if name not in taken and is_numeric(frame[name])]
    names = [str(value)] if isinstance(value, str | int) else list(map(str, value))
    if not names:
        raise ValueError(
            f"There is no numeric column to draw among {phrasing.listing(map(repr, frame.names))}."
        )
    return names
