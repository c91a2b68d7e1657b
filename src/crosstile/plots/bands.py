"""A regression along one column: its confidence and prediction bands, and its additive terms."""

from collections.abc import Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print, swatch, swatches
from crosstile.drawing.marks import ROWS, Mark, Paint, paths, points, rects, segments
from crosstile.drawing.scales import Categories, Linear
from crosstile.drawing.scene import Scene, grid
from crosstile.drawing.theme import BLUE, LIGHT_BLUE, MUTED
from crosstile.models.curves import Curve, additive_columns, term_curve
from crosstile.models.linear_fit import LinearFit
from crosstile.models.regression import Regression
from crosstile.plots.cases import drawn_rows, thinning_remark
from crosstile.plots.coefficients import quantity
from crosstile.plots.finishing import finished

_MOST_TERMS = 12
_LINE, _INNER, _OUTER = (
    Paint(stroke=BLUE, width=2.4),
    Paint(LIGHT_BLUE, opacity=0.9),
    Paint(LIGHT_BLUE, opacity=0.35),
)

Band = tuple[Array, Array, Paint]


def _drawn(fit: LinearFit, *columns: Array) -> Array:
    return drawn_rows(fit.residuals, *columns, classes=fit.actual if fit.logistic else None)


def _panel(
    curve: Curve, line: Array, bands: Sequence[Band], rows: Array, heights: Array, y: Linear, size: Size
) -> Scene:
    """A line in its bands, over the points of `rows`. Levels get a stretch of each."""
    at, steps = curve.positions[rows], curve.steps
    x = (
        Categories.even(curve.column, curve.labels)
        if curve.labels
        else Linear.around(curve.column, steps, pad=0.02)
    )
    axes, known = Axes(size, x, y), np.isfinite(at + heights)
    marks: list[Mark] = []
    for low, high, paint in bands:
        ok = np.isfinite(low + high)
        top, bottom = axes.y(high[ok]), axes.y(low[ok])
        if curve.labels:
            left, right = axes.x(steps[ok] - 0.3), axes.x(steps[ok] + 0.3)
            marks.append(rects(left, top, right - left, bottom - top, paint))
        elif ok.any():
            across = axes.x(steps[ok])
            marks.append(paths(np.r_[across, across[::-1]], np.r_[top, bottom[::-1]], paint, closed=True))
    if curve.labels:
        at = at + np.random.default_rng(0).uniform(-0.25, 0.25, len(at))
    many = len(at) > 150
    dots = Paint(MUTED, opacity=0.5 if many else 0.8)
    marks.append(points(axes.x(at[known]), axes.y(heights[known]), dots, 2 if many else 3, name=ROWS))
    if curve.labels:
        marks.append(segments(axes.x(steps - 0.3), axes.y(line), axes.x(steps + 0.3), axes.y(line), _LINE))
    else:
        marks.append(paths(axes.x(steps), axes.y(line), _LINE))
    return axes.scene(marks)


def _partial(fit: LinearFit, curve: Curve, rows: Array) -> Array:
    return np.asarray(np.interp(curve.positions[rows], curve.steps, curve.linear) + fit.residuals[rows])


def bands_figure(result: Regression, curve: Curve, size: Size, title: str | None = None) -> Figure:
    fit, ends, share = (
        result.fit,
        result.intervals(curve.linear, curve.se),
        phrasing.exact_percent(result.confidence),
    )
    bands, keys = (
        [(ends["low"], ends["high"], _INNER)],
        [swatch(f"{share} confidence band: the mean", _INNER)],
    )
    rows = _drawn(fit, curve.positions)
    if fit.logistic:
        # Outcomes are spread outwards from 0 and 1, where they hide neither each other nor the curve.
        spread = np.random.default_rng(1).uniform(0.01, 0.07, len(rows))
        heights = fit.actual[rows] + np.where(fit.actual[rows] < 0.5, -spread, spread)
        y = Linear(quantity(fit, "Probability"), -0.09, 1.09)
        about = "Points are the outcomes, whatever their other columns."
    else:
        bands.insert(0, (ends["prediction_low"], ends["prediction_high"], _OUTER))
        keys.append(swatch(f"{share} prediction band: a new case", _OUTER))
        heights, about = _partial(fit, curve, rows), "Points are the cases, adjusted to those values."
        # Fixed at the widest band that the slider gives, so that the axis stands still.
        widest = result.uncertainty.reach(max(result.confidence, 0.99)) * np.hypot(curve.se, result.sigma)
        y = Linear.around(
            fit.target, heights, curve.linear, curve.linear - widest, curve.linear + widest, pad=0.02
        )
    remarks = [
        f"Held at {curve.held}. {about}" * bool(curve.held),
        "The offset is held at its mean." * bool(fit.offset.any()),
        "The prediction band is for a case of weight 1."
        * bool(not fit.logistic and (fit.precisions != 1).any()),
        _no_band(result, [curve]),
        thinning_remark(len(rows), len(fit.actual)),
        *result.notes,
    ]
    legend = [swatches("", keys, size.width)] * bool(np.isfinite(curve.se).any())
    plot = _panel(curve, ends["estimate"], bands, rows, heights, y, size)
    scene = finished(plot, title, *legend, small_print(remarks, size.width))
    return Figure(scene, f"Predicted {quantity(fit, 'probability')} along {curve.column}")


def _no_band(result: Regression, curves: Sequence[Curve]) -> str:
    gaps = not result.uncertainty.reason and any(np.isnan(curve.se).any() for curve in curves)
    return "Where there is no band, the data do not fix the fit." * gaps


def terms_figure(
    result: Regression, chosen: Sequence[str] | None, size: Size, title: str | None = None
) -> Figure:
    fit, additive = result.fit, additive_columns(result.fit)
    smooth_first = sorted(additive, key=lambda name: not (fit.smooths and name in fit.smooths.edf))
    names = smooth_first[:_MOST_TERMS] if chosen is None else chosen
    if not names:
        raise ValueError("No column of this model has a term to itself. Use .plot('bands', x=..., at=...).")
    curves = [term_curve(fit, result.uncertainty, name) for name in names]
    reach, rows = result.uncertainty.reach(result.confidence), _drawn(fit)
    bands = [(curve.linear - reach * curve.se, curve.linear + reach * curve.se, _INNER) for curve in curves]
    rows = rows[:0] if fit.logistic else rows  # Residuals of 0 and 1 say nothing on the scale of log odds.
    heights = [_partial(fit, curve, rows) for curve in curves]
    extent = [*heights, *(curve.linear for curve in curves), *(end for band in bands for end in band[:2])]
    y = Linear.around("Effect", *extent)
    across = min(len(curves), 2 if len(curves) == 4 else 3, max(int(size.width // 200), 1))
    each = Size((size.width - 12 * (across - 1)) / across, size.height)
    panels = [
        _panel(curve, curve.linear, [band], rows, height, y, each)
        for curve, band, height in zip(curves, bands, heights, strict=True)
    ]
    others = [name for name in fit.columns if name not in names] * (chosen is None)
    remarks = [
        f"What each column adds to {quantity(fit, 'the log odds')}, from its average"
        + f", with {phrasing.exact_percent(result.confidence)} bands" * (not result.uncertainty.reason)
        + (". Points are that plus each residual." if len(rows) else "."),
        f"In interactions or past the first {_MOST_TERMS}, so not shown: "
        f"{phrasing.listing(others, most=8)}." * bool(others),
        _no_band(result, curves),
        thinning_remark(len(rows), len(fit.actual)) * bool(len(rows)),
        *result.notes,
    ]
    scene = finished(grid(panels, across, 12), title, small_print(remarks, size.width))
    return Figure(scene, f"Terms of the model for {fit.target}")
