"""How far a fit's coefficients can be trusted: which are determined, and their covariance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from crosstile.arrays import Array, ratio
from crosstile.models.linear_fit import Errors, LinearFit
from crosstile.stats.estimates import tail_share
from crosstile.stats.numeric.overlap import separated_rows
from crosstile.stats.numeric.span import Span

_NOT_THE_BEST_FIT = (
    "the coefficients are not the best fit to these rows: either the model was fitted on other rows or "
    "weights, or it stopped early and needs more iterations or a smaller tol"
)


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """`errors` is None if there are none, and `reason` says why."""

    separated: Array
    """The rows that can be predicted perfectly."""
    whole: Span
    """What all the rows determine."""
    firm: Span
    """What the rows that are not separated determine."""
    errors: Errors | None
    reason: str
    shortfall: float = 0
    """How far the fitting stopped from the best coefficients, in standard errors."""

    @classmethod
    def of(cls, fit: LinearFit) -> Self:
        whole = firm = Span.of(fit.design, fit.weights)
        separated = np.zeros(len(fit.actual), bool)
        if fit.logistic:
            firm = Span.of(fit.design, fit.weights * fit.variances)
            if not _overlaps(fit, firm):
                live = fit.weights > 0
                separated[live] = separated_rows(_unpenalised(fit)[live], fit.actual[live])
            if separated.any():
                firm = Span.of(fit.design, fit.weights * fit.variances * ~separated)
        if fit.reason:
            return cls(separated, whole, firm, None, fit.reason)
        df = fit.frequencies[fit.weights > 0].sum() - firm.rank
        if not fit.logistic and df <= 0 and not fit.smooths:
            return cls(separated, whole, firm, None, "there are no more cases than coefficients")
        scale = 1.0 if fit.logistic else float(fit.weights @ fit.residuals**2 / max(df, 1e-9))
        shortfall = 0 if fit.smooths else _shortfall(fit, firm, separated, scale)
        if shortfall > 1:
            return cls(separated, whole, firm, None, _NOT_THE_BEST_FIT)
        errors = fit.errors or Errors(np.empty(0), scale, np.inf if fit.logistic else df)
        if fit.errors is None or (separated.any() and not errors.kind and not fit.smooths):
            # Where some coefficients run away, the model's own inverse has lost the digits of the rest.
            errors = errors._replace(covariance=errors.scale * firm.root @ firm.root.T)
        return cls(separated, whole, firm, errors, "", shortfall)

    def se(self, combinations: Array) -> Array:
        """The standard error of each row's combination of the coefficients, or NaN where there is none."""
        if self.errors is None:
            return np.full(len(combinations), np.nan)
        variances = ((combinations @ self.errors.covariance) * combinations).sum(axis=1)
        return np.where(self.firm.determines(combinations), np.sqrt(np.maximum(variances, 0)), np.nan)

    @property
    def df(self) -> float:
        return np.nan if self.errors is None else self.errors.df

    def reach(self, confidence: float) -> float:
        """How many standard errors an interval reaches each way."""
        return float(-special.stdtrit(self.df, tail_share(confidence)))

    def leverage(self, fit: LinearFit) -> Array:
        """The weight of a case of each row in its own fitted value."""
        if self.errors is None:
            return np.full(len(fit.actual), np.nan)
        if fit.smooths:
            spread = ((fit.design @ fit.smooths.unscaled) * fit.design).sum(axis=1)
        else:
            spread = np.square(fit.design @ self.firm.root).sum(axis=1)
        return np.where(self.separated, np.nan, spread * fit.precisions * fit.variances)


def _overlaps(fit: LinearFit, weighted: Span) -> bool:
    """A quick proof that nothing is separated.

    If Newton's next step moves no log odds by as much as one, then the residuals after it keep their signs
    and are orthogonal to every column. No direction can then move rows only towards their outcomes.
    """
    if weighted.rank < len(fit.terms) or fit.variances.min() < 1e-8:
        return False
    step = weighted.root @ (weighted.root.T @ (fit.design.T @ (fit.weights * fit.residuals)))
    return bool(np.abs(fit.design @ step).max() < 0.5)


def _unpenalised(fit: LinearFit) -> Array:
    """The columns that could run away. Of a smooth term, that is only its straight line."""
    if fit.smooths is None:
        return fit.design
    return np.column_stack([fit.design[:, : fit.smooths.start], fit.data[list(fit.smooths.edf)]])


def _shortfall(fit: LinearFit, firm: Span, separated: Array, scale: float) -> float:
    """How many standard errors the coefficients lie from their best; infinite if fitted on other rows."""
    gradient = fit.design.T @ (fit.weights * fit.residuals * ~separated)
    slopes = firm.root.T @ gradient
    if not fit.logistic:
        rounding = 1e-12 * (fit.weights @ fit.actual**2)
        return 0 if slopes @ slopes <= 1e-4 * scale + rounding else np.inf
    # scikit-learn stops when the mean gradient is 1e-4, which with many cases can be well short of the best.
    if slopes @ slopes > 0.01 and np.abs(gradient).max() > 5e-4 * fit.weights.sum():
        return np.inf
    steps = ratio(np.abs(firm.root @ slopes), np.linalg.norm(firm.root, axis=1), otherwise=0)
    return float(steps[firm.determines(np.eye(len(steps)))].max(initial=0))
