"""Every pair of numeric columns, by class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from crosstile import limits, phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, Texts, points, rects, texts
from crosstile.drawing.scales import Linear, round_ticks
from crosstile.drawing.scene import Scene, grid
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import GRID, INK, MUTED, WASH, category
from crosstile.plots.cases import CROWDED, case_points, class_legend, shape, thinned, thinning_remark
from crosstile.plots.distributions import densities
from crosstile.plots.finishing import finished, plot_size
from crosstile.stats.numeric.correlations import correlation_matrix
from crosstile.stats.numeric.measurements import Features, Measurements

_GAP = 10
_LINE = 16
_POINTS_IN_ALL = 20_000
_NARROWEST = 40


def pairs_plot(
    data: Any,
    features: Features = None,
    by: str | None = None,
    *,
    title: str | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Figure:
    """Scatter plots below the diagonal, each column's densities on it, and correlations above it.

    Only complete rows are used. Of many cases a sample is drawn; densities and correlations use them all.

    Args:
        data: A frame.
        features: Two to twelve numeric columns; by default all of them.
        by: The column that gives the classes.

    >>> import crosstile as ct
    >>> ct.pairs_plot(ct.datasets.pima(), ["glu", "bmi", "age"], by="type")
    <Figure: Pairs plot of glu, bmi and age by type>
    """
    cases = Measurements.read(data, features, by)
    count = len(cases.names)
    if not 2 <= count <= limits.PAIRED_FEATURES:
        raise ValueError(
            f"A pairs plot takes 2 to {limits.PAIRED_FEATURES} numeric columns, not {count:,}. "
            "Name them with features=, or use ct.features_plot or ct.correlations."
        )
    cases = cases.complete()
    width = min(max(160 * count + 80, 560), 980) if width is None else width
    size = plot_size(width, height, aspect=1)
    scales = [
        _scale(name, column, size.width / count)
        for name, column in zip(cases.names, cases.values.T, strict=True)
    ]

    def side(room: float) -> float:
        return max((room + _GAP) / count - _GAP, _NARROWEST)

    def cell(labels: float) -> Size:
        return Size(side(size.width - labels), side(height or size.width - labels), inner=True)

    area = cell(max(PlotArea(cell(90), left=[scale]).scene([]).origin[0] for scale in scales) + 4)
    shown = cases.take(
        thinned(cases.values, cases.codes, min(2 * _POINTS_IN_ALL // (count * (count - 1)), 2000))
    )
    groups = [cases.values, *(cases.values[rows] for rows in cases.members() if by is not None)]
    correlations = np.array([correlation_matrix(values) for values in groups])

    def draw(row: int, column: int) -> Scene:
        x, y = scales[column], scales[row]
        left = [y if row else Linear(y.title, 0, 1, {})]
        frame = PlotArea(area, left=left * (column == 0), bottom=[x] * (row == count - 1))
        box = rects(0, 0, area.width, area.height, Paint(WASH) if row < column else Paint(stroke=GRID))
        if row < column:
            return frame.scene([box, *_coefficients(correlations[:, row, column], area)])
        if row == column:
            return frame.scene(
                [box, *densities(cases.grouped(row), area, (x.low, x.high), reflect=False).marks]
            )
        across, up = x.share(shown.values[:, column]), y.share(shown.values[:, row])
        radius = float(np.clip(area.width / (55 if len(shown) <= CROWDED else 85), 1.2, 3))
        return frame.scene(
            [box, *case_points(across * area.width, (1 - up) * area.height, shown.codes, radius)]
        )

    panels = [draw(row, column) for row in range(count) for column in range(count)]
    panels[::count] = _titles_in_line(panels[::count])
    plot = grid(panels, count, _GAP - 8)
    remarks = [
        "Above the diagonal: the correlation over all cases"
        + ", then within each class" * (by is not None and _fits(len(groups), area))
        + ".",
        "A dash marks a column that does not vary." * bool(np.isnan(correlations).any()),
        thinning_remark(len(shown), len(cases)),
        *cases.notes,
    ]
    legend = [] if by is None else [class_legend(cases, size.width)]
    description = f"Pairs plot of {phrasing.listing(cases.names)}" + ("" if by is None else f" by {by}")
    return Figure(finished(plot, title, *legend, small_print(remarks, size.width)), description)


def _scale(name: str, values: Array, length: float) -> Linear:
    """With the same ticks across and up."""
    scale = Linear.around(name, values, pad=0.06)
    return replace(scale, ticks=round_ticks(scale.low, scale.high, length / 48))


def _titles_in_line(panels: Sequence[Scene]) -> list[Scene]:
    """Move all but the upright titles to the right, by what a panel's tick labels lack of the widest."""
    margin, aligned = max(panel.origin[0] for panel in panels), []
    for panel in panels:
        shift = margin - panel.origin[0]
        marks = [m if isinstance(m, Texts) and m.upright else m.moved(shift, 0) for m in panel.marks]
        aligned.append(Scene(panel.width + shift, panel.height, marks, (margin, panel.origin[1])))
    return aligned


def _fits(lines: int, area: Size) -> bool:
    return bool(lines * _LINE + 4 <= area.height and width_of("−0.00", SMALL_TEXT) + 22 <= area.width)


def _coefficients(values: Array, area: Size) -> list[Mark]:
    """The correlation over all cases, above that in each class if there is room."""
    values = values if _fits(len(values), area) else values[:1]
    words = ["–" if np.isnan(value) else phrasing.number(value) for value in values]
    y = area.height / 2 + (np.arange(len(values)) - (len(values) - 1) / 2) * _LINE
    right = area.width / 2 + (23 if len(values) > 1 else 16)
    return [
        texts(right, y[0], words[:1], INK, anchor="end", bold=True),
        texts(right, y[1:], words[1:], MUTED, SMALL_TEXT, "end"),
        *(points(right - 41, at, Paint(category(k)), 3.5, shape(k)) for k, at in enumerate(y[1:])),
    ]
