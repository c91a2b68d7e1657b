"""The confusion matrix and its figures as blocks, for the report and the explorer alike."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.plots.confusion import with_roles
from crosstile.plots.panelled import count_link
from crosstile.reports.blocks import Grid, Text, notes
from crosstile.reports.pivot import MOST_COLUMNS, Layer, Pivot
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.rates import CELLS, OF_A_CLASS, OVERALL, RATES, TITLES, cells_of
from crosstile.stats.classifiers.stakes import class_cells

HEADLINE = ("accuracy", "sensitivity", "specificity", "ppv", "npv", "f1", "mcc", "expected_cost")
"""The figures for a small panel."""

_FORMULAS = {
    "accuracy": "diagonal / all",
    "error_rate": "off the diagonal / all",
    "no_information_rate": "largest row / all",
    "balanced_accuracy": "mean of diagonal / row",
    "kappa": "diagonal, beyond chance",
    "mcc": "all cells",
    "expected_cost": "cost of the cells / all",
    "f1": "2 TP / (2 TP + FN + FP)",
    "lift": "PPV / prevalence",
    "odds_ratio": "(TP × TN) / (FN × FP)",
    "log_odds_ratio": "log of the odds ratio",
}


def formula(name: str) -> str:
    """Which cells make a figure, in words."""

    def summed(cells: tuple[str, ...]) -> str:
        text = " + ".join(cells).upper()
        return "all" if cells == CELLS else f"({text})" if len(cells) > 1 else text

    return " / ".join(map(summed, RATES[name])) if name in RATES else _FORMULAS[name]


def made_of(result: Confusion, name: str) -> Array:
    """Which of the cells on show a figure is made of. A share of all cases has only its numerator."""
    size = min(len(result.classes), MOST_COLUMNS)
    if name in OF_A_CLASS and result.positive_at is not None:
        parts = class_cells(len(result.classes), result.positive_at)
        cells = RATES[name].hits if name in RATES and RATES[name].among == CELLS else cells_of(name)
        return np.asarray(np.logical_or.reduce([parts[cell][:size, :size] for cell in cells]))
    diagonal = np.eye(size, dtype=bool)
    if name == "no_information_rate":
        return np.asarray(np.indices(diagonal.shape)[0] == result.figures.actual.argmax())
    if name == "expected_cost" and result.costs is not None:
        return np.asarray(result.costs[:size, :size] != 0)
    if name in ("error_rate", "expected_cost"):
        return ~diagonal
    return diagonal if name == "accuracy" else np.ones_like(diagonal)


def lights(result: Confusion, cells: Array) -> list[dict[str, str]]:
    """Cells of the matrix as an explorer names them: whole rows where that is shorter."""
    (actual, predicted), labels = result.table.names[:2], result.classes.labels[:MOST_COLUMNS]
    named: list[dict[str, str]] = []
    for label, row in zip(labels, cells.tolist(), strict=True):
        lit = [{actual: label, predicted: other} for other, on in zip(labels, row, strict=True) if on]
        named += [{actual: label}] if len(lit) == len(labels) else lit
    return named


def matrix_block(result: Confusion) -> Pivot:
    """The matrix over all strata, with totals; its cells are linked in an explorer."""
    matrix = result.matrix
    link = count_link(matrix)
    layer = Layer("Cases", matrix.counts, phrasing.count, totals=True)
    named = with_roles(matrix)
    return Pivot(named, [layer], named.names[:1], link=link, most=(MOST_COLUMNS, MOST_COLUMNS))


def available(result: Confusion, names: Sequence[str]) -> list[str]:
    return [name for name in names if name in OVERALL or result.positive_at is not None]


def figures_grid(
    result: Confusion, names: Sequence[str] = HEADLINE, formulas: bool = False, lit: bool = True
) -> Grid:
    """A row for each of these figures that the result has, with its interval. Hovering lights its cells."""
    figures, names, rows = result.figures, available(result, names), []
    for name in names:
        low, high = map(float, figures.bounds(name))
        bounds = "" if isnan(low) else phrasing.interval(low, high, 3)
        rows.append(
            (
                TITLES[name],
                *[formula(name)] * formulas,
                phrasing.number(float(figures.value(name)), 3),
                bounds,
            )
        )
    header = (
        "",
        *["Made of"] * formulas,
        "Estimate",
        f"{phrasing.exact_percent(result.confidence)} interval",
    )
    return Grid(header, rows, 1 + formulas, [lights(result, made_of(result, name)) for name in names if lit])


def undefined_notes(result: Confusion, names: Sequence[str] = HEADLINE) -> list[Text]:
    """Why some of these figures are undefined: a note for each reason."""
    reasons: dict[str, list[str]] = {}
    for name in available(result, names):
        if np.isnan(result.figures.value(name)):
            reasons.setdefault(result.reason(name), []).append(TITLES[name])
    return notes(*(f"Undefined, as {why}: {', '.join(titles)}." for why, titles in reasons.items()))


def orientation(result: Confusion) -> str:
    """Which axis is which, and the positive class."""
    axes = "Rows are the actual class, and columns the predicted class."
    if result.positive_at is None:
        return axes
    return f"{axes} The positive class is {result.classes.labels[result.positive_at]}."
