"""A user's scikit-learn model and rows, checked once and then addressed by the user's own names."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.phrasing import counted, listing
from crosstile.tables.frames import (
    Frame,
    as_column,
    as_pandas,
    column_name,
    is_numeric,
    require_column,
    require_same_order,
)
from crosstile.tables.variable import Level, Variable, checked_variable

_SEVERAL_OUTCOMES = "This model predicts several outcomes. Fit one model per outcome."


def as_rows(data: Any) -> pd.DataFrame:
    """A frame of any library, or a two-way array, as pandas. An array's columns are x0, x1..."""
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "toarray"):
        raise TypeError("This needs a frame or a dense array. Convert the sparse matrix with .toarray().")
    if isinstance(data, np.ndarray) or (isinstance(data, list) and np.ndim(data) == 2):
        if np.ndim(data) != 2:
            raise ValueError(f"X needs a row per case and a column per feature, not shape {np.shape(data)}.")
        return pd.DataFrame(data).add_prefix("x")
    frame = Frame(data)
    return pd.DataFrame({name: as_pandas(frame[name]) for name in frame.names})


def column_of(values: Any, data: Any, what: str) -> "pd.Series[Any]":
    """A value per row of `data`, named and indexed from 0. `values` may be the name of a column."""
    if isinstance(values, str):
        return as_pandas(Frame(as_rows(data))[values]).rename(values)
    if getattr(values, "ndim", 1) == 2:
        if values.shape[1] != 1:
            raise ValueError(f"{what} must be one column, but has {values.shape[1]}. Take one at a time.")
        values = as_rows(values).iloc[:, 0]
    column = as_column(values)
    if len(column) != data.shape[0]:
        raise ValueError(f"X has {counted(data.shape[0], 'row')}, but {what} has {len(column):,}.")
    require_same_order(what, values if column is values else None, data)
    return as_pandas(column).infer_objects().rename(column_name(column, what))


def require_model(model: Any) -> None:
    if isinstance(model, type):
        raise TypeError(f"Expected a model, but got the class itself. Write {model.__name__}().")
    if not (hasattr(model, "fit") and hasattr(model, "get_params")):
        raise TypeError(f"Expected a scikit-learn model or Pipeline, but got {type(model).__name__}.")


def require_fitted(model: Any) -> None:
    with models_extra():
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

    require_model(model)
    try:
        check_is_fitted(unwrapped(model)[1])
    except NotFittedError:
        raise NotFittedError(
            f"This {type(model).__name__} is not fitted yet. Call .fit(X, y) on it first."
        ) from None


def unwrapped(model: Any) -> tuple[list[Any], Any]:
    """The steps that transform the rows, and the learner at the end, inside Pipelines and searches."""
    model = getattr(model, "best_estimator_", model)
    if not hasattr(model, "named_steps"):
        return [], model
    *before, last = (step for _, step in model.steps)
    inner, learner = unwrapped(last)
    # Samplers, which have no `transform`, act only during fitting.
    return [step for step in before if hasattr(step, "transform")] + inner, learner


def transformed(steps: Iterable[Any], rows: Any) -> Any:
    for step in steps:
        rows = step.transform(rows)
    return rows


def dense(matrix: Any) -> Array:
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, float)


def model_name(model: Any) -> str:
    return type(unwrapped(model)[1]).__name__


def class_scores(model: Any, rows: Any) -> Array | None:
    """A column per class of `model.classes_`: probabilities, or else decision scores, or else None."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(rows), dtype=float)
    if not hasattr(model, "decision_function"):
        return None
    if len(model.classes_) > 2 and getattr(unwrapped(model)[1], "decision_function_shape", "") == "ovo":
        return None  # These columns are pairs of classes.
    scores = np.asarray(model.decision_function(rows), dtype=float)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


class Fitted:
    """A fitted model, which is only ever read.

    `columns` are the features that it takes, and `classes` is None for a regression. `data` supplies the
    names if the model was fitted on an array; `target` is a column of `data` that is no feature.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> data = pd.DataFrame({"dose": [1, 2], "outcome": ["ill", "well"]})
    >>> fitted = Fitted(DecisionTreeClassifier().fit(data[["dose"]], data["outcome"]))
    >>> fitted.columns, fitted.classes.levels, fitted.scores(fitted.rows(data)).tolist()
    (('dose',), ('ill', 'well'), [[1.0, 0.0], [0.0, 1.0]])
    """

    def __init__(self, model: Any, data: Any = None, target: object = None) -> None:
        with models_extra():
            from sklearn.base import is_classifier

        require_fitted(model)
        self.model, self.name = model, model_name(model)
        self.steps, self.learner = unwrapped(model)
        first = [*self.steps, self.learner][0]
        if getattr(self.learner, "n_outputs_", 1) > 1:
            raise ValueError(_SEVERAL_OUTCOMES)
        if not hasattr(first, "n_features_in_"):
            raise ValueError(
                f"{type(first).__name__} does not say which columns it was fitted on. "
                "Start the Pipeline with a ColumnTransformer, and fit it on a frame."
            )
        self.classes: Variable | None = None
        if is_classifier(model):
            self.classes = checked_variable("class", model.classes_, ordered=False)
        self.by_name = hasattr(first, "feature_names_in_")
        self._target = target if isinstance(target, str) else None
        self.columns: tuple[str, ...]
        if self.by_name:
            self.columns = tuple(first.feature_names_in_)
        else:
            given = [] if data is None else [str(name) for name in as_rows(data) if name != self._target]
            unnamed = (f"x{i}" for i in range(first.n_features_in_))
            self.columns = tuple(given if len(given) == first.n_features_in_ else unnamed)

    def rows(self, data: Any) -> pd.DataFrame:
        """The model's columns of `data`, in the model's order. Other columns are passed over."""
        frame = as_rows(data).rename(columns=str)
        if not len(frame):
            raise ValueError("There are no rows. Give at least one.")
        names = tuple(frame.columns)
        absent = [name for name in self.columns if name not in names]
        if absent and (not self.by_name or isinstance(data, np.ndarray | list)):
            frame = frame.loc[:, [name != self._target for name in names]]
            if frame.shape[1] != len(self.columns):
                raise ValueError(
                    f"The model was fitted on {counted(len(self.columns), 'column')}, but these rows have "
                    f"{frame.shape[1]:,}. Give the same columns, in the same order."
                )
            return frame.set_axis(list(self.columns), axis=1)
        if absent:
            raise ValueError(
                f"The model was fitted on columns that these rows lack: {listing(map(repr, absent))}. "
                f"They have {listing(map(repr, names))}."
            )
        if len(set(names)) < len(names):
            for name in self.columns:
                require_column(name, names)
        return frame[list(self.columns)]

    def native(self, rows: pd.DataFrame) -> Any:
        """Checked rows in the form that the model was fitted on."""
        return rows if self.by_name else rows.to_numpy()

    def predict(self, rows: pd.DataFrame) -> Array:
        """The predicted class or value of each of the checked `rows`."""
        predicted = np.asarray(self.model.predict(self.native(rows)))
        if predicted.size != len(rows):
            raise ValueError(_SEVERAL_OUTCOMES)
        return predicted.ravel()

    def scores(self, rows: pd.DataFrame) -> Array:
        """A column per class, on the scale that `scale` names; for a regression, one of predictions."""
        if self.classes is None:
            return self.predict(rows).astype(float)[:, None]
        scores = class_scores(self.model, self.native(rows))
        if scores is None:
            raise ValueError(
                f"{self.name} gives no probability or score per class. Wrap it in CalibratedClassifierCV."
            )
        return scores

    @property
    def scale(self) -> str:
        if self.classes is None:
            return "prediction"
        return "probability" if hasattr(self.model, "predict_proba") else "decision score"

    def position(self, positive: Level | None) -> int | None:
        """The column of `scores` to follow: `positive`'s, or the last of up to two, or else None."""
        if self.classes is None:
            if positive is not None:
                raise ValueError(f"{self.name} predicts numbers, so it has no class for positive=.")
            return 0
        if positive is not None:
            return self.classes.index(positive)
        return len(self.classes) - 1 if len(self.classes) <= 2 else None

    def quantity(self, position: int | None) -> str:
        """What a column of `scores` holds: 'probability of bad'."""
        if self.classes is None or position is None:
            return self.scale
        return f"{self.scale} of {self.classes.labels[position]}"


def is_continuous(column: "pd.Series[Any]") -> bool:
    """Whether a column holds amounts. Categories do not, even numbered ones, nor does a flag of 0 and 1."""
    return not isinstance(column.dtype, pd.CategoricalDtype) and is_numeric(column) and column.nunique() > 2


def require_predictable(rows: int, advice: str) -> None:
    if rows > limits.PREDICTIONS:
        raise ValueError(
            f"That takes {rows:,} predictions, and the limit is {limits.PREDICTIONS:,}. {advice}"
        )
