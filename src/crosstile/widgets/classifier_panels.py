"""The panels of the classifier explorer, and the layouts that it keeps between moves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from crosstile import phrasing
from crosstile.drawing.axes import Size
from crosstile.plots.threshold import MovingCurve, MovingHistogram, score_edges
from crosstile.reports.blocks import Block, Grid, Report, notes
from crosstile.reports.confusion_blocks import HEADLINE, figures_grid, matrix_block, undefined_notes
from crosstile.reports.pivot import MOST_COLUMNS
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.roc import Roc, area_of
from crosstile.stats.classifiers.subgroups import Subgroups, Where
from crosstile.widgets.panels import Panel, columns, plot_height, room

_OF_MANY_CLASSES = ("accuracy", "no_information_rate", "balanced_accuracy", "kappa", "mcc", "expected_cost")
_THREE_ABREAST = 1250
_FIGURES_SHARE = 0.28
_MOST_TILED = 60


def arranged(plots: list[Panel], figures: list[Panel], ranking: list[Panel], width: float) -> list[Panel]:
    """A row of plots and a row of figures, which a third panel joins where the page is wide enough.

    A ranking leads where there is no threshold to move, as a click on it is then the main gesture.
    """
    scored, roomy = plots[0].name == "roc", figures[0].share < 1 and width >= _THREE_ABREAST
    matrix, numbers = figures[0], replace(figures[1], share=_FIGURES_SHARE)
    rest = 1 - matrix.share - _FIGURES_SHARE
    if scored:
        row = [matrix, numbers, replace(ranking[0], share=rest)] if roomy and ranking else figures + ranking
        return plots + row
    if not roomy:
        return ranking + plots + figures
    lead, *others = ranking + plots
    return [replace(lead, share=rest), matrix, numbers, *others]


def _height(width: float) -> float:
    return plot_height(width, 0.24, 360)


def _curve_share(width: float) -> float:
    """Room for a square curve and its labels."""
    share = round(min((_height(width) + 130) / width, 0.5), 2)
    return columns(width, share, 1 - share)[0]


def matrix_and_figures(result: Confusion, remarks: Sequence[str], width: float) -> list[Panel]:
    left = _curve_share(width) if len(result.classes) <= 3 else 1
    right = 1 - left or 1
    names = _OF_MANY_CLASSES if result.positive_at is None else HEADLINE
    figures: list[Block] = [figures_grid(result, names), *undefined_notes(result, names)]
    return [
        Panel("matrix", Report("", [matrix_block(result), *notes(*remarks)]), left, "Confusion matrix"),
        Panel("figures", Report("", figures), right, "Figures", answer=True),
    ]


def label_panels(result: Confusion, width: float, hidden: bool) -> list[Panel]:
    """The matrix as tiles, where there are few enough classes to draw, beside each class's figures."""
    size = len(result.classes)
    if size > _MOST_TILED:
        return [_classes_panel(result, 1)]
    left = _curve_share(width) if size <= 3 else columns(width, 0.45, 0.55)[0] if size <= 6 else 1
    right, height = 1 - left or 1, min(max(36 * size, _height(width) * 0.7), 560)
    across = max(min(room(width, left, height).width, 2 * height + 60), 240)
    tiles = result.plot("tile", width=across, height=height, shading="none" if hidden else None)
    link = matrix_block(result).link
    for mark in tiles.picture.marks:  # The plot renames its axes, and a click must name the table's own.
        mark.link = mark.link and link
    return [Panel("tile", tiles, left, "Tile plot"), _classes_panel(result, right)]


def _classes_panel(result: Confusion, share: float) -> Panel:
    """Each class against the rest. Hovering a row lights its row and column of the matrix."""
    figures, size = result.figures, len(result.classes)
    shown = range(min(size, MOST_COLUMNS))
    rates = [figures.of_classes(name).tolist() for name in ("sensitivity", "ppv", "f1")]
    rows = [
        (
            result.classes.labels[i],
            phrasing.count(figures.actual[i]),
            *(phrasing.number(r[i], 3) for r in rates),
        )
        for i in shown
    ]
    lit = [[{name: result.classes.labels[i]} for name in result.table.names] for i in shown]
    grid = Grid(("Class", "n", "Recall", "Precision", "F1"), rows, lights=lit, omitted=size - len(rows))
    return Panel("classes", grid, share, "By class", answer=True)


class ScorePanels:
    """The curve and the histogram. A subgroup is laid out once for each width of page."""

    def __init__(self, result: Roc, cases: Subgroups) -> None:
        self._result, self._cases = result, cases
        self._edges = score_edges(result)
        self._laid_out = lru_cache(64)(self._lay_out)

    def _lay_out(self, where: Where, left: Size, right: Size) -> tuple[MovingCurve, MovingHistogram, str]:
        result, part = self._result, self._cases.sorted_scores(where)
        title = f"AUC {area_of(part, result.confidence).text}"
        return MovingCurve(result, part, left), MovingHistogram(result, part, self._edges, right), title

    def panels(
        self, matrix: Confusion, where: Where, cut: float, cost_ratio: float, width: float
    ) -> list[Panel]:
        left, height = _curve_share(width), _height(width)
        right = 1 - left or 1
        square = Size(min(room(width, left, height).width, height + 110), height)
        curve, histogram, title = self._laid_out(where, square, room(width, right, height))
        link = matrix_block(matrix).link
        assert link is not None
        return [
            Panel("roc", curve.at(cut, self._cases.cheapest(where, cost_ratio)), left, title, answer=True),
            Panel("histogram", histogram.at(cut, link), right, "Scores by actual class"),
        ]
