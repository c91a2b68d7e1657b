"""Cases in a plane, over the regions in which a rule predicts each class."""

from collections.abc import Callable

import numpy as np

from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import ROWS, Mark, Paint, points
from crosstile.drawing.regions import regions
from crosstile.drawing.scales import Linear
from crosstile.drawing.theme import INK, category
from crosstile.plots.cases import CROWDED
from crosstile.stats.numeric.measurements import Measurements
from crosstile.tables.variable import Variable

BOUNDARY = Paint(stroke=INK, width=1.6)
_RING = Paint(stroke=INK, width=1.1)
WRONG_KEY = swatch("predicted wrongly", _RING, "circle")

_MOST_CLASSES = 18
"""As many as there are pairs of a colour and a shape."""


def require_tellable(classes: Variable) -> None:
    if len(classes) > _MOST_CLASSES:
        raise ValueError(
            f"There are {len(classes):,} classes, and a plot can tell at most {_MOST_CLASSES} apart. "
            "Merge classes, or keep some."
        )


def wash(position: int) -> Paint:
    """The paint of the region in which a class is predicted."""
    return Paint(category(position), opacity=0.14)


def plane(cases: Measurements, size: Size, equal: bool = False) -> Axes:
    x, y = (Linear.around(name, column) for name, column in zip(cases.names, cases.values.T, strict=True))
    return Axes(size, x, y, equal=equal)


def class_regions(
    axes: Axes, classify: Callable[[Array], Array], classes: int, cells: int = 200
) -> list[Mark]:
    """`classify` takes a row per point, in the units of the axes, and gives the positions of classes."""
    across, up = axes.x_scale, axes.y_scale
    assert isinstance(across, Linear) and isinstance(up, Linear)

    def rule(x: Array, y: Array) -> Array:
        first = across.low + x * ((across.high - across.low) / axes.width)
        return classify(np.array([first, up.high - y * ((up.high - up.low) / axes.height)]).T)

    return regions(rule, axes.width, axes.height, [wash(k) for k in range(classes)], BOUNDARY, cells)


def rings(x: Array, y: Array, wrong: Array) -> list[Mark]:
    """A ring round each case that is predicted wrongly, unless the cases are too crowded for that."""
    shown = wrong.any() and len(wrong) <= CROWDED
    return [points(x[wrong], y[wrong], _RING, 7, name=ROWS)] if shown else []
