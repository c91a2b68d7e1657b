"""Reports of models for ordered and square tables, and of choices among models."""

import math

from crosstile import phrasing
from crosstile.reports.blocks import (
    Block,
    Grid,
    Picture,
    Report,
    Text,
    estimates_grid,
    evidence,
    hypotheses_grid,
    notes,
)
from crosstile.reports.decimals import decimals
from crosstile.reports.fit import SMALL_COUNTS, caveats, model_report
from crosstile.reports.inference import scores_note
from crosstile.stats.loglinear.comparison import ModelComparison
from crosstile.stats.loglinear.linear_by_linear import LinearByLinear
from crosstile.stats.loglinear.square_models import QuasiSymmetry
from crosstile.stats.loglinear.stepwise import StepwiseFit
from crosstile.stats.loglinear.term_tests import TermTests

_FIT = {
    "g2": ("G²", phrasing.number),
    "df": ("df", phrasing.count),
    "pvalue": ("p", lambda p: "no test" if math.isnan(p) else phrasing.pvalue(p)),
    "aic": ("AIC", phrasing.number),
    "bic": ("BIC", phrasing.number),
}
_CRITERIA = "AIC is G² − 2 df and BIC is G² − df ln n. Lower is better, and the saturated model has 0."
_PARAMETERS = "A test's df counts parameters; cells that only the larger model expects to be empty add none."


def report_linear_by_linear(fit: LinearByLinear) -> Report:
    (row, column), test, slope = fit.table.names, fit.association_test, fit.slope.estimate
    trend = f"{column} {'falls' if slope < 0 else 'rises'} as {row} rises"
    lead = Text(f"There is {evidence(test.pvalue)} that {trend} ({test.text}).")
    if math.isinf(slope):
        meaning = "No two cases go against the trend, so the slope is infinite and has no interval."
    else:
        odds = phrasing.significant(math.exp(slope) if slope < 700 else math.inf)
        meaning = f"The slope is the log odds ratio for one unit of both scores: an odds ratio of {odds}."
    more = [*estimates_grid([fit.slope]), *notes(meaning, scores_note(fit.scores))]
    return model_report("Linear-by-linear association", fit, [lead], [test], more)


def report_quasi_symmetry(fit: QuasiSymmetry) -> Report:
    return model_report("Quasi-symmetry", fit, more=hypotheses_grid([fit.homogeneity_test]))


def report_comparison(result: ModelComparison) -> Report:
    by_aic, by_bic = result.best("aic").model, result.best("bic").model
    models = phrasing.counted(len(result.fits), "model")
    lead = f"Of {models}, AIC prefers {by_aic} and BIC prefers {by_bic}."
    if by_aic == by_bic:
        lead = f"Of {models}, both AIC and BIC prefer {by_aic}."
    fits = Grid.of(
        result.figures.rename_axis("Model"), {**_FIT, "dissimilarity": ("Dissimilarity", decimals(3))}
    )
    nested = result.figures.dropna(subset="against").set_index("against", append=True)
    nested = nested.rename_axis(["Model", "Against"])
    changes = {"delta_g2": ("ΔG²", phrasing.number), "delta_df": _FIT["df"], "delta_pvalue": _FIT["pvalue"]}
    tests: list[Block] = (
        [Text("Tests between nested models", "heading"), Grid.of(nested, changes)] if len(nested) else []
    )
    remarks = notes(
        _CRITERIA,
        SMALL_COUNTS * any(fit.df and fit.sparse for fit in result.fits),
        _PARAMETERS * any(fit.df and not fit.expected.counts.all() for fit in result.fits),
        *(f"{fit.model}: {fit.test.reason}." for fit in result.fits if math.isnan(fit.statistic)),
        *result.fits[0].table.notes,
    )
    return Report(
        "Comparison of models", [Text(lead), fits, *tests, *remarks, Picture(lambda: result.plot())]
    )


def report_term_tests(result: TermTests) -> Report:
    fit, tested = result.fit, [test for test in result.tests if test.defined]
    if not tested:
        lead = f"No term of {fit.model} can be tested: {result.tests[0].reason}."
    elif (weakest := max(tested, key=lambda test: (test.pvalue, -test.statistic))).pvalue < 0.05:
        lead = f"Every term tested is needed; the least clear is {weakest.name} ({weakest.text})."
    else:
        lead = f"The term {weakest.name} could be dropped with no clear loss of fit ({weakest.text})."
    columns = {
        "statistic": ("ΔG²", phrasing.number),
        "df": _FIT["df"],
        "pvalue": _FIT["pvalue"],
        "aic": ("AIC without", phrasing.number),
        "bic": ("BIC without", phrasing.number),
    }
    remarks = notes(
        f"With every term, AIC is {phrasing.number(fit.aic)} and BIC is {phrasing.number(fit.bic)}. "
        "Drop one term at a time, as the other tests then change.",
        *(f"{test.name}: no test, as {test.reason}." for test in result.tests if not test.defined),
        *caveats(fit),
        _PARAMETERS * (not fit.expected.counts.all()),
        *fit.table.notes,
    )
    grid = Grid.of(result.to_frame().rename_axis("Term").astype({"df": float}), columns)
    return Report(f"Terms of {fit.model}", [Text(lead), grid, *remarks, Picture(lambda: result.plot())])


def report_stepwise(fit: StepwiseFit) -> Report:
    steps, criterion = phrasing.counted(len(fit.steps) - 1, "step"), fit.criterion.upper()
    lead = Text(f"From {fit.steps['model'][0]}, a search by {criterion} ends after {steps} at {fit.model}.")
    remarks = notes(
        "The model was chosen on these data, so its p-value flatters it.",
        f"Passed over, as too large or not converging: {phrasing.listing(fit.unfitted, most=3)}."
        * bool(fit.unfitted),
    )
    path = Grid.of(fit.steps.set_index("change").rename_axis("Change").reindex(columns=list(_FIT)), _FIT)
    return model_report("Stepwise search", fit, [lead], more=[path, *remarks])
