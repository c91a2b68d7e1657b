"""How much a fitted model leans on each of the user's columns."""

from math import nan
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.checks import checked_whole, require_choice
from crosstile.models.extra import models_extra
from crosstile.models.inspection import Fitted, column_of, dense, transformed
from crosstile.models.lineage import sources
from crosstile.models.tuning import metric_name
from crosstile.stats.estimates import tail_share
from crosstile.stats.simulation import SEED
from crosstile.views import Result, View


class Importance(Result):
    """`values` has a row per column, the most important first: `estimate`, `se`, `low` and `high`."""

    model: str
    method: str
    measure: str
    values: pd.DataFrame
    confidence: float
    notes: tuple[str, ...]

    _report = View("reports.explanations:report_importance")
    plot = View("plots.importance:plot_importance")

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()


def importance(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    method: str = "permutation",
    scale: bool = False,
    scoring: Any = None,
    draws: int = 10,
    confidence: float = 0.95,
    seed: int = SEED,
    n_jobs: int | None = None,
) -> Importance:
    """Rank the columns of a fitted model or Pipeline. A categorical column counts as one, however encoded.

    "permutation" shuffles each column `draws` times and measures the harm to accuracy, RMSE or another
    `scoring` (Breiman, 2001); give it rows that the model has not seen. "impurity" reads a tree model, and
    needs no rows. "coefficient" is the standard deviation, over `X`, of a column's part of the linear
    predictor: for a numeric column, its standardised coefficient. With `scale`, the largest is 100.

    >>> import crosstile as ct
    >>> from sklearn.linear_model import LogisticRegression
    >>> pima = ct.datasets.pima()
    >>> model = LogisticRegression().fit(pima[["bp", "glu", "bmi"]], pima["type"])
    >>> ct.importance(model, pima, "type").to_frame().index[0]
    'glu'
    """
    require_choice("method", method, ["permutation", "impurity", "coefficient"])
    tail = tail_share(confidence)
    fitted = Fitted(model, X, y)
    if method != "impurity" and (X is None or (y is None and method == "permutation")):
        needs = "X and y, ideally of held-out rows" if method == "permutation" else "X, for its spread"
        raise ValueError(
            f"{method.capitalize()} importance needs {needs}. Only method='impurity' needs none."
        )
    se, reach = np.full(len(fitted.columns), nan), nan
    if method == "permutation":
        checked_whole("draws", draws)
        measure, falls, notes = _permuted(fitted, X, y, scoring, draws, seed, n_jobs)
        estimate = falls.mean(axis=1)
        if draws > 1:
            se, reach = falls.std(axis=1, ddof=1) / np.sqrt(draws), -float(special.stdtrit(draws - 1, tail))
            notes.append("Intervals cover the chance in shuffling, not in sampling rows or in fitting.")
    elif method == "impurity":
        measure, estimate = "share of the fall in impurity", _impurity(fitted)
        notes = ["Impurity is measured on the training rows, and favours columns with many values."]
    else:
        measure, estimate, notes = "spread of the linear term", _coefficients(fitted, fitted.rows(X)), []
    columns = {"estimate": estimate, "se": se, "low": estimate - reach * se, "high": estimate + reach * se}
    values = pd.DataFrame(columns, pd.Index(fitted.columns, name="feature"))
    values = values.sort_values("estimate", ascending=False, kind="stable")
    if scale and estimate.max() > 0:
        values = (values / estimate.max() * 100).clip(lower=0)
        measure += ", largest = 100"
    elif scale:
        notes.append("No column has an importance above zero, so the figures are not scaled.")
    return Importance(fitted.name, method, measure, values, confidence, tuple(notes))


def _permuted(
    fitted: Fitted, X: Any, y: Any, scoring: Any, draws: int, seed: int, n_jobs: int | None
) -> tuple[str, Array, list[str]]:
    with models_extra():
        from sklearn.inspection import permutation_importance
        from sklearn.metrics import get_scorer_names

    if isinstance(scoring, list | tuple | set | dict):
        raise TypeError("scoring takes one scorer, such as 'roc_auc'.")
    if isinstance(scoring, str):
        require_choice("scorer", scoring, get_scorer_names())
    rows = fitted.rows(X)
    outcome = column_of(y, X if isinstance(y, str) else rows, "y")
    known = outcome.notna().to_numpy()
    rows, outcome = rows[known].reset_index(drop=True), outcome[known].infer_objects()
    if len(rows) < 2:
        raise ValueError("Shuffling needs at least two rows with a known outcome.")
    if fitted.classes is not None and not outcome.isin(fitted.classes.levels).any():
        raise ValueError(
            f"y has none of the model's classes, {phrasing.listing(map(repr, fitted.classes.levels))}. "
            "Give it as it was given to .fit."
        )
    scoring = scoring or ("neg_root_mean_squared_error" if fitted.classes is None else "accuracy")
    options = {"scoring": scoring, "n_repeats": draws, "random_state": seed, "n_jobs": n_jobs}
    falls = permutation_importance(fitted.model, fitted.native(rows), outcome, **options).importances
    name = scoring if isinstance(scoring, str) else "score"
    if np.isnan(falls).any():
        raise ValueError(
            f"The {metric_name(name)} is undefined on these rows, as happens when they all have one outcome. "
            "Give more rows, or another scoring=."
        )
    measure = f"{'rise' if name.startswith('neg_') else 'fall'} in {metric_name(name)} when shuffled"
    left_out = f"Left out for a missing outcome: {phrasing.counted(int((~known).sum()), 'row')}."
    return measure, falls, [] if known.all() else [left_out]


def _shares(fitted: Fitted) -> Any:
    """A sparse matrix from the learner's columns to the user's. A product is shared among its factors."""
    from scipy import sparse

    found = sources(fitted)
    sizes = np.array([len(source) for source in found])
    entries = np.repeat(1 / sizes, sizes), (np.repeat(np.arange(len(found)), sizes), np.concatenate(found))
    return sparse.csr_array(entries, shape=(len(found), len(fitted.columns)))


def _impurity(fitted: Fitted) -> Array:
    if not hasattr(fitted.learner, "feature_importances_"):
        raise ValueError(f"{fitted.name} has no impurity importance. Use method='permutation'.")
    totals = fitted.learner.feature_importances_ @ _shares(fitted)
    return ratio(totals, totals.sum(), otherwise=0)


def _coefficients(fitted: Fitted, rows: pd.DataFrame) -> Array:
    from scipy import sparse

    if not hasattr(fitted.learner, "coef_"):
        raise ValueError(f"{fitted.name} has no coefficients. Use method='permutation'.")
    if len(rows) < 2:
        raise ValueError("The spread of a column needs at least two rows.")
    shares, design = _shares(fitted), transformed(fitted.steps, fitted.native(rows))
    design = design if sparse.issparse(design) else np.asarray(design, dtype=float)
    terms = (design @ shares.multiply(row[:, None]) for row in np.atleast_2d(dense(fitted.learner.coef_)))
    spreads = [dense(term).std(axis=0, ddof=1) for term in terms]
    return np.asarray(np.mean(spreads, axis=0))
