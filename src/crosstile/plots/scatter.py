"""Scatter panels in Altair, with the points thinned for drawing if there are many."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile.drawing import theme
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.scales import Linear
from crosstile.drawing.text import shorten
from crosstile.drawing.vega import records
from crosstile.plots import charts


class Scatter:
    """Layers on two fixed scales."""

    def __init__(self, x: Linear, y: Linear, width: float, height: float) -> None:
        self.width, self.height, self.layers = width, height, list[Any]()
        self.x, self.y = x, y

    def _chart(self, x: ArrayLike, y: ArrayLike, **more: Any) -> Any:
        def scaled(scale: Linear, length: float) -> dict[str, Any]:
            axis = charts.number_axis(scale.title, length)
            axis.labelFlush, axis.tickCount = False, max(int(length // 55), 3)
            return {"axis": axis, "scale": alt.Scale(domain=[scale.low, scale.high], nice=False, zero=False)}

        frame = pd.DataFrame({"x": np.asarray(x, float), "y": np.asarray(y, float), **more})
        return alt.Chart(records(frame.dropna())).encode(
            x=alt.X("x:Q", **scaled(self.x, self.width)), y=alt.Y("y:Q", **scaled(self.y, self.height))
        )

    def points(self, x: ArrayLike, y: ArrayLike, colour: str = theme.BLUE, size: float = 0) -> None:
        many = np.size(x) > 400
        opacity = 1 if size else 0.35 if many else 0.7
        size = size or (14 if many else 34 if np.size(x) > 30 else 60)
        self.layers.append(self._chart(x, y).mark_circle(color=colour, size=size, opacity=opacity))

    def line(self, x: ArrayLike, y: ArrayLike, *, guide: bool = False) -> None:
        dashed = {"color": theme.MUTED, "strokeDash": [4, 3], "strokeWidth": 1}
        style = dashed if guide else {"color": theme.ORANGE, "strokeWidth": 2}
        self.layers.append(self._chart(x, y).mark_line(clip=True, **style))

    def diagonal(self) -> None:
        ends = [max(self.x.low, self.y.low), min(self.x.high, self.y.high)]
        self.line(ends, ends, guide=True)

    def names(self, x: ArrayLike, y: ArrayLike, texts: list[str]) -> None:
        """Name points on their inner side, passing over any whose name would touch an earlier one."""
        taken: list[tuple[float, float]] = []
        for across, up, text in zip(np.ravel(x), np.ravel(y), texts, strict=True):
            left, bottom = float(self.x.share(across)) * self.width, float(self.y.share(up)) * self.height
            if np.isnan(left + bottom) or any(abs(left - a) < 90 and abs(bottom - b) < 12 for a, b in taken):
                continue
            taken.append((left, bottom))
            side = {"align": "right", "dx": -6} if left > self.width / 2 else {"align": "left", "dx": 6}
            chart = self._chart([across], [up], text=[shorten(text, 80, SMALL_TEXT)])
            self.layers.append(chart.mark_text(**side).encode(text="text:N"))

    def panel(self, title: str = "") -> Any:
        return charts.panel(self.layers, self.width, self.height, title).properties(
            view={"stroke": theme.EDGE}
        )
