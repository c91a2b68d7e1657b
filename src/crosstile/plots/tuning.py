"""A search's scores over one or two parameters, with the best and the simplest setting marked."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint
from crosstile.drawing.vega import records
from crosstile.models.tuning import Tuning, setting_label
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size

_MOST_LINES = 6
_MOST_LEVELS = 15


def plot_tuning(
    result: Tuning,
    x: str | None = None,
    by: str | None = None,
    *,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """The score against parameter `x`, with a line per value of `by`; or if `by` has many, a map of both.

    By default these are the two parameters with most values. Each point is the best over any others.
    """
    shorts = {name: short for short, name in result.names.items()}
    names = [shorts.get(name, name) for name in (x, by) if name is not None]
    for name in names:
        require_choice("parameter", name, result.names)
    if len(set(names)) < len(names):
        raise ValueError("x and by must be different parameters.")
    if not result.names:
        raise ValueError("This search has no parameters to plot.")
    if x is None:
        rest = [name for name in result.names if name not in names]
        sizes = {name: len(_levels(result.settings[name])[1]) for name in rest}
        names = (sorted(rest, key=lambda name: -sizes[name])[: 2 - len(names)]) + names

    points = result.scores.copy()
    points["low"], points["high"] = points["estimate"] - points["se"], points["estimate"] + points["se"]
    points["column"] = _levels(result.settings[names[0]])[0]
    points["row"], down = _levels(result.settings[names[1]]) if len(names) > 1 else (0, [""])
    as_map = len(down) > _MOST_LINES
    height = plot_size(width, height, 260).height
    area = width - (190 if as_map else 80)
    points["x"], horizontal = _position(alt.X, result.settings[names[0]], names[0], area)
    position: dict[str, Any] = {"x": horizontal}
    if as_map:
        points["y"], position["y"] = _position(alt.Y, result.settings[names[1]], names[1], height)
    ranked = points.dropna(subset="estimate").sort_values("estimate", ascending=result.lower_is_better)
    shown = alt.Chart(records(ranked.drop_duplicates(["column", "row"]))).encode(**position)

    outline = Paint(stroke=theme.INK, width=1.5)
    keys = [swatch("best", outline, "circle")]
    if result.simplest_row is not None:
        keys.append(swatch(f"simplest within {result.rule}", outline, "square", 300))
    if as_map:
        shades = charts.Shades(ranked["estimate"], reverse=result.lower_is_better)
        dots = shown.mark_circle(size=130, opacity=1, stroke=theme.EDGE, strokeWidth=0.5)
        layers = [dots.encode(fill=shades.fill("estimate", result.metric))]
    else:
        horizontal["axis"].grid = False  # Upright grid lines would pass for standard errors.
        axis = charts.number_axis(result.metric, height)
        position["y"] = alt.Y("estimate:Q", axis=axis, scale=alt.Scale(zero=False, padding=12, nice=False))
        colour = charts.named_colours("row", down, names[1]) if len(names) > 1 else alt.value(theme.BLUE)
        curves = shown.encode(y=position["y"], color=colour)
        bound = alt.Chart(records(pd.DataFrame({"estimate": [result.bound]})))
        layers = [
            bound.mark_rule(strokeDash=[4, 3]).encode(y=position["y"]),
            curves.mark_rule(opacity=0.7, strokeWidth=1.5).encode(y="low:Q", y2="high:Q"),
            curves.mark_line(strokeWidth=2),
            curves.mark_circle(size=60, opacity=1),
        ]
        if np.isfinite(result.bound) and not result.reason:
            dashed = Paint(stroke=theme.MUTED, dashed=True)
            keys.append(swatch(f"worst score within {result.rule}", dashed, "line", 300))
        if points["se"].notna().any():
            keys.append(swatch("one standard error each way", Paint(stroke=theme.BLUE, width=1.5), "tick"))
    for flag, shape, size in (("best", "circle", 300), ("simplest", "square", 480)):
        marked = alt.Chart(records(points[points[flag]])).encode(**position)
        layers.append(marked.mark_point(shape=shape, size=size, color=theme.INK, strokeWidth=1.5, opacity=1))
    others = [name for name in result.names if name not in names]
    remarks = [f"Each point is the best over {phrasing.listing(others)}." * bool(others), *result.notes]
    chart = charts.panel(layers, area, height)
    return charts.finished(chart, f"Tuning {result.model}", remarks, width, keys, title)


def _is_numeric(values: "pd.Series[Any]") -> bool:
    return values.dtype.kind in "iuf" and bool(np.isfinite(values).all())


def _levels(values: "pd.Series[Any]") -> tuple[Array, list[str]]:
    """Each value's position, and the labels: numbers in order, then the rest as they came."""
    exact = values.map(repr)
    numbers = values.map(lambda value: value if isinstance(value, int | float) else np.nan)
    firsts = numbers[~exact.duplicated()].sort_values(kind="stable").index
    return pd.Index(exact[firsts]).get_indexer(pd.Index(exact)), [setting_label(v) for v in values[firsts]]


def _position(channel: Any, values: "pd.Series[Any]", name: str, length: float) -> tuple[Any, Any]:
    """A parameter's coordinates and their encoding. One that grows by factors gets a log scale."""
    field, (codes, labels) = "x" if channel is alt.X else "y", _levels(values)
    if not _is_numeric(values):
        named: Any = (
            charts.column_axis(labels, name, length) if field == "x" else charts.named_axis(labels, name)
        )
        named.shorthand = f"{field}:O"
        return codes, named
    distinct = np.unique(values)
    axis: Any = charts.number_axis(name, length)
    wide = distinct[0] > 0 and distinct[-1] >= 10 * distinct[0]
    logarithmic = wide and np.median(distinct) < 0.3 * distinct[-1]
    if len(distinct) <= _MOST_LEVELS:
        axis.values, axis.tickCount = distinct.tolist(), 100
    elif logarithmic:
        powers = np.arange(np.floor(np.log10(distinct[0])), np.log10(distinct[-1]))
        axis.values = np.outer(10**powers, [1, 3]).ravel().tolist()
        axis.tickCount = 100
    axis.format, axis.labelOverlap = ",.4~g" if distinct[-1] < 1e4 else "~g", "greedy"
    scale = alt.Scale(type="log" if logarithmic else "linear", zero=False, nice=False, padding=18)
    return values, channel(f"{field}:Q", axis=axis, scale=scale)
