"""Explanations of single cases: bars for each, or a map of cases by features."""

from typing import Any

import altair as alt
import numpy as np

from crosstile import limits, phrasing
from crosstile.checks import require_choice
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint
from crosstile.models.explain import Explanation
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size
from crosstile.tables.variable import label

_MOST_AS_BARS = 4


def plot_explanation(
    result: Explanation,
    kind: str | None = None,
    *,
    title: str | None = None,
    width: float = charts.WIDTH,
    height: float | None = None,
) -> Figure:
    """`kind` is "bars", the default for up to four cases, or "map"."""
    kind = kind or ("bars" if len(result.cases) <= _MOST_AS_BARS else "map")
    require_choice("kind", kind, ["bars", "map"])
    plot_size(width, height)
    if len(result.cases) > limits.PANELS:
        raise ValueError(f"A plot shows up to {limits.PANELS} cases. Explain fewer, or use .to_frame().")
    quantities = result.cases["quantity"].unique()
    quantity = (
        quantities[0]
        if len(quantities) == 1
        else f"{quantities[0].partition(' of ')[0]} of the predicted class"
    )
    if kind == "bars":
        chart, remark = _bars(result, width, height), ""
    else:
        gaps = len(result.weights) < len(result.cases) * result.weights["feature"].nunique()
        chart, remark = _map(result, width, height), "Blank: not among the case's leading features." * gaps
    keys = [
        swatch(f"{verb} the {quantity}", Paint(ramp[7]), widest=width - 120)
        for verb, ramp in (("raises", theme.POSITIVE), ("lowers", theme.NEGATIVE))
    ]
    description = f"Why {result.model} predicts what it does"
    return charts.finished(chart, description, [remark, *result.notes], width, keys, title)


def _bars(result: Explanation, width: float, height: float | None) -> Any:
    weights, panels = result.weights, []
    domain = min(weights["weight"].min(), 0), max(weights["weight"].max(), 0)
    room = charts.label_room(list(weights["condition"]))
    for position, (name, case) in enumerate(result.cases.iterrows()):
        own = weights[weights["position"] == position]
        names = list(own["condition"])
        facts = [
            f"{case['quantity']} {phrasing.significant(case['value'], 3)}",
            f"local R² {phrasing.number(case['r2'])}",
        ]
        if case["quantity"] != "prediction":
            facts.insert(0, f"predicted {label(case['predicted'])}")
        panels.append(
            charts.ranked_bars(
                names,
                own["weight"],
                "Weight" if position == len(result.cases) - 1 else "",
                domain=domain,
                width=width - room + charts.label_room(names),
                height=height,
                title=f"Case {label(name)}: {', '.join(facts)}",
            )
        )
    return alt.vconcat(*panels)


def _map(result: Explanation, width: float, height: float | None) -> Any:
    table = result.weights.pivot(index="position", columns="feature", values="weight")
    table = table[table.abs().sum().sort_values(ascending=False, kind="stable").index]
    cases = [
        f"{label(name)}: {_predicted(case)} (R² {phrasing.number(case['r2'])})"
        for name, case in result.cases.iterrows()
    ]
    values = table.to_numpy()
    largest = np.nanmax(np.abs(values)) or 1
    digits = max(1 - int(np.floor(np.log10(largest))), 0)
    return charts.heat_map(
        values,
        cases,
        list(table.columns),
        "Weight",
        row_title="Case and prediction",
        shades=charts.Shades(values, signed=True),
        write=lambda weight: phrasing.number(weight, digits),
        width=width,
        height=height,
    )


def _predicted(case: Any) -> str:
    return (
        phrasing.significant(case["value"]) if case["quantity"] == "prediction" else label(case["predicted"])
    )
