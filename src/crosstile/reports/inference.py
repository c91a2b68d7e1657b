"""Reports of Fisher's test, the Cochran-Mantel-Haenszel tests and the max test."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from crosstile import phrasing
from crosstile.reports.blocks import (
    Beside,
    Block,
    Picture,
    Report,
    Text,
    estimates_grid,
    evidence,
    facts,
    hypotheses_grid,
    notes,
    verdict,
)
from crosstile.reports.fit import effect_size, largest_departure, left_out
from crosstile.stats.inference.chisq import chisq
from crosstile.stats.inference.cmh import Cmh
from crosstile.stats.inference.fisher import Fisher, one_level_reason
from crosstile.stats.inference.max_test import MaxTest


def report_fisher(result: Fisher) -> Report:
    used, test = result.table.drop_empty(), result.test
    lead = verdict(test, result.fit.claim)
    figures: list[Block] = []
    remarks = ["Levels with no cases are left out." * (used.shape != result.table.shape)]
    if 1 in used.shape:
        lead = Text(f"The table can show no association, as {one_level_reason(used)} ({test.text}).")
    elif used.shape == (2, 2):
        rows, columns = used.variables
        odds = f"the odds of {columns.name} {columns.labels[0]} against {columns.labels[1]}"
        first, second = (f"{rows.name} {label}" for label in rows.labels)
        if result.alternative != "two-sided":
            way = "higher" if result.alternative == "greater" else "lower"
            lead = Text(
                f"There is {evidence(test.pvalue)} that {odds} are {way} for {first} than for {second} "
                f"(one-sided {test.text})."
            )
        figures += estimates_grid([result.odds_ratio])
        remarks.append(f"The ratio is {odds} for {first}, over the same odds for {second}.")
    else:
        remarks.append("The p-value is simulated; ± gives its standard error. More draws= make that smaller.")
    sizes = facts({"Cases": phrasing.count(used.total), **effect_size(chisq(used))})
    body = [Beside([figures, [sizes]]) if figures else sizes, *notes(*remarks, *result.table.notes)]
    return Report("Fisher's exact test", [lead, *body, Picture(result.plot)])


def report_cmh(result: Cmh) -> Report:
    row, column, *by = result.table.names
    strata = math.prod(result.table.shape[2:])
    within = " within strata" if by else ""
    figures = {
        "Cases": phrasing.count(result.table.total),
        **({"Strata": f"{strata:,}"} if by else {}),
        f"Cramér's V{within}": phrasing.number(result.cramers_v, 3),
        f"Correlation of scores{within}": phrasing.number(result.score_correlation, 3),
    }
    skipped = (
        f"Skipped: {phrasing.counted(result.skipped, 'stratum', 'strata')} with at most one case, "
        "or with all cases in one row or column."
    )
    remarks = notes(
        f"Row means compares the mean score of {column} between levels of {row}; column means, the reverse.",
        scores_note(result.scores),
        skipped * bool(by and result.skipped),
        _cancelling(result) if by else "",
        *result.table.notes,
    )
    claim = f"{row} and {column} are independent" + (f" given {phrasing.listing(by)}" if by else "")
    body = Beside([hypotheses_grid(result.tests), [facts(figures)]])
    title = "Cochran-Mantel-Haenszel tests"
    return Report(title, [verdict(result.general, claim), body, *remarks, Picture(result.plot)])


def _cancelling(result: Cmh) -> str:
    remark = "The tests add up the strata, so associations that differ between them can cancel."
    if result.pvalue >= 0.05 and not result.fit.sparse and result.fit.pvalue < 0.05:
        return f"{remark} Here the strata, taken one by one, do show an association ({result.fit.test.text})."
    return remark


def scores_note(scores: Mapping[str, Sequence[float]]) -> str:
    return " ".join(
        f"Scores of {name}: {phrasing.listing(map(phrasing.significant, values), most=10)}."
        for name, values in scores.items()
    )


def report_max_test(result: MaxTest) -> Report:
    figures = {"Cases": phrasing.count(result.table.total)}
    remarks = left_out(result.fit)
    if result.df:
        sizes = np.abs(result.residuals.values)
        for share, cutoff in zip(("10%", "1%"), result.cutoffs, strict=True):
            beyond = phrasing.counted(int((sizes >= cutoff).sum()), "cell")
            figures[f"Cut-off at {share}"] = f"{phrasing.number(cutoff)}, passed by {beyond}"
        figures["Dissimilarity index"] = phrasing.number(result.dissimilarity, 3)
        remarks.append(
            "Under the hypothesis, any cell at all is coloured in at most 10% of tables, and deeply in 1%."
        )
    lead = [verdict(result.test, result.claim), *notes(largest_departure(result))]
    body: list[Block] = [facts(figures), *notes(*remarks, *result.table.notes), Picture(result.plot)]
    return Report("Permutation test on the largest residual", [*lead, *body])
