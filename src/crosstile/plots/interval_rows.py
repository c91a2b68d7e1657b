"""Estimates with their intervals, a row for each name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import SMALL_TEXT, Link, Mark, Paint, points, rects, segments, texts
from crosstile.drawing.scales import Categories, Linear
from crosstile.drawing.scene import Scene
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import EDGE, MUTED, PAPER
from crosstile.phrasing import UNDEFINED, count

_NAME_WIDTH = 230
_STRIPE = Paint(EDGE, opacity=0.11)


class Series(NamedTuple):
    """A figure for each row, NaN where there is none. `overall` is drawn as a dashed line."""

    name: str
    estimate: Array
    low: Array
    high: Array
    colour: str
    shape: str = "circle"
    overall: float = np.nan

    @property
    def key(self) -> Scene:
        """The point, on its line if there are intervals."""
        key = swatch(self.name, Paint(self.colour), self.shape, widest=300)
        line = swatch("", self.line, "line").marks[0].moved(1, 0)
        return replace(key, marks=[line, *key.marks]) if np.isfinite(self.low + self.high).any() else key

    @property
    def line(self) -> Paint:
        return Paint(stroke=self.colour, width=2)


def overall_line(colour: str) -> Paint:
    return Paint(stroke=colour, width=1.3, dashed=True)


def row_name(parts: Sequence[str], joint: str, cases: float) -> str:
    """A row's name and size. Long parts are shortened one by one, so that none crowds out another."""
    if sum(map(width_of, parts)) > _NAME_WIDTH:
        parts = [_shortened(part, _NAME_WIDTH // len(parts)) for part in parts]
    return f"{joint.join(parts) or 'All cases'} (n\u00a0=\u00a0{count(cases)})"


def _shortened(part: str, room: float) -> str:
    """A closing comparison such as '> 40' or 'in (2, 5]' is kept whole: part of it says nothing."""
    comparison = found[0] if (found := re.search(r" ([<>≤≥]|in [(\[]\S{1,12}) \S{1,12}$", part)) else ""
    return shorten(part.removesuffix(comparison), max(room - width_of(comparison), 40)) + comparison


def interval_rows(
    rows: Categories,
    series: Sequence[Series],
    title: str,
    size: Size,
    *,
    lanes: bool,
    link: Link | None = None,
    zero: bool = False,
    covering: Sequence[Array] = (),
) -> Scene:
    """With `lanes`, each series has its own line in a row, and says so where it is undefined.

    The axis reaches the series, the values in `covering`, and 0, which `zero` marks with a line.
    """
    drawn = [part for s in series for part in (s.estimate, s.low, s.high)]
    scale = Linear.around(title, 0, *drawn, *covering, pad=0.03)
    axes, lines = Axes(size, scale, rows), len(series) if lanes else 1
    row = axes.height / len(rows.names)
    lane = min(row * 0.8 / lines, 14)
    # Stripes lead the eye from a name to its points, and keep a row's lanes together.
    marks: list[Mark] = [rects(0, np.arange(0, len(rows.names), 2) * row, axes.width, row, _STRIPE)]
    if zero:
        marks.append(segments(axes.x(0), 0, axes.x(0), axes.height, Paint(stroke=MUTED)))
    for s in series:
        if np.isfinite(s.overall):
            x = axes.x(s.overall)
            marks.append(segments(x, 0, x, axes.height, overall_line(s.colour)))
    for i, s in enumerate(series):
        y = axes.y(np.arange(len(rows.names))) + (i - (lines - 1) / 2) * lane * lanes
        known, bounded = np.flatnonzero(np.isfinite(s.estimate)), np.isfinite(s.low + s.high)
        ends = axes.x(s.low[bounded]), y[bounded], axes.x(s.high[bounded]), y[bounded]
        radius = float(np.clip(lane / 2, 1.5, 5))
        marks.append(segments(*ends, s.line))
        marks.append(
            points(axes.x(s.estimate[known]), y[known], Paint(s.colour), radius, s.shape, link, known)
        )
        if lanes and lane >= SMALL_TEXT and len(gaps := y[np.isnan(s.estimate)]):
            colour = s.colour if lines > 1 else MUTED
            # A plate keeps the dashed lines from striking the word out.
            plate = width_of(UNDEFINED, SMALL_TEXT) + 4
            marks.append(rects(axes.x(0) + 2, gaps - SMALL_TEXT / 2, plate, SMALL_TEXT, Paint(PAPER)))
            marks.append(texts(axes.x(0) + 4, gaps, [UNDEFINED] * len(gaps), colour, SMALL_TEXT, "start"))
    return axes.scene(marks)
