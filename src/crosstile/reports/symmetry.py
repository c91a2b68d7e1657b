"""Reports of the tests of symmetry and of marginal homogeneity."""

from collections.abc import Callable

import numpy as np

from crosstile import phrasing
from crosstile.drawing.figure import Figure
from crosstile.reports.agreement import largest_shift, raters, strata_grid
from crosstile.reports.blocks import (
    MOST_ROWS,
    Beside,
    Block,
    Grid,
    Picture,
    Report,
    facts,
    hypotheses_grid,
    notes,
    verdict,
)
from crosstile.stats.raters.symmetry import MarginalHomogeneity, Symmetry
from crosstile.stats.two_way import pooled

_FEW_DISAGREEMENTS = 10


def report_symmetry(result: Symmetry) -> Report:
    counts, (first, second) = pooled(result.table).counts, result.table.variables[:2]
    row, column = np.unravel_index(np.argmax(counts - counts.T), counts.shape)
    pair = (
        f"The most lopsided pair: {first.name} says “{first.labels[row]}” and {second.name} says "
        f"“{first.labels[column]}” in {phrasing.counted(counts[row, column], 'case')}, and the reverse in "
        f"{phrasing.count(counts[column, row])}."
    )
    pairs = (counts + counts.T)[np.triu_indices(len(counts), 1)]
    empty = phrasing.counted(int(np.count_nonzero(pairs == 0)), "mirrored pair")
    sparse = ((pairs > 0) & (pairs < _FEW_DISAGREEMENTS)).any()
    remarks = [
        pair * bool(row != column),
        "With McNemar's continuity correction, which the picture leaves out."
        * (result.corrected and result.test.defined),
        f"Left out, of df too: {empty} with no cases." * (result.test.defined and not pairs.all()),
        "Some pairs have few cases, so the chi-square p-value is approximate." * bool(sparse),
    ]
    sides = {
        "Cases above the diagonal": phrasing.count(np.triu(counts, 1).sum()),
        "Cases below it": phrasing.count(np.tril(counts, -1).sum()),
    }
    claim = f"{raters(result.table)} disagree as often one way as the other"
    return _report("Symmetry", result, claim, facts(sides), remarks, lambda: result.plot("tile"))


def report_homogeneity(result: MarginalHomogeneity) -> Report:
    counts, labels = pooled(result.table).counts, result.table.variables[0].labels
    rows = [
        (label, phrasing.percent(first), phrasing.percent(second))
        for label, first, second in zip(
            labels, counts.sum(1) / counts.sum(), counts.sum(0) / counts.sum(), strict=True
        )
    ]
    shares = Grid(("", *result.table.names[:2]), rows[:MOST_ROWS])
    sparse = result.test.defined and counts.sum() - counts.trace() < _FEW_DISAGREEMENTS * result.df
    remarks = [
        largest_shift(result.table),
        f"The first {MOST_ROWS} of {len(rows):,} levels are listed." * (len(rows) > MOST_ROWS),
        "There are few disagreements, so the chi-square p-value is approximate." * bool(sparse),
    ]
    claim = f"{raters(result.table)} use each level equally often"
    return _report("Marginal homogeneity", result, claim, shares, remarks, result.plot)


def _report(
    title: str,
    result: Symmetry | MarginalHomogeneity,
    claim: str,
    effect: Block,
    remarks: list[str],
    draw: Callable[[], Figure],
) -> Report:
    columns = {
        "statistic": ("X²", phrasing.number),
        "df": ("df", phrasing.count),
        "pvalue": ("p", phrasing.pvalue),
    }
    blocks: list[Block] = [
        verdict(result.test, claim),
        Beside([hypotheses_grid([result.test]), [effect]]),
        *strata_grid(result.table, lambda: result.by_stratum, columns),
        *notes(*remarks, *result.table.notes),
        Picture(draw),
    ]
    return Report(title, blocks)
