"""Reports on a score: its ROC curve, a cut, a comparison of two scores, and a score per class."""

import math
from dataclasses import replace

import pandas as pd

from crosstile import phrasing
from crosstile.drawing.theme import CATEGORIES
from crosstile.reports.blocks import (
    Beside,
    Block,
    Columns,
    Grid,
    Picture,
    Report,
    Text,
    estimates_grid,
    facts,
    notes,
    verdict,
)
from crosstile.reports.decimals import decimals
from crosstile.stats.classifiers.cuts import Cut
from crosstile.stats.classifiers.roc import OneAgainstRest, Roc
from crosstile.stats.classifiers.roc_arithmetic import cut_text
from crosstile.stats.classifiers.roc_comparison import RocComparison

_three = decimals(3)


def report_roc(result: Roc) -> Report:
    sorted_scores, (negative, positive) = result.sorted_scores, result.classes.labels
    title = f"ROC curve: {result.classes.name} = {positive}, from {result.name}"
    if sorted_scores.reason:
        return Report(title, [Text(f"The AUC is {result.area.text}."), *notes(*result.notes)])
    ties = ", if a tie counts as half" if sorted_scores.steps.tied.any() else ""
    lead = (
        f"A random case of {positive} scores above a random case of {negative} "
        f"{phrasing.percent(result.auc)} of the time{ties}: the AUC is {result.area.text}."
    )
    figures = {
        "Positive cases": phrasing.count(sorted_scores.positives.total),
        "Negative cases": phrasing.count(sorted_scores.negatives.total),
        "Average precision": _three(result.average_precision),
    }
    cut: list[Block] = [
        Text("Best threshold, by Youden's index", "heading"),
        facts(_cut_figures(result.best)),
    ]
    blocks: list[Block] = [Text(lead), *([Text(result.direction_note)] if result.direction_note else [])]
    drawn = result
    if len(result.strata) > len(CATEGORIES):
        drawn = replace(result, source=replace(result.source, by=()))
    blocks.append(Beside([[facts(figures), *cut], [Picture(drawn.plot)]]))
    if result.strata:
        blocks += [Text("By stratum", "heading"), _areas(result.by_stratum, result.confidence)]
        blocks += notes(*_undefined(result.by_stratum))
    chosen = "The best threshold was chosen on these cases, so it will do less well on new ones."
    flat = "The interval has no width, as the classes' scores never overlap or all tie. It is too sure."
    return Report(title, [*blocks, *notes(flat * (result.area.se == 0), chosen, *result.notes)])


def _undefined(frame: pd.DataFrame) -> list[str]:
    if frame["auc"].isna().any():
        return ["An AUC is undefined where one of the two classes has no cases."]
    return ["An interval needs more than one case of each class."] if frame["low"].isna().any() else []


def _areas(frame: pd.DataFrame, confidence: float) -> Grid:
    bounds = [phrasing.interval(low, high, 3) for low, high in zip(frame["low"], frame["high"], strict=True)]
    columns: Columns = {
        "n": ("n", phrasing.count),
        "positives": ("Positives", phrasing.count),
        "auc": ("AUC", _three),
        "bounds": (f"{phrasing.exact_percent(confidence)} interval", str),
        "average_precision": ("Average precision", _three),
    }
    return Grid.of(frame.assign(bounds=bounds), columns)


def _cut_figures(cut: Cut) -> dict[str, str]:
    return {
        "Positive if score ≥": cut_text(cut.shown) + (" (no case)" if math.isinf(cut.shown) else ""),
        "True positive rate": _three(cut.tpr),
        "False positive rate": _three(cut.fpr),
        "Precision": _three(cut.precision),
        "Youden's index": _three(cut.youden),
    }


def report_cut(cut: Cut) -> Report:
    if math.isnan(cut.threshold):
        return Report("", [Text(f"The best threshold is undefined, as {cut.reason}.")])
    rule = "above every score" if cut.threshold == math.inf else f"of {cut_text(cut.shown)}"
    lead = (
        f"A threshold {rule} catches {phrasing.count(cut.tp)} of "
        f"{phrasing.counted(cut.tp + cut.fn, 'positive')}, with {phrasing.counted(cut.fp, 'false alarm')} "
        f"among {phrasing.counted(cut.fp + cut.tn, 'negative')}."
    )
    cost = {f"Cost per case (miss {cut.cost_ratio:g} : false alarm 1)": _three(cut.cost)}
    return Report("", [Text(lead), facts(_cut_figures(cut) | cost)])


def report_comparison(result: RocComparison) -> Report:
    (first, second), (a, b) = result.names, result.curves
    areas = pd.DataFrame([a.summary, b.summary], pd.Index(result.names))
    return Report(
        "Two ROC curves on the same cases",
        [
            verdict(result.test, f"{first} and {second} have the same AUC"),
            Beside(
                [[_areas(areas, a.confidence), *estimates_grid([result.difference])], [Picture(result.plot)]]
            ),
            *notes("The test is DeLong's, for paired curves.", *dict.fromkeys(a.notes + b.notes)),
        ],
    )


def report_one_against_rest(result: OneAgainstRest) -> Report:
    frame, first = result.by_class, result.curves[0]
    lead = (
        f"Taking each class against the rest, the mean AUC is {_three(result.auc)} "
        f"({_three(result.weighted_auc)} when classes are weighted by their size)."
    )
    backward = [label for label, auc in zip(result.classes.labels, frame["auc"], strict=True) if auc < 0.5]
    remarks = [
        f"The scores of {phrasing.listing(backward)} are worse than chance, and were not flipped. "
        "Check that the columns are in the order of the classes." * bool(backward),
        *_undefined(frame),
        "The means leave such classes out." * bool(frame["auc"].isna().any()),
    ]
    blocks: list[Block] = [
        Text(lead),
        Beside([[_areas(frame, first.confidence)], [Picture(result.plot)]]),
        *notes(*remarks, *result.notes),
    ]
    return Report(f"ROC curves: each class of {result.classes.name} against the rest", blocks)
