"""A fitted linear or logistic model in one form, whichever library fitted it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special

from crosstile import limits
from crosstile.arrays import Array
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.variable import Level, Variable

PENALISED = "a penalised fit has no classical standard errors"


class Term(NamedTuple):
    """A column of the design matrix, and the user's columns that it was made from."""

    name: str
    sources: tuple[str, ...] = ()
    coded: bool = False
    """Whether it takes its one source as categories."""


INTERCEPT = Term("Intercept")


class Errors(NamedTuple):
    """The model's own account of its uncertainty. `kind` is empty if that is the classical one."""

    covariance: Array
    scale: float
    df: float
    kind: str = ""


class Smooths(NamedTuple):
    """An additive model's smooth terms, which are the last columns of the design."""

    start: int
    edf: dict[str, float]
    unscaled: Array
    """The inverse of X'WX plus the penalty."""


@dataclass(frozen=True, eq=False)
class LinearFit:
    """With `classes`, the fit is logistic, and `actual` is each row's share of the second class."""

    model: str
    target: str
    classes: Variable | None
    terms: tuple[Term, ...]
    coefficients: Array
    design: Array
    actual: Array
    data: pd.DataFrame
    encoder: Callable[[pd.DataFrame], Array]
    frequencies: Array
    precisions: Array
    """The weight of one case: inverse variances, or a binomial's trials."""
    offset: Array
    missing: int = 0
    errors: Errors | None = None
    smooths: Smooths | None = None
    reason: str = ""
    """Why there can be no standard errors."""
    remarks: tuple[str, ...] = ()

    @property
    def logistic(self) -> bool:
        return self.classes is not None

    @property
    def penalised(self) -> bool:
        return self.reason.startswith(PENALISED)

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The user's columns that the model reads."""
        return tuple(dict.fromkeys(name for term in self.terms for name in term.sources))

    @cached_property
    def levels(self) -> dict[str, Encoded]:
        """The columns that hold categories or only two values."""
        coded = {term.sources[0] for term in self.terms if term.coded}
        return {
            name: encode(column, name)
            for name in self.columns
            if (column := self.data[name]).dtype.kind not in "iuf" or name in coded or column.nunique() <= 2
        }

    @cached_property
    def weights(self) -> Array:
        return np.asarray(self.frequencies * self.precisions)

    @cached_property
    def linear(self) -> Array:
        return np.asarray(self.design @ self.coefficients + self.offset)

    def response(self, linear: Array) -> Array:
        return np.asarray(special.expit(linear)) if self.logistic else linear

    @cached_property
    def residuals(self) -> Array:
        if not self.logistic:
            return np.asarray(self.actual - self.linear)
        # Unlike y − p, this keeps its digits where p is nearly one.
        y, linear = self.actual, self.linear
        return np.asarray(y * self.response(-linear) - (1 - y) * self.response(linear))

    @cached_property
    def variances(self) -> Array:
        """Each row's variance, but for the scale and its weight."""
        if not self.logistic:
            return np.ones(len(self.actual))
        return np.asarray(self.response(self.linear) * self.response(-self.linear))

    def deviances(self, linear: Array) -> Array:
        """What one case of each row adds to the deviance, which for a linear model is the sum of squares."""
        if not self.logistic:
            return np.asarray(self.precisions * (self.actual - linear) ** 2)
        y = self.actual
        loss = y * np.logaddexp(0, -linear) + (1 - y) * np.logaddexp(0, linear)
        return np.asarray(2 * self.precisions * np.maximum(loss - special.entr(y) - special.entr(1 - y), 0))

    def about(self, positive: Level | None) -> Self:
        """The same fit, as a model of the log odds of `positive`."""
        if positive is None:
            return self
        if self.classes is None:
            raise ValueError("This model predicts numbers, so there is no class for positive=.")
        if self.classes.index(positive) == 1:
            return self
        classes = replace(self.classes, levels=self.classes.levels[::-1])
        return replace(
            self,
            classes=classes,
            coefficients=-self.coefficients,
            actual=1 - self.actual,
            offset=-self.offset,
        )


def level_name(column: str, label: str) -> str:
    return f"{column} = {label}"


def require_size(rows: int, coefficients: int) -> None:
    if coefficients > limits.FEATURES or rows * coefficients > limits.DESIGN_CELLS:
        raise ValueError(
            f"This model has {coefficients:,} coefficients on {rows:,} rows. The limits are "
            f"{limits.FEATURES:,} coefficients, and {limits.DESIGN_CELLS:,} for rows times coefficients. "
            "Merge rare levels, or fit on a sample."
        )
