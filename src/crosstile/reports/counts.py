"""Reports of distributions fitted to counts, and of comparisons between them."""

import math
from dataclasses import replace

from crosstile import phrasing
from crosstile.reports.blocks import (
    Beside,
    Block,
    Columns,
    Grid,
    Picture,
    Report,
    Text,
    hypotheses_grid,
    notes,
    verdict,
)
from crosstile.reports.decimals import decimals
from crosstile.stats.counts.comparison import FamilyComparison, SampleComparison
from crosstile.stats.counts.estimation import on_edge
from crosstile.stats.counts.families import BINOMIAL
from crosstile.stats.counts.goodfit import METHODS, UNLIKELY, GoodFit

_MOST_BINS_LISTED = 25


def report_goodfit(fit: GoodFit) -> Report:
    tests = [fit.likelihood_ratio_test, fit.pearson_test]
    if fit.test_kind != "asymptotic" and fit.test.defined:
        tests.insert(0, replace(fit.test, name=""))
    figures: list[Block] = [_parameters_grid(fit), moments_grid(fit), *hypotheses_grid(tests)]
    how = f", by {METHODS[fit.method]}" if fit.estimated else ", with given parameters"
    remarks = notes(_test_note(fit), *cautions(fit), *fit.table.notes)
    blocks: list[Block] = [
        verdict(fit.test, fit.claim),
        Beside([figures, [bins_grid(fit)]]),
        *remarks,
        Picture(fit.plot),
    ]
    return Report(
        f"{fit.recipe.family.heading} fit to {phrasing.counted(fit.sample.cases, 'count')}{how}", blocks
    )


def bins_grid(fit: GoodFit) -> Grid:
    columns = (fit.table.variables[0].labels, fit.table.counts, fit.expected.counts, fit.residuals.values)
    rows = [
        (label, phrasing.count(observed), phrasing.number(expected), phrasing.number(residual))
        for label, observed, expected, residual in zip(*columns, strict=True)
    ]
    shown = rows[:_MOST_BINS_LISTED]
    return Grid((fit.sample.name, "Observed", "Expected", "Residual"), shown, omitted=len(rows) - len(shown))


def _parameters_grid(fit: GoodFit) -> Grid:
    rows = []
    for name, value in fit.params.items():
        if (found := fit.estimates.get(name)) is None:
            bounds = "largest count" if name == "size" and name not in fit.recipe.fixed else "fixed"
        elif math.isnan(found.low):
            bounds = "none, at the limit" if on_edge(name, value, fit.sample.cases) else phrasing.UNDEFINED
        else:
            bounds = f"{phrasing.significant(found.low)} to {phrasing.significant(found.high)}"
        rows.append((name, phrasing.significant(value), bounds))
    return Grid(("Parameter", "Estimate", f"{phrasing.exact_percent(fit.recipe.confidence)} interval"), rows)


def moments_grid(fit: GoodFit) -> Grid:
    pairs = zip(("Mean", "Variance"), (fit.mean, fit.variance), fit.fitted_moments, strict=True)
    rows = [(name, phrasing.number(seen, 4), phrasing.number(fitted, 4)) for name, seen, fitted in pairs]
    return Grid(("", "Observed", "Fitted"), [("Cases", phrasing.count(fit.sample.cases), ""), *rows])


def _test_note(fit: GoodFit) -> str:
    if fit.test_kind == "asymptotic":
        doubtful = fit.df and (fit.sparse or fit.sample.grouped)
        return "Some expected frequencies are small, so this p-value is approximate." if doubtful else ""
    source = (
        "bins pooled until each expects 5 cases"
        if fit.test_kind == "pooled"
        else f"a parametric bootstrap with seed {fit.recipe.seed}"
    )
    if fit.recipe.test != "auto":
        return f"The first p-value comes from {source}."
    return f"Some bins are sparse, so read the first test, from {source}."


def cautions(fit: GoodFit) -> list[str]:
    """What a reader must know about the estimates."""
    family, sample, params = fit.recipe.family, fit.sample, fit.params
    if not sample.mean and fit.estimated:
        return ["Every count is zero, so this is the limiting fit, with all its probability at zero."]
    remarks = []
    edges = [name for name in fit.estimates if on_edge(name, params[name], sample.cases)]
    if params.get("size") == math.inf:
        remarks.append(
            "The counts are no more spread out than a Poisson allows, so the size is infinite: "
            f"this is the limiting fit, a {family.poisson_limit.title}."
        )
    elif "size" in edges:
        remarks.append(
            "The size tends to zero: in the limit, the positive counts follow a logarithmic series."
        )
    if "inflation" in edges:
        remarks.append("There are no extra zeros, so this is the limiting fit, without inflation.")
    if family.zeros == "zero" and sample.values[-1] == 1 and "zero" not in fit.recipe.fixed:
        remarks.append("Every positive count is 1, so this is the limiting fit, with no count above 1.")
    if family.base is BINOMIAL and "size" not in fit.recipe.fixed:
        remarks.append(
            "The size is taken to be the largest count. If you know it, give params={'size': ...}."
        )
    if fit.chance_of_largest < UNLIKELY:
        remarks.append(
            f"A count as large as {phrasing.count(sample.values[-1])} is very unlikely under this fit."
        )
    if not fit.estimated:
        remarks.append(
            "The parameters are taken as known. If another sample gave them, see ct.compare_samples."
        )
    return remarks


def report_families(result: FamilyComparison) -> Report:
    frame, best = result.to_frame(), result.best
    frame = frame.rename(index={name: fit.recipe.family.heading for name, fit in result.fits.items()})
    close = [
        fit.recipe.family.title for fit in result.fits.values() if fit is not best and fit.aic - best.aic < 2
    ]
    lead = f"By AIC, the {best.recipe.family.title} fits {best.sample.name} best"
    lead += (
        f", though the {phrasing.listing(close)} {'is' if len(close) == 1 else 'are'} about as good."
        if close
        else "."
    )
    columns: Columns = {
        "parameters": ("Parameters", phrasing.count),
        "loglik": ("Log-likelihood", phrasing.number),
        "aic": ("AIC", phrasing.number),
        "delta_aic": ("Above best", phrasing.number),
        "bic": ("BIC", phrasing.number),
    }
    remarks = notes(
        "Lower is better, and a difference under 2 is too small to choose by.",
        *cautions(best),
        *best.table.notes,
    )
    blocks: list[Block] = [
        Text(lead),
        verdict(best.test, best.claim),
        Grid.of(frame.rename_axis("Family"), columns),
        *remarks,
    ]
    return Report("Families of counts, ranked", [*blocks, Picture(result.plot)])


def report_samples(result: SampleComparison) -> Report:
    columns: Columns = {
        "cases": ("Cases", phrasing.count),
        "mean": ("Mean", decimals(4)),
        "variance": ("Variance", decimals(4)),
    }
    tests = [result.test, *([result.family_test] if result.family_test else [])]
    figures = Beside([[Grid.of(result.summary, columns)], hypotheses_grid(tests)])
    how = "The samples are small, so the p-value comes from shuffling cases between them." * bool(
        result.test.draws
    )
    bins = f"Counts are pooled into the bins {phrasing.listing(result.table.variables[1].labels, most=8)}."
    remarks = notes(bins, how, *result.table.notes)
    return Report(
        "Comparison of samples", [verdict(result.test, result.claim), figures, *remarks, Picture(result.plot)]
    )
