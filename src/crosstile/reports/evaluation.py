"""The report of a validation."""

from functools import partial
from math import isnan
from typing import Any

import numpy as np

from crosstile import phrasing
from crosstile.models.evaluation import Evaluation
from crosstile.models.scoring import METRICS
from crosstile.reports.blocks import Beside, Grid, Picture, Report, Text, notes
from crosstile.reports.decimals import column_writer, decimals

_IN_UNITS = ("rmse", "mae")


def report_evaluation(result: Evaluation) -> Report:
    summary, several = result.to_frame(), len(result.models) > 1
    errors = summary.loc[summary.index.isin(_IN_UNITS, level="metric"), ["estimate", "sd", "apparent"]]
    in_units = column_writer(errors)

    def figure(metric: str, value: float) -> str:
        return in_units(value) if metric in _IN_UNITS else _figure(metric, value)

    rows = [
        (
            *[model if metric == result.metric_names[0] else ""] * several,
            METRICS[metric],
            figure(metric, row["estimate"]),
            "pooled" if row["pooled"] else "" if isnan(row["sd"]) else figure(metric, row["sd"]),
            figure(metric, row["apparent"]),
        )
        for (model, metric), row in zip(summary.index, summary.to_dict("records"), strict=True)
    ]
    header = [*["Model"] * several, "", "Held out", "SD over splits", "Apparent"]
    if not any(row[-2] for row in rows):
        header, rows = [*header[:-2], header[-1]], [(*row[:-2], row[-1]) for row in rows]
    grid = Grid(header, rows, 1 + several)
    remarks = notes(*_failures(result), *_undefined(result), _twins(result), *_caveats(result))
    figures = Beside([[grid], [Picture(partial(result.plot, title=""))]])
    return Report(f"Validation by {result.scheme}", [Text(_lead(result)), figures, *remarks])


def _figure(metric: str, value: float) -> str:
    return (phrasing.significant if metric in _IN_UNITS else decimals(3))(value)


def _headline(result: Evaluation) -> Any:
    """The first metric of each model that has one, the best model first."""
    figures: Any = result.to_frame().xs(result.metric_names[0], level="metric")
    return figures.dropna(subset="estimate").sort_values(
        "estimate", ascending=result.classes is None, kind="stable"
    )


def _lead(result: Evaluation) -> str:
    ranked = _headline(result)
    if ranked.empty:
        return "There is no held-out figure, because some fits failed."
    name, best = ranked.index[0], ranked.iloc[0]
    if result.classes is None:
        claim = f"predicts {result.target} with an RMSE of {_figure('rmse', best['estimate'])}"
        apparent = _figure("rmse", best["apparent"])
    else:
        claim = f"gets {result.target} right {phrasing.percent(best['estimate'])} of the time"
        apparent = phrasing.percent(best["apparent"])
    level = list(ranked.index[1:][np.isclose(ranked["estimate"][1:], best["estimate"], rtol=1e-12, atol=0)])
    place = f"ties for first with {phrasing.listing(level)}" if level else f"ranks first of {len(ranked)}"
    subject = f"{name} {place}: it" if len(ranked) > 1 else name
    return f"On rows that it has not seen, {subject} {claim}, against {apparent} on those it was fitted to."


def _failures(result: Evaluation) -> list[str]:
    remarks = []
    for model, failed in result.failures.groupby("model", sort=False):
        splits = [split for split in failed["split"] if split >= 0]
        where = [f"in split {phrasing.listing(splits, most=6)}"] * bool(splits)
        where += ["on all rows"] * (len(splits) < len(failed))
        some_worked = 0 < len(splits) < result.folds["split"].nunique()
        outcome = " A mean of the other splits would mislead; .folds has their figures." * some_worked
        remarks.append(f"{model} failed {', and '.join(where)} ({failed['error'].iloc[0]}).{outcome}")
    return remarks


def _undefined(result: Evaluation) -> list[str]:
    failed = set(result.failures.query("split >= 0")["model"])
    reasons = result.to_frame()["reason"]
    return [
        f"{METRICS[metric]} of {model} is undefined, as {reason}."
        for (model, metric), reason in zip(reasons.index, reasons, strict=True)
        if reason and model not in failed
    ]


def _twins(result: Evaluation) -> str:
    if not result.twins:
        return ""
    share = phrasing.percent(result.twins) if result.twins >= 0.001 else "Under 0.1%"
    remark = f"{share} of test rows have a twin in training, with all features equal."
    metric = result.metric_names[0]
    if result.twins < 1 and len(models := _headline(result).index):
        rest = [
            _figure(metric, result.pooled(model, twins=False)[metric])
            + f" for {model}" * (len(result.models) > 1)
            for model in models
        ]
        remark += f" {METRICS[metric]} on the other rows: {phrasing.listing(rest)}."
    return f"{remark} If twins are copies of one case, drop them or keep them together with groups=."


def _caveats(result: Evaluation) -> list[str]:
    summary, sizes, remarks = result.to_frame(), result.folds["test"], []
    if summary["pooled"].any():
        why = "some split has too few rows, or lacks a class"
        if result.classes is None or sizes.min() == 1:
            why = f"a split with {phrasing.counted(int(sizes.min()), 'test row')} is too small for the figure"
        remarks.append(f"Pooled: computed once from all held-out predictions, as {why}.")
        if "auc" in summary[summary["pooled"]].index.unique("metric"):
            remarks.append(
                "A pooled AUC ranks scores from different fits, so it is low: very, for a weak model."
            )
    elif len(sizes) == len(result.models):
        remarks.append("One split has no spread. Repeat it to see how much the figures move.")
    if result.classes is None:
        remarks.append(
            "The squared correlation, caret's R², forgives predictions that are off in level, scale or sign."
        )
    if result.missing:
        remarks.append(f"Left out for a missing {result.target}: {phrasing.counted(result.missing, 'row')}.")
    return remarks
