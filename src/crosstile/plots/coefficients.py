"""A regression's coefficients with their intervals, and a runaway fit beside its ridge fit."""

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes
from crosstile.drawing.marks import Link
from crosstile.drawing.scales import Categories
from crosstile.drawing.theme import BLUE, EDGE, ORANGE
from crosstile.models.linear_fit import INTERCEPT, LinearFit
from crosstile.models.regression import Regression
from crosstile.models.runaway import Ridge
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.interval_rows import Series, interval_rows

_MOST_ROWS = 40


def quantity(fit: LinearFit, scale: str) -> str:
    """What the model predicts: 'lpsa', or for a logistic model, '`scale` of type = Yes'."""
    return fit.target if fit.classes is None else f"{scale} of {fit.target} = {fit.classes.labels[1]}"


def _rows(fit: LinearFit, sizes: Array, intercept: bool) -> tuple[list[int], str]:
    """The terms to draw, in the model's order, and a remark if they are only the largest."""
    linear = fit.terms[: fit.smooths.start] if fit.smooths else fit.terms
    every = [i for i, term in enumerate(linear) if intercept or term != INTERCEPT] or list(range(len(linear)))
    if not every:
        raise ValueError("This model has only smooth terms. See them with .plot('terms').")
    shown = sorted(sorted(every, key=lambda i: -abs(sizes[i]))[:_MOST_ROWS])
    return shown, f"The {_MOST_ROWS} strongest of {len(every):,} terms." * (len(every) > _MOST_ROWS)


def rows_size(width: float, height: float | None) -> Size:
    """The size that a user asked for. Without a height it is zero, which leaves that to the rows."""
    return Size(plot_size(width).width, 0) if height is None else plot_size(width, height)


def _size(size: Size, names: list[str]) -> Size:
    row = 32 if max(map(len, names)) > 24 or len(names) <= 10 else 24
    return Size(size.width, size.height or max(row * len(names), 60))


def coefficients_figure(result: Regression, size: Size, title: str | None = None) -> Figure:
    """A height of zero gives each row the room it needs."""
    frame = result.to_frame()
    strength = frame["estimate"] if frame["se"].isna().all() else frame["statistic"].fillna(np.inf)
    rows, remark = _rows(result.fit, strength.to_numpy(), intercept=False)
    frame = frame.iloc[rows]
    names, loose = list(frame.index), ~frame["reason"].isin(["", result.uncertainty.reason]).to_numpy()
    estimate, low, high = (frame[name].to_numpy() for name in ("estimate", "low", "high"))
    share, bounded, unsure = (
        phrasing.exact_percent(result.confidence),
        np.isfinite(low),
        (low <= 0) & (high >= 0),
    )
    kinds = [
        (f"{share} interval leaves out 0", ~loose & bounded & ~unsure, BLUE, "circle"),
        (f"{share} interval includes 0", ~loose & unsure, EDGE, "circle"),
        ("estimate, without an interval", ~loose & ~bounded, BLUE, "circle"),
        ("not fixed by the data, so no interval", loose, ORANGE, "diamond"),
    ]
    series, figures = [], np.array([estimate, *np.where(loose, np.nan, [low, high])])
    for name, which, colour, shape in kinds:
        if which.any():
            middle, start, end = np.where(which, figures, np.nan)
            series.append(Series(name, middle, start, end, colour, shape))
    # Fixed at the widest intervals that the slider gives, so that the axis stands still.
    reach = result.uncertainty.reach(max(result.confidence, 0.99)) * frame["se"].to_numpy()
    link = Link({"Term": names}, {"estimate": estimate, "low": low, "high": high})
    axis = f"Change in {quantity(result.fit, 'log odds')}"
    plot = interval_rows(
        Categories.even("", names),
        series,
        axis,
        _size(size, names),
        lanes=False,
        link=link,
        zero=True,
        covering=[estimate - reach, estimate + reach],
    )
    remarks = ["Each change is per unit of its term, so sizes do not rank importance.", remark, *result.notes]
    scene = finished(plot, title, key_and_notes([s.key for s in series], remarks, size.width))
    return Figure(scene, f"Coefficients for {result.fit.target}")


def ridge_figure(ridge: Ridge, size: Size, title: str | None = None) -> Figure:
    fit = ridge.fit
    rows, remark = _rows(fit, fit.coefficients, intercept=True)
    names, none = [fit.names[i] for i in rows], np.full(len(rows), np.nan)
    penalised = f"Ridge, penalty {phrasing.significant(ridge.penalty)}"
    series = [
        Series("As fitted", fit.coefficients[rows], none, none, ORANGE, "diamond"),
        Series(penalised, ridge.contrasts[rows], none, none, BLUE),
    ]
    link = Link({"Term": names}, {"as fitted": fit.coefficients[rows], "ridge": ridge.contrasts[rows]})
    axis = f"Change in {quantity(fit, 'log odds')}"
    plot = interval_rows(
        Categories.even("", names), series, axis, _size(size, names), lanes=True, link=link, zero=True
    )
    missing = phrasing.missing_note(fit.missing, "row")
    remarks = ["Both are in the model's own coding.", remark, missing]
    key = key_and_notes([s.key for s in series], remarks, size.width)
    return Figure(finished(plot, title, key), f"Coefficients for {fit.target}, with and without a ridge")


def plot_ridge(
    ridge: Ridge, *, title: str | None = None, width: float = 620, height: float | None = None
) -> Figure:
    """The model's coefficients beside those of the ridge fit."""
    return ridge_figure(ridge, rows_size(width, height), title)
