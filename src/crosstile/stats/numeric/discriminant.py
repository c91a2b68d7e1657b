"""Linear and quadratic discriminant analysis."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.checks import require_choice
from crosstile.phrasing import counted
from crosstile.stats.classifiers.classes import positive_position
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.numeric.measurements import Features, Measurements
from crosstile.stats.numeric.normal_classes import KINDS, NormalFit, fit_normals, likeliest, posteriors
from crosstile.stats.numeric.priors import read_priors
from crosstile.tables.rebuilding import assembled
from crosstile.tables.variable import Level, Variable, unused_name
from crosstile.views import Result, View


class Discriminant(Result):
    """A discriminant rule. Figures by case keep the index of the frame's complete rows."""

    fit: NormalFit
    prior_shares: Array
    positive_at: int | None

    _report = View("reports.discriminant:report_discriminant")
    plot = View("plots.discriminant:plot_discriminant")
    explore = View("widgets.discriminant:DiscriminantExplorer")

    @property
    def kind(self) -> str:
        return self.fit.kind

    @property
    def features(self) -> tuple[str, ...]:
        return self.fit.cases.names

    @property
    def classes(self) -> Variable:
        return self.fit.cases.classes

    @property
    def priors(self) -> "pd.Series[float]":
        return pd.Series(self.prior_shares, self.classes.pandas_index, name="prior", copy=True)

    @property
    def means(self) -> pd.DataFrame:
        return pd.DataFrame(self.fit.normals.means, self.classes.pandas_index, list(self.features), copy=True)

    @property
    def posterior(self) -> pd.DataFrame:
        """Each case's probability of each class."""
        return self._posterior(self.fit.apparent, self.fit.cases.index)

    @property
    def loo_posterior(self) -> pd.DataFrame:
        """The same, from a fit that leaves the case out and keeps the priors."""
        return self._posterior(self.fit.left_out, self.fit.cases.index)

    @cached_property
    def predicted_codes(self) -> Array:
        return likeliest(self.fit.apparent, self.prior_shares)

    @cached_property
    def _loo_codes(self) -> Array:
        return likeliest(self.fit.left_out, self.prior_shares)

    @cached_property
    def confusion(self) -> Confusion:
        """The apparent confusion matrix: of the cases that the rule was fitted to."""
        return self._confusion(self.predicted_codes, "predicted")

    @cached_property
    def loo_confusion(self) -> Confusion:
        """The confusion matrix when each case is predicted from all the others."""
        return self._confusion(self._loo_codes, "predicted when left out")

    @property
    def error(self) -> float:
        """The apparent error rate."""
        return self._error(self.confusion)

    @property
    def loo_error(self) -> float:
        """The leave-one-out error rate; undefined if some case cannot be left out, as `notes` then says."""
        return self._error(self.loo_confusion)

    @property
    def cuts(self) -> tuple[float, ...]:
        """With one feature, the values at which the predicted class changes."""
        if len(self.features) > 1:
            raise AttributeError("Only a rule with one feature has .cuts. See the boundary with .plot().")
        return tuple(self.fit.normals.cuts(self.prior_shares).tolist())

    @cached_property
    def _axes(self) -> tuple[Array, Array, Array]:
        """The centre, the weights of Fisher's linear axes, and the spread of the class means along each."""
        linear = (self.fit if self.kind == "linear" else fit_normals(self.fit.cases, "linear")).normals
        centre = np.average(linear.means, axis=0, weights=self.prior_shares)
        means = (linear.means - centre) @ linear.roots[0]
        _, spreads, directions = np.linalg.svd(np.sqrt(self.prior_shares)[:, None] * means, False)
        directions = directions[: len(means) - 1].T
        signs = np.where(means[0] @ directions > 0, -1, 1)
        return centre, linear.roots[0] @ directions * signs, np.square(spreads[: len(means) - 1])

    @property
    def explained(self) -> "pd.Series[float]":
        """Each discriminant axis's share of the spread between the class means."""
        spreads = self._axes[2]
        return pd.Series(ratio(spreads, spreads.sum()), [f"LD{i + 1}" for i in range(len(spreads))])

    @property
    def scaling(self) -> pd.DataFrame:
        """The weight of each feature in each axis. Along an axis, the pooled variance is 1."""
        return pd.DataFrame(self._axes[1], list(self.features), self.explained.index, copy=True)

    @property
    def scores(self) -> pd.DataFrame:
        """The cases along the discriminant axes, on which the first class lies below zero."""
        cases, (centre, weights, _) = self.fit.cases, self._axes
        return pd.DataFrame((cases.values - centre) @ weights, cases.index, self.explained.index)

    @property
    def notes(self) -> tuple[str, ...]:
        stuck = len(self.fit.cases) - self.loo_confusion.table.total
        undefined = (
            f"The leave-one-out error is undefined: {counted(stuck, 'case')} cannot be left out without "
            "making a covariance singular. The leave-one-out matrix counts only the others."
        )
        return (*[undefined] * bool(stuck), *self.fit.cases.notes)

    def with_priors(self, priors: Any) -> "Discriminant":
        """The same fit under other priors."""
        return replace(self, prior_shares=read_priors(priors, self.classes, self.fit.sizes))

    def predict(self, data: Any) -> "pd.Series[Any]":
        """The most probable class of each row of a frame; missing where a feature is."""
        likelihoods, index = self._likelihoods(data)
        return pd.Series(
            self.classes.categorical(likeliest(likelihoods, self.prior_shares)), index, name="predicted"
        )

    def predict_proba(self, data: Any) -> pd.DataFrame:
        """The posterior probabilities for each row of a frame."""
        return self._posterior(*self._likelihoods(data))

    def to_frame(self) -> pd.DataFrame:
        """A row per case: its class, both predictions, and the posterior probabilities."""
        codes = {
            "actual": self.fit.cases.codes,
            "predicted": self.predicted_codes,
            "loo_predicted": self._loo_codes,
        }
        frame = self.posterior.set_axis([f"posterior_{label}" for label in self.classes.labels], axis=1)
        for position, (name, column) in enumerate(codes.items()):
            frame.insert(position, name, pd.Series(self.classes.categorical(column), frame.index))
        return frame

    def _likelihoods(self, data: Any) -> tuple[Array, "pd.Index[Any]"]:
        rows = Measurements.read(data, self.features)
        return self.fit.normals.log_likelihoods(
            np.where(np.isinf(rows.values), np.nan, rows.values)
        ), rows.index

    def _posterior(self, likelihoods: Array, index: "pd.Index[Any]") -> pd.DataFrame:
        return pd.DataFrame(posteriors(likelihoods, self.prior_shares), index, self.classes.pandas_index)

    def _confusion(self, predicted: Array, name: str) -> Confusion:
        cases, size = self.fit.cases, len(self.classes)
        counts = np.bincount((predicted + 1) * size + cases.codes, minlength=size * (size + 1))
        variables = [self.classes, replace(self.classes, name=unused_name(name, [self.classes.name]))]
        matrix, missing = counts[size:].reshape(size, size).T.copy(), cases.missing + int(counts[:size].sum())
        return Confusion(assembled(matrix, variables, missing), self.positive_at)

    def _error(self, confusion: Confusion) -> float:
        counts, cases = confusion.table.counts, len(self.fit.cases)
        return float((cases - counts.trace()) / cases) if counts.sum() == cases else np.nan


def discriminant(
    data: Any,
    target: str,
    features: Features = None,
    kind: str = "linear",
    priors: Any = None,
    *,
    positive: Level = None,
) -> Discriminant:
    """Classify cases by Bayes' rule, taking the features to be normal within each class.

    See Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 4.3.

    Args:
        data: A frame. Rows with a missing value are left out.
        target: The column that gives the classes.
        features: Numeric columns; by default all of them.
        kind: "linear" pools one covariance; "quadratic" gives each class its own.
        priors: Probabilities by class name, or "equal". By default, the classes' shares of the cases.
            Classes that are not named share what is left, in proportion to their sizes.
        positive: The class that sensitivity and the like are about, in the confusion matrices.

    >>> import crosstile as ct
    >>> rule = ct.discriminant(ct.datasets.pima(), "type", ["glu", "bmi"], priors="equal")
    >>> rule.predict({"glu": [90, 170], "bmi": [25, 35]}).tolist()
    ['No', 'Yes']
    """
    require_choice("kind", kind, KINDS)
    if target is None:
        raise TypeError("target is None. Give the name of the column that holds the classes.")
    cases = Measurements.read(data, features, target).complete()
    if not 2 <= len(cases.classes) <= limits.DISCRIMINANT_CLASSES:
        raise ValueError(
            f"A discriminant tells 2 to {limits.DISCRIMINANT_CLASSES} classes apart, but the complete rows "
            f"of {target!r} have {len(cases.classes):,}. Choose another target, or cut a number into bins."
        )
    fit = fit_normals(cases, kind)
    return Discriminant(
        fit, read_priors(priors, cases.classes, fit.sizes), positive_position(cases.classes, positive)
    )
