"""Explanations of single cases: a small linear model that mimics the real one near each of them."""

from itertools import pairwise
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import checked_whole
from crosstile.models.extra import models_extra
from crosstile.models.inspection import Fitted, is_continuous, require_predictable
from crosstile.progress import progress
from crosstile.stats.simulation import SEED
from crosstile.tables.variable import Level, label
from crosstile.views import Result, View

POOR_FIT = 0.5
"""An explanation with a lower R² is marked as one not to rely on."""


class Explanation(Result):
    """`cases` has a row per case: `predicted`, the `quantity` explained, its `value`, and the local `r2`.

    `weights` has a row per case and feature: its `position` in `cases`, the `feature`, the `condition`
    that the case meets, and the `weight`: how much meeting it adds to the quantity, near this case.
    """

    model: str
    cases: pd.DataFrame
    weights: pd.DataFrame

    _report = View("reports.explanations:report_explanation")
    plot = View("plots.explanation:plot_explanation")

    @property
    def notes(self) -> tuple[str, ...]:
        remarks = []
        if poor := [label(case) for case in self.cases.index[self.cases["r2"] < POOR_FIT]]:
            remarks.append(
                f"The local fit is poor (R² under {POOR_FIT}) for {_cases(poor)}: "
                "the weights tell only part of the story."
            )
        if flat := [label(case) for case in self.cases.index[self.cases["r2"].isna()]]:
            remarks.append(f"R² is undefined for {_cases(flat)}, as the prediction does not vary.")
        return tuple(remarks)

    def to_frame(self) -> pd.DataFrame:
        """A row per case and feature, with the case's own figures beside it."""
        cases = self.cases.reset_index().iloc[self.weights["position"]].reset_index(drop=True)
        return pd.concat([cases, self.weights.drop(columns="position")], axis=1)


def _cases(labels: list[str]) -> str:
    return f"{'case' if len(labels) == 1 else 'cases'} {phrasing.listing(labels, most=8)}"


def explain(
    model: Any,
    X: Any,
    cases: Any,
    *,
    positive: Level | None = None,
    top: int = 5,
    bins: int = 4,
    draws: int = 2000,
    seed: int = SEED,
) -> Explanation:
    """Why a model predicts what it does for each of the rows `cases`, in the manner of LIME.

    `X` is the training data. Each of `draws` neighbours keeps about half of the case's values and takes the
    rest from `X`. A weighted ridge regression then mimics the model from which of the case's conditions a
    neighbour meets: the same level, or the same of `bins` quantile bins (Ribeiro, Singh and Guestrin, 2016).
    The `top` conditions are kept, and the R² of that fit says how far to trust them. A classifier is
    explained by the probability of `positive`: by default the second of two classes, or the predicted one.

    >>> import crosstile as ct
    >>> from sklearn.linear_model import LogisticRegression
    >>> pima = ct.datasets.pima()
    >>> model = LogisticRegression().fit(pima[["bp", "glu", "bmi"]], pima["type"])
    >>> ct.explain(model, pima, pima.nlargest(1, "glu")).weights["condition"][0]
    'glu > 141.2'
    """
    for name, value, least in (("top", top, 1), ("bins", bins, 2), ("draws", draws, 50)):
        checked_whole(name, value, least)
    if isinstance(cases, pd.Series):
        cases = cases.to_frame().T.infer_objects()
    elif isinstance(cases, np.ndarray) and cases.ndim == 1:
        cases = cases[None]
    elif isinstance(cases, int | list | range) and np.ndim(cases) < 2 and np.asarray(cases).dtype.kind == "i":
        raise TypeError("cases must be rows, not their positions. Use X.iloc[[0, 1]], for instance.")
    fitted = Fitted(model, X)
    background, cases, chosen = fitted.rows(X), fitted.rows(cases), fitted.position(positive)
    require_predictable(len(cases) * draws, "Explain fewer cases, or lower draws=.")

    # The cases come first in the pool. All use the same draws, so none depends on which others are asked for.
    random, size = np.random.default_rng(seed), len(fitted.columns)
    donors = random.integers(len(background), size=(draws, size))
    kept = random.random((draws, size)) < 0.5
    pool = {
        name: _pooled(cases[name], background[name], donors[:, j]) for j, name in enumerate(fitted.columns)
    }
    binned = [_binned(pool[name], background[name], bins, len(cases)) for name in fitted.columns]
    codes = np.column_stack([code for code, _ in binned])

    scores, predicted = fitted.scores(cases), fitted.predict(cases)
    summary, weights = [], []
    for case in progress(range(len(cases)), "Explaining"):
        picks = np.where(kept, case, len(cases) + np.arange(draws)[:, None])
        near = {name: pool[name].take(picks[:, j]).reset_index(drop=True) for j, name in enumerate(pool)}
        position = chosen if chosen is not None else fitted.position(predicted[case])
        meets = np.take_along_axis(codes, picks, axis=0) == codes[case]
        columns, effects, r2 = _local_fit(meets, fitted.scores(pd.DataFrame(near))[:, position], top)
        summary.append((predicted[case], fitted.quantity(position), scores[case, position], r2))
        weights += [
            (case, fitted.columns[j], binned[j][1][case], effect)
            for j, effect in zip(columns, effects, strict=True)
        ]
    index = pd.Index(cases.index.to_flat_index(), name="case")
    return Explanation(
        fitted.name,
        pd.DataFrame(summary, index, ["predicted", "quantity", "value", "r2"]),
        pd.DataFrame(weights, columns=["position", "feature", "condition", "weight"]),
    )


def _pooled(cases: "pd.Series[Any]", background: "pd.Series[Any]", donors: Array) -> "pd.Series[Any]":
    if (
        isinstance(background.dtype, pd.CategoricalDtype)
        and cases.dropna().isin(background.cat.categories).all()
    ):
        cases = cases.astype(object).astype(background.dtype)
    return pd.concat([cases, background.take(donors)], ignore_index=True)


def _binned(
    pool: "pd.Series[Any]", background: "pd.Series[Any]", bins: int, cases: int
) -> tuple[Array, list[str]]:
    """The bin or level of each value in the pool, with -1 for missing; and the cases' conditions in words."""
    name, missing = pool.name, pool.isna().to_numpy()
    if is_continuous(background) and background.nunique() > bins:
        known = background.dropna().to_numpy(float)
        cuts = np.unique(np.quantile(known, np.arange(1, bins) / bins))
        if cuts[-1] == known.max():  # A cut there would part nothing from the rest.
            cuts = np.unique([*cuts[:-1], known[known < cuts[-1]].max()])
        codes = np.where(missing, -1, np.searchsorted(cuts, pool.to_numpy(float, na_value=nan)))
        for digits in range(4, 18):
            ends = [phrasing.significant(cut, digits) for cut in cuts]
            if len(set(ends)) == len(ends):
                break
        between = [f"{low} < {name} ≤ {high}" for low, high in pairwise(ends)]
        ranges = [f"{name} ≤ {ends[0]}", *between, f"{name} > {ends[-1]}"]
        words = [ranges[code] for code in codes[:cases]]
    else:
        codes, words = pd.factorize(pool)[0], [f"{name} = {label(value)}" for value in pool[:cases]]
    return codes, [f"{name} is missing" if gap else text for text, gap in zip(words, missing, strict=False)]


def _local_fit(meets: Array, response: Array, top: int) -> tuple[Array, Array, float]:
    """The `top` columns, their weights from largest to smallest, and the weighted R²."""
    with models_extra():
        from sklearn.linear_model import Ridge

    if np.ptp(response) <= 1e-12 * np.abs(response).max():
        columns = np.arange(min(top, meets.shape[1]))
        return columns, np.zeros(len(columns)), nan
    # A Gaussian kernel of width 0.75 √features, on the distance between the patterns of conditions.
    closeness = np.exp(-(~meets).mean(axis=1) / (2 * 0.75**2))
    design = meets.astype(float)
    columns = np.argsort(-np.abs(Ridge().fit(design, response, closeness).coef_), kind="stable")[:top]
    fit = Ridge().fit(design[:, columns], response, closeness)
    order = np.argsort(-np.abs(fit.coef_), kind="stable")
    return columns[order], fit.coef_[order], float(fit.score(design[:, columns], response, closeness))
