"""Numbers by group, as densities, overlaid histograms, or boxes on jittered points.

Each layout takes a `Grouped` and a size, and gives a `Layers`: axes with the numbers along x, and marks
to which a caller can add its own, such as a cut.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.legend import swatch, swatches
from crosstile.drawing.marks import ROWS, Mark, Paint, Paints, paths, points, rects, segments
from crosstile.drawing.scales import Categories, Linear, round_ticks
from crosstile.drawing.scene import Scene
from crosstile.drawing.text import shorten
from crosstile.drawing.theme import CATEGORIES, INK, category
from crosstile.plots.cases import scattered
from crosstile.stats.numeric.samples import Grouped

MOST_POINTS = 3000
_GRID = 400

Bounds = tuple[float, float] | None
"""Limits that the numbers cannot pass, such as (0, 1) for probabilities."""


@dataclass(frozen=True)
class Layers:
    axes: Axes
    marks: Sequence[Mark]

    def scene(self, extra: Iterable[Mark] = ()) -> Scene:
        return self.axes.scene([*self.marks, *extra])


def group_legend(data: Grouped, width: float, counts: bool = True) -> Scene:
    """The colour of each group, for densities and histograms, and with `counts` its size."""
    labels = _counted_labels(data, 230) if counts else data.groups.labels
    entries = [swatch(label, Paint(category(i), opacity=0.75), widest=320) for i, label in enumerate(labels)]
    return swatches(data.groups.name, entries, width)


def _counted_labels(data: Grouped, widest: float) -> list[str]:
    """Long names are shortened here, so that their counts are not."""
    return [
        f"{shorten(label, widest)} (n\u00a0=\u00a0{phrasing.count(sample.total)})"
        for label, sample in zip(data.groups.labels, data.samples, strict=True)
    ]


def _require_colours(data: Grouped) -> None:
    if len(data.samples) > len(CATEGORIES):
        raise ValueError(
            f"{data.groups.name!r} has {len(data.samples):,} groups, and at most {len(CATEGORIES)} can be "
            "told apart when overlaid. Draw boxes instead, or merge groups."
        )


def _overlaid(axes: Axes, x: Array, heights: Sequence[Array]) -> Layers:
    """Each group's outline over a wash of its colour."""
    across = axes.x(np.concatenate([x[:1], x, x[-1:]]))
    drawn = [(category(i), axes.y(np.pad(height, 1))) for i, height in enumerate(heights)]
    washes = [paths(across, y, Paint(colour, opacity=0.28), closed=True) for colour, y in drawn]
    lines = [paths(across[1:-1], y[1:-1], Paint(stroke=colour, width=2)) for colour, y in drawn]
    return Layers(axes, [*washes, *lines])


def _height_scale(title: str, heights: Sequence[Array], whole: bool = False) -> Linear:
    return Linear(title, 0, 1.12 * float(np.nan_to_num(heights).max(initial=0)) or 1, whole=whole)


def density_scale(data: Grouped) -> Linear:
    """An axis long enough for the tails of every group's density."""
    reach = 2.5 * max(sample.bandwidth for sample in data.samples)
    low, high = data.span
    return Linear.around(data.name, low - reach, high + reach, pad=0.01)


def densities(data: Grouped, size: Size, bounds: Bounds = None, reflect: bool = True) -> Layers:
    """A smooth curve of area one for each group. Without `reflect`, `bounds` only end the axis."""
    _require_colours(data)
    x = Linear(data.name, *bounds) if bounds else density_scale(data)
    edges = np.linspace(x.low, x.high, _GRID + 1)
    heights = [sample.density(edges, reflect=reflect and bool(bounds)) for sample in data.samples]
    return _overlaid(Axes(size, x, _height_scale("Density", heights)), (edges[1:] + edges[:-1]) / 2, heights)


def bin_edges(data: Grouped, bounds: Bounds = None) -> Array:
    """Round edges that cover every group, more of them for more cases."""
    low, high = bounds or data.span
    if low == high:
        return np.asarray(low + np.array([-1.5, -0.5, 0.5, 1.5]) * max(abs(low) / 10, 1))
    about = min(max(3 * sum(sample.cases for sample in data.samples) ** (1 / 3), 8), 50)
    whole = not bounds and all((sample.thinned(200) % 1 == 0).all() for sample in data.samples)
    first, second, *_ = round_ticks(0, high - low, about, whole and high - low >= 1)
    step = second - first
    last = math.floor(high / step) + 1 if whole else math.ceil(high / step)
    edges: Array = np.arange(math.floor(low / step), last + 1) * step
    # Rounding puts an edge such as 3 × 0.1 on the value 0.3, and not just above it.
    edges = edges.round(1 - math.floor(math.log10(step)))
    edges[0], edges[-1] = min(edges[0], low), max(edges[-1], high)
    return edges


def histograms(data: Grouped, size: Size, edges: Array | None = None, shares: bool = False) -> Layers:
    """Counts in the same bins for each group; with `shares`, as percentages of the group."""
    _require_colours(data)
    edges = bin_edges(data) if edges is None else edges
    heights = [sample.histogram(edges) for sample in data.samples]
    if shares:
        heights = [100 * ratio(counts, counts.sum()) for counts in heights]
    y = _height_scale("Percent of group" if shares else "Count", heights, whole=np.max(heights) >= 2)
    axes = Axes(size, Linear(data.name, edges[0], edges[-1]), y)
    return _overlaid(axes, edges.repeat(2)[1:-1], [counts.repeat(2) for counts in heights])


def thinning_note(data: Grouped, most: int = MOST_POINTS) -> str:
    """What `boxes` leaves undrawn, if anything."""
    each = _points_each(data, most)
    if all(sample.cases <= each for sample in data.samples):
        return ""
    return f"Boxes use every case. At most {each:,} points of a group are drawn, evenly by rank."


def _points_each(data: Grouped, most: int) -> int:
    fits = sum(sample.cases for sample in data.samples) <= most
    return most if fits else max(most // len(data.samples), 20)


def boxes(data: Grouped, size: Size, bounds: Bounds = None, most: int = MOST_POINTS) -> Layers:
    """A row for each group: quartiles and Tukey's whiskers, over at most about `most` points."""
    count = len(data.samples)
    x = Linear.around(data.name, bounds or data.span, pad=0.03)
    axes = Axes(size, x, Categories.even(data.groups.name, _counted_labels(data, max(0.4 * size.width, 90))))
    middle, half = axes.y(np.arange(count)), min(0.36 * axes.height / count, 34)
    shown = [sample.thinned(_points_each(data, most)) for sample in data.samples]
    group = np.repeat(np.arange(count), [len(values) for values in shown])
    jitter = 2 * scattered(len(group)) - 1
    palette = [Paint(colour, opacity=0.7 if len(group) < 1000 else 0.35) for colour in CATEGORIES]
    paints = Paints(palette, group if count <= len(palette) else group * 0)
    dots = points(
        axes.x(np.concatenate(shown)), middle[group] + jitter * half, paints, min(2.4, half / 3 + 1)
    )
    dots.name = ROWS
    low, first, median, third, high = axes.x([sample.box() for sample in data.samples]).T
    line, tall = Paint(stroke=INK, width=1.3), 0.7 * half
    return Layers(
        axes,
        [
            dots,
            rects(first, middle - tall, third - first, 2 * tall, line),
            segments([low, third], middle, [first, high], middle, line),
            segments([low, high], middle - tall / 2, [low, high], middle + tall / 2, line),
            segments(median, middle - tall, median, middle + tall, replace(line, width=3)),
        ],
    )


def boxes_height(data: Grouped) -> float:
    """A height of plotting area that suits so many groups."""
    count = len(data.samples)
    return max(min(90 * count, 360), 20 * count)
