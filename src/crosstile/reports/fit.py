"""Reports of chi-square tests and loglinear models."""

import math
from collections.abc import Sequence

import numpy as np

from crosstile import phrasing
from crosstile.reports.blocks import Beside, Block, Picture, Report, facts, hypotheses_grid, notes, verdict
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.stats.inference.chisq import Chisq
from crosstile.stats.loglinear.fit import LoglinearFit

SMALL_COUNTS = "Some expected counts are small, so the chi-square p-value is approximate."


def report_fit(fit: CellFit) -> Report:
    return model_report(f"Model of {fit.model}", fit)


def report_loglinear(fit: LoglinearFit) -> Report:
    return model_report(f"Loglinear model {fit.model}", fit)


def model_report(
    title: str,
    fit: CellFit,
    lead: Sequence[Block] = (),
    tests: Sequence[HypothesisTest] = (),
    more: Sequence[Block] = (),
) -> Report:
    """How well a model fits, after a `lead`, with further `tests` beside its own and `more` below them."""
    figures = {
        **_sizes(fit),
        "Dissimilarity index": phrasing.number(fit.dissimilarity, 3),
        "AIC (G² − 2 df)": phrasing.number(fit.aic),
        "BIC (G² − df ln n)": phrasing.number(fit.bic),
    }
    converged = not isinstance(fit, LoglinearFit) or fit.converged
    beside = Beside([hypotheses_grid([*tests, fit.test, fit.pearson_test]), [facts(figures)]])
    moved = f"For an exact fit, {phrasing.percent(fit.dissimilarity)} of cases would have to change cell."
    details: list[Block] = (
        [*notes(largest_departure(fit), moved if fit.df else ""), beside] if converged else []
    )
    remarks = notes(*caveats(fit), *fit.table.notes)
    return Report(title, [*lead, verdict(fit.test, fit.claim), *details, *more, *remarks, Picture(fit.plot)])


def report_chisq(result: Chisq) -> Report:
    headline, remarks = result.headline, left_out(result.fit)
    tests = [result.test, result.fit.test]
    if result.df and (result.sparse or result.two_by_two):
        tests.insert(0 if headline.df is None else 1, result.small_sample_test)
    if result.df and headline.df is None:
        how = "simulated" if headline.draws else "Fisher's exact one"
        remarks.append(
            f"Some expected counts are small, so the p-value quoted is {how} (.headline). "
            "The chi-square approximation is in .pvalue."
        )
    elif result.df and result.sparse:
        remarks.append(SMALL_COUNTS)
    figures = Beside([hypotheses_grid(tests), [facts({**_sizes(result), **effect_size(result)})]])
    lead: list[Block] = [verdict(headline, result.claim), *notes(largest_departure(result))]
    return Report(
        "Chi-square test", [*lead, figures, *notes(*remarks, *result.table.notes), Picture(result.plot)]
    )


def effect_size(result: Chisq) -> dict[str, str]:
    if math.isnan(result.cramers_v):
        return {"Effect size: Cohen's w": phrasing.number(result.cohens_w, 3)}
    return {"Effect size: Cramér's V": phrasing.number(result.cramers_v, 3)}


def _sizes(fit: CellFit) -> dict[str, str]:
    smallest = fit.expected.counts[fit.expected.counts > 0].min()
    return {"Cases": phrasing.count(fit.table.total), "Smallest expected count": phrasing.count(smallest)}


def largest_departure(fit: CellFit) -> str:
    if not fit.df or fit.x2 < 1e-12:
        return ""
    cell = np.unravel_index(np.nanargmax(np.abs(fit.residuals.values)), fit.table.shape)
    levels = ", ".join(f"{v.name} = {v.labels[i]}" for v, i in zip(fit.table.variables, cell, strict=True))
    observed, expected = phrasing.count(fit.table.counts[cell]), phrasing.count(fit.expected.counts[cell])
    return f"The largest residual is at {levels}: {observed} observed, {expected} expected."


def caveats(fit: CellFit) -> list[str]:
    """What a reader must know before trusting the test."""
    return left_out(fit) + [SMALL_COUNTS] * bool(fit.df and fit.sparse)


def left_out(fit: CellFit) -> list[str]:
    remarks, impossible = [], 0
    if isinstance(fit, LoglinearFit):
        if not fit.converged:
            remarks.append("The expected counts are not final. Raise max_cycles, or fit a simpler model.")
        if impossible := int(fit.structural_zeros.sum()):
            cells = phrasing.counted(impossible, "cell")
            cases = phrasing.counted(fit.table.counts[fit.structural_zeros].sum(), "case")
            remarks.append(f"Left out as structural zeros: {cells}, with {cases}.")
        unmodelled = [name for name in fit.table.names if not any(name in term for term in fit.terms)]
        if unmodelled and fit.terms:
            remarks.append(
                f"No term has {phrasing.listing(unmodelled)}, whose levels are taken as equally likely."
            )
    if unexpected := int(np.count_nonzero(fit.expected.counts == 0)) - impossible:
        cells = phrasing.counted(unexpected, "empty cell")
        remarks.append(f"The model expects no cases in {cells}; these are left out of the test and its df.")
    return remarks
