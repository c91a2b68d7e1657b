"""Repeated measurements: the whole error, the part that a model could explain, and pairs of repeats."""

import altair as alt
import numpy as np

from crosstile import phrasing
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.scales import Linear
from crosstile.plots import charts
from crosstile.plots.cases import drawn_rows
from crosstile.plots.finishing import plot_size
from crosstile.plots.scatter import GUIDE, Scatter
from crosstile.stats.numeric.repeats import RepeatError


def plot_repeats(
    result: RepeatError, *, title: str | None = None, width: float = 760, height: float | None = None
) -> Figure:
    """Three panels on one scale. In each, the error is the distance from the dashed line."""
    height, across = plot_size(width, height, 190).height, 3 if width >= 570 else 1
    rmse = [phrasing.significant(value, 3) for value in (*result.to_frame()["rmse"][:2], result.pair_rmse)]
    means, pairs, sizes = result.means.to_numpy(), result.pairs(), result.sizes
    guesses = result.predicted[np.unique(result.codes, return_index=True)[1]]
    rows, ids = drawn_rows(result.predicted, result.actual), drawn_rows(guesses, means)
    first, second = pairs.to_numpy().T
    views = [
        ("Whole error", "Predicted", "Measured", result.predicted[rows], result.actual[rows]),
        ("Explainable error", "Predicted", "Mean of the repeats", guesses[ids], means[ids]),
        ("Pairs of repeats", "One repeat", "Another", first, second),
    ]
    panels = []
    for (heading, x_title, y_title, x, y), error in zip(views, rmse, strict=True):
        scales = [
            Linear.around(name, result.actual, result.predicted, pad=0.07) for name in (x_title, y_title)
        ]
        plot = Scatter(scales[0], scales[1], width / across - 64, height)
        plot.diagonal()
        plot.points(x, y)
        panels.append(plot.panel(f"{heading}: RMSE\u00a0{error}"))
    thinned = len(rows) < len(result.codes) or len(pairs) < sizes @ (sizes - 1)
    remarks = [
        "Each pair of repeats is drawn both ways round.",
        "Points are a random sample. The figures use every measurement." * bool(thinned),
        *result.notes,
    ]
    chart = alt.concat(*panels, columns=across, spacing=14)
    keys = [swatch("no error", GUIDE, "line")]
    return charts.finished(chart, f"Error in {result.target}, with repeats", remarks, width, keys, title)
