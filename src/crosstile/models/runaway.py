"""Separation in a logistic fit: what causes it, and a ridge fit that stays finite."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.models.linear_fit import INTERCEPT, LinearFit, level_name, require_size
from crosstile.stats.numeric.span import Span
from crosstile.tables.variable import Variable
from crosstile.views import Result, View

PENALTY = 0.1


class Separated(Result):
    """`kind` is "complete" if every case can be predicted perfectly, and "quasi-complete" if some can."""

    kind: str
    cases: float
    causes: pd.DataFrame
    """A row per level, combination of levels or range whose cases all have one outcome."""
    unexplained: float
    """Separated cases that no one cause covers: it takes several terms to set them apart."""
    terms: tuple[str, ...]
    """The coefficients that have no finite best value."""

    _report = View("reports.regression:report_separation")

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(self.causes.index)

    def to_frame(self) -> pd.DataFrame:
        return self.causes.copy()


def separation_of(fit: LinearFit, classes: Variable, separated: Array, terms: tuple[str, ...]) -> Separated:
    live, covered = fit.weights > 0, np.zeros(len(separated), bool)
    causes: dict[str, tuple[float, str]] = {}

    def add(name: str, rows: Array) -> None:
        causes[name] = fit.weights[rows].sum(), classes.labels[int(fit.actual[rows][0])]
        covered[rows] = True

    crossed = [term.sources for term in fit.terms if 1 < len(term.sources) <= 3]
    for names in dict.fromkeys([*((name,) for name in fit.levels), *crossed]):
        if not set(names) <= set(fit.levels):
            continue
        parts = [fit.levels[name] for name in names]
        cases = pd.DataFrame({"y": fit.actual, "separated": separated, "covered": covered})
        groups = cases.groupby([np.where(live, part.codes, -1) for part in parts])
        pure = groups["separated"].all() & (groups["y"].min() == groups["y"].max())
        if len(names) > 1:
            pure &= ~groups["covered"].all()
        for key in pure.index[pure]:
            if min(codes := np.atleast_1d(key)) >= 0:
                words = (level_name(v.name, v.labels[i]) for (_, v), i in zip(parts, codes, strict=True))
                add(" with ".join(words), np.asarray(groups.indices[key]))
    for name in fit.columns:
        if name not in fit.levels:
            for side, rows in _sides(fit.data[name].to_numpy(float, na_value=np.nan), fit.actual, live):
                if separated[rows].all():
                    add(f"{name} {side}", rows)
    return Separated(
        "complete" if separated[live].all() else "quasi-complete",
        float(fit.weights[separated].sum()),
        pd.DataFrame(causes.values(), pd.Index(list(causes), name="cause"), ["cases", "outcome"]),
        float(fit.weights[separated & ~covered].sum()),
        terms,
    )


def _sides(values: Array, actual: Array, live: Array) -> list[tuple[str, Array]]:
    """If the classes do not overlap on a column, the range of it that each has to itself."""
    groups = values[live & (actual < 1)], values[live & (actual > 0)]
    for lower, upper in (groups, groups[::-1]):
        if len(lower) and len(upper) and lower.max() <= upper.min():
            sides = [
                (f"< {phrasing.significant(upper.min(), 6)}", live & (values < upper.min())),
                (f"> {phrasing.significant(lower.max(), 6)}", live & (values > lower.max())),
            ]
            return [side for side in sides if side[1].any()]
    return []


class Ridge(Result):
    """A logistic fit that minimises the negative log-likelihood plus `penalty` × |β|²."""

    fit: LinearFit
    penalty: float
    coefficients: "pd.Series[float]"
    """With every level coded."""
    contrasts: Array
    """The same fit in the coding of the user's model."""
    linear: Array

    _report = View("reports.regression:report_ridge")
    plot = View("plots.coefficients:plot_ridge")

    @property
    def predicted(self) -> "pd.Series[float]":
        return pd.Series(self.fit.response(self.linear), self.fit.data.index, name="predicted")

    def to_frame(self) -> pd.DataFrame:
        """A row per term: the model's `estimate`, the `ridge` fit in its coding, and with `all_levels`."""
        own = pd.DataFrame({"estimate": self.fit.coefficients, "ridge": self.contrasts}, self.fit.names)
        order = list(dict.fromkeys([*self.coefficients.index, *own.index]))
        return own.reindex(order).assign(all_levels=self.coefficients).rename_axis("term")


def checked_penalty(penalty: Any) -> float:
    if isinstance(penalty, bool) or not isinstance(penalty, Real) or not 1e-6 <= float(penalty) <= 1e9:
        raise ValueError(f"penalty must be a number from 1e-6 to 1e9, such as 0.1, not {penalty!r}.")
    return float(penalty)


def ridge_of(fit: LinearFit, whole: Span, penalty: float) -> Ridge:
    with models_extra():
        from sklearn.linear_model import LogisticRegression

    if not fit.logistic or fit.smooths or fit.offset.any():
        raise ValueError("The ridge fit is for logistic models with no offset and no smooth terms.")
    names, design = _all_levels(fit)
    amounts = ~((design == 0) | (design == 1)).all(axis=0) & (np.ptp(design, axis=0) > 0)
    mean = np.average(design, axis=0, weights=fit.weights)
    spread = np.where(amounts, np.sqrt(np.average((design - mean) ** 2, axis=0, weights=fit.weights)), 1)
    centre = np.where(amounts, mean, 0) * (INTERCEPT.name in names)
    scaled = (design - centre) / spread
    # A row of grouped data stands for its successes and its failures.
    weights = np.r_[fit.weights * fit.actual, fit.weights * (1 - fit.actual)]
    used = np.flatnonzero(weights)
    if used[0] >= len(design) or used[-1] < len(design):
        raise ValueError("Every case has the same outcome, so there is nothing to fit.")
    learner = LogisticRegression(
        C=0.5 / penalty, fit_intercept=False, solver="newton-cholesky", tol=1e-10, max_iter=200
    )
    found = learner.fit(scaled[used % len(design)], used < len(design), weights[used]).coef_[0]
    coefficients = pd.Series(found / spread, names, name="ridge")
    if centre.any():
        coefficients[INTERCEPT.name] -= centre @ coefficients.to_numpy()
    linear = scaled @ found
    if set(names) == set(fit.names):
        contrasts = coefficients[fit.names].to_numpy()
    else:
        contrasts = whole.root @ (whole.root.T @ (fit.design.T @ (fit.weights * linear)))
    return Ridge(fit, penalty, coefficients, contrasts, linear)


def _all_levels(fit: LinearFit) -> tuple[list[str], Array]:
    """The design with a column for each level, so that the choice of baseline does not matter."""
    columns: dict[str, Array] = {}
    for term, values in zip(fit.terms, fit.design.T, strict=True):
        source = term.sources[0] if len(term.sources) == 1 else ""
        if source in fit.levels and (term.coded or term.name.startswith(level_name(source, ""))):
            codes, variable = fit.levels[source]
            for i, label in enumerate(variable.labels):
                if level_name(source, label) not in columns:
                    columns[level_name(source, label)] = codes == i
        else:
            columns[term.name] = values
    require_size(len(fit.design), len(columns))
    return list(columns), np.column_stack(list(columns.values())).astype(float)
