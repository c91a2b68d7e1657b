"""Partial dependence as curves, as dots for categories, or as a map of two numeric columns."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint
from crosstile.drawing.vega import records
from crosstile.models.partial_dependence import PartialDependence
from crosstile.phrasing import listing, significant
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size
from crosstile.tables.variable import Variable

_MOST_LEVELS = 100


def plot_partial_dependence(
    result: PartialDependence,
    *,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """The mean prediction against one column or two. With two, each class has a panel."""
    plot_size(width, height)
    # A numeric column goes across, since it can be drawn as a curve.
    order = sorted(range(len(result.variables)), key=lambda i: result.deciles[i] is None)
    variables, deciles = [result.variables[i] for i in order], [result.deciles[i] for i in order]
    values, quantity = result.values.transpose(*order, -1), f"Mean {result.quantity}"
    levels = max((len(v) for v, d in zip(variables, deciles, strict=True) if d is None), default=0)
    if values.size > limits.PLOT_CELLS or levels > _MOST_LEVELS:
        raise ValueError("There are too many values to draw. Use .to_frame(), or fewer points= or levels.")
    classes = result.classes if values.shape[-1] > 1 else None
    rug = deciles[0] is not None
    if len(variables) == 1:
        chart = _curves(values, variables[0], deciles[0], classes, quantity, width, height)
    else:
        panels, shades = [], charts.Shades(values)
        across, down = variables
        for k, heading in enumerate(classes.labels if classes else [""]):
            part = values[..., k]
            if deciles[1] is not None:
                panel, rug = _surface(part, across, down, shades, quantity, width, height), False
            elif deciles[0] is not None and len(down) <= len(theme.CATEGORIES):
                panel = _curves(part, across, deciles[0], down, quantity, width, height)
            else:
                columns = (
                    across.labels if deciles[0] is None else [significant(v, 3) for v in across.pandas_index]
                )
                titles: dict[str, Any] = {"row_title": down.name, "column_title": across.name}
                sizes: dict[str, Any] = {
                    "width": width,
                    "height": height,
                    "write": lambda v: significant(v, 3),
                }
                panel = charts.heat_map(
                    part.T, down.labels, columns, quantity, shades=shades, **titles, **sizes
                )
                rug = False
            panels.append(charts.headed(panel, heading, width - 200))
        chart = alt.vconcat(*panels)
    description = f"{result.model}: partial dependence on {listing(v.name for v in result.variables)}"
    keys = [swatch("deciles of the data", Paint(stroke=theme.INK, width=1.5), "tick")] * rug
    return charts.finished(chart, description, result.notes, width, keys, title)


def _curves(
    values: Array,
    across: Variable,
    deciles: Array | None,
    series: Variable | None,
    quantity: str,
    width: float,
    height: float | None,
) -> Any:
    row, line = np.indices(values.shape).reshape(2, -1)
    points = pd.DataFrame({"row": row, "line": line, "value": values.ravel()})
    colour = charts.named_colours("line", series.labels, series.name) if series else alt.value(theme.BLUE)
    free = alt.Scale(zero=False, padding=14, nice=False)
    if deciles is None:
        area = width - charts.label_room(across.labels) - 40
        y: Any = charts.named_axis(across.labels, across.name)
        y["axis"].grid = True
        x = alt.X("value:Q", axis=charts.number_axis(quantity, area), scale=free)
        dots = alt.Chart(records(points)).mark_circle(size=100, opacity=1).encode(x=x, y=y, color=colour)
        return charts.panel([dots], area, plot_size(width, height, charts.ROW * len(across)).height)
    area, height, grid = width - 80, plot_size(width, height, 260).height, np.array(across.levels, float)
    x = alt.X("x:Q", axis=charts.number_axis(across.name, area), scale=free)
    curves = alt.Chart(records(points.assign(x=grid[row]))).mark_line(strokeWidth=2.5)
    ticks = alt.Chart(records(pd.DataFrame({"x": deciles}))).mark_rule(color=theme.INK, strokeWidth=1.5)
    layers = [
        curves.encode(
            x=x, y=alt.Y("value:Q", axis=charts.number_axis(quantity, height), scale=free), color=colour
        ),
        ticks.encode(x=x, y=alt.value(height), y2=alt.value(height - 10)),
    ]
    return charts.panel(layers, area, height)


def _surface(
    values: Array,
    across: Variable,
    down: Variable,
    shades: charts.Shades,
    quantity: str,
    width: float,
    height: float | None,
) -> Any:
    height = plot_size(width, height, 300).height
    column, row = np.indices(values.shape).reshape(2, -1)
    xs, ys, area = _edges(across), _edges(down), width - 170
    corners = {"x": xs[column], "x2": xs[column + 1], "y": ys[row], "y2": ys[row + 1]}
    tight, fill = alt.Scale(zero=False, nice=False), shades.fill("value", quantity)
    cells = pd.DataFrame(corners | {"value": values.ravel(), "edge": shades.of(values.ravel())})
    tiles = alt.Chart(records(cells)).mark_rect(strokeWidth=1)
    tiles = tiles.encode(
        x=alt.X("x:Q", axis=charts.number_axis(across.name, area), scale=tight),
        y=alt.Y("y:Q", axis=charts.number_axis(down.name, height), scale=tight),
        x2="x2:Q",
        y2="y2:Q",
        fill=fill,
        stroke=alt.Stroke("edge:N", scale=None),  # Hides the seams between tiles.
    )
    return charts.panel([tiles], area, height)


def _edges(variable: Variable) -> Array:
    grid = np.array(variable.levels, float)
    return np.concatenate([grid[:1], (grid[1:] + grid[:-1]) / 2, grid[-1:]])
