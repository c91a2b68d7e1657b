"""Reports of kappa and of Bangdiwala's B."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from crosstile import phrasing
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
    hypotheses_grid,
    notes,
)
from crosstile.reports.decimals import decimals
from crosstile.stats.raters.agreement import Agreement
from crosstile.stats.raters.kappa import POWERS, Kappa
from crosstile.stats.two_way import pooled
from crosstile.tables.levels import is_number
from crosstile.tables.table import Table

_three = decimals(3)


def report_kappa(result: Kappa) -> Report:
    kind = "Agreement" if result.weighting == "plain" else "Weighted agreement"
    shares = {kind: phrasing.percent(result.observed), "Expected by chance": phrasing.percent(result.chance)}
    sizes = facts(
        {"Cases": phrasing.count(result.table.total), **shares, "Standard error": _three(result.se)}
    )
    columns: Columns = {"estimate": ("Kappa", _three), "low": ("Low", _three), "high": ("High", _three)}
    blocks: list[Block] = [
        kappa_sentence(result),
        Beside([[*estimates_grid([result.interval]), *hypotheses_grid([result.test])], [sizes]]),
        *strata_grid(result.table, lambda: result.by_stratum, columns),
        *notes(*kappa_remarks(result), *result.table.notes),
        Picture(result.plot),
    ]
    return Report("Cohen's kappa" if result.weighting == "plain" else "Weighted kappa", blocks)


def report_agreement(result: Agreement) -> Report:
    weighted: Columns = {"bangdiwala_weighted": ("Weighted B", _three)} if result.credit else {}
    columns: Columns = {
        "observed": ("Agree", phrasing.percent),
        "kappa": ("Kappa", _three),
        "bangdiwala": ("B", _three),
    }
    sentence = f"{raters(result.table)} agree on {phrasing.percent(result.observed)} of cases"
    if not math.isnan(result.bangdiwala):
        sentence += f", and Bangdiwala's B, which runs from 0 to 1, is {_three(result.bangdiwala)}"
    blocks: list[Block] = [
        Text(f"{sentence}."),
        *agreement_figures(result),
        *strata_grid(result.table, lambda: result.by_stratum, columns | weighted),
        *notes(largest_shift(result.table), *result.table.notes),
        Picture(result.plot),
    ]
    return Report("Agreement", blocks)


def raters(table: Table) -> str:
    return " and ".join(table.names[:2])


def kappa_sentence(result: Kappa) -> Text:
    opening = "" if result.weighting == "plain" else f"With {result.weighting} credit for near misses, "
    if result.reason:
        return Text(f"Kappa for {raters(result.table)} is {result.interval.text}.")
    return Text(
        f"{opening}{raters(result.table)} agree on {phrasing.percent(result.observed)} of cases where chance "
        f"would give {phrasing.percent(result.chance)}, so kappa is {result.interval.text}."
    )


def agreement_figures(result: Agreement) -> list[Block]:
    figures = {
        "Cases": phrasing.count(result.table.total),
        "Exact agreement": phrasing.percent(result.observed),
        "Always the commonest rating": phrasing.percent(result.baseline),
        "Unweighted kappa": _three(result.kappa.estimate),
        "Bangdiwala's B": _three(result.bangdiwala),
        "Weighted B": _three(result.bangdiwala_weighted),
    }
    undefined = "B" if math.isnan(result.bangdiwala) else "The weighted B"
    return [facts(figures), *notes(result.reason and f"{undefined} is undefined, as {result.reason}.")]


def kappa_remarks(result: Kappa) -> list[str]:
    levels, said = result.table.variables[0].levels, []
    if result.weighting in POWERS and len(levels) > 2 and all(map(is_number, levels)):
        gaps = np.diff(np.array(levels, dtype=float))
        if not np.allclose(gaps, gaps[0]):
            said.append(
                f"The ratings {phrasing.listing(levels, most=8)} are taken as equal steps. "
                "If the scale has levels that nobody used, list them all in order=."
            )
    if result.se == 0:
        said.append("The large-sample standard error is 0 for this table, so the interval is too narrow.")
    return said


def largest_shift(table: Table) -> str:
    """The level whose use differs most between the raters."""
    counts = pooled(table).counts
    totals = np.array([counts.sum(1), counts.sum(0)])
    level = int(np.argmax(np.abs(totals[0] - totals[1])))
    more = int(np.argmax(totals[:, level]))
    if math.isclose(*totals[:, level]):
        return "Both use each level equally often."
    return (
        f"{table.names[more]} says “{table.variables[0].labels[level]}” more often: "
        f"{phrasing.counted(totals[more, level], 'time')} against {phrasing.count(totals[1 - more, level])}."
    )


def strata_grid(table: Table, frame: Callable[[], pd.DataFrame], columns: Columns) -> list[Block]:
    """The figures within each stratum, if there are strata."""
    if table.ndim == 2:
        return []
    figures = frame()
    undefined = "A figure is undefined where a stratum has no cases, or too little variety in its ratings."
    return [
        *notes(f"The figures above pool over {phrasing.listing(table.names[2:])}. Within each stratum:"),
        Grid.of(figures, {"cases": ("Cases", phrasing.count), **columns}),
        *notes(undefined * bool(figures[list(columns)].isna().any(axis=None))),
    ]
