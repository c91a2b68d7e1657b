"""What every fit of expected counts to a table has: residuals, and the tests made of them."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.stats import residuals
from crosstile.stats.hypothesis import HypothesisTest, Tested, chi_squared_test
from crosstile.tables.cells import Cells
from crosstile.tables.table import Table
from crosstile.views import Result, View


class CellFit(Result, Tested):
    """Expected counts for a table. Any area display takes one, and shades by its residuals.

    `model` names what was fitted, and `claim` says it as a clause. Cells expected to be empty take
    no part in the tests, and their residuals are NaN.
    """

    table: Table
    expected: Table
    df: int
    model: str
    claim: str

    _report = View("reports.fit:report_fit")
    plot = View("plots.mosaic:mosaic")

    def leverage(self) -> Array:
        """Each cell's share in its own fit."""
        raise NotImplementedError

    def random_tables(self, draws: int, seed: int | None) -> Iterator[Array]:
        """Batches of random counts, stacked on a first axis, to which the model has this very fit."""
        raise ValueError(
            f"Random tables cannot be drawn with the margins of the model {self.model}. That takes a model "
            "with a closed form and no structural zeros, such as mutual, joint or conditional independence."
        )

    def residuals_of(self, kind: str) -> Cells:
        """The "pearson", "deviance" or "adjusted" residuals."""
        require_choice("residual", kind, residuals.RESIDUAL_NAMES)
        cells: Cells = getattr(self, "residuals" if kind == "pearson" else f"{kind}_residuals")
        return cells

    @cached_property
    def residuals(self) -> Cells:
        """(observed − expected) / √expected."""
        values = residuals.pearson(self.table.counts, self.expected.counts)
        return self.table.with_values(values, "Pearson residual")

    @cached_property
    def deviance_residuals(self) -> Cells:
        """The signed root of each cell's part in G²."""
        values = residuals.deviance(self.table.counts, self.expected.counts)
        return self.table.with_values(values, "Deviance residual")

    @cached_property
    def adjusted_residuals(self) -> Cells:
        """Pearson residuals divided by their standard error."""
        leverage = np.ones(self.table.shape) if self._saturated else self.leverage()
        values = residuals.adjusted(self.table.counts, self.expected.counts, leverage)
        return self.table.with_values(values, "Adjusted residual")

    @property
    def _saturated(self) -> bool:
        return not self.df

    @cached_property
    def x2(self) -> float:
        return residuals.sum_of_squares(self.residuals.values)

    @cached_property
    def g2(self) -> float:
        return residuals.sum_of_squares(self.deviance_residuals.values)

    @property
    def pearson_test(self) -> HypothesisTest:
        return chi_squared_test("Pearson", self.x2, self.df)

    @property
    def likelihood_ratio_test(self) -> HypothesisTest:
        return chi_squared_test("Likelihood ratio", self.g2, self.df, "G²")

    @property
    def test(self) -> HypothesisTest:
        """The test that reports and legends lead with."""
        return self.likelihood_ratio_test

    @property
    def cases(self) -> float:
        """The count in the cells that the model covers."""
        return float(self.table.counts[self.expected.counts > 0].sum())

    @property
    def aic(self) -> float:
        """G² − 2·df: zero for the saturated model, and lower is better."""
        return self.g2 - 2 * self.df

    @property
    def bic(self) -> float:
        """G² − df·ln(cases): zero for the saturated model, and lower is better."""
        return self.g2 - self.df * math.log(self.cases)

    @property
    def dissimilarity(self) -> float:
        """The share of cases that would have to change cell for the model to fit exactly."""
        gaps = np.abs(self.table.counts - self.expected.counts)[self.expected.counts > 0]
        return float(gaps.sum() / (2 * self.cases))

    @property
    def sparse(self) -> bool:
        """Whether expected counts are too small, by Cochran's rule, to trust the chi-square tail."""
        return residuals.too_sparse(self.expected.counts)

    def to_frame(self) -> pd.DataFrame:
        """A row per cell, with its observed and expected count and its Pearson residual."""
        return self.table.to_frame(
            observed=self.table.counts, expected=self.expected.counts, residual=self.residuals.values
        )


class SolvedFit(CellFit):
    """A fit whose solver gives the leverages on the way."""

    leverages: Array

    def leverage(self) -> Array:
        return self.leverages
