"""A fitted linear or logistic regression, read for its coefficients, residuals and predictions."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.models import curves
from crosstile.models.inspection import as_rows
from crosstile.models.linear_fit import LinearFit
from crosstile.models.read_sklearn import read_sklearn
from crosstile.models.read_statsmodels import read_statsmodels
from crosstile.models.runaway import PENALTY, Ridge, Separated, checked_penalty, ridge_of, separation_of
from crosstile.models.uncertainty import Uncertainty
from crosstile.stats.classifiers.confusion import Confusion, confusion
from crosstile.stats.classifiers.roc_arithmetic import checked_cut
from crosstile.stats.estimates import tail_share
from crosstile.tables.frames import require_column
from crosstile.tables.variable import Level
from crosstile.views import Result, View

RUNS_AWAY, ALIASED = "runs away", "not identified"


class Regression(Result):
    """What `ct.regression` returns. It holds its own copy of what it needs from the model."""

    fit: LinearFit
    uncertainty: Uncertainty
    confidence: float

    _report = View("reports.regression:report_regression")
    plot = View("plots.regression:plot_regression")
    explore = View("widgets.regression:RegressionExplorer")

    def to_frame(self) -> pd.DataFrame:
        """A row per coefficient. Where `se` and what follows from it are undefined, `reason` says why."""
        each, known, estimate = np.eye(len(self.fit.terms)), self.uncertainty, self.fit.coefficients
        se = known.se(each)
        statistic, reach = ratio(estimate, se), known.reach(self.confidence) * se
        loose = ~known.firm.determines(each) & (not self.fit.penalised)
        runs = loose & known.whole.determines(each) & known.separated.any()
        columns = {
            "estimate": estimate,
            "se": se,
            "statistic": statistic,
            "pvalue": 2 * special.stdtr(known.df, -np.abs(statistic)),
            "low": estimate - reach,
            "high": estimate + reach,
            "reason": np.select([runs, loose], [RUNS_AWAY, ALIASED], known.reason),
        }
        return pd.DataFrame(columns, pd.Index(self.fit.names, name="term"))

    @property
    def coefficients(self) -> pd.DataFrame:
        return self.to_frame()

    @property
    def total(self) -> float:
        """The number of cases."""
        return float((self.fit.weights if self.fit.logistic else self.fit.frequencies).sum())

    @property
    def deviance(self) -> float:
        """For a linear model, the residual sum of squares."""
        return float(self.fit.frequencies @ self.fit.deviances(self.fit.linear))

    @property
    def r2(self) -> float:
        """The share of the deviance about the outcome's mean that the model accounts for."""
        fit, mean = self.fit, np.average(self.fit.actual, weights=self.fit.weights)
        if np.ptp(fit.actual) == 0:
            return np.nan
        null = fit.frequencies @ fit.deviances(np.asarray(special.logit(mean) if fit.logistic else mean))
        return float(1 - ratio(self.deviance, null))

    @property
    def sigma(self) -> float:
        """A linear model's residual standard deviation."""
        errors = self.uncertainty.errors
        return np.nan if errors is None or self.fit.logistic else float(np.sqrt(errors.scale))

    @cached_property
    def separation(self) -> Separated | None:
        """None, unless some cases of a logistic model can be predicted perfectly."""
        if self.fit.classes is None or not self.uncertainty.separated.any():
            return None
        reasons = self.to_frame()["reason"]
        terms = tuple(reasons.index[reasons == RUNS_AWAY])
        return separation_of(self.fit, self.fit.classes, self.uncertainty.separated, terms)

    def ridge(self, penalty: float = PENALTY) -> Ridge:
        """A logistic model fitted again with every level coded, and `penalty` × |β|², intercept included.

        Columns of amounts are penalised per standard deviation, and reported in their own units.
        """
        return ridge_of(self.fit, self.uncertainty.whole, checked_penalty(penalty))

    def diagnostics(self) -> pd.DataFrame:
        """A row per case. A logistic model's `residual` and `standardised` are deviance residuals."""
        fit, errors = self.fit, self.uncertainty.errors
        residual = np.sign(fit.residuals) * np.sqrt(fit.deviances(fit.linear))
        leverage = self.uncertainty.leverage(fit)
        left = np.where(leverage < 1 - 1e-9, 1 - leverage, np.nan)
        variance = (errors.scale if errors else np.nan) * left
        pearson = ratio(fit.precisions * fit.residuals**2, fit.variances * variance)
        size = fit.frequencies @ np.nan_to_num(leverage)
        columns = {
            "actual": fit.actual,
            "predicted": fit.response(fit.linear),
            "residual": residual,
            "standardised": ratio(residual, np.sqrt(variance)),
            "leverage": leverage,
            "cooks": ratio(pearson * leverage, left * size),
        }
        return pd.DataFrame(columns, fit.data.index)

    def predict(self, data: Any) -> pd.DataFrame:
        """For each row, the prediction and its intervals: for the mean, and if linear, for one new case."""
        fit, rows = self.fit, as_rows(data).rename(columns=str).infer_objects()
        if fit.offset.any():
            raise ValueError("This model has an offset, which new rows lack. Use the model's own predict.")
        if isinstance(data, np.ndarray) and rows.shape[1] == len(fit.columns):
            rows = rows.set_axis(list(fit.columns), axis=1)
        for name in fit.columns:
            require_column(name, tuple(rows.columns))
        gapless = [name for name in fit.columns if fit.data[name].notna().all()]
        complete = rows[gapless].notna().all(axis=1).to_numpy()
        linear, se = np.full((2, len(rows)), np.nan)
        design = curves.design_of(fit, rows[complete])
        linear[complete], se[complete] = design @ fit.coefficients, self.uncertainty.se(design)
        return pd.DataFrame(self.intervals(linear, se), rows.index)

    def intervals(self, linear: Array, se: Array) -> dict[str, Array]:
        return curves.intervals(self.fit, self.uncertainty, linear, se, self.confidence)

    def curve(self, x: str | None = None, at: Mapping[str, Any] | None = None) -> curves.Curve:
        if not self.fit.columns:
            raise ValueError("This model has no column to move along.")
        amounts = [name for name in self.fit.columns if name not in self.fit.levels]
        chosen = [*amounts, *self.fit.columns][0] if x is None else x
        return curves.along(self.fit, self.uncertainty, chosen, at or {})

    def bands(self, x: str | None = None, at: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """`predict` along column `x`. The others are `at` these values, or their mean or commonest level."""
        curve = self.curve(x, at)
        return pd.DataFrame(self.intervals(curve.linear, curve.se), pd.Index(curve.values))

    def term(self, x: str) -> pd.DataFrame:
        """What column `x` adds to the prediction, or to the log odds, from its mean over the cases."""
        curve = curves.term_curve(self.fit, self.uncertainty, x)
        reach = self.uncertainty.reach(self.confidence) * curve.se
        ends = {"low": curve.linear - reach, "high": curve.linear + reach}
        return pd.DataFrame({"estimate": curve.linear, "se": curve.se, **ends}, pd.Index(curve.values))

    def confusion(self, threshold: float = 0.5, *, by: str | None = None, **options: Any) -> Confusion:
        """`ct.confusion` of a logistic model on these rows. `by` is any column of their frame."""
        fit = self.fit
        if fit.classes is None:
            raise ValueError("This model predicts numbers, so it has no confusion matrix.")
        weights = np.r_[fit.weights * (1 - fit.actual), fit.weights * fit.actual]
        weights = np.where(np.abs(weights - weights.round()) < 1e-6, weights.round(), weights)
        actual, rows = np.divmod(np.flatnonzero(weights), len(fit.actual))
        called = (fit.response(fit.linear) >= checked_cut(threshold))[rows].astype(int)
        levels = pd.Index(fit.classes.levels)
        if by is not None:
            require_column(by, tuple(fit.data.columns))
        return confusion(
            pd.Series(pd.Categorical.from_codes(actual, levels), name=fit.target),
            pd.Series(pd.Categorical.from_codes(called, levels), name="Predicted"),
            by=None if by is None else fit.data[by].iloc[rows].reset_index(drop=True),
            positive=fit.classes.levels[1],
            weights=weights[weights > 0],
            **{"confidence": self.confidence, **options},
        ).noting(fit.missing)

    @property
    def notes(self) -> tuple[str, ...]:
        """What every view of the result has to say."""
        reason, shortfall, missing = self.uncertainty.reason, self.uncertainty.shortfall, self.fit.missing
        remarks = (
            f"There are no standard errors or intervals, as {reason}." * bool(reason),
            (
                f"The fit stopped early, with coefficients up to {shortfall:.1f} standard errors from their "
                "best values. Fit it with a smaller tol."
            )
            * (shortfall >= 0.1),
            phrasing.missing_note(missing, "row"),
        )
        return tuple(filter(None, remarks))


def regression(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    weights: Any = None,
    positive: Level | None = None,
    confidence: float = 0.95,
) -> Regression:
    """Read a fitted linear or logistic model, which is never changed.

    Args:
        model: A statsmodels result (OLS, WLS, Logit, GLM, GLMGam), or a scikit-learn linear model or a
            Pipeline that ends in one.
        X, y: For scikit-learn, the rows that it was fitted on. `y` is a column or the name of one in `X`.
        weights: For scikit-learn, the frequencies that it got as `sample_weight`.
        positive: The class whose log odds the coefficients describe; by default, the model's own choice.

    >>> import crosstile as ct
    >>> import statsmodels.formula.api as smf
    >>> result = ct.regression(smf.ols("lpsa ~ lcavol + C(svi)", ct.datasets.prostate()).fit())
    >>> result.coefficients["estimate"].round(2).to_dict()
    {'Intercept': 1.53, 'svi = 1': 0.67, 'lcavol': 0.59}
    """
    tail_share(confidence)
    if not any(kind.__module__.startswith("statsmodels.") for kind in type(model).__mro__):
        fit = read_sklearn(model, X, y, weights)
    elif X is None and y is None and weights is None:
        fit = read_statsmodels(model)
    else:
        raise TypeError(
            "A statsmodels result has its own rows and weights. For new rows, use .predict(rows)."
        )
    if not np.isfinite(fit.linear + fit.actual).all():
        raise ValueError("This fit has missing or infinite values. Drop the rows with them, and fit again.")
    fit = fit.about(positive)
    return Regression(fit, Uncertainty.of(fit), confidence)
