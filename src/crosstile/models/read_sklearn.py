"""A scikit-learn linear model or Pipeline, with its rows, as a `LinearFit`."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.models.inspection import Fitted, as_rows, column_of, dense, transformed
from crosstile.models.lineage import UntraceableError, sources
from crosstile.models.linear_fit import INTERCEPT, PENALISED, LinearFit, Term, level_name, require_size
from crosstile.phrasing import listing
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.frames import numbers
from crosstile.tables.weights import require_frequencies

_NO_PENALTY = 1e6
"""From this C on, the penalty is too slight to see. The coefficients are checked against the rows anyway."""


@dataclass(frozen=True, eq=False)
class _Encoder:
    fitted: Fitted

    def __call__(self, rows: pd.DataFrame) -> Array:
        fitted = self.fitted
        matrix = transformed(fitted.steps, fitted.native(fitted.rows(rows).copy()))
        require_size(*matrix.shape)
        return np.column_stack([np.ones((len(rows), int(fitted.learner.fit_intercept))), dense(matrix)])


def read_sklearn(model: Any, X: Any, y: Any, weights: Any) -> LinearFit:
    fitted = Fitted(deepcopy(model), X, y)  # The user may fit the model again later.
    learner, reason = fitted.learner, _reason(fitted)
    if X is None or y is None:
        raise TypeError("A scikit-learn model keeps no data. Give its rows too: ct.regression(model, X, y).")
    rows, outcome = fitted.rows(X), column_of(y, X, "y")
    frequencies = (
        np.ones(len(rows)) if weights is None else numbers(column_of(weights, X, "weights"), "weights")
    )
    require_frequencies(frequencies, "weights")
    actual = _actual(outcome, fitted)
    kept = np.isfinite(actual) & (bool(fitted.steps) | rows.notna().all(axis=1).to_numpy())
    if not frequencies[kept].any():
        raise ValueError("No row is complete and has a weight above zero.")
    others = as_rows(X).rename(columns=str)
    data = pd.concat([rows, others.loc[:, ~others.columns.isin(rows.columns)]], axis=1)[kept].infer_objects()
    encoder, intercepts = _Encoder(fitted), int(learner.fit_intercept)
    design = encoder(rows[kept])
    if not np.isfinite(design).all():
        raise ValueError(
            "Some rows have values that are infinite, or missing after preprocessing. Drop them."
        )
    target = str(outcome.name)
    return LinearFit(
        fitted.name,
        target,
        fitted.classes and replace(fitted.classes, name=target),
        (*[INTERCEPT] * intercepts, *_terms(fitted, rows[kept], design[:, intercepts:])),
        np.r_[np.ravel(learner.intercept_)[:intercepts], np.ravel(learner.coef_)].astype(float),
        design,
        actual[kept],
        data,
        encoder,
        frequencies[kept].astype(float),
        np.ones(len(design)),
        np.zeros(len(design)),
        int((~kept).sum()),
        reason=reason,
        remarks=("Standard errors take the Pipeline's preprocessing as given.",)
        * bool(fitted.steps and not reason),
    )


def _reason(fitted: Fitted) -> str:
    """Why the learner can have no standard errors. Raises if it is no linear or logistic regression."""
    with models_extra():
        from sklearn import linear_model as linear

    learner = fitted.learner
    shrunken = linear.Ridge, linear.RidgeCV, linear.ElasticNet, linear.ElasticNetCV, linear.LassoCV
    if not isinstance(learner, (linear.LinearRegression, linear.LogisticRegression, *shrunken)):
        raise TypeError(
            f"Expected a LinearRegression, LogisticRegression, Ridge, Lasso or ElasticNet, but got "
            f"{fitted.name}. For other models, see ct.importance and ct.partial_dependence."
        )
    if len(np.atleast_2d(learner.coef_)) > 1:
        raise ValueError("This model has more than two classes, or several outcomes. Fit one at a time.")
    if fitted.classes is None:
        return PENALISED if isinstance(learner, shrunken) and getattr(learner, "alpha", 1) != 0 else ""
    if getattr(learner, "penalty", "") is not None and getattr(learner, "C", 0) < _NO_PENALTY:
        return f"{PENALISED} (LogisticRegression has a penalty unless C=np.inf)"
    return "classical standard errors do not hold under class_weight" if learner.class_weight else ""


def _actual(outcome: "pd.Series[Any]", fitted: Fitted) -> Array:
    if fitted.classes is None:
        return numbers(outcome, "y").astype(float)
    classes = fitted.learner.classes_
    if len(strays := outcome[outcome.notna() & ~outcome.isin(classes)].unique()):
        raise ValueError(
            f"The model's classes are {listing(fitted.classes.labels)}, but y has {listing(strays, most=5)}."
        )
    return np.where(outcome.isna(), np.nan, outcome.isin(classes[1:]))


def _terms(fitted: Fitted, rows: pd.DataFrame, design: Array) -> list[Term]:
    try:
        made_from = [tuple(fitted.columns[i] for i in found) for found in sources(fitted)]
    except UntraceableError:
        made_from = [fitted.columns] * design.shape[1]
    levels: dict[str, Encoded] = {}
    terms = []
    for name, origin, values in zip(_names(fitted, made_from), made_from, design.T, strict=True):
        if len(origin) > 1:
            terms.append(Term(name, origin))
            continue
        source, column = origin[0], rows[origin[0]]
        if name == source:
            terms.append(Term(name + _change(column, values), origin))
            continue
        marked = values == 1
        if marked.any() and (marked | (values == 0)).all():
            codes, variable = levels[source] = levels.get(source) or encode(column, source, missing="level")
            code = codes[marked.argmax()]
            if np.array_equal(marked, codes == code):
                terms.append(Term(level_name(source, variable.labels[code]), origin, True))
                continue
        terms.append(Term(name, origin))
    return terms


def _names(fitted: Fitted, made_from: list[tuple[str, ...]]) -> list[str]:
    """scikit-learn's names for what the learner sees, without the prefixes of a ColumnTransformer."""
    names: Any = fitted.columns
    try:
        for step in fitted.steps:
            names = step.get_feature_names_out(getattr(step, "feature_names_in_", names))
    except (AttributeError, ValueError):
        alone = [len(origin) == 1 and made_from.count(origin) == 1 for origin in made_from]
        return [
            origin[0] if single else f"{origin[0] if len(origin) == 1 else 'feature'}[{i}]"
            for i, (origin, single) in enumerate(zip(made_from, alone, strict=True))
        ]
    short = [
        name
        if name in origin
        else name[name.rfind("__", 0, name.find(origin[0]) % len(name)) + 1 :].lstrip("_")
        for name, origin in zip(map(str, names), made_from, strict=True)
    ]
    return short if len(set(short)) == len(short) else list(map(str, names))


def _change(column: "pd.Series[Any]", values: Array) -> str:
    """A warning that a coefficient is not per unit of the user's column."""
    if column.dtype.kind not in "iufb":
        return " (encoded)"
    given = numbers(column, "X")
    known = np.isfinite(given)
    if np.allclose(given[known], values[known], rtol=1e-6, atol=0):
        return ""
    return " (standardised)" if abs(values.mean()) + abs(values.std() - 1) < 1e-5 else " (transformed)"
