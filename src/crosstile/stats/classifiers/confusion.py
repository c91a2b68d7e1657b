"""ct.confusion: a classifier's confusion matrix and its figures, overall, by class and by stratum."""

import math
from dataclasses import fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE, positive_position
from crosstile.stats.classifiers.error_dependence import error_dependence
from crosstile.stats.classifiers.features import FeatureBins
from crosstile.stats.classifiers.figures import Figures, has_interval
from crosstile.stats.classifiers.metrics import Metrics
from crosstile.stats.classifiers.prediction_counts import count_predictions
from crosstile.stats.classifiers.predictions import Predictions, read_predictions
from crosstile.stats.classifiers.rates import (
    AVERAGED,
    AVERAGES,
    CELLS,
    OF_A_CLASS,
    OVERALL,
    RATES,
    TITLES,
    figure_name,
)
from crosstile.stats.classifiers.scored import noted_rows
from crosstile.stats.classifiers.stakes import read_costs, read_prevalence
from crosstile.stats.estimates import Estimate, tail_share
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.stats.inference.odds_ratios import OddsRatios, odds_ratios
from crosstile.stats.raters.kappa import Kappa, kappa
from crosstile.stats.raters.square import Order, missing_order
from crosstile.stats.raters.symmetry import mcnemar_test
from crosstile.stats.shapes import require_table
from crosstile.stats.two_way import frame_by, layers, pooled
from crosstile.tables.frames import is_lazy
from crosstile.tables.levels import Level
from crosstile.tables.rebuilding import noted
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable
from crosstile.views import Result, View

_NO_CASES_AMONG: dict[tuple[str, ...], str] = {
    ("tp", "fn"): "no case is actually {}",
    ("fp", "tn"): "every case is actually {}",
    ("tp", "fp"): "no case is predicted {}",
    ("fn", "tn"): "every case is predicted {}",
}


class Confusion(Result):
    """A confusion matrix. `table` has the actual class, the predicted class, and then any strata.

    Made directly, as `Confusion(table, positive_at=1)`, it checks nothing and computes nothing until asked.
    """

    table: Table
    positive_at: int | None = None
    """The position of the positive class."""
    prevalence: Array | None = None
    """A share for each class, NaN where the observed one holds."""
    costs: Array | None = None
    """The cost of each cell; by default 1 for every error."""
    confidence: float = 0.95
    source: Predictions | None = None
    """The rows behind the counts, if they are in memory. They are not pickled."""

    _report = View("reports.confusion:report_confusion")
    plot = View("plots.confusion:plot_confusion")
    explore = View("widgets.classifier:explore_confusion")

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"source": None}

    def noting(self, missing: float, remarks: tuple[str, ...] = ()) -> "Confusion":
        """The same result, owning up to cases that a model left out, and making `remarks`."""
        source = None if self.source is None else noted_rows(self.source, missing, remarks)
        return replace(self, table=noted(self.table, missing, remarks), source=source)

    @property
    def classes(self) -> Variable:
        return self.table.variables[0]

    @property
    def positive(self) -> Level:
        """The positive class; None if there is none."""
        return None if self.positive_at is None else self.classes.levels[self.positive_at]

    @property
    def by(self) -> tuple[str, ...]:
        return self.table.names[2:]

    @cached_property
    def matrix(self) -> Table:
        """The counts over all strata, with the actual class in rows."""
        return pooled(self.table) if self.by else self.table

    @cached_property
    def figures(self) -> Figures:
        """The figures of `matrix`, as arrays."""
        return self._figures(self.matrix.counts)

    @cached_property
    def stratum_figures(self) -> Figures:
        """The figures of all strata at once, as arrays with an axis for each feature."""
        return self._figures(layers(self.table))

    @cached_property
    def metrics(self) -> Metrics:
        """Every figure by name or synonym: `metrics.recall`, `metrics["accuracy_low"]`."""
        return Metrics(self.figures)

    def estimate(self, name: str) -> Estimate:
        """One figure with its interval, or the reason why it is undefined."""
        name = self.require_figure(name)
        value, (low, high) = float(self.figures.value(name)), map(float, self.figures.bounds(name))
        reason = self.reason(name) if math.isnan(value) else ""
        return Estimate(TITLES[name], value, math.nan, low, high, self.confidence, reason)

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """A row for each class, taken as positive against the rest. `n` is its number of actual cases."""
        figures = self.figures
        columns = {"n": figures.actual, **figures.cells}
        for name in OF_A_CLASS:
            columns |= _columns(name, figures.of_classes(name), figures.bounds_of_classes(name))
        columns["balanced_accuracy"] = figures.of_classes("balanced_accuracy")
        return pd.DataFrame(self._finished(columns), self.classes.pandas_index)

    @cached_property
    def averages(self) -> pd.DataFrame:
        """Macro, weighted and micro averages over the classes."""
        columns = {name: [float(self.figures.average(name, kind)) for kind in AVERAGES] for name in AVERAGED}
        return pd.DataFrame(self._finished(columns), list(AVERAGES))

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """A row for each stratum, with `n` and every figure. Without `by=`, the one row "All"."""
        figures, of_positive = self.stratum_figures, self.positive_at is not None
        columns = {"n": figures.n, **{cell: figures.value(cell) for cell in CELLS * of_positive}}
        for name in [*OVERALL, *(OF_A_CLASS if of_positive else ())]:
            columns |= _columns(name, figures.value(name), figures.bounds(name))
        columns |= {f"macro_{name}": figures.average(name, "macro") for name in ("sensitivity", "ppv", "f1")}
        return frame_by(self.table.variables[2:], **self._finished(columns))

    @cached_property
    def nir_test(self) -> HypothesisTest:
        """The one-sided exact test that accuracy is no better than always naming the commonest class."""
        name, p = "Beats no information", float(self.figures.nir_pvalue)
        if math.isnan(p):
            return undefined_test(
                name, "an exact test needs whole counts" if self.table.total else "no cases"
            )
        return HypothesisTest(name, "", float(self.figures.value("accuracy")), None, p)

    @cached_property
    def mcnemar(self) -> HypothesisTest:
        """The test that each error is as common as its mirror image; Bowker's, for more than two classes."""
        return mcnemar_test(self.matrix.counts, reason="there are no errors")

    @cached_property
    def dependence(self) -> HypothesisTest:
        """The test that, given the actual class, predictions (and so errors) do not depend on the strata."""
        return error_dependence(self.table)

    @cached_property
    def weighted_kappa(self) -> Kappa:
        """Kappa with quadratic weights, for ordered classes."""
        return kappa(self.table, weights="quadratic", confidence=self.confidence)

    @property
    def ordinal(self) -> bool:
        """Whether there are more than two classes, in a known order."""
        return len(self.classes) > 2 and not missing_order(self.table)

    @cached_property
    def two_by_two(self) -> Table:
        """The table as [[TP, FN], [FP, TN]] in each stratum; as it is, for two classes and no positive."""
        if self.positive_at is None:
            if len(self.classes) == 2:
                return self.table
            raise ValueError(f"This compares two classes, or one with the rest. {NEEDS_POSITIVE}")
        table, rest = (
            self.table,
            [level for i, level in enumerate(self.classes.levels) if i != self.positive_at],
        )
        for name in table.names[:2]:
            if len(rest) > 1:
                table = table.collapse({name: {f"not {self.classes.labels[self.positive_at]}": rest}})
            table = table.reorder({name: [self.positive]})
        return table

    @cached_property
    def odds_ratios(self) -> OddsRatios:
        """The odds ratio in each stratum, their common value, and tests of whether they differ."""
        return odds_ratios(self.two_by_two, confidence=self.confidence)

    def select(self, levels: Any = None, /, **named: Any) -> "Confusion":
        """The result within some strata, chosen as by `Table.select`."""
        table = self.table.select(levels, **named)
        if table.variables[:2] != self.table.variables[:2]:
            raise ValueError(f"Only the features in by= can be selected: {list(self.by)}.")
        return replace(self, table=table, source=None)

    def to_frame(self) -> pd.DataFrame:
        """A row per figure, with its interval; with `by=`, a row per stratum."""
        return self.by_stratum.copy() if self.by else self.metrics.to_frame()

    def require_figure(self, name: str) -> str:
        """A figure's standard name, if this result has it."""
        name = figure_name(name)
        if name in OF_A_CLASS and self.positive_at is None:
            raise ValueError(f"{TITLES[name]} is about one class. {NEEDS_POSITIVE}")
        return name

    def reason(self, name: str) -> str:
        """Why a figure is undefined, as a clause."""
        figures = self.figures
        if not figures.n:
            return "there are no cases"
        if name in OF_A_CLASS and self.positive_at is not None:
            own = [RATES[name].among] if name in RATES else []
            for cells in filter(_NO_CASES_AMONG.__contains__, [*own, *_NO_CASES_AMONG]):
                if not any(figures.value(cell) for cell in cells):
                    return _NO_CASES_AMONG[cells].format(self.classes.labels[self.positive_at])
        if np.count_nonzero(figures.actual) < 2:
            return "all cases are of one class"
        return "one class is always predicted" if name == "mcc" else "a class has no cases"

    def _figures(self, counts: Array) -> Figures:
        return Figures(counts, self.positive_at, self.prevalence, self.costs, self.confidence)

    def _finished(self, columns: dict[str, Any]) -> dict[str, Any]:
        """With counts of the table's own type, and the two commonest synonyms."""
        counts = {n: columns[n].astype(self.table.counts.dtype) for n in ("n", *CELLS) if n in columns}
        twins = {"recall": "sensitivity", "precision": "ppv"}
        return columns | counts | {twin: columns[name] for twin, name in twins.items() if name in columns}


def _columns(name: str, value: Array, bounds: tuple[Array, Array]) -> dict[str, Array]:
    return {name: value} | (
        {f"{name}_low": bounds[0], f"{name}_high": bounds[1]} if has_interval(name) else {}
    )


def confusion(
    actual: Any,
    predicted: Any = None,
    data: Any = None,
    *,
    by: Any = None,
    bins: FeatureBins = None,
    positive: Level = None,
    weights: Any = None,
    prevalence: Any = None,
    costs: Any = None,
    order: Order = None,
    confidence: float = 0.95,
) -> Confusion:
    """A classifier's confusion matrix, with its figures, their intervals and tests.

    Rates have the exact intervals of Clopper and Pearson (1934).

    Args:
        actual, predicted: Columns of class labels, or their names in `data`. Or one Table of the actual
            class, the predicted class and any strata.
        data: A frame, a Table, or a lazy frame, from which only counts are fetched.
        by: One or more features, as names or columns. A missing value is a stratum of its own.
        bins: For numeric features: a number of bins, their edges, or False for none; or a dict of
            these by name. By default, those with more than 10 values are cut into 4 bins.
        positive: The class that sensitivity, PPV and the like are about. True or 1 by default.
        weights: Each row's frequency.
        prevalence: The positive class's share where the model will be used, or a dict by class.
            It changes the predictive values, lift and the expected cost.
        costs: {"fn": 5, "fp": 1}, or the ratio of those two, or a matrix with the actual class in rows.
        order: The classes from one end of their scale to the other. It may add some that have no cases.

    >>> import crosstile as ct
    >>> result = ct.confusion([1, 1, 1, 0, 0], [1, 1, 0, 0, 0])
    >>> result.table.counts.tolist(), result.metrics.accuracy, round(result.metrics.recall, 3)
    ([[2, 0], [1, 2]], 0.8, 0.667)
    """
    tail_share(confidence)
    if isinstance(actual, Table) and predicted is None and data is None:
        data, (actual, predicted, *strata) = actual, require_table(actual, "confusion", 2).names
        by = strata if by is None else by
    if predicted is None:
        raise TypeError(
            "confusion takes two columns of labels, two names with data=, or one Table. "
            "For a crosstab with the actual class in rows, pass ct.table(crosstab)."
        )
    source, options = None, {"by": by, "bins": bins, "weights": weights, "order": order}
    if isinstance(data, Table) or (data is not None and is_lazy(data)):
        table = count_predictions(data, actual, predicted, **options)
    else:
        source = read_predictions(actual, predicted, data=data, positive=positive, **options)
        table = source.table()
    classes = table.variables[0]
    at = positive_position(classes, positive)
    stakes = read_prevalence(prevalence, classes, at), read_costs(costs, classes, at)
    return Confusion(table, at, *stakes, confidence, source)
