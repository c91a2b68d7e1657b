"""The pictures of a score: its curves, and its distribution in each class."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from crosstile import phrasing
from crosstile.checks import require_choice
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print, swatch
from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, segments
from crosstile.drawing.scene import Scene, flow, stack
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import INK, MUTED, PAPER, category
from crosstile.plots import curves, distributions
from crosstile.plots.facets import facets
from crosstile.plots.finishing import finished, no_cases, plot_size
from crosstile.stats.classifiers.roc import OneAgainstRest, Roc
from crosstile.stats.classifiers.roc_arithmetic import SortedScores, checked_cut, cut_text
from crosstile.stats.classifiers.roc_comparison import RocComparison
from crosstile.stats.classifiers.score_tables import are_probabilities
from crosstile.stats.numeric.samples import Grouped
from crosstile.tables.binning import Bins
from crosstile.tables.variable import Variable, unused_name

BY_CLASS = {"density": "Densities", "histogram": "Histograms", "box": "Box plot"}
KINDS = (*curves.CURVES, "calibration", *BY_CLASS)
CUT_LINE = Paint(stroke=INK, width=1.6, dashed=True)

Others = Roc | Sequence[Roc] | Mapping[str, Roc] | None


def plot_roc(
    result: Roc | OneAgainstRest | RocComparison,
    kind: str = "roc",
    *,
    against: Others = None,
    name: str | None = None,
    threshold: float | None = None,
    bins: Bins = 10,
    title: str | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Figure:
    """Draw a score. Strata, classes and models share one plot of curves, and get a panel each otherwise.

    Args:
        kind: "roc", "precision_recall", "gain", "lift" or "calibration"; or, for the scores of each
            class, "density", "histogram" or "box".
        against: Other results to draw too, as a list or as {name: result}.
        name: What to call this result beside them.
        threshold: A cut to mark. A lone ROC curve marks its best cut by default.
        bins: For calibration: a number of bins of about equal count, or their edges.
    """
    require_choice("kind of plot", kind, KINDS)
    cut = None if threshold is None else checked_cut(threshold)
    results = _results(result, against, name)
    first = next(iter(results.values()))
    series = {label: (each, each.sorted_scores) for label, each in results.items()}
    if len(results) == 1 and first.strata:
        series = {label: (first, part) for label, part in first.strata.items()}
    remarks = [*dict.fromkeys(each.missing_note for each in results.values())]
    if kind in BY_CLASS:
        width = (640 if len(series) == 1 else 860) if width is None else width
        size = plot_size(width, height, (190 if kind == "box" else 260))
        plot, key = _by_class(series, kind, size, cut, fixed_height=height is not None)
        grouped = (by_class(*pair) for pair in series.values())
        remarks.append(max(map(distributions.thinning_note, grouped)) if kind == "box" else "")
        what = f"{BY_CLASS[kind]} of {first.name} by {first.classes.name}"
    else:
        width = 460 if width is None else width
        size = plot_size(width, height, min(plot_size(width).width - 44, 600))
        parts = {label: part for label, (_, part) in series.items()}
        plot, key = _curves(parts, kind, size, cut, bins, first.confidence)
        if not isinstance(result, OneAgainstRest):
            remarks.insert(0, f"Positive class: {first.classes.labels[1]}.")
        what = curves.CURVES[kind].name if kind in curves.CURVES else "Calibration"
        what += f" of {phrasing.listing(results)}"
    note = small_print([" ".join(filter(None, remarks))], size.width)
    return Figure(finished(plot, title, stack([key, note], gap=4)), what)


def _results(
    result: Roc | OneAgainstRest | RocComparison, against: Others, name: str | None
) -> dict[str, Roc]:
    if isinstance(result, OneAgainstRest):
        named = list(zip(result.classes.labels, result.curves, strict=True))
    elif isinstance(result, RocComparison):
        named = list(zip(result.names, result.curves, strict=True))
    else:
        named = [(name or result.name, result)]
    if isinstance(against, Mapping):
        named += against.items()
    elif against is not None:
        others = against if isinstance(against, Sequence) else [against]
        named += [(getattr(other, "name", ""), other) for other in others]
    results: dict[str, Roc] = {}
    for position, (label, each) in enumerate(named, 1):
        if not isinstance(each, Roc):
            raise TypeError(f"against= takes results of ct.roc for one score, not {type(each).__name__}.")
        repeated = sum(label == other for other, _ in named) > 1
        results[unused_name(f"{label} {position}" if repeated else str(label), results)] = each
    return results


def _curves(
    series: Mapping[str, SortedScores],
    kind: str,
    size: Size,
    cut: float | None,
    bins: Bins,
    confidence: float,
) -> tuple[Scene, Scene]:
    if len(series) > curves.MOST_CURVES:
        raise ValueError(
            f"That would be {len(series):,} curves, and at most {curves.MOST_CURVES} can be told apart. "
            "Merge strata or draw fewer; .to_frame() has every curve."
        )
    parts = list(series.values())
    summary: Callable[[SortedScores], str]
    if kind == "calibration":
        layers, summary = curves.calibration_layers(parts, size, bins, confidence), curves.calibration_summary
    else:
        layers, summary = curves.CURVES[kind].layers(parts, size), curves.CURVES[kind].summary
    entries = []
    for position, (label, part) in enumerate(series.items()):
        drawn = part.total and (kind == "calibration" or not part.reason)
        figure = summary(part) if drawn else f"no curve, as {part.reason}"
        text = (
            f"{shorten(label, max(size.width - 34 - width_of(figure, SMALL_TEXT), 80), SMALL_TEXT)}: {figure}"
        )
        entries.append(
            swatch(text, curves.curve_paint(position) if drawn else Paint(), "line", size.width - 24)
        )
    if kind == "calibration" and len(parts) <= curves.MOST_WITH_INTERVALS:
        paint = Paint(stroke=MUTED if parts[1:] else category(0), width=1.5)
        entries.append(swatch(f"{phrasing.exact_percent(confidence)} interval", paint, "tick"))
    marks: list[Mark] = []
    marked = "threshold"
    if cut is None and kind == "roc" and len(parts) == 1 and math.isfinite(parts[0].youden_cut):
        marked, cut = "best threshold", parts[0].shortened(parts[0].youden_cut)
    if cut is not None:
        paint, shape = (CUT_LINE, "line") if kind == "calibration" else (curves.CUT_POINT, "circle")
        entries.append(swatch(f"{marked}: score ≥ {cut_text(cut)}", paint, shape, size.width - 24))
        marks = (
            [cut_line(layers.axes, cut)] if kind == "calibration" else _points(kind, layers.axes, parts, cut)
        )
    if any(getattr(mark, "paint", None) == curves.CHANCE for mark in layers.marks):
        entries.append(swatch("perfect" if kind == "calibration" else "chance", curves.CHANCE, "line"))
    return layers.scene(marks), flow(entries, size.width, gap=14)


def _points(kind: str, axes: Axes, parts: Sequence[SortedScores], cut: float) -> list[Mark]:
    paints = [Paint(category(i), PAPER, 1.5) for i in range(len(parts))] if parts[1:] else [curves.CUT_POINT]
    pairs = zip(parts, paints, strict=True)
    return [curves.CURVES[kind].point(axes, part, cut, paint, 5) for part, paint in pairs if not part.reason]


def by_class(result: Roc, part: SortedScores) -> Grouped:
    """The scores of the negatives and of the positives."""
    return Grouped(result.name, result.classes, (part.negatives, part.positives))


def score_bounds(result: Roc) -> distributions.Bounds:
    """0 and 1, for probabilities that spread over enough of that range to be seen on it."""
    low, high = by_class(result, result.sorted_scores).span
    return (0, 1) if are_probabilities(result.sorted_scores) and high - low > 0.5 else None


def cut_line(axes: Axes, cut: float) -> Mark:
    x = np.clip(axes.x(cut), 0, axes.width)
    return segments(x, 0, x, axes.height, CUT_LINE)


def _by_class(
    series: Mapping[str, tuple[Roc, SortedScores]],
    kind: str,
    size: Size,
    cut: float | None,
    fixed_height: bool,
) -> tuple[Scene, Scene]:
    pairs = list(series.values())
    shared = len({result.classes for result, _ in pairs}) == 1
    classes = pairs[0][0].classes if shared else Variable("", ("the rest", "this class"))

    def draw(position: int, area: Size) -> Scene:
        result, part = pairs[position]
        if not part.total:
            return no_cases(area)
        area = replace(area, height=size.height) if fixed_height else area
        data, whole = replace(by_class(result, part), groups=classes), by_class(result, result.sorted_scores)
        bounds = score_bounds(result)
        if kind == "histogram":
            layers = distributions.histograms(data, area, distributions.bin_edges(whole, bounds))
        elif kind == "density":
            common = distributions.density_scale(whole)
            layers = distributions.densities(data, area, bounds or (common.low, common.high))
        else:
            layers = distributions.boxes(data, area, bounds or whole.span, distributions.MOST_POINTS)
        return layers.scene([] if cut is None else [cut_line(layers.axes, cut)])

    plot = draw(0, size) if len(pairs) == 1 else facets(list(series), draw, size.width, 0.6, narrowest=170)
    whole = replace(by_class(pairs[0][0], pairs[0][0].sorted_scores), groups=classes)
    keys = [] if kind == "box" else [distributions.group_legend(whole, size.width, counts=shared)]
    keys += [] if cut is None else [swatch(f"threshold: score ≥ {cut_text(cut)}", CUT_LINE, "line")]
    return plot, flow(keys, size.width)
