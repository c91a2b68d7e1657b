"""Features ranked: by importance, by minimal depth, and in pairs."""

from functools import partial

import altair as alt
import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.checks import checked_whole
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import SMALL_TEXT, Paint
from crosstile.drawing.text import width_of
from crosstile.drawing.vega import records
from crosstile.models.importance import Importance
from crosstile.models.minimal_depth import DepthInteractions, MinimalDepth
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size

_DEPTH_COLOURS = theme.POSITIVE[::-2]


def plot_importance(
    result: Importance,
    *,
    top: int = 20,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """A bar for each of the `top` features."""
    shown, cut = _leading(result.values, top)
    axis = phrasing.capitalised(result.measure)
    bars = charts.ranked_bars(
        list(shown.index),
        shown["estimate"],
        axis,
        low=shown["low"],
        high=shown["high"],
        width=width,
        height=height,
    )
    keys = [
        swatch("mean over shuffles", Paint(theme.POSITIVE[7])),
        swatch(f"{phrasing.exact_percent(result.confidence)} interval", charts.INTERVAL, "line"),
    ] * bool(shown["low"].notna().any())
    remarks = [cut, *(note for note in result.notes if note.startswith("Left out"))]
    description = f"{result.method.capitalize()} importance in {result.model}"
    return charts.finished(bars, description, remarks, width, keys, title)


def plot_minimal_depth(
    result: MinimalDepth,
    *,
    top: int = 20,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """For each of the `top` features, the trees by the depth of its first split, and the mean depth."""
    shown, cut = _leading(result.values, top)
    names, deepest = list(shown.index), len(_DEPTH_COLOURS) - 1
    bands = result.by_tree[names].clip(upper=deepest).fillna(deepest + 1).to_numpy(int)
    counts = np.array([np.bincount(column, minlength=deepest + 2) for column in bands.T])
    row, band = np.nonzero(counts)
    ends = counts.cumsum(axis=1)[row, band]
    pieces = pd.DataFrame({"row": row, "band": band, "start": ends - counts[row, band], "end": ends})
    means = pd.DataFrame({"row": range(len(names)), "text": [phrasing.number(d) for d in shown["depth"]]})

    height = plot_size(width, height, charts.ROW * len(names)).height
    area = width - charts.label_room(names) - 56
    labels = [*map(str, range(deepest)), f"{deepest} or more", "not used"]
    labels, colours = labels[: band.max() + 1], [*_DEPTH_COLOURS, theme.LIGHT_ORANGE][: band.max() + 1]
    # Neighbouring blues are hard to tell apart across a room, so each piece also says its depth.
    written = pieces.assign(
        middle=(pieces["start"] + pieces["end"]) / 2,
        text=np.take([*map(str, range(deepest)), f"{deepest}+", ""], band),
        ink=[theme.text_on(colours[k]) for k in band],
    )
    roomy = counts[row, band] * area / len(bands) > width_of("0+", SMALL_TEXT) + 2
    written = written[roomy & (0.75 * height / len(names) >= SMALL_TEXT)]
    colour = charts.named_colours("band", labels, "Depth of the first split", colours, columns=0)
    y, axis = charts.named_axis(names), charts.number_axis("Trees", area)
    axis.tickMinStep = 1
    x = alt.X("start:Q", axis=axis, scale=alt.Scale(domain=[0, len(bands)], nice=False))
    layers = [
        alt.Chart(records(pieces))
        .mark_bar(height=0.75 * height / len(names), stroke=theme.PAPER, strokeWidth=0.5)
        .encode(x=x, x2="end:Q", y=y, color=colour),
        alt.Chart(records(written))
        .mark_text()
        .encode(x="middle:Q", y=y, text="text:N", fill=alt.Fill("ink:N", scale=None)),
        alt.Chart(records(means)).mark_text(align="left", dx=8).encode(x=alt.value(area), y=y, text="text:N"),
        alt.Chart(records(means[:1]))
        .mark_text(align="left", dx=8, fontWeight="bold")
        .encode(x=alt.value(area), y=alt.value(-6), text=alt.value("Mean")),
    ]
    chart, remarks = charts.panel(layers, area, height), ["The root is at depth 0.", cut, *result.notes]
    return charts.finished(chart, f"Minimal depth in {result.model}", remarks, width, title=title)


def plot_interactions(
    result: DepthInteractions,
    *,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """A map of how soon each feature is split on below each other."""
    names = list(result.features)
    depths = result.pairs["depth"].unstack().loc[names, names].to_numpy()
    chart = charts.heat_map(
        depths,
        names,
        names,
        "Mean depth",
        row_title="Below the first split on",
        column_title="The next split on",
        shades=charts.Shades(depths, reverse=True),
        write=partial(phrasing.number, digits=1),
        width=width,
        height=height,
    )
    remark = "A depth of 0 means the very next split." + " Blank: no tree has the pair." * bool(
        np.isnan(depths).any()
    )
    return charts.finished(chart, f"Pairs of splits in {result.model}", [remark], width, title=title)


def _leading(values: pd.DataFrame, top: int) -> tuple[pd.DataFrame, str]:
    checked_whole("top", top)
    return values.head(top), f"The first {top:,} of {len(values):,} features." * (len(values) > top)
