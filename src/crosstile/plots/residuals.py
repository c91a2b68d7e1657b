"""A regression's cases: actual against predicted, and the four diagnostic panels."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from scipy import special

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint
from crosstile.drawing.scales import Linear
from crosstile.models.extra import models_extra
from crosstile.models.regression import Regression
from crosstile.plots import charts
from crosstile.plots.cases import drawn_rows, thinning_remark
from crosstile.plots.coefficients import quantity
from crosstile.plots.scatter import GUIDE, TREND, Scatter

_AXIS = 62
_NAMED = 3
_CONTOUR = Paint(stroke=theme.CATEGORIES[2], width=1.5, dashed=True)


def predicted_figure(result: Regression, width: float, height: float, title: str | None) -> Figure:
    fit = result.fit
    predicted = fit.response(fit.linear)
    rows = drawn_rows(predicted, fit.actual, fit.residuals, classes=fit.actual if fit.logistic else None)
    if fit.logistic:
        scales = (
            Linear(f"Predicted {quantity(fit, 'probability')}", -0.04, 1.04),
            Linear("Actual", -0.04, 1.04),
        )
        keys = [swatch("actual share in each tenth of the scale", TREND, "line")]
    else:
        scales = (
            Linear.around(f"Predicted {fit.target}", predicted, fit.actual),
            Linear.around(f"Actual {fit.target}", predicted, fit.actual),
        )
        keys = []
    plot = Scatter(*scales, width - _AXIS - 12, height)
    plot.diagonal()
    jitter = np.random.default_rng(0).uniform(-0.025, 0.025, len(rows)) * fit.logistic
    plot.points(predicted[rows], fit.actual[rows] + jitter)
    if fit.logistic:
        bins = np.minimum(predicted * 10, 9).astype(int)
        cases, *sums = (np.bincount(bins, fit.weights * values) for values in (1, predicted, fit.actual))
        means = [total[cases > 0] / cases[cases > 0] for total in sums]
        plot.line(means[0], means[1])
        plot.points(means[0], means[1], theme.ORANGE, 50)
    remarks = [
        f"R² = {phrasing.number(result.r2, 3)} on these rows." * (not fit.logistic),
        thinning_remark(len(rows), len(predicted)),
        *result.notes[bool(result.uncertainty.reason) :],
    ]
    keys.append(swatch("perfect prediction", GUIDE, "line"))
    return charts.finished(plot.panel(), "Actual against predicted", remarks, width, keys, title)


def diagnostics_figure(result: Regression, width: float, height: float, title: str | None) -> Figure:
    fit, cases, reason = result.fit, result.diagnostics(), result.uncertainty.reason
    residual, leverage, cooks = (cases[name].to_numpy() for name in ("residual", "leverage", "cooks"))
    scaled, kind = (
        (residual, "residual") if reason else (cases["standardised"].to_numpy(), "standardised residual")
    )
    if not np.isfinite(scaled).any() or np.abs(fit.residuals).max() <= 1e-10 * np.abs(fit.actual).max():
        raise ValueError("The model fits every case exactly, so there are no residuals to look at.")
    ranks = pd.Series(scaled).rank(method="first").to_numpy()
    count = int(np.isfinite(ranks).sum())
    shift = 3 / 8 if count <= 10 else 1 / 2
    normal = special.ndtri((ranks - shift) / (count + 1 - 2 * shift))
    outliers, influential = (np.argsort(-np.nan_to_num(np.abs(v)))[:_NAMED] for v in (scaled, cooks))
    rows = drawn_rows(fit.linear, residual, scaled, leverage, classes=fit.actual if fit.logistic else None)
    rows = np.unique(np.r_[rows, outliers, influential])
    across = 2 if width >= 480 else 1
    area, along = width / across - _AXIS - 14, "Predicted log odds" if fit.logistic else "Predicted"

    def panel(
        x: Array,
        y: Array,
        titles: tuple[str, str],
        named: Array,
        smooth: bool = True,
        guide: Sequence[float] = (),
    ) -> Scatter:
        """`guide` is the slope and intercept of the line to expect."""
        pad = 0.12 if guide else 0.05  # Room for names in the corners, beside the line.
        plot = Scatter(Linear.around(titles[0], x), Linear.around(titles[1], y, 0, pad=pad), area, height)
        plot.points(x[rows], y[rows])
        if smooth:
            plot.line(*_smooth(x, y))
        if guide:
            ends = [plot.x.low, plot.x.high]
            plot.guide(ends, np.polyval(guide, ends))
        names = dict(zip(named.tolist(), map(str, cases.index[named]), strict=True))
        plot.names(x[rows], y[rows], [names.get(row, "") for row in rows.tolist()])
        return plot

    raw = "Deviance residual" if fit.logistic else "Residual"
    first = panel(fit.linear, residual, (along, raw), outliers, guide=(0, 0))
    lower, upper = np.nanquantile(scaled, [0.25, 0.75])
    quartiles = (upper - lower) / (2 * special.ndtri(0.75)), (lower + upper) / 2
    second = panel(
        normal, scaled, ("Normal quantile", kind.capitalize()), outliers, smooth=False, guide=quartiles
    )
    third = panel(fit.linear, np.sqrt(np.abs(scaled)), (along, f"√|{kind}|"), outliers)
    panels: list[Any] = [
        first.panel("Residuals against predictions"),
        second.panel("Normal quantiles"),
        third.panel("Scale and location"),
    ]
    keys = [swatch("local mean", TREND, "line"), swatch("if the model holds", GUIDE, "line")]
    if not reason:
        fourth = panel(leverage, scaled, ("Leverage", kind.capitalize()), influential, smooth=False)
        contours = [] if fit.logistic else _cooks_contours(fourth, float(fit.frequencies @ leverage))
        for contour in contours:
            fourth.line(*contour, _CONTOUR)
        keys += [swatch("Cook's distance of 0.5, then 1", _CONTOUR, "line")] * bool(contours)
        panels.append(fourth.panel("Residuals against leverage"))
    undefined = len(scaled) - count
    remarks = [
        "Where they fit, row labels mark the largest residuals"
        + ("." if reason else ", and in the last panel the largest Cook's distances."),
        "Outcomes of 0 and 1 make two strands of residuals, which need not be normal." * fit.logistic,
        f"Only in the first panel, being fitted exactly: {phrasing.counted(undefined, 'row')}."
        * bool(undefined),
        "A point is a row, whatever its frequency." * bool((fit.frequencies != 1).any()),
        "Without standard errors there is no leverage, and residuals are not standardised." * bool(reason),
        thinning_remark(len(rows), len(scaled)),
        *result.notes,
    ]
    chart = alt.concat(*panels, columns=across, spacing=18)
    return charts.finished(chart, f"Diagnostics for {fit.target}", remarks, width, keys, title)


def _smooth(x: Array, y: Array) -> tuple[Array, Array]:
    """Lowess through all the rows; or where `x` has few values, the mean at each."""
    with models_extra():
        from statsmodels.nonparametric.smoothers_lowess import lowess

    known = np.isfinite(x + y)
    x, y = x[known].round(10), y[known]
    values, codes = np.unique(x, return_inverse=True)
    if len(values) <= 8:
        return values, np.bincount(codes, y) / np.bincount(codes)
    steps = np.unique(np.quantile(x, np.linspace(0, 1, 30)))
    with np.errstate(invalid="ignore", divide="ignore"):
        return steps, lowess(y, x, it=0, xvals=steps)


def _cooks_contours(plot: Scatter, size: float) -> list[tuple[Array, Array]]:
    """The parts of the contours that are in view."""
    contours = []
    leverage = np.linspace(max(plot.x.low, 1e-6), min(plot.x.high, 1), 60)
    for distance in (0.5, 1):
        reach = np.sqrt(distance * size * (1 - leverage) / leverage)
        for side in (reach, -reach):
            if (seen := (side > plot.y.low) & (side < plot.y.high)).sum() > 1:
                contours.append((leverage[seen], side[seen]))
    return contours
