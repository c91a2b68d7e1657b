"""Scatter panels in Altair, with the points thinned for drawing if there are many."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.drawing import theme
from crosstile.drawing.marks import Paint, Paths, Texts
from crosstile.drawing.point_labels import point_labels
from crosstile.drawing.scales import Linear
from crosstile.drawing.vega import records
from crosstile.plots import charts

GUIDE, TREND = Paint(stroke=theme.MUTED, dashed=True), Paint(stroke=theme.ORANGE, width=2)


class Scatter:
    """Layers on two fixed scales."""

    def __init__(self, x: Linear, y: Linear, width: float, height: float) -> None:
        self.width, self.height, self.layers = width, height, list[Any]()
        self.x, self.y = x, y
        self._guides = np.empty((2, 0))

    def _chart(self, x: ArrayLike, y: ArrayLike, **more: Any) -> Any:
        def scaled(scale: Linear, length: float) -> dict[str, Any]:
            axis = charts.number_axis(scale.title, length)
            axis.labelFlush = 6  # A label that stuck out at the top would lift its panel's title.
            return {"axis": axis, "scale": alt.Scale(domain=[scale.low, scale.high], nice=False, zero=False)}

        frame = pd.DataFrame({"x": np.asarray(x, float), "y": np.asarray(y, float), **more})
        return alt.Chart(records(frame.dropna())).encode(
            x=alt.X("x:Q", **scaled(self.x, self.width)), y=alt.Y("y:Q", **scaled(self.y, self.height))
        )

    def points(self, x: ArrayLike, y: ArrayLike, colour: str = theme.BLUE, size: float = 0) -> None:
        many = np.size(x) > 400
        opacity = 1 if size else 0.5 if many else 0.75
        size = size or (18 if many else 38 if np.size(x) > 30 else 60)
        self.layers.append(self._chart(x, y).mark_circle(color=colour, size=size, opacity=opacity))

    def line(self, x: ArrayLike, y: ArrayLike, paint: Paint = TREND) -> None:
        style = {"color": paint.stroke, "strokeWidth": paint.width, "strokeDash": [4, 3] * paint.dashed}
        self.layers.append(self._chart(x, y).mark_line(clip=True, **style))

    def guide(self, x: ArrayLike, y: ArrayLike) -> None:
        """A dashed line between two ends, which names given later keep clear of."""
        self.line(x, y, GUIDE)
        start, end = np.array([x, y], float).T
        self._guides = np.hstack([self._guides, np.linspace(start, end, 60).T])

    def diagonal(self) -> None:
        ends = [max(self.x.low, self.y.low), min(self.x.high, self.y.high)]
        self.guide(ends, ends)

    def names(self, x: Array, y: Array, texts: list[str]) -> None:
        """Name points, clear of every point and of each other. Those whose text is "" are only kept clear."""
        x, y = np.hstack([[x, y], self._guides])
        texts = texts + [""] * self._guides.shape[1]
        left, top = self.x.share(x) * self.width, (1 - self.y.share(y)) * self.height
        placed = point_labels(left, top, texts, self.width, self.height, radius=3, widest=80)
        for mark in filter(len, placed.marks):
            across = np.interp(mark.x, [0, self.width], [self.x.low, self.x.high])
            up = np.interp(mark.y, [0, self.height], [self.y.high, self.y.low])
            if isinstance(mark, Texts):
                self.layers.append(self._chart(across, up, text=mark.texts).mark_text().encode(text="text:N"))
            elif isinstance(mark, Paths):
                leaders = self._chart(across, up, leader=np.arange(len(across)) // 2)
                self.layers.append(
                    leaders.mark_line(color=theme.MUTED, strokeWidth=0.8).encode(detail="leader:N")
                )

    def panel(self, title: str = "") -> Any:
        return charts.panel(self.layers, self.width, self.height, title).properties(
            view={"stroke": theme.EDGE}
        )
