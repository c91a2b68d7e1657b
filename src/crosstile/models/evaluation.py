"""What a validation found: its figures, its splits, and every held-out prediction."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from math import isnan, nan
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.models.inspection import as_rows, column_of
from crosstile.models.scoring import OF_CLASSES, OF_NUMBERS, Predicted, Problem, Trial
from crosstile.stats.classifiers.scored import SHARED_ROWS, noted_rows
from crosstile.tables.variable import Level, Variable, unused_name
from crosstile.views import Result, View

if TYPE_CHECKING:
    from crosstile.stats.classifiers.confusion import Confusion

FEW_ROWS = 10
"""On fewer test rows R² is so erratic that its mean over splits lies far below the truth."""


class HeldOut(NamedTuple):
    """A split's test rows, whether each has a twin in training, and the size of the training set."""

    rows: Array
    twins: Array
    trained: int


class Evaluation(Result):
    """Models scored on the same splits. `missing` counts the rows left out for having no outcome."""

    scheme: str
    target: str
    classes: Variable | None
    positive: Level | None
    missing: int
    _data: Any
    _problem: Problem
    _splits: tuple[HeldOut, ...]
    _trials: Mapping[str, tuple[Trial, ...]]
    _apparent: Mapping[str, Trial]

    _report = View("reports.evaluation:report_evaluation")
    plot = View("plots.evaluation:plot_evaluation")

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(self._trials)

    @property
    def metric_names(self) -> tuple[str, ...]:
        return OF_NUMBERS if self.classes is None else OF_CLASSES

    @property
    def metrics(self) -> pd.DataFrame:
        """`to_frame()`, indexed by metric alone if there is one model."""
        return self.to_frame().droplevel("model") if len(self.models) == 1 else self.to_frame()

    def to_frame(self) -> pd.DataFrame:
        """A row per model and metric: the mean `estimate` over splits, their `sd`, and the `apparent` figure.

        A figure that some split cannot give is `pooled`: computed once from all held-out predictions.
        So are both R², if a test set has under 10 rows.
        """
        return self._summary.copy()

    @cached_property
    def folds(self) -> pd.DataFrame:
        """A row per model and split: its sizes, its twins, its figures, and the `error` if it failed."""
        rows = [
            {"model": model, "split": i, "train": split.trained, "test": len(split.rows)}
            | {"twins": int(split.twins.sum())}
            | {name: trial.figures.get(name, nan) for name in self.metric_names}
            | {"error": trial.error}
            for model, trials in self._trials.items()
            for i, (split, trial) in enumerate(zip(self._splits, trials, strict=True))
        ]
        return pd.DataFrame(rows)

    @property
    def failures(self) -> pd.DataFrame:
        """The model, split and error of each fit that failed. Split -1 is the fit on all rows."""
        whole = [(model, -1, trial.error) for model, trial in self._apparent.items()]
        every = [*whole, *zip(self.folds["model"], self.folds["split"], self.folds["error"], strict=True)]
        return pd.DataFrame([row for row in every if row[2]], columns=["model", "split", "error"])

    @property
    def twins(self) -> float:
        """The share of test rows whose features all equal those of a training row."""
        return float(self._twins.mean())

    @property
    def repeated(self) -> bool:
        """Whether some row was tested more than once."""
        return bool(np.bincount(self._rows).max() > 1)

    def pooled(self, model: str | None = None, *, twins: bool = True) -> "pd.Series[float]":
        """Each figure over all held-out predictions at once; with `twins=False`, over those with no twin."""
        values, scores = self._held_out(model)
        taken = np.flatnonzero(~self._twins | twins)
        predicted = Predicted(values[taken], None if scores is None else scores[taken])
        figures = self._problem.figures(self._rows[taken], predicted) if len(taken) else {}
        return pd.Series(figures, list(self.metric_names), float)

    def predictions(self, model: str | None = None) -> pd.DataFrame:
        """A row per held-out prediction, under the row's own label, with a `score_` column per class.

        `weight` is one over the number of times that the row was tested.
        """
        values, scores = self._held_out(model)
        sizes = [len(split.rows) for split in self._splits]
        columns: dict[str, Any] = {"row": self._rows, "split": np.repeat(np.arange(len(sizes)), sizes)}
        columns |= {"actual": self._named(self._problem.actual[self._rows]), "predicted": self._named(values)}
        if self.classes is not None and scores is not None:
            columns |= {f"score_{name}": scores[:, i] for i, name in enumerate(self.classes.labels)}
        columns |= {"twin": self._twins, "weight": self._weights}
        labels = getattr(self._data, "index", pd.RangeIndex(self._data.shape[0]))
        return pd.DataFrame(columns, labels[self._rows])

    def confusion(
        self, model: str | None = None, *, by: Any = None, positive: Level | None = None, **options: Any
    ) -> "Confusion":
        """`ct.confusion` of the held-out predictions. `by` is one or more columns of X, by name or in full.

        A row that was tested several times is shared among its predictions, so that it counts once.
        """
        from crosstile.stats.classifiers.confusion import confusion

        self._require_classes("a confusion matrix")
        predicted = self._named(self._held_out(model).values)
        actual, (name,), shared = self._arguments({"predicted": predicted}, by, positive)
        return confusion(actual, name, **shared, **options).noting(self.missing, self._remarks)

    def roc(
        self, model: str | None = None, *, by: Any = None, positive: Level | None = None, **options: Any
    ) -> Any:
        """`ct.roc` of the held-out scores: of the positive class, or else of each. Each row counts once."""
        from crosstile.stats.classifiers.roc import roc

        classes, scores = self._require_classes("a ROC curve"), self._held_out(model).scores
        if scores is None:
            raise ValueError("This model gives no probability or score per class, so it has no ROC curve.")
        columns = {f"Score for {name}": scores[:, i] for i, name in enumerate(classes.labels)}
        actual, names, shared = self._arguments(columns, by, positive)
        result = roc(actual, names, classes=classes.levels, **shared, **options)
        return replace(result, source=noted_rows(result.source, self.missing, self._remarks))

    @property
    def _remarks(self) -> tuple[str, ...]:
        return (SHARED_ROWS,) * self.repeated

    def _arguments(
        self, outputs: dict[str, Any], by: Any, positive: Level | None
    ) -> tuple[str, list[str], dict[str, Any]]:
        """The held-out rows of X with `outputs` added, as arguments for `confusion` and `roc`."""
        is_table = isinstance(self._data, pd.DataFrame | np.ndarray) and self._data.ndim == 2
        data = as_rows(self._data) if is_table else pd.DataFrame(index=range(self._data.shape[0]))
        data = data.rename(columns=str)
        several = isinstance(by, list | tuple) and len(by) != len(data)
        strata: list[str] = []
        for given in [] if by is None else by if several else [by]:
            if not isinstance(given, str):
                column = column_of(given, self._data, "by")
                given = unused_name(str(column.name), [*strata, self.target])
                data = data.assign(**{given: column.array})
            strata.append(given)
        data = data.iloc[self._rows].copy()
        actual = unused_name(self.target, data.columns) if self.target in strata else self.target
        data[actual] = self._named(self._problem.actual[self._rows])
        names = []
        for name, values in outputs.items():
            names.append(unused_name(name, data.columns))
            data[names[-1]] = values
        shared = {"data": data, "by": strata or None, "weights": self._weights if self.repeated else None}
        return actual, names, shared | {"positive": self.positive if positive is None else positive}

    def _require_classes(self, wanted: str) -> Variable:
        if self.classes is None:
            raise ValueError(f"A regression has no classes for {wanted}. See .predictions().")
        return self.classes

    def _named(self, values: Array) -> Any:
        return values if self.classes is None else self.classes.categorical(values)

    @cached_property
    def _rows(self) -> Array:
        return np.concatenate([split.rows for split in self._splits])

    @cached_property
    def _twins(self) -> Array:
        return np.concatenate([split.twins for split in self._splits])

    @property
    def _weights(self) -> Array:
        return 1 / np.bincount(self._rows)[self._rows]

    def _held_out(self, model: str | None) -> Predicted:
        if model is None and len(self.models) > 1:
            raise ValueError(f"Name the model: {phrasing.listing(map(repr, self.models), 'or')}.")
        model = self.models[0] if model is None else str(model)
        require_choice("model", model, self.models)
        if errors := [trial.error for trial in self._trials[model] if trial.error]:
            raise ValueError(f"{model} lacks predictions, as {self._failed(len(errors))}. {errors[0]}")
        parts = [trial.predicted for trial in self._trials[model] if trial.predicted]
        scores = [part.scores for part in parts if part.scores is not None]
        whole = np.concatenate(scores) if len(scores) == len(parts) else None
        return Predicted(np.concatenate([part.values for part in parts]), whole)

    def _failed(self, count: int) -> str:
        return f"it failed in {count:,} of {phrasing.counted(len(self._splits), 'split')}"

    @cached_property
    def _summary(self) -> pd.DataFrame:
        rows = []
        for model, trials in self._trials.items():
            failed = sum(bool(trial.error) for trial in trials)
            figures = np.array([[t.figures.get(name, nan) for name in self.metric_names] for t in trials])
            if self.classes is None and min(len(split.rows) for split in self._splits) < FEW_ROWS < len(
                self._rows
            ):
                figures[:, [OF_NUMBERS.index("r2"), OF_NUMBERS.index("squared_correlation")]] = nan
            pooled = self.pooled(model) if not failed and np.isnan(figures).any() else None
            for name, values in zip(self.metric_names, figures.T, strict=True):
                estimate, sd = values.mean(), values.std(ddof=1) if len(values) > 1 else nan
                if pooled is not None and isnan(estimate):
                    estimate = pooled[name]
                reason = (
                    "" if not isnan(estimate) else self._failed(failed) if failed else self._why(model, name)
                )
                is_pooled = isnan(values.mean()) and not isnan(estimate)
                apparent = self._apparent[model].figures.get(name, nan)
                rows.append((model, name, estimate, sd, apparent, is_pooled, reason))
        columns = ["model", "metric", "estimate", "sd", "apparent", "pooled", "reason"]
        return pd.DataFrame(rows, columns=columns).set_index(["model", "metric"])

    def _why(self, model: str, metric: str) -> str:
        if metric == "auc":
            scored = self._held_out(model).scores is not None
            return "a class was never tested, or has no score" if scored else "the model gives no scores"
        if not np.ptp(self._problem.actual[self._rows]):
            return "all test rows have the same outcome"
        return "the predictions do not vary, or are too few"
