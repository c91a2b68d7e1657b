"""A regression's coefficients with their intervals, and a runaway fit beside its ridge fit."""

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatches
from crosstile.drawing.marks import Link
from crosstile.drawing.scales import Categories
from crosstile.drawing.theme import BLUE, ORANGE
from crosstile.models.linear_fit import INTERCEPT, LinearFit
from crosstile.models.regression import Regression
from crosstile.models.runaway import Ridge
from crosstile.plots.cases import small_print
from crosstile.plots.display import finished, plot_size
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


def _size(size: Size, names: list[str]) -> Size:
    row = 32 if max(map(len, names)) > 24 else 22
    return Size(size.width, size.height or max(row * len(names), 60))


def coefficients_figure(result: Regression, size: Size, title: str = "") -> Figure:
    """A height of zero gives each row the room it needs."""
    frame = result.to_frame()
    strength = frame["estimate"] if frame["se"].isna().all() else frame["statistic"].fillna(np.inf)
    rows, remark = _rows(result.fit, strength.to_numpy(), intercept=False)
    frame = frame.iloc[rows]
    names, loose = list(frame.index), ~frame["reason"].isin(["", result.uncertainty.reason]).to_numpy()
    estimate, low, high = (frame[name].to_numpy() for name in ("estimate", "low", "high"))
    series = [Series("", np.where(loose, np.nan, estimate), low, high, BLUE, overall=0)]
    series += [Series("", np.where(loose, estimate, np.nan), low * np.nan, high, ORANGE, "diamond")]
    link = Link({"Term": names}, {"estimate": estimate, "low": low, "high": high})
    axis = f"Change in {quantity(result.fit, 'log odds')}"
    plot = interval_rows(Categories.even("", names), series, axis, _size(size, names), lanes=False, link=link)
    remarks = [
        f"Lines are {100 * result.confidence:g}% intervals." * bool(np.isfinite(low).any()),
        "Each is per unit of its term, so lengths do not rank importance.",
        "Orange diamonds have no interval: the data do not fix their value." * bool(loose.any()),
        remark,
    ]
    scene = finished(plot, title, small_print([" ".join(filter(None, remarks)), *result.notes], size.width))
    return Figure(scene, f"Coefficients for {result.fit.target}")


def ridge_figure(ridge: Ridge, size: Size, title: str = "") -> Figure:
    fit = ridge.fit
    rows, remark = _rows(fit, fit.coefficients, intercept=True)
    names, none = [fit.names[i] for i in rows], np.full(len(rows), np.nan)
    penalised = f"Ridge, penalty {phrasing.significant(ridge.penalty)}"
    series = [
        Series("As fitted", fit.coefficients[rows], none, none, ORANGE, "diamond"),
        Series(penalised, ridge.contrasts[rows], none, none, BLUE, overall=0),
    ]
    link = Link({"Term": names}, {"as fitted": fit.coefficients[rows], "ridge": ridge.contrasts[rows]})
    axis = f"Change in {quantity(fit, 'log odds')}"
    plot = interval_rows(Categories.even("", names), series, axis, _size(size, names), lanes=True, link=link)
    missing = f"Left out for missing values: {phrasing.counted(fit.missing, 'row')}." * bool(fit.missing)
    below = [
        swatches("", [s.key for s in series], size.width),
        small_print(["Both are in the model's own coding.", remark, missing], size.width),
    ]
    return Figure(finished(plot, title, *below), f"Coefficients for {fit.target}, with and without a ridge")


def plot_ridge(ridge: Ridge, *, title: str = "", width: float = 620, height: float | None = None) -> Figure:
    """The model's coefficients beside those of the ridge fit."""
    return ridge_figure(ridge, Size(plot_size(width, height or 60).width, height or 0), title)
