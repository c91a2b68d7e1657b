"""The report of a confusion matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.reports.blocks import (
    MOST_ROWS,
    Beside,
    Block,
    Grid,
    Picture,
    Report,
    Text,
    evidence,
    hypotheses_grid,
    notes,
)
from crosstile.reports.confusion_blocks import (
    available,
    figures_grid,
    made_of,
    matrix_block,
    orientation,
    undefined_notes,
)
from crosstile.reports.lighting import MATRIX, Lit, Part
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.metrics import Metrics
from crosstile.stats.classifiers.rates import AVERAGED, AVERAGES, CELLS, OF_A_CLASS, OVERALL, TITLES
from crosstile.stats.classifiers.scored import weighted_by_user

_FIGURES = [name for name in (*OVERALL, *OF_A_CLASS) if name != "log_odds_ratio"]


def report_confusion(result: Confusion) -> Report:
    if not result.table.total:
        return Report("Confusion matrix", [Text("There are no cases."), *notes(*result.table.notes)])
    grid = figures_grid(result, _FIGURES, formulas=True, lit=False)
    if result.ordinal:
        kappa = result.weighted_kappa.interval
        figures = phrasing.number(kappa.estimate, 3), phrasing.interval(kappa.low, kappa.high, 3)
        grid = replace(grid, rows=[*grid.rows, ("Weighted kappa", "quadratic credit", *figures)])
    left: list[Block] = [
        Part(MATRIX, matrix_block(result)),
        *_cell_key(result),
        *hypotheses_grid([result.nir_test, result.mcnemar]),
    ]
    # Two classes have a small matrix and a long list of figures, which leaves room for the tiles.
    tiles_fit = result.positive_at is not None and len(result.classes) == 2
    if tiles_fit:
        left.append(Picture(partial(result.plot, "tile", by=False, width=360, height=150)))

    def masks() -> dict[str, list[Array]]:
        return {"figures": [made_of(result, name) for name in available(result, _FIGURES)]}

    blocks: list[Block] = [
        Text(_sentence(result)),
        Text(orientation(result), "note"),
        Lit(Beside([left, [Part("figures", grid)]]), masks),
        *undefined_notes(result, _FIGURES),
    ]
    if not tiles_fit:
        blocks += _classes(result)
    if result.by:
        blocks += _strata(result)
    blocks += notes(*_remarks(result), *result.table.notes)
    return Report("Confusion matrix", blocks)


def report_metrics(metrics: Metrics) -> Report:
    rows = [
        (str(name), phrasing.significant(estimate), "" if np.isnan(low) else phrasing.interval(low, high, 4))
        for name, estimate, low, high in metrics.to_frame().itertuples()
    ]
    return Report("", [Grid(("", "Estimate", "Interval"), rows)])


def _sentence(result: Confusion) -> str:
    figures, test = result.figures, result.nir_test
    accuracy, baseline = (
        phrasing.percent(float(figures.value(n))) for n in ("accuracy", "no_information_rate")
    )
    sentence = (
        f"The model is right for {accuracy} of {phrasing.counted(result.table.total, 'case')}, where always "
        f"saying “{result.classes.labels[figures.actual.argmax()]}” would score {baseline}"
    )
    if not test.defined:
        return f"{sentence}."
    return f"{sentence}: there is {evidence(test.pvalue)} that it does better ({test.text})."


def _cell_key(result: Confusion) -> list[Block]:
    if result.positive_at is None:
        return []
    names = ("True positives", "False negatives", "False positives", "True negatives")
    rows = [
        (f"{name}, {cell.upper()}", phrasing.count(float(result.figures.value(cell))))
        for name, cell in zip(names, CELLS, strict=True)
    ]
    return [Grid((), rows)]


def _with_intervals(values: Array, bounds: Iterable[Array]) -> list[str]:
    return [
        phrasing.number(value, 3) + ("" if np.isnan(low) else f" ({phrasing.interval(low, high)})")
        for value, low, high in zip(
            *(part.ravel()[:MOST_ROWS].tolist() for part in (values, *bounds)), strict=True
        )
    ]


def _grid(header: Sequence[str], columns: Sequence[Sequence[str]], labels: int) -> Grid:
    return Grid(header, list(zip(*columns, strict=True)), labels)


def _classes(result: Confusion) -> list[Block]:
    figures, labels = result.figures, result.classes.labels
    columns = [
        [*labels[:MOST_ROWS], *(f"{kind.capitalize()} average" for kind in AVERAGES)],
        [*map(phrasing.count, figures.actual[:MOST_ROWS].tolist()), *[""] * len(AVERAGES)],
    ]
    names = [name for name in AVERAGED if name != "npv"]
    for name in names:
        averages = (phrasing.number(float(figures.average(name, kind)), 3) for kind in AVERAGES)
        columns.append(
            [*_with_intervals(figures.of_classes(name), figures.bounds_of_classes(name)), *averages]
        )
    header = ("Class", "n", *(TITLES[name] for name in names))
    gaps = [
        f"{phrasing.listing(np.array(labels)[totals == 0], most=8)} {what}"
        for totals, what in ((figures.called, "is never predicted"), (figures.actual, "never occurs"))
        if not totals.all()
    ]
    return [
        Text("Each class against the rest", "heading"),
        Beside([[_grid(header, columns, 1)], [] if result.by else [Picture(result.plot)]]),
        *notes(
            f"Showing {MOST_ROWS} of {len(labels):,} classes; .by_class has them all."
            * (len(labels) > MOST_ROWS),
            f"Some figures are undefined: {'; '.join(gaps)}. "
            "Averages leave them out, but take such an F1 as 0." * bool(gaps),
        ),
    ]


def _strata(result: Confusion) -> list[Block]:
    figures, test, features = result.stratum_figures, result.dependence, phrasing.listing(result.by)
    names = (
        ("accuracy", "balanced_accuracy", "kappa")
        if result.positive_at is None
        else ("accuracy", "fnr", "fpr", "ppv")
    )
    strata = islice(product(*(variable.labels for variable in result.table.variables[2:])), MOST_ROWS)
    columns: list[Sequence[str]] = [*zip(*strata, strict=True)]
    columns.append([*map(phrasing.count, figures.n.ravel()[:MOST_ROWS].tolist())])
    columns += [_with_intervals(figures.value(name), figures.bounds(name)) for name in names]
    grid = _grid((*result.by, "n", *(TITLES[name] for name in names)), columns, len(result.by))
    if test.defined:
        sentence = (
            f"Given the actual class, there is {evidence(test.pvalue)} that errors depend on "
            f"{features} ({test.text})."
        )
    else:
        sentence = f"Whether errors depend on {features} cannot be tested: {test.reason}."
    undefined = any(np.isnan(figures.value(name)).any() for name in names)
    return [
        Text(f"By {features}", "heading"),
        Text(sentence),
        Beside([[replace(grid, omitted=figures.n.size - len(grid.rows))], [Picture(result.plot)]]),
        *notes("A figure is undefined where a stratum has none of the cases that it is about." * undefined),
    ]


def _remarks(result: Confusion) -> list[str]:
    remarks = []
    if result.positive_at is None and len(result.classes) == 2:
        remarks.append(f"The false negative rate and its like are about one class. {NEEDS_POSITIVE}")
    if result.prevalence is not None:
        known = zip(result.classes.labels, result.prevalence.tolist(), strict=True)
        shares = phrasing.listing(f"{label} {share:.4g}" for label, share in known if not np.isnan(share))
        cost = "" if np.isnan(result.prevalence).any() else ", the expected cost"
        remarks.append(
            f"The prevalence was given ({shares}). PPV, NPV, their complements{cost} and lift are for that "
            "prevalence; the other figures are as observed."
        )
    if result.positive_at is not None:
        odds = result.figures.log_odds
        if odds.corrected[result.positive_at] and odds.informative[result.positive_at]:
            remarks.append("A cell is empty, so 0.5 was added to each for the odds ratio.")
    if weighted_by_user(result.table.counts, result.table.notes):
        remarks.append("Intervals take the weights as numbers of cases, which sampling weights are not.")
    return remarks
