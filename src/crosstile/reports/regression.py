"""The reports of a regression, of its separation, and of the ridge fit beside it."""

from math import isinf, isnan

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.models.linear_fit import INTERCEPT, LinearFit, level_name
from crosstile.models.regression import ALIASED, Regression
from crosstile.models.runaway import Ridge, Separated
from crosstile.reports.blocks import Beside, Block, Columns, Grid, Picture, Report, Text, facts, notes
from crosstile.reports.decimals import column_writer


def _figure(value: float) -> str:
    return "" if isnan(value) else phrasing.significant(value)


def _without_dust(estimates: Array, fit: LinearFit) -> Array:
    """Zero in place of what is only rounding error, such as −1.6e−15."""
    effects = np.abs(estimates) * np.abs(fit.design).max(axis=0)
    return np.where((effects > 0) & (effects < 1e-13 * effects.max()), 0, estimates)


def _fit_sentence(result: Regression) -> Text:
    fit, cases = result.fit, phrasing.counted(result.total, "case")
    if fit.classes is not None:
        right = fit.weights @ (fit.actual * (fit.linear >= 0) + (1 - fit.actual) * (fit.linear < 0))
        return Text(
            f"The model gives the log odds that {fit.target} is {fit.classes.labels[1]}, and at a threshold "
            f"of 0.5 is right for {phrasing.percent(right / result.total)} of these {cases}."
        )
    if isnan(result.r2):
        return Text(f"{fit.target} is the same in all {cases}, so there is nothing to explain.")
    if result.r2 < 0:
        return Text(f"The model predicts {fit.target} in these {cases} worse than its mean does.")
    return Text(
        f"The model accounts for {phrasing.percent(result.r2)} of the variance of {fit.target} "
        f"in these {cases}."
    )


def _coefficient_grid(result: Regression) -> Grid:
    fit = result.fit
    frame = result.to_frame().rename_axis("Term")
    frame["estimate"] = _without_dust(frame["estimate"].to_numpy(), fit)
    frame = frame.iloc[: fit.smooths.start if fit.smooths else None]
    # An estimate far below its standard error needs no more decimals than that has.
    write = column_writer([*np.fmax(frame["estimate"].abs(), frame["se"]), *frame["se"]])

    def figure(value: float) -> str:
        return "" if isnan(value) else write(value)

    if result.uncertainty.reason:
        return Grid.of(frame, {"estimate": ("Estimate", figure)})
    frame["interval"] = [
        reason or f"{figure(low)} to {figure(high)}"
        for low, high, reason in frame[["low", "high", "reason"]].values
    ]
    columns: Columns = {
        "estimate": ("Estimate", figure),
        "se": ("SE", figure),
        "interval": (f"{phrasing.exact_percent(result.confidence)} interval", str),
        "statistic": (
            "z" if isinf(result.uncertainty.df) else "t",
            lambda z: "" if isnan(z) else phrasing.number(z),
        ),
        "pvalue": ("p", lambda p: "" if isnan(p) else phrasing.pvalue(p)),
    }
    return Grid.of(frame, columns)


def _baselines(fit: LinearFit) -> str:
    names, found = set(fit.names), []
    for column, (_, variable) in fit.levels.items():
        absent = [name for label in variable.labels if (name := level_name(column, label)) not in names]
        found += absent * (len(absent) == 1 < len(variable))
    return f"Levels are compared with {phrasing.listing(found, most=12)}." * bool(found)


def _summary(result: Regression) -> Grid:
    fit, errors = result.fit, result.uncertainty.errors
    if fit.logistic:
        figures = {
            "Deviance": phrasing.number(result.deviance),
            "Deviance explained": phrasing.percent(result.r2),
        }
    else:
        # Without an intercept, R and statsmodels measure from zero instead.
        figures = {"R²" if INTERCEPT in fit.terms else "R², about the mean": phrasing.number(result.r2, 4)}
        if errors:
            df = "" if errors.kind else f" on {phrasing.count(errors.df)} df"
            figures["Residual standard deviation"] = _figure(result.sigma) + df
    for name, edf in fit.smooths.edf.items() if fit.smooths else ():
        figures[f"Smooth term in {name}"] = f"{phrasing.number(edf)} effective df"
    return facts(figures)


def _separation_blocks(found: Separated) -> list[Block]:
    cases = f"{'all' if found.kind == 'complete' else ''} {phrasing.counted(found.cases, 'case')}".strip()
    causes = f", because of {phrasing.listing(found.levels, most=6)}" * bool(found.levels)
    columns: Columns = {"cases": ("Cases", phrasing.count), "outcome": ("Outcome of them all", str)}
    return [
        Text(f"There is {found.kind} separation: {cases} can be predicted perfectly{causes}."),
        *[Grid.of(found.causes.rename_axis("Cause"), columns)] * bool(found.levels),
        *notes(
            f"It takes several terms together to set apart {phrasing.counted(found.unexplained, 'case')}."
            * bool(found.unexplained),
            f"No finite value is best for {phrasing.listing(found.terms, most=8)}. Each shows only where the "
            "fitting stopped, and has no standard error." * bool(found.terms),
        ),
    ]


def report_separation(found: Separated) -> Report:
    return Report("Separation", _separation_blocks(found))


def _ridge_blocks(ridge: Ridge) -> list[Block]:
    def write(value: float) -> str:
        return (
            _figure(value) if 1e-12 < abs(value) < 0.01 else "" if isnan(value) else phrasing.number(value, 4)
        )

    columns: Columns = {
        "estimate": ("As fitted", write),
        "ridge": ("Ridge, same coding", write),
        "all_levels": ("Ridge, all levels coded", write),
    }
    sentence = (
        f"A penalty of {_figure(ridge.penalty)} × the sum of squared coefficients, intercept included, keeps "
        "every coefficient finite."
    )
    remark = (
        "Both ridge columns are one fit, made with every level coded and amounts standardised. "
        "A penalised fit has no classical standard errors."
    )
    return [
        Text(sentence),
        Beside([[Grid.of(ridge.to_frame().rename_axis("Term"), columns)], [Picture(ridge.plot)]]),
        *notes(remark),
    ]


def report_ridge(ridge: Ridge) -> Report:
    return Report(f"Ridge fit of {ridge.fit.target}", _ridge_blocks(ridge))


def report_regression(result: Regression) -> Report:
    fit, errors, found = result.fit, result.uncertainty.errors, result.separation
    aliased = [name for name, reason in result.to_frame()["reason"].items() if reason == ALIASED]
    remarks = notes(
        _baselines(fit),
        f"Not identified: {phrasing.listing(aliased, most=8)}. Other values would fit as well, because "
        "the columns are collinear. Drop a column, or a level of each with OneHotEncoder(drop='first')."
        * bool(aliased),
        f"The standard errors are the model's own, of type {errors.kind}." if errors and errors.kind else "",
        "Errors and bands are approximate: they take the amount of smoothing as given." * bool(fit.smooths),
        "The model's penalty is what keeps its coefficients finite." * bool(found and fit.penalised),
        *fit.remarks,
        *result.notes,
    )
    runs_away = bool(found) and not fit.penalised
    picture = Picture(lambda: result.plot("terms" if fit.smooths else "coefficients"))
    blocks: list[Block] = [
        *(_separation_blocks(found) if found else []),
        _fit_sentence(result),
        Beside([[_coefficient_grid(result), _summary(result)], [] if runs_away else [picture]]),
        *remarks,
    ]
    if runs_away:
        try:
            blocks += [Text("Beside a ridge fit", "heading"), *_ridge_blocks(result.ridge())]
        except ValueError as refusal:
            blocks += notes(f"No ridge fit. {refusal}")
    kind = ("Additive " if fit.smooths else "") + ("logistic" if fit.logistic else "linear")
    return Report(f"{kind.capitalize()} regression of {fit.target} ({fit.model})", blocks)
