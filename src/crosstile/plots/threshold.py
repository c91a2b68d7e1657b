"""The ROC curve and the score histogram of one subgroup, laid out once so that a cut can move over them."""

from dataclasses import replace

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print, swatch
from crosstile.drawing.marks import Link, Mark, Paint, Paints, paths
from crosstile.drawing.scene import Scene, flow, stack
from crosstile.drawing.theme import MUTED, SPECK, category
from crosstile.plots import curves, distributions
from crosstile.plots.roc import CUT_LINE, by_class, cut_line, score_bounds
from crosstile.stats.classifiers.roc import Roc
from crosstile.stats.classifiers.roc_arithmetic import SortedScores

_CHEAPEST = Paint(stroke=MUTED, width=1.8)
_EVERYONE = Paint(stroke=SPECK, width=1.5)
_RIGHT, _WRONG = 0.2, 0.75


def score_edges(result: Roc) -> Array:
    """Bins over all scores; over all but the furthest, if those few would squeeze the rest together."""
    data = by_class(result, result.sorted_scores)
    ends = np.array([sample.quantiles([0.01, 0.99]) for sample in data.samples if sample.total])
    squeezed = 0 < np.ptp(ends) < np.ptp(data.span) / 3
    return distributions.bin_edges(data, (ends.min(), ends.max()) if squeezed else score_bounds(result))


def _over(still: Scene, origin: tuple[float, float], marks: list[Mark]) -> Scene:
    return replace(still, marks=[*still.marks, *(mark.moved(*origin) for mark in marks)])


class MovingCurve:
    """A subgroup's ROC curve, over that of all cases."""

    def __init__(self, result: Roc, part: SortedScores, size: Size) -> None:
        roc, self._part = curves.CURVES["roc"], part
        layers = roc.layers([part], size)
        self._axes = layers.axes
        keys = [swatch("threshold", curves.CUT_POINT, "circle"), swatch("lowest cost", _CHEAPEST, "circle")]
        if part is not result.sorted_scores and not result.sorted_scores.reason:
            everyone = curves.drawn_line(layers.axes, roc.line(result.sorted_scores), _EVERYONE)
            layers = replace(layers, marks=[everyone, *layers.marks])
            keys.append(swatch("all cases", _EVERYONE, "line"))
        plot = layers.scene()
        self._origin, self._still = plot.origin, stack([plot, flow(keys, size.width)], gap=4)

    def at(self, cut: float, cheapest: float) -> Figure:
        marks = [
            curves.CURVES["roc"].point(self._axes, self._part, cheapest, _CHEAPEST, 9),
            curves.CURVES["roc"].point(self._axes, self._part, cut),
        ]
        description = f"ROC curve, AUC {phrasing.number(self._part.area[0], 3)}"
        return Figure(_over(self._still, self._origin, marks), description)


class MovingHistogram:
    """Each class's scores, parted by the cut into the four cells of the confusion matrix."""

    def __init__(self, result: Roc, part: SortedScores, edges: Array, size: Size) -> None:
        self._data = data = by_class(result, part)
        layers = distributions.histograms(data, size, edges)
        self._axes: Axes = layers.axes
        self._x = self._axes.x(edges.repeat(2))
        self._y = np.array([self._axes.y(np.pad(s.histogram(edges).repeat(2), 1)) for s in data.samples])
        self._keys = np.arange(4) if result.positive_at else np.arange(4)[::-1]
        plot = self._axes.scene(layers.marks[len(data.samples) :])
        keys = [
            distributions.group_legend(data, size.width),
            swatch("threshold; errors have the stronger colour", CUT_LINE, "line", size.width - 24),
        ]
        if data.span[0] < edges[0] or data.span[1] > edges[-1]:
            keys.append(small_print(["The end bins also hold the scores beyond them."], size.width))
        self._origin, self._still = plot.origin, stack([plot, flow(keys, size.width)], gap=4)

    def at(self, cut: float, link: Link) -> Figure:
        line = cut_line(self._axes, cut)
        sides = np.array([np.minimum(self._x, line.x[0]), np.maximum(self._x, line.x[0])])
        # Corners beyond the cut collapse onto it, at the foot of the plot or the height of its own bin.
        split = int(np.clip(self._x.searchsorted(line.x[0]), 1, len(self._x) - 1))
        corners = np.arange(len(self._x))
        nearest = np.array([np.minimum(corners, split), np.maximum(corners, split - 1)])
        y = self._y[:, nearest].reshape(4, -1)
        y[:, [0, -1]] = self._axes.height
        # Errors come last in the palette, so they are drawn on top and keep their class's colour.
        palette = [Paint(category(i), opacity=opacity) for opacity in (_RIGHT, _WRONG) for i in (0, 1)]
        paints = Paints(palette, np.array([0, 2, 3, 1]))
        cells = paths(np.tile(sides, (2, 1)), y, paints, closed=True, link=link, keys=self._keys)
        description = f"Histograms of {self._data.name} by {self._data.groups.name}"
        return Figure(_over(self._still, self._origin, [cells, line]), description)
