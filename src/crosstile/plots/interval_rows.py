"""Estimates with their intervals, a row for each name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import SMALL_TEXT, Link, Mark, Paint, points, segments, texts
from crosstile.drawing.scales import Categories, Linear
from crosstile.drawing.scene import Scene
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import MUTED
from crosstile.phrasing import UNDEFINED, count

_NAME_WIDTH = 230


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
        return swatch(self.name, Paint(self.colour), self.shape, widest=300)


def row_name(parts: Sequence[str], joint: str, cases: float) -> str:
    """A row's name and size. Long parts are shortened one by one, so that none crowds out another."""
    if sum(map(width_of, parts)) > _NAME_WIDTH:
        parts = [_shortened(part, _NAME_WIDTH // len(parts)) for part in parts]
    return f"{joint.join(parts) or 'All cases'} (n\u00a0=\u00a0{count(cases)})"


def _shortened(part: str, room: float) -> str:
    """A closing comparison such as '> 40' is kept whole: without its sign it says nothing."""
    comparison = found[0] if (found := re.search(r" [<>≤≥] \S{1,12}$", part)) else ""
    return shorten(part.removesuffix(comparison), max(room - width_of(comparison), 40)) + comparison


def interval_rows(
    rows: Categories,
    series: Sequence[Series],
    title: str,
    size: Size,
    *,
    lanes: bool,
    link: Link | None = None,
) -> Scene:
    """With `lanes`, each series has its own line in a row, and says so where it is undefined."""
    scale = Linear.around(title, 0, *(part for s in series for part in (s.estimate, s.low, s.high)), pad=0.03)
    axes, lines = Axes(size, scale, rows), len(series) if lanes else 1
    lane = min(axes.height / len(rows.names) * 0.8 / lines, 13)
    marks: list[Mark] = []
    for s in series:
        if np.isfinite(s.overall):
            x = axes.x(s.overall)
            marks.append(segments(x, 0, x, axes.height, Paint(stroke=s.colour, dashed=True, opacity=0.7)))
    for i, s in enumerate(series):
        y = axes.y(np.arange(len(rows.names))) + (i - (lines - 1) / 2) * lane * lanes
        known, bounded = np.flatnonzero(np.isfinite(s.estimate)), np.isfinite(s.low + s.high)
        ends = axes.x(s.low[bounded]), y[bounded], axes.x(s.high[bounded]), y[bounded]
        radius = float(np.clip(lane / 2, 1.5, 4.5))
        marks.append(segments(*ends, Paint(stroke=s.colour, width=1.6)))
        marks.append(
            points(axes.x(s.estimate[known]), y[known], Paint(s.colour), radius, s.shape, link, known)
        )
        if lanes and lane >= SMALL_TEXT and len(gaps := y[np.isnan(s.estimate)]):
            colour = s.colour if lines > 1 else MUTED
            marks.append(texts(axes.x(0) + 4, gaps, [UNDEFINED] * len(gaps), colour, SMALL_TEXT, "start"))
    return axes.scene(marks)
