"""Altair: marks as a chart, and charts as SVG in the project's colours. Importing this is slow."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import vl_convert

from crosstile.drawing import theme
from crosstile.drawing.marks import (
    SMALL_TEXT,
    TEXT_SIZE,
    Link,
    Mark,
    Paint,
    Paints,
    Paths,
    Points,
    Rects,
    Texts,
)
from crosstile.drawing.scene import Scene
from crosstile.drawing.svg import drawn, outline, printable

_TEXT = {
    "labelColor": theme.INK,
    "labelFontSize": SMALL_TEXT,
    "titleColor": theme.INK,
    "titleFontSize": TEXT_SIZE,
}
_CONFIG = {
    "background": theme.PAPER,
    "font": theme.FONT,
    "view": {"stroke": None},
    "axis": {
        **_TEXT,
        "gridColor": theme.GRID,
        "domainColor": theme.EDGE,
        "tickColor": theme.EDGE,
        "labelLimit": 240,
    },
    "legend": {**_TEXT, "labelLimit": 240, "symbolOpacity": 1},
    "header": _TEXT,
    "title": {"color": theme.INK, "subtitleColor": theme.MUTED, "fontSize": 15, "anchor": "start"},
    "mark": {"color": theme.BLUE},
    "text": {"color": theme.INK, "fontSize": SMALL_TEXT},
    "rule": {"color": theme.MUTED},
    "range": {"category": list(theme.CATEGORIES)},
}


def records(frame: pd.DataFrame) -> alt.InlineData:
    """A frame as chart data. Unlike a DataFrame, this is not held to Altair's 5,000 rows."""
    cells = frame.astype(object).where(frame.notna(), None)
    rows: list[Any] = cells.map(lambda cell: printable(cell) if isinstance(cell, str) else cell).to_dict(
        "records"
    )
    data = alt.InlineData(values=[])
    data.values = rows  # The constructor would check each row against the schema, which takes seconds.
    return data


def chart_to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(chart.to_dict(validate=False), config=_CONFIG, allowed_base_urls=[])


def to_chart(scene: Scene) -> Any:
    """A layer per mark, in pixels. Linked marks carry their labels and values as fields and tooltips."""
    layers = [layer for mark in scene.marks if len(mark) for layer in _layers(mark)]
    return alt.layer(*layers).properties(width=scene.width, height=scene.height, view={"stroke": None})


def _layers(mark: Mark) -> list[Any]:
    rows = pd.DataFrame({"_x": mark.x, "_y": mark.y})
    position: dict[str, Any] = {
        "x": alt.X("_x:Q", scale=None, axis=None),
        "y": alt.Y("_y:Q", scale=None, axis=None),
    }
    if isinstance(mark, Texts):
        chart = alt.Chart(records(rows.assign(text=list(mark.texts)))).mark_text(
            align="left" if mark.anchor == "start" else "right" if mark.anchor == "end" else "center",
            angle=270 if mark.upright else 0,
            color=mark.colour,
            font=theme.FONT,
            fontSize=mark.size,
            fontWeight="bold" if mark.bold else "normal",
        )
        return [chart.encode(text="text:N", **position)]
    if not isinstance(mark, Rects | Points | Paths):
        return []

    shape = np.repeat(np.arange(len(mark)), mark.lengths if isinstance(mark, Paths) else 1)
    style: Any
    if isinstance(mark, Rects):
        rows = rows.assign(_x2=mark.x + mark.width, _y2=mark.y + mark.height)
        style, position = {"type": "rect"}, {**position, "x2": "_x2", "y2": "_y2"}
    elif isinstance(mark, Points):
        style = {"type": "point", "shape": "M0 0" + outline(mark.shape, 1), "size": 4 * mark.radius**2}
    else:
        rows = rows.assign(_shape=shape, _corner=np.arange(len(shape)))
        style = {"type": "line", "interpolate": "linear-closed" if mark.closed else "linear"}
        position |= {"detail": "_shape:N", "order": "_corner:Q"}
    if mark.link:
        rows["_about"] = pd.Series(_describe(mark.link, mark.link_keys()[shape]))
        position["tooltip"] = "_about:N"

    paints = mark.paint if isinstance(mark.paint, Paints) else Paints([mark.paint], np.zeros(len(mark), int))
    index, shown = paints.index.ravel()[shape], drawn(mark)[shape]
    return [
        alt.Chart(records(rows[shown & (index == i)]), mark=style | _style(paints.palette[i])).encode(
            **position
        )
        for i in np.unique(index[shown])
    ]


def _describe(link: Link, keys: Any) -> list[dict[str, Any]]:
    """A record per key. Being nested, its field names are never read as Vega expressions."""
    positions = np.unravel_index(keys, [len(labels) for labels in link.labels.values()])
    columns = {
        name: np.take(labels, at) for (name, labels), at in zip(link.labels.items(), positions, strict=True)
    }
    columns |= {name: np.ravel(values)[keys].round(4) for name, values in link.values.items()}
    return list(records(pd.DataFrame(columns)).values)


def _style(paint: Paint) -> dict[str, Any]:
    dash = {"strokeDash": [4, 2.5]} if paint.dashed else {}
    return {
        "fill": paint.fill,
        "stroke": paint.stroke,
        "strokeWidth": paint.width,
        "opacity": paint.opacity,
        **dash,
    }
