"""Labels for scattered points, clear of each other and of every point.

Each label has candidate places on rings around its point. In order of importance, each takes its best free
place, which rules out the others' candidates that it touches. A label away from its point gets a leader line.
Each lies on a translucent plate, which fades any line that it could not avoid.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, Paths, rects, segments, texts
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import INK, MUTED, PAPER

MOST_LABELS = 150

_CELL = 3  # Pixels. Points and lines are counted on a grid, so that their number costs next to nothing.
_DIRECTIONS = np.array([
    (1, 0), (-1, 0), (0, -1), (0, 1),
    (1, -0.7), (1, 0.7), (-1, -0.7), (-1, 0.7), (0.7, -1), (0.7, 1), (-0.7, -1), (-0.7, 1),
])  # fmt: skip
_RINGS = np.array([0, 12, 26, 44])
_RING = np.repeat(_RINGS, len(_DIRECTIONS))
_WAY = np.tile(_DIRECTIONS.T, len(_RINGS))[:, None, :]
_COST = _RING + 8 * (_RING > 0) + np.tile(np.arange(len(_DIRECTIONS)), len(_RINGS)) * 0.2
_LINE_COST, _NEIGHBOUR_COST = 5, 30
_ALONG = np.linspace(0.2, 1, 5)
_APART = np.array([6, 3])  # The least room between labels, across and up.
_LONGEST_LEADER = 0.1  # Of the width. In a small area, longer ones only make a tangle.
_PLATE = Paint(PAPER, opacity=0.75)


@dataclass(frozen=True)
class PointLabels:
    """`shown` has the positions of the points that got a label, and `omitted` counts those with no room."""

    marks: Sequence[Mark]
    shown: Array
    omitted: int

    @property
    def note(self) -> str:
        total = self.omitted + len(self.shown)
        return f"There is no room for {self.omitted:,} of the {total:,} labels." if self.omitted else ""


def point_labels(
    x: ArrayLike,
    y: ArrayLike,
    labels: Sequence[str],
    width: float,
    height: float,
    *,
    importance: ArrayLike | None = None,
    radius: float = 5,
    lines: Sequence[Paths] = (),
    widest: float = 160,
) -> PointLabels:
    """Label points of `radius` pixels, within an area of `width` by `height`.

    A point whose label is "" is only kept clear. `lines` are avoided where that is easy. Labels wider than
    `widest` are shortened. When room runs out, those of least `importance` (by default, the last) go without.

    >>> point_labels([50, 52], [50, 50], ["one", "two"], 200, 100).omitted
    0
    """
    spots = np.array([x, y], dtype=float).reshape(2, -1)
    area = np.array([width, height])
    visible = ((spots >= 0) & (spots <= area[:, None])).all(axis=0)
    wanted = np.flatnonzero(visible & np.fromiter(map(bool, labels), bool, len(labels)))
    if importance is not None:
        wanted = wanted[np.argsort(-np.asarray(importance, dtype=float)[wanted], kind="stable")]
    tried = wanted[:MOST_LABELS]
    words = [shorten(labels[i], min(widest, width * 0.45), SMALL_TEXT) for i in tried.tolist()]

    # Arrays of candidates have the shape (x or y, label, candidate).
    half = np.array(
        [[width_of(word, SMALL_TEXT) / 2 + 1 for word in words], [SMALL_TEXT / 2 + 0.5] * len(words)]
    )
    anchors, half = spots[:, tried, None], half[:, :, None]
    centres = anchors + _WAY * (radius + _CELL + 0.01 + _RING + half)
    low, high = centres - half, centres + half
    tips = np.clip(anchors, low, high)

    points = _Counter(spots[:, visible], area)
    blocked = (points.within(low - radius, high + radius) > 0) | (
        (low < 0) | (high > area[:, None, None])
    ).any(axis=0)
    blocked |= width * _LONGEST_LEADER < _RING
    # A leader line through another point would seem to lead to that one.
    for share in np.linspace(0.1, 0.9, 9):
        step = (tips - anchors) * share
        past_its_own = np.abs(step).max(axis=0) > 2 * _CELL
        blocked |= past_its_own & (points.within(anchors + step - 2, anchors + step + 2) > 0)
    # A label that touches another point might be read as that point's, and surely if its own is far.
    reach = radius + _CELL + 3
    neighbours = points.within(low - reach, high + reach) - (_RING == 0)
    blocked |= (_RING > 0) & (neighbours > 0)
    costs = _COST + _NEIGHBOUR_COST * np.minimum(neighbours, 3)
    if lines:
        costs = costs + _LINE_COST * np.minimum(_Counter(_dots_along(lines), area).within(low, high), 5)
    placed, choices = _choose(np.where(blocked, np.inf, costs), low, high, anchors, tips)

    far = _RING[choices] > 0
    start, end = anchors[:, placed[far], 0], tips[:, placed[far], choices[far]]
    start = start + (end - start) * radius / np.hypot(*(end - start))
    corner, extent = low[:, placed, choices], 2 * half[:, placed, 0]
    marks = [
        segments(start[0], start[1], end[0], end[1], Paint(stroke=MUTED, width=0.8)),
        rects(corner[0], corner[1], extent[0], extent[1], _PLATE),
        texts(
            centres[0, placed, choices],
            centres[1, placed, choices],
            [words[i] for i in placed],
            INK,
            SMALL_TEXT,
        ),
    ]
    return PointLabels(marks, tried[placed], len(wanted) - len(placed))


def _choose(costs: Array, low: Array, high: Array, anchors: Array, tips: Array) -> tuple[Array, Array]:
    """The labels that find a place, and their candidates. No label lies on another's leader line."""
    boxes = np.concatenate([low, -high])
    taken = np.empty((4, len(costs) * (len(_ALONG) + 1)))  # Labels, and dots along their leader lines.
    filled, placed, choices = 0, [], []
    for label, row in enumerate(costs):
        others = taken[:, None, :filled]
        touching = np.asarray((boxes[:, label, :, None] < others).all(axis=0))
        row = np.where(touching.any(axis=1), np.inf, row)
        while row[best := int(row.argmin())] < np.inf:
            if _RING[best]:
                along = anchors[:, label] + (tips[:, label, best, None] - anchors[:, label]) * _ALONG
                dots = np.concatenate([along, -along])
                if (dots[:, :, None] < others).all(axis=0).any():
                    row[best] = np.inf
                    continue
                taken[:, filled : filled + len(_ALONG)] = dots + 1
                filled += len(_ALONG)
            taken[:2, filled], taken[2:, filled] = high[:, label, best] + _APART, _APART - low[:, label, best]
            filled += 1
            placed.append(label)
            choices.append(best)
            break
    return np.array(placed, dtype=int), np.array(choices, dtype=int)


class _Counter:
    """Counts the spots in many boxes at once, from a summed-area table. It errs on the side of more."""

    def __init__(self, spots: Array, area: Array) -> None:
        self.last = (area // _CELL).astype(int) + 1
        columns, rows = np.clip((spots / _CELL).astype(int) + 1, 1, self.last[:, None])
        self.stride = self.last[1] + 1
        counts = np.bincount(columns * self.stride + rows, minlength=(self.last[0] + 1) * self.stride)
        self.sums = counts.reshape(-1, self.stride).cumsum(axis=1).cumsum(axis=0).ravel()

    def within(self, low: Array, high: Array) -> Array:
        last, sums = self.last[:, None, None], self.sums
        left, top = np.minimum(np.maximum(low / _CELL, 0), last).astype(int)
        right, bottom = np.minimum(np.maximum(high / _CELL + 1, 0), last).astype(int)
        left, right = left * self.stride, right * self.stride
        return np.asarray(sums[right + bottom] - sums[left + bottom] - sums[right + top] + sums[left + top])


def _dots_along(lines: Sequence[Paths]) -> Array:
    corners = np.concatenate([[line.x, line.y] for line in lines], axis=1)
    steps = np.diff(corners)
    counts = np.nan_to_num(np.hypot(*steps) / (2 * _CELL)).astype(int)
    counts[np.cumsum(np.concatenate([line.lengths for line in lines]))[:-1] - 1] = (
        0  # From one path to the next.
    )
    piece = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece] + 0.5) / counts[piece]
    return np.asarray(corners[:, piece] + steps[:, piece] * shares)
