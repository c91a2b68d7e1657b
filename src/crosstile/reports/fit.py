"""Reports of chi-square tests and loglinear models."""

import numpy as np

from crosstile import phrasing
from crosstile.reports.blocks import Beside, Block, Picture, Report, Text, facts, notes, tests_grid, verdict
from crosstile.stats.cellfit import CellFit
from crosstile.stats.chisq import ChisqResult
from crosstile.stats.loglinear import LoglinearFit


def report_loglinear(fit: LoglinearFit) -> Report:
    criteria = {"AIC (G² − 2 df)": phrasing.number(fit.aic), "BIC (G² − df ln n)": phrasing.number(fit.bic)}
    figures = Beside([tests_grid([fit.test, fit.pearson_test]), [facts({**_sizes(fit), **criteria})]])
    return _report(f"Loglinear model {fit.model}", fit, [figures] if fit.converged else [], caveats(fit))


def report_chisq(result: ChisqResult) -> Report:
    figures = Beside([tests_grid([result.test, result.fit.test]), [facts(_sizes(result))]])
    return _report("Chi-square test", result, [figures], caveats(result.fit))


def _report(title: str, fit: CellFit, figures: list[Block], remarks: list[str]) -> Report:
    lead = [verdict(fit.test, fit.claim), *notes(largest_departure(fit))]
    return Report(title, [*lead, *figures, *notes(*remarks, *fit.table.notes), Picture(fit.plot)])


def _sizes(fit: CellFit) -> dict[str, str]:
    smallest = fit.expected.counts[fit.expected.counts > 0].min()
    return {"Cases": phrasing.count(fit.table.total), "Smallest expected count": phrasing.count(smallest)}


def largest_departure(fit: CellFit) -> str:
    if not fit.df:
        return ""
    cell = np.unravel_index(np.nanargmax(np.abs(fit.residuals.values)), fit.table.shape)
    levels = ", ".join(f"{v.name} {v.labels[i]}" for v, i in zip(fit.table.variables, cell, strict=True))
    observed, expected = phrasing.count(fit.table.counts[cell]), phrasing.count(fit.expected.counts[cell])
    return f"The largest residual is at {levels}: {observed} observed, {expected} expected."


def caveats(fit: LoglinearFit) -> list[str]:
    """What a reader must know before trusting the test."""
    remarks = []
    if not fit.converged:
        remarks.append("The expected counts are not final. Raise max_cycles, or fit a simpler model.")
    if impossible := int(fit.structural_zeros.sum()):
        cases = phrasing.counted(fit.table.total - fit.cases, "case")
        remarks.append(f"Left out as structural zeros: {phrasing.counted(impossible, 'cell')}, with {cases}.")
    if unexpected := int(np.count_nonzero(fit.expected.counts == 0)) - impossible:
        cells = phrasing.counted(unexpected, "empty cell")
        remarks.append(f"The model expects no cases in {cells}; these are left out of the test and its df.")
    unmodelled = [name for name in fit.table.names if not any(name in term for term in fit.terms)]
    if unmodelled and fit.terms:
        remarks.append(
            f"No term has {phrasing.listing(unmodelled)}, whose levels are taken as equally likely."
        )
    if fit.sparse and fit.df:
        remarks.append("Some expected counts are small, so the chi-square p-value is approximate.")
    return remarks
