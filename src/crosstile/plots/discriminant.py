"""A discriminant rule's picture: densities and cuts along one axis, or regions over two."""

from dataclasses import replace
from functools import partial

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, Paints, paths, rects, segments, texts
from crosstile.drawing.scales import Linear
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import EDGE, INK, category
from crosstile.plots.cases import (
    case_points,
    class_legend,
    overlap_remark,
    scattered,
    thinned,
    thinning_remark,
)
from crosstile.plots.class_map import BOUNDARY, WRONG_KEY, class_regions, plane, require_tellable, rings, wash
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.panelled import count_link
from crosstile.stats.numeric.discriminant import Discriminant
from crosstile.stats.numeric.normal_classes import Normals, fit_normals

_MOST_POINTS = 800
_STEPS = 160
_STILL_CELLS = 300

# Between these two, the log of the likelihood ratio is the value itself.
_BY_LOG_RATIO = Normals(np.array([[-0.5], [0.5]]), np.ones((1, 1, 1)))


class Stage:
    """All of the picture that stays put when the priors change: the axes, and the cases on them."""

    def __init__(self, result: Discriminant) -> None:
        require_tellable(result.classes)
        fit, labels = result.fit, result.classes.labels
        self.cases, self.normals = fit.cases, fit.normals
        self.on_axes, remark = len(result.features) > 2, ""
        if self.on_axes and result.kind == "quadratic" and len(labels) == 2:
            name = f"Quadratic score: log likelihood of {labels[1]} over {labels[0]}"
            self.cases = replace(fit.cases, names=(name,), values=np.diff(fit.apparent, axis=0).T)
            self.normals = _BY_LOG_RATIO
        elif self.on_axes:
            shares = result.explained[:2]
            names = [
                f"{axis} ({phrasing.percent(share)} of the separation)" for axis, share in shares.items()
            ]
            names = names if len(names) > 1 else ["LD1, the discriminant axis"]
            self.cases = replace(fit.cases, names=tuple(names), values=result.scores.to_numpy()[:, :2])
            self.normals = fit_normals(self.cases, result.kind).normals
            if result.kind == "quadratic" or len(labels) > 3:
                remark = "Regions are for these two axes alone; the rule uses more, so some cases differ."
        self.rows = thinned(self.cases.values, self.cases.codes, _MOST_POINTS)
        self.shown = self.cases.take(self.rows)
        self._laid_out: tuple[Size, Axes] | None = None
        if len(self.cases.names) == 1:
            self._x = Linear.around(self.cases.names[0], self.shown.values, pad=0.12)
            edges = np.linspace(self._x.low, self._x.high, _STEPS + 1)
            if self.normals is _BY_LOG_RATIO:
                remark = "Curves are smoothed from the cases."
                self._curves = np.array([sample.density(edges) for sample in self.cases.grouped(0).samples])
            else:
                remark = "Curves are the fitted normal distributions."
                middles = (edges[1:, None] + edges[:-1, None]) / 2
                self._curves = np.exp(self.normals.log_likelihoods(middles))
        self.remarks = [remark, thinning_remark(len(self.rows), len(self.cases)), *self.cases.notes]

    def draw(
        self, result: Discriminant, size: Size, title: str | None = None, cells: int | None = None
    ) -> Figure:
        """`result` has the fit that this stage was set for, and any priors."""
        priors, codes, predicted = result.prior_shares, self.shown.codes, result.predicted_codes[self.rows]
        if self._laid_out is None or self._laid_out[0] != size:
            self._laid_out = size, self._axes(size)
        axes, wrong, remark = self._laid_out[1], [], "The background has the colour of the predicted class."
        x = axes.x(self.shown.values[:, 0])
        if len(self.cases.names) == 1:
            marks, y, cuts = self._along_one_axis(axes, priors)
            remark += " No cut lies in this range." * (not cuts)
        else:
            # A coarse grid is quick, and shows only where three regions meet.
            cells = cells or (70 if len(priors) == 2 else 170)
            marks = class_regions(axes, partial(self.normals.classify, priors=priors), len(priors), cells)
            y = axes.y(self.shown.values[:, 1])
            wrong = rings(x, y, predicted != codes)
        table = result.confusion.table
        link = count_link(table)
        dots = case_points(x, y, codes, link=link, keys=codes * len(priors) + predicted)
        legend = class_legend(self.cases, size.width, [WRONG_KEY] * len(wrong))
        below = small_print([remark, overlap_remark(dots), *self.remarks], size.width)
        description = f"{result.kind.capitalize()} discriminant of {result.classes.name}"
        scene = finished(axes.scene([*marks, *dots, *wrong]), title, legend, below)
        return Figure(scene, f"{description} by {phrasing.listing(result.features, most=6)}")

    def _axes(self, size: Size) -> Axes:
        if len(self.cases.names) == 1:
            return Axes(size, self._x, Linear("Prior × density", 0, 1, {}))
        return plane(self.shown, size, equal=self.on_axes)

    def _along_one_axis(self, axes: Axes, priors: Array) -> tuple[list[Mark], Array, int]:
        """Curves over a strip of cases for each class: the marks, each case's y, and the number of cuts."""
        scale, heights = self._x, self._curves * priors[:, None]
        strip = min(46, 0.4 * axes.height / len(priors))
        base = axes.height - strip * len(priors) - 4
        x = (np.arange(_STEPS) + 0.5) * axes.width / _STEPS
        y = base - heights / (heights.max() or 1) * max(base - 22, 0.6 * base)
        every_cut = self.normals.cuts(priors)
        cuts = every_cut[(scale.low < every_cut) & (every_cut < scale.high)]
        bounds = np.array([scale.low, *cuts, scale.high])
        winners = self.normals.classify((bounds[1:, None] + bounds[:-1, None]) / 2, priors)
        edges, palette = axes.x(bounds), [wash(k) for k in range(len(priors))]
        marks: list[Mark] = [
            rects(edges[:-1], 0, np.diff(edges), axes.height, Paints(palette, winners)),
            segments(0, base, axes.width, base, Paint(stroke=EDGE)),
            *(paths(x, curve, Paint(stroke=category(k), width=2.2)) for k, curve in enumerate(y)),
            segments(edges[1:-1], 18, edges[1:-1], axes.height, BOUNDARY),
            _cut_labels(cuts, edges[1:-1], scale, axes.width),
        ]
        jitter = scattered(len(self.rows))
        return marks, base + 4 + (self.shown.codes + 0.15 + 0.7 * jitter) * strip, len(cuts)


def _cut_labels(cuts: Array, x: Array, scale: Linear, width: float) -> Mark:
    """Each cut's value above it, where there is room."""
    digits = max(3 - int(np.floor(np.log10(scale.high - scale.low))), 0)
    places, words, reached = [], [], -np.inf
    for cut, at in zip(cuts.tolist(), x.tolist(), strict=True):
        word = phrasing.number(cut, digits)
        half = width_of(word, SMALL_TEXT, True) / 2 + 2
        if (at := min(max(at, half), width - half)) - half >= reached:
            places.append(at)
            words.append(word)
            reached = at + half
    return texts(places, 9, words, INK, SMALL_TEXT, bold=True)


def plot_discriminant(
    result: Discriminant, *, title: str | None = None, width: float = 620, height: float | None = None
) -> Figure:
    """Densities and cuts for one feature, regions for two, and for more, the discriminant axes."""
    stage = Stage(result)
    size = plot_size(width, height, aspect=0.5 if len(stage.cases.names) == 1 else 0.65)
    return stage.draw(result, size, title, _STILL_CELLS)
