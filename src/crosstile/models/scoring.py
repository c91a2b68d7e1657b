"""Fitting a copy of a model on one split, and scoring what it predicts."""

from dataclasses import dataclass
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.models.inspection import class_scores, transformed, unwrapped

METRICS = {
    "accuracy": "Accuracy",
    "kappa": "Kappa",
    "auc": "AUC",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R² (1 − SSE/SST)",
    "squared_correlation": "Squared correlation",
}
OF_CLASSES, OF_NUMBERS = tuple(METRICS)[:3], tuple(METRICS)[3:]

# These predict their likeliest class, so one costly pass over the rows gives both class and scores.
_PREDICT_THE_LIKELIEST = ("RandomForestClassifier", "ExtraTreesClassifier", "KNeighborsClassifier")


class Predicted(NamedTuple):
    values: Array
    """Numbers, or positions among the classes."""
    scores: Array | None = None
    """A column per class."""


class Trial(NamedTuple):
    """One model on one split. If it failed, `error` says how, and the rest is empty."""

    predicted: Predicted | None
    figures: dict[str, float]
    error: str = ""


@dataclass(frozen=True)
class Problem:
    """`outcome` is as the user gave it. `actual` is the same, or for `classes` a position among them."""

    features: Any
    outcome: Array
    actual: Array
    classes: "pd.Index[Any] | None"

    def rows(self, positions: Array) -> Any:
        return getattr(self.features, "iloc", self.features)[positions]

    def attempt(self, model: Any, train: Array, test: Array, score: bool = True) -> Trial:
        with models_extra():
            from sklearn.base import clone

        try:
            fitted = clone(model).fit(self.rows(train), self.outcome[train])
            predicted = self._predict(fitted, self.rows(test))
        except Exception as error:
            first_line = str(error).strip().partition("\n")[0]
            return Trial(None, {}, f"{type(error).__name__}: {first_line}")
        return Trial(predicted, self.figures(test, predicted) if score and len(test) > 1 else {})

    def _predict(self, fitted: Any, rows: Any) -> Predicted:
        if self.classes is None:
            values = np.asarray(fitted.predict(rows), dtype=float).reshape(rows.shape[0])
            if not np.isfinite(values).all():
                raise ValueError("The model predicted values that are not finite.")
            return Predicted(values)
        steps, learner = unwrapped(fitted)
        rows = transformed(steps, rows)
        scores, seen = class_scores(learner, rows), self.classes.get_indexer(learner.classes_)
        if scores is not None and type(learner).__name__ in _PREDICT_THE_LIKELIEST:
            values = seen[scores.argmax(axis=1)]
        else:
            values = self.classes.get_indexer(pd.Index(np.ravel(learner.predict(rows))))
        if (values < 0).any():
            raise ValueError("The model predicted a class that is not in y.")
        if scores is None:
            return Predicted(values)
        # A class that training never saw has probability zero, and no decision score.
        full = np.full((len(values), len(self.classes)), 0.0 if hasattr(learner, "predict_proba") else nan)
        full[:, seen] = scores
        return Predicted(values, full)

    def figures(self, positions: Array, predicted: Predicted) -> dict[str, float]:
        """Every metric on these rows; NaN where it is undefined."""
        with models_extra():
            from sklearn import metrics

        actual, values, scores = self.actual[positions], predicted.values, predicted.scores
        varies = bool(np.ptp(actual))
        if self.classes is None:
            correlated = varies and np.ptp(values) and len(actual) > 2
            return {
                "rmse": metrics.mean_squared_error(actual, values) ** 0.5,
                "mae": metrics.mean_absolute_error(actual, values),
                "r2": metrics.r2_score(actual, values) if varies else nan,
                "squared_correlation": np.corrcoef(actual, values)[0, 1] ** 2 if correlated else nan,
            }
        size, auc = len(self.classes), nan
        if scores is not None and np.isfinite(scores).all() and len(np.unique(actual)) == size:
            each = range(size) if size > 2 else [1]
            auc = float(np.mean([metrics.roc_auc_score(actual == k, scores[:, k]) for k in each]))
        return {
            "accuracy": metrics.accuracy_score(actual, values),
            "kappa": metrics.cohen_kappa_score(actual, values) if varies else nan,
            "auc": auc,
        }


def row_identities(features: Any) -> Array:
    """A number per row, shared by rows whose features are all equal."""
    if hasattr(features, "toarray"):
        keys = features.sorted_indices() @ np.random.default_rng(0).random(features.shape[1])
    else:
        frame = pd.DataFrame(features.reshape(len(features), -1) if features.ndim > 2 else features)
        keys = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    return np.asarray(pd.factorize(keys, use_na_sentinel=False)[0])
