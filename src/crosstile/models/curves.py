"""A fit's predictions away from its own rows: for new cases, along one column, and term by term."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.models.linear_fit import LinearFit
from crosstile.models.uncertainty import Uncertainty
from crosstile.tables.variable import label

_STEPS = 101
_WITNESSES = 20


class Curve(NamedTuple):
    """The linear predictor over `values` of one column, or over its levels, which `labels` then names."""

    column: str
    values: "pd.Series[Any]"
    labels: tuple[str, ...]
    linear: Array
    se: Array
    positions: Array
    """Where each of the fit's rows lies: its value, or the position of its level."""
    held: str = ""

    @property
    def steps(self) -> Array:
        return np.arange(len(self.labels)) if self.labels else self.values.to_numpy(float)


def design_of(fit: LinearFit, rows: pd.DataFrame) -> Array:
    """The design matrix of new rows. A few fitted rows go along, to show that the encoding still holds."""
    known = np.linspace(0, len(fit.data) - 1, _WITNESSES).astype(int)
    columns = list(fit.columns)
    both = pd.concat([fit.data[columns].iloc[known], rows[columns]], ignore_index=True)
    design = fit.encoder(both)
    if design.shape[1] != len(fit.terms) or not np.allclose(design[:_WITNESSES], fit.design[known], 1e-5):
        raise ValueError(
            "The model's columns cannot be made again for new rows. Either its frame has changed, or a term "
            "depends on the other rows, as x - x.mean() does. Make that term a column, and fit again."
        )
    return design[_WITNESSES:]


def intervals(
    fit: LinearFit, uncertainty: Uncertainty, linear: Array, se: Array, confidence: float
) -> dict[str, Array]:
    """The prediction with the interval of the mean and, for a linear model, that of one new case."""
    reach = uncertainty.reach(confidence)
    ends = {"estimate": linear, "low": linear - reach * se, "high": linear + reach * se}
    if fit.logistic:
        return {name: fit.response(values) for name, values in ends.items()}
    spread = reach * np.sqrt(se**2 + (uncertainty.errors.scale if uncertainty.errors else np.nan))
    return {**ends, "prediction_low": linear - spread, "prediction_high": linear + spread}


def along(fit: LinearFit, uncertainty: Uncertainty, column: str, at: Mapping[str, Any]) -> Curve:
    """The fit as `column` moves, with the others `at` these values, or else their mean or commonest level."""
    for name in (column, *at):
        require_choice("column of the model", name, fit.columns)
    if column in at:
        raise ValueError(f"{column!r} is the column that moves, so at= cannot hold it still.")
    held = {name: _held(fit, name, at, ~uncertainty.separated) for name in fit.columns if name != column}
    curve = _grid(fit, column)
    design = design_of(fit, _rows(fit, curve, held))
    words = (
        f"{name} = {label(value) if name in fit.levels else phrasing.significant(value, 3)}"
        for name, value in held.items()
    )
    linear = design @ fit.coefficients + np.average(fit.offset, weights=fit.weights)
    return curve._replace(linear=linear, se=uncertainty.se(design), held=phrasing.listing(words, most=10))


def additive_columns(fit: LinearFit) -> list[str]:
    """The columns that share no term with another."""
    mixed = {name for term in fit.terms if len(term.sources) > 1 for name in term.sources}
    return [name for name in fit.columns if name not in mixed]


def term_curve(fit: LinearFit, uncertainty: Uncertainty, column: str) -> Curve:
    """What `column` adds to the linear predictor, measured from its mean over the cases."""
    require_choice("column of the model", column, fit.columns)
    if column not in additive_columns(fit):
        raise ValueError(
            f"{column!r} shares a term with another column, so it has no effect of its own. Use bands."
        )
    curve, own = _grid(fit, column), np.array([term.sources == (column,) for term in fit.terms])
    design = design_of(fit, _rows(fit, curve, {}))
    centred = (design - fit.frequencies @ fit.design / fit.frequencies.sum()) * own
    return curve._replace(linear=centred @ fit.coefficients, se=uncertainty.se(centred))


def _grid(fit: LinearFit, column: str) -> Curve:
    data, nothing = fit.data[column], np.empty(0)
    if column not in fit.levels:
        values = pd.Series(np.linspace(data.min(), data.max(), _STEPS), name=column)
        return Curve(column, values, (), nothing, nothing, data.to_numpy(float, na_value=np.nan))
    codes, variable = fit.levels[column]
    seen, first = np.unique(codes, return_index=True)
    seen, first = seen[seen >= 0], first[seen >= 0]
    labels, positions = tuple(variable.labels[i] for i in seen), np.searchsorted(seen, codes)
    values = data.iloc[first].reset_index(drop=True)
    return Curve(column, values, labels, nothing, nothing, np.where(codes < 0, np.nan, positions))


def _rows(fit: LinearFit, curve: Curve, held: Mapping[str, Any]) -> pd.DataFrame:
    rows = fit.data[list(fit.columns)].iloc[np.zeros(len(curve.values), int)].reset_index(drop=True)
    for name, value in {**held, curve.column: curve.values}.items():
        rows[name] = pd.Series(value, rows.index, dtype=rows[name].dtype if name in fit.levels else float)
    return rows


def _held(fit: LinearFit, name: str, at: Mapping[str, Any], overlapping: Array) -> Any:
    # At a separated level the curve would lie flat on 0 or 1.
    weights = fit.frequencies * (overlapping if overlapping.any() else 1)
    if name in fit.levels:
        codes, variable = fit.levels[name]
        commonest = np.bincount(codes[codes >= 0], weights[codes >= 0]).argmax()
        rows = np.flatnonzero(codes == (variable.index(at[name]) if name in at else commonest))
        if not len(rows):
            raise ValueError(f"No case has {name} = {at[name]}, so the model cannot predict there.")
        return fit.data[name].iloc[rows[0]]
    if name in at:
        if not isinstance(at[name], int | float | np.number) or not np.isfinite(at[name]):
            raise ValueError(f"{name!r} holds numbers, so at= needs a number for it, not {at[name]!r}.")
        return float(at[name])
    values = fit.data[name].to_numpy(float, na_value=np.nan)
    return float(np.average(values[~np.isnan(values)], weights=weights[~np.isnan(values)]))
