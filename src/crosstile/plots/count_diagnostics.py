"""The Ord plot and the distribution plot, on which a family of counts is a straight line."""

import math
from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.vega import records
from crosstile.phrasing import count, counted, exact_percent, number
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size
from crosstile.stats.counts.diagnostics import Line, metameter_line, ord_line, ord_reading
from crosstile.stats.counts.families import params_text
from crosstile.stats.counts.goodfit import goodfit
from crosstile.stats.counts.sample import CountSample, read_counts, sample_of

_AXIS_ROOM = 62
_MOST_POINTS = 300


def ord_plot(
    counts: Any,
    *,
    data: Any = None,
    weights: Any = None,
    title: str | None = None,
    width: float = 520,
    height: float = 280,
) -> Figure:
    """Suggest a family for counts, from k·n(k) / n(k − 1) against k (Ord, 1967).

    The line is flat for a Poisson, falls for a binomial and rises for a negative binomial.
    `counts`, `data` and `weights` are as for `goodfit`.

    >>> import crosstile as ct
    >>> ct.ord_plot(ct.datasets.saxony())
    <Figure: Ord plot>
    """
    sample = sample_of(read_counts(counts, data, None, weights))
    line = ord_line(sample)
    family, implied = ord_reading(line)
    reading = f"This suggests a {family}" if family else "This suggests none of the usual families"
    remarks = [
        f"{_equation(line)} {reading}{f' with {params_text(implied)}' * bool(implied)}.",
        "Larger points have more cases, and more weight in the line.",
    ]
    return _chart(line, sample, "k · n(k) / n(k − 1)", "Ord plot", remarks, title, width, height)


def distribution_plot(
    counts: Any,
    family: str = "poisson",
    *,
    size: float | None = None,
    data: Any = None,
    weights: Any = None,
    confidence: float = 0.95,
    title: str | None = None,
    width: float = 520,
    height: float = 280,
) -> Figure:
    """Check one family, by a transformation that puts its frequencies on a line (Hoaglin and Tukey, 1985).

    A count whose interval misses the line is orange. `family` is "poisson", "binomial", "nbinom" or
    "geometric", and `size` is found as in `goodfit` unless it is given.

    >>> import crosstile as ct
    >>> ct.distribution_plot(ct.datasets.federalist())
    <Figure: Poisson distribution plot>
    """
    fit = goodfit(counts, family, params=None if size is None else {"size": size}, data=data, weights=weights)
    line, implied = metameter_line(fit, confidence)
    possible = implied.get("prob", 1) > 0
    reading = (
        f"The slope implies {params_text(implied)}" if possible else "No such distribution has this slope"
    )
    beyond = fit.sample.cases - line.frequencies.sum()
    remarks = [
        f"{_equation(line)} {reading}.",
        f"Maximum likelihood gives {params_text(fit.params)}.",
        f"Bars are {exact_percent(confidence)} intervals, and orange where they miss the line.",
        f"Not shown: {counted(beyond, 'outlier')}, up to {count(fit.sample.values[-1])}." if beyond else "",
    ]
    description = f"{fit.recipe.family.heading} distribution plot"
    return _chart(line, fit.sample, "Count metameter", description, remarks, title, width, height)


def _equation(line: Line) -> str:
    return f"Slope {number(line.slope, 3)}, intercept {number(line.intercept, 3)}."


def _chart(
    line: Line,
    sample: CountSample,
    axis: str,
    description: str,
    remarks: Sequence[str],
    title: str | None,
    width: float,
    height: float,
) -> Figure:
    area = plot_size(width, height).width - _AXIS_ROOM
    fitted = line.intercept + line.slope * line.x
    frame = pd.DataFrame({"k": line.x, "y": line.y, "fitted": fitted, "low": line.low, "high": line.high})
    frame["colour"] = np.where((fitted < line.low) | (fitted > line.high), theme.ORANGE, theme.BLUE)
    weighted = np.isnan(line.low).all()
    frame["area"] = 20 + 160 * np.sqrt(line.frequencies / line.frequencies.max()) if weighted else 50
    step = math.ceil(len(frame) / _MOST_POINTS)
    remarks = [*remarks, f"One point in every {step:,} is shown; the line uses them all." * (step > 1)]
    ticks = int(min(np.ptp(line.x), area // 50))
    whole = alt.Axis(
        title=charts.lines(f"{sample.name} (k)", area), tickMinStep=1, tickCount=ticks, format=",d"
    )
    base = alt.Chart(records(frame[::step])).encode(
        x=alt.X("k:Q", axis=whole, scale=alt.Scale(zero=False, nice=False, padding=16))
    )
    up = alt.Y(
        "y:Q", axis=charts.number_axis(axis, height * 1.3), scale=alt.Scale(zero=bool(weighted), padding=10)
    )
    colour = alt.Color("colour:N", scale=None)
    layers = [
        base.mark_circle(opacity=1).encode(y=up, color=colour, size=alt.Size("area:Q", scale=None)),
        base.mark_line(color=theme.INK, strokeWidth=1.5).encode(y="fitted:Q"),
        *([] if weighted else [base.mark_rule(strokeWidth=1.5).encode(y="low:Q", y2="high:Q", color=colour)]),
    ]
    return charts.finished(
        charts.panel(layers, area, height),
        description,
        [*remarks, sample.table.missing_note],
        width,
        title=title,
    )
