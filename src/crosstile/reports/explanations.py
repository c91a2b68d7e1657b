"""Reports from inside a model: importance, minimal depth, partial dependence and single cases."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.models.explain import Explanation
from crosstile.models.importance import Importance
from crosstile.models.minimal_depth import DepthInteractions, MinimalDepth
from crosstile.models.partial_dependence import PartialDependence
from crosstile.phrasing import (
    capitalised,
    count,
    counted,
    exact_percent,
    interval,
    listing,
    number,
    significant,
)
from crosstile.reports.blocks import Beside, Block, Columns, Grid, Picture, Report, Text, notes
from crosstile.tables.variable import label

_MOST_ROWS = 12


def _start(frame: pd.DataFrame, columns: Columns) -> Grid:
    return Grid.of(
        frame.rename_axis([str(name or "").capitalize() for name in frame.index.names]), columns, _MOST_ROWS
    )


def _beside_plot(grid: Grid, result: Importance | MinimalDepth | DepthInteractions | Explanation) -> Beside:
    return Beside([[grid], [Picture(lambda: result.plot(title=""))]])


def report_importance(result: Importance) -> Report:
    values = result.values
    leading = list(values.index[values["estimate"] > 0][:3])
    lead = f"{result.model} leans on no column, by this measure."
    if leading:
        lead = (
            f"{result.model} leans most on {leading[0]}"
            + f", then on {listing(leading[1:])}" * (len(leading) > 1)
            + "."
        )
    digits = max(2 - int(np.floor(np.log10(values["estimate"].abs().max() or 1))), 1)
    columns: Columns = {"estimate": (capitalised(result.measure), lambda value: number(value, digits))}
    if values["low"].notna().any():
        values = values.assign(
            bounds=[interval(low, high, digits) for low, high in values[["low", "high"]].values]
        )
        columns["bounds"] = (f"{exact_percent(result.confidence)} interval", str)
    blocks: list[Block] = [Text(lead), _beside_plot(_start(values, columns), result), *notes(*result.notes)]
    return Report(f"{result.method.capitalize()} importance", blocks)


def report_minimal_depth(result: MinimalDepth) -> Report:
    values, trees = result.values, len(result.by_tree)
    lead = (
        f"Over {counted(trees, 'tree')}, {result.model} splits soonest on {values.index[0]}, "
        f"at a mean depth of {number(values['depth'].iloc[0])}."
        if values["splits"].any()
        else f"{result.model} makes no splits."
    )
    counts = {"trees": ("Trees", count), "roots": ("As root", count), "splits": ("Splits", count)}
    grid = _start(values, {"depth": ("Mean minimal depth", number), **counts})
    return Report("Minimal depth", [Text(lead), _beside_plot(grid, result), *notes(*result.notes)])


def report_interactions(result: DepthInteractions) -> Report:
    distinct = result.pairs.query("parent != child and trees > 0")
    lead = "No tree splits on one of these features below another."
    if len(distinct):
        (parent, child), depth = distinct.index[0], distinct["depth"].iloc[0]
        lead = f"The closest pair is {child} below {parent}, at a mean depth of {number(depth)} under it."
    columns = {"depth": ("Depth below parent", number), "unconditional": ("From the root", number)}
    grid = _start(result.pairs, {**columns, "trees": ("Trees", count)})
    remark = (
        "A strong feature comes soon below any other, so a close pair only hints at an interaction. "
        "Check it with ct.partial_dependence of the two."
    )
    return Report("Minimal depth in pairs", [Text(lead), _beside_plot(grid, result), *notes(remark)])


def report_partial_dependence(result: PartialDependence) -> Report:
    widest = int(np.ptp(result.values.reshape(-1, result.values.shape[-1]), axis=0).argmax())
    values, quantity = result.values[..., widest], result.quantity
    if result.classes is not None and len(result.classes) > 1:
        quantity += f" of {result.classes.labels[widest]}"

    def at(cell: Any) -> str:
        places = [
            f"{v.name} = {v.labels[i] if deciles is None else significant(v.levels[i])}"
            for v, deciles, i in zip(
                result.variables, result.deciles, np.unravel_index(cell, values.shape), strict=True
            )
        ]
        return f"{significant(values.flat[cell], 3)} at {listing(places)}"

    lead = f"The mean {quantity} runs from {at(values.argmin())} to {at(values.argmax())}."
    if not np.ptp(values):
        lead = f"The mean {quantity} stays at {significant(values.flat[0], 3)}."
    remark = (
        "This describes the model, not causes. Where columns go together, it averages over unlikely rows."
    )
    picture = Picture(lambda: replace(result, notes=()).plot(title=""))
    return Report(
        f"Partial dependence in {result.model}", [Text(lead), picture, *notes(*result.notes, remark)]
    )


def report_explanation(result: Explanation) -> Report:
    leading = result.weights.drop_duplicates("position")
    cases = result.cases.assign(condition=list(leading["condition"]), weight=list(leading["weight"]))
    first = cases.iloc[0]
    lead = f"For case {label(cases.index[0])} the {first['quantity']} is {significant(first['value'], 3)}"
    if first["weight"]:
        way = "raises" if first["weight"] > 0 else "lowers"
        amount = significant(abs(first["weight"]), 2)
        lead += f"; what counts most is {first['condition']}, which {way} it by about {amount}"
    columns: Columns = {}
    if first["quantity"] != "prediction":
        columns["predicted"] = ("Predicted", label)
    quantity = first["quantity"] if cases["quantity"].nunique() == 1 else "its score"
    columns |= {
        "value": (capitalised(quantity), lambda value: significant(value, 3)),
        "r2": ("Local R²", number),
        "condition": ("Counts most", str),
        "weight": ("Weight", lambda value: significant(value, 2)),
    }
    blocks: list[Block] = [Text(f"{lead}."), _beside_plot(_start(cases, columns), result)]
    return Report("Explanations of single cases", [*blocks, *notes(*result.notes)])
