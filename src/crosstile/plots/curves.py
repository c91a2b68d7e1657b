"""Curves of a score over all its cuts: ROC, precision-recall, gain, lift and calibration."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.marks import Mark, Paint, paths, points, segments
from crosstile.drawing.scales import Linear, round_ticks
from crosstile.drawing.theme import CATEGORIES, EDGE, INK, PAPER, category
from crosstile.plots.distributions import Layers
from crosstile.stats.classifiers.roc_arithmetic import SortedScores
from crosstile.stats.classifiers.score_tables import brier_score, calibration_frame, curve_columns
from crosstile.tables.binning import Bins

CHANCE = Paint(stroke=EDGE, width=1.4, dashed=True)
CUT_POINT = Paint(INK, PAPER, 1.5)
MOST_CURVES = 2 * len(CATEGORIES)
MOST_WITH_INTERVALS = 3

_CUTS = 400
_SPARE = 0.015

Line = tuple[Array, Array]


def curve_paint(position: int) -> Paint:
    return Paint(stroke=category(position), width=2.2, dashed=position >= len(CATEGORIES))


def unit_scale(title: str) -> Linear:
    """With the same ticks across and up, so that a square plot has a square grid."""
    return Linear(title, -_SPARE, 1 + _SPARE, round_ticks(0, 1, 5))


def drawn_line(axes: Axes, line: Line, paint: Paint) -> Mark:
    """A line through the corners that are defined, without those that would change no pixel."""
    x, y = axes.x(line[0]), axes.y(line[1])
    x, y = x[known := np.isfinite(x + y)], y[known]
    moved = np.diff(np.round(x * 2), prepend=np.inf).astype(bool) | np.diff(
        np.round(y * 2), prepend=0
    ).astype(bool)
    x, y = x[moved], y[moved]
    kept = np.ones(len(x), bool)
    kept[1:-1] = ((x[:-2] != x[1:-1]) | (x[1:-1] != x[2:])) & ((y[:-2] != y[1:-1]) | (y[1:-1] != y[2:]))
    return paths(x[kept], y[kept], paint)


@dataclass(frozen=True)
class Curve:
    """A kind of curve: the columns of `curve_columns` that it joins, and where guessing would lie."""

    name: str
    x: tuple[str, str]
    y: tuple[str, str]
    chance: Callable[[float], tuple[float, float]]
    """The heights of the chance line at both ends, for a prevalence."""
    summary: Callable[[SortedScores], str]

    def line(self, sorted_scores: SortedScores) -> Line:
        columns = curve_columns(sorted_scores, sorted_scores.cuts(_CUTS))
        x, y = columns[self.x[0]], columns[self.y[0]]
        if self.y[0] == "precision":  # In steps, so that the area below is the average precision.
            return x.repeat(2)[1:-1], y[1:].repeat(2)
        if self.y[0] == "lift":  # Within a tie the gain is a straight line, but the lift is not.
            shares = np.union1d(x[x > 0], np.linspace(0, 1, 201)[1:])
            return shares, np.interp(shares, x, columns["tpr"]) / shares
        return x, y

    def point(
        self, axes: Axes, sorted_scores: SortedScores, cut: float, paint: Paint = CUT_POINT, radius: float = 6
    ) -> Mark:
        """Where a cut lies on the curve."""
        columns = curve_columns(sorted_scores, np.array(cut))
        return points(axes.x(columns[self.x[0]]), axes.y(columns[self.y[0]]), paint, radius)

    def layers(self, parts: Sequence[SortedScores], size: Size) -> Layers:
        """A curve for each; one that lacks a class is passed over, but keeps its colour."""
        drawn = {i: each for i, each in enumerate(parts) if not each.reason}
        lines = {i: self.line(each) for i, each in drawn.items()}
        y = unit_scale(self.y[1])
        if self.y[0] == "lift":
            y = Linear(self.y[1], 0, 1.05 * max((line[1].max() for line in lines.values()), default=1))
        axes = Axes(size, unit_scale(self.x[1]), y)
        marks: list[Mark] = []
        if len(ends := {self.chance(each.positives.total / each.total) for each in drawn.values()}) == 1:
            marks.append(paths(axes.x([0, 1]), axes.y(ends.pop()), CHANCE))
        return Layers(axes, [*marks, *(drawn_line(axes, line, curve_paint(i)) for i, line in lines.items())])


def _auc(sorted_scores: SortedScores) -> str:
    return f"AUC {phrasing.number(sorted_scores.area[0], 3)}"


def _roc_auc(sorted_scores: SortedScores) -> str:
    """On another curve, a bare "AUC" would be read as the area under that one."""
    return f"ROC {_auc(sorted_scores)}"


def _average_precision(sorted_scores: SortedScores) -> str:
    return f"average precision {phrasing.number(sorted_scores.average_precision, 3)}"


_SHARE = ("share", "Share of cases, highest scores first")
CURVES = {
    "roc": Curve(
        "ROC curve", ("fpr", "False positive rate"), ("tpr", "True positive rate"), lambda _: (0, 1), _auc
    ),
    "precision_recall": Curve(
        "Precision-recall curve",
        ("tpr", "Recall"),
        ("precision", "Precision"),
        lambda p: (p, p),
        _average_precision,
    ),
    "gain": Curve("Gain curve", _SHARE, ("tpr", "Share of positives found"), lambda _: (0, 1), _roc_auc),
    "lift": Curve("Lift curve", _SHARE, ("lift", "Lift"), lambda _: (1, 1), _roc_auc),
}


def calibration_summary(sorted_scores: SortedScores) -> str:
    return f"Brier score {phrasing.number(brier_score(sorted_scores), 3)}"


def calibration_layers(parts: Sequence[SortedScores], size: Size, bins: Bins, confidence: float) -> Layers:
    """The share of positives against the mean score in each bin, with intervals for up to three curves."""
    axes = Axes(size, unit_scale("Predicted probability"), unit_scale("Observed share of positives"))
    marks: list[Mark] = [paths(axes.x([0, 1]), axes.y([0, 1]), CHANCE)]
    for position, sorted_scores in enumerate(parts):
        if not sorted_scores.total:
            continue
        frame, colour = calibration_frame(sorted_scores, bins, confidence), category(position)
        x, y = axes.x(frame["predicted"].to_numpy()), axes.y(frame["observed"].to_numpy())
        if len(parts) <= MOST_WITH_INTERVALS:
            low, high = axes.y(frame[["low", "high"]].to_numpy().T)
            marks.append(segments(x, low, x, high, Paint(stroke=colour, width=1.5)))
        marks += [paths(x, y, curve_paint(position)), points(x, y, Paint(colour, PAPER), 5)]
    return Layers(axes, marks)
