"""Parts that Altair charts share. Users' text goes in titles and labels, never in field names."""

import json
import math
from collections.abc import Callable, Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.drawing import theme
from crosstile.drawing.figure import MARGIN, Figure
from crosstile.drawing.legend import swatches
from crosstile.drawing.marks import SMALL_TEXT, TEXT_SIZE, Paint
from crosstile.drawing.scene import Scene
from crosstile.drawing.svg import printable
from crosstile.drawing.text import width_of, wrap
from crosstile.drawing.vega import records, to_chart
from crosstile.plots.finishing import plot_size

WIDTH = 620
ROW = 32
"""The height of a row whose label may take two lines."""

INTERVAL = Paint(stroke=theme.INK, width=1.5)

_LABEL_WIDTH = 190
_TITLE_SIZE = 16
_LEGEND_WIDTH = 70
_BAR_LENGTH = 170
_AXIS_WIDTH = 70
_MOST_SHADES = 12


def lines(text: str, width: float, size: float = TEXT_SIZE, most: int = 2, bold: bool = True) -> list[str]:
    """A title, broken to fit: Vega breaks none itself."""
    return list(wrap(printable(text), width, most, size, bold))


def label_lookup(names: Sequence[str], width: float = _LABEL_WIDTH, most: int = 2) -> str:
    """A `labelExpr` that writes a position as its name, so that equal or odd names do no harm."""
    return f"{json.dumps([lines(name, width, SMALL_TEXT, most, False) for name in names])}[datum.value]"


def label_room(names: Sequence[str]) -> float:
    """The width that `named_axis` takes at the left."""
    return min(max((width_of(name, SMALL_TEXT) for name in names), default=0), _LABEL_WIDTH) + 8


def named_axis(names: Sequence[str], title: str = "", *, labels: bool = True) -> alt.Y:
    """Rows from top to bottom, for a field `row` of positions in `names`."""
    lookup = label_lookup(names)
    axis = alt.Axis(
        title=lines(title, max(len(names) * ROW, 140)) if title else None,
        labelExpr=lookup,
        labelLineHeight=SMALL_TEXT + 1,
        labelOffset=alt.ExprRef(f"-6 * (length({lookup}) - 1)"),
        labelPadding=6,
        labels=labels,
        titlePadding=8,
        ticks=False,
        domain=False,
    )
    return alt.Y("row:O", axis=axis, scale=alt.Scale(domain=list(range(len(names)))))


def column_axis(names: Sequence[str], title: str, width: float) -> alt.X:
    """Columns from left to right, for a field `column` of positions. Names that cannot lie flat slant."""
    room = width / len(names) - 6
    flat = all("…" not in "".join(lines(name, room, SMALL_TEXT, 3, False)) for name in names)
    axis = alt.Axis(
        title=lines(title, width) if title else None,
        labelExpr=label_lookup(names, room, 3) if flat else label_lookup(names, 150, 1),
        labelAngle=0 if flat else -45 if room > 14 else -90,
        labelOverlap=room < 6,
        labelPadding=6,
        ticks=False,
        domain=False,
    )
    return alt.X("column:O", axis=axis, scale=alt.Scale(domain=list(range(len(names)))))


def number_axis(title: str, length: float) -> alt.Axis:
    return alt.Axis(
        title=lines(title, length) if title else None,
        titlePadding=7,
        tickCount=min(max(int(length // 50), 3), 8),
        labelColor=theme.MUTED,
        labelFlush=False,
        labelSeparation=6,
    )


def named_colours(
    field: str, names: Sequence[str], title: str = "", colours: Sequence[str] = (), **legend: Any
) -> alt.Color:
    """A colour for each position in `names`, with a legend below."""
    palette = list(colours or map(theme.category, range(len(names))))
    widest = min(max(width_of(name, SMALL_TEXT) for name in names), _LABEL_WIDTH)
    style: dict[str, Any] = {"orient": "bottom", "columns": int(480 // (widest + 30)), **legend}
    return alt.Color(
        f"{field}:N",
        scale=alt.Scale(domain=list(range(len(names))), range=palette),
        legend=alt.Legend(
            title=lines(title, 400) if title else None,
            titleLimit=0,
            labelExpr=label_lookup(names, most=1),
            **style,
        ),
    )


def panel(layers: Sequence[Any], width: float, height: float, title: str = "") -> Any:
    """Layers on one plotting area of this size."""
    # Vega-Lite would paste users' titles into an expression to describe each mark.
    chart = alt.layer(*layers).encode(description=alt.value(""))
    return headed(chart.properties(width=max(round(width), 60), height=round(height)), title, width)


def headed(chart: Any, title: str, width: float) -> Any:
    """One of several panels, under its own `title` if there is one."""
    heading = alt.Title(
        lines(title, max(width, 60), most=3), fontSize=TEXT_SIZE, anchor="start", frame="group"
    )
    return chart.properties(title=heading) if title else chart


def finished(
    chart: Any,
    description: str,
    remarks: Sequence[str] = (),
    width: float = WIDTH,
    keys: Sequence[Scene] = (),
    title: str | None = None,
) -> Figure:
    """A chart as a Figure, under a title and `remarks`, and over a legend of the swatches `keys`.

    The title is `description` by default, and "" gives none.
    """
    room = width - 2 * MARGIN
    if keys:
        legend = swatches("", keys, room - _AXIS_WIDTH)  # It starts where the plotting area does.
        chart = alt.vconcat(chart, to_chart(legend), spacing=10)
        chart = chart.resolve_scale(color="independent", fill="independent")
    subtitle = [line for remark in remarks if remark for line in lines(remark, room, SMALL_TEXT, 4, False)]
    style: dict[str, Any] = {"anchor": "start", "offset": 10, "subtitleColor": theme.MUTED}
    description = description if title in (None, "") else str(title)
    if title != "":
        words = lines(description, room, _TITLE_SIZE)
        below: dict[str, Any] = {"subtitle": subtitle, "subtitleFontSize": SMALL_TEXT} if subtitle else {}
        chart = chart.properties(title=alt.Title(words, fontSize=_TITLE_SIZE, **style, **below))
    elif subtitle:
        small = alt.Title(subtitle, fontSize=SMALL_TEXT, fontWeight="normal", color=theme.MUTED, **style)
        chart = chart.properties(title=small)
    return Figure(chart, description)


def ranked_bars(
    names: Sequence[str],
    values: ArrayLike,
    axis: str,
    *,
    low: ArrayLike = np.nan,
    high: ArrayLike = np.nan,
    domain: tuple[float, float] | None = None,
    width: float = WIDTH,
    height: float | None = None,
    title: str = "",
) -> Any:
    """A bar per name in the order given, blue above zero and orange below, with any intervals."""
    frame = pd.DataFrame({"row": range(len(names)), "name": names, "value": values, "low": low, "high": high})
    frame["fill"] = np.where(frame["value"] < 0, theme.NEGATIVE[7], theme.POSITIVE[7])
    height = plot_size(width, height, ROW * len(names)).height
    area = width - label_room(names) - 24
    scale = alt.Scale(domain=list(domain), nice=True) if domain else alt.Scale()
    rows = alt.Chart(records(frame)).encode(y=named_axis(names))
    bars = rows.mark_bar(height=min(0.66 * height / len(names), 40)).encode(
        x=alt.X("value:Q", axis=number_axis(axis, area), scale=scale), fill=alt.Fill("fill:N", scale=None)
    )
    intervals = rows.mark_rule(color=theme.INK, strokeWidth=INTERVAL.width).encode(x="low:Q", x2="high:Q")
    zero = alt.Chart(records(pd.DataFrame({"value": [0]}))).mark_rule().encode(x="value:Q")
    return panel([bars, zero, intervals], area, height, title)


class Shades:
    """Round steps of colour that cover `values`: blues, or if `signed`, oranges below zero and blues above.

    >>> shades = Shades([0.07, 0.83])
    >>> shades.low, shades.step, shades.high
    (0.0, 0.1, 0.9)
    """

    def __init__(self, values: ArrayLike, *, signed: bool = False, reverse: bool = False) -> None:
        finite = np.asarray(values, float)[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
        if signed:
            high = max(-low, high) or 1.0
            low = -high
        high = max(high, low + abs(low) * 1e-9) if high > low else low + (abs(low) or 1) / 100
        power = 10.0 ** math.floor(math.log10((high - low) / _MOST_SHADES))
        for step in (factor * power for factor in (1, 2, 5, 10, 20)):
            first, last = math.floor(low / step + 1e-6), math.ceil(high / step - 1e-6)
            if last - first <= _MOST_SHADES:
                break
        self.low, self.step, self.high = first * step, step, last * step
        ramp = np.linspace(0, len(theme.POSITIVE) - 1, last if signed else last - first).round().astype(int)
        colours = [theme.NEGATIVE[i] for i in ramp[::-1]] * signed + [theme.POSITIVE[i] for i in ramp]
        self.colours = colours[::-1] if reverse else colours

    def of(self, values: Array) -> list[str]:
        steps = np.nan_to_num(ratio(values - self.low, self.high - self.low)) * len(self.colours)
        return [self.colours[i] for i in np.clip(steps, 0, len(self.colours) - 1).astype(int)]

    def fill(self, field: str, title: str) -> alt.Fill:
        """The encoding, with a legend in steps: a smooth gradient could not follow the dark theme."""
        digits = max(-math.floor(math.log10(self.step) + 1e-9), 0)
        legend = alt.Legend(
            title=lines(title, _LEGEND_WIDTH + 10, SMALL_TEXT, 4),
            titleFontSize=SMALL_TEXT,
            format=f",.{digits}f",
            gradientLength=_BAR_LENGTH,
            gradientThickness=12,
            labelOffset=5,
        )
        scale = alt.Scale(type="quantize", domain=[self.low, self.high], range=self.colours, zero=False)
        return alt.Fill(f"{field}:Q", scale=scale, legend=legend)


def heat_map(
    values: Array,
    rows: Sequence[str],
    columns: Sequence[str],
    legend: str,
    *,
    row_title: str = "",
    column_title: str = "",
    shades: Shades | None = None,
    write: Callable[[float], str] = phrasing.number,
    width: float = WIDTH,
    height: float | None = None,
    title: str = "",
) -> Any:
    """A cell per value, blank where it is NaN. The values are written in, if all of them fit."""
    shades = shades or Shades(values)
    row, column = np.nonzero(np.isfinite(values))
    shown = values[row, column]
    cells = pd.DataFrame({"row": row, "column": column, "value": shown, "text": list(map(write, shown))})
    cells["ink"] = [theme.text_on(fill) for fill in shades.of(shown)]
    height = plot_size(width, height, max(ROW, min(_BAR_LENGTH / len(rows), 56)) * len(rows)).height
    room = width - label_room(rows) - _LEGEND_WIDTH - 30 - (24 if row_title else 0)
    area = max(min(room, 160 * len(columns)), 60)
    base = alt.Chart(records(cells)).encode(
        x=column_axis(columns, column_title, area), y=named_axis(rows, row_title)
    )
    layers = [base.mark_rect(stroke=theme.PAPER).encode(fill=shades.fill("value", legend))]
    widest = max((width_of(text, SMALL_TEXT) for text in cells["text"]), default=0)
    if widest + 3 <= area / len(columns) and height / len(rows) > SMALL_TEXT:
        layers.append(base.mark_text().encode(text="text:N", color=alt.Color("ink:N", scale=None)))
    return panel(layers, area, height, title)
