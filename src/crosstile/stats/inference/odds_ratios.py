"""Odds ratios by stratum, what they have in common, and whether they differ."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.estimates import (
    Estimate,
    normal_quantile,
    ratio_interval,
    tail_share,
    undefined_estimate,
    wald,
)
from crosstile.stats.hypothesis import HypothesisTest, Tested, chi_squared_test, undefined_test
from crosstile.stats.inference import odds
from crosstile.stats.inference.cmh import general_test
from crosstile.stats.two_way import By, compared_first, frame_by, layers, pooled
from crosstile.tables.cells import Cells
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable
from crosstile.views import Result, View

EMPTY_MARGIN = "a row or column has no cases"
NOT_2X2 = "it needs two rows and two columns; keep two levels of each with .select() or .collapse()"


class OddsRatios(Result, Tested):
    """`log`, `se`, `estimate`, `low`, `high`, `corrected` and `informative` have a cell per ratio.

    `se` is that of `log`; `low` and `high` bound `estimate`. The other figures sum up a 2×2 table's strata.
    """

    table: Table
    confidence: float
    unused: tuple[str, ...] = ()
    """The levels that were left out for having no cases."""

    _report = View("reports.odds_ratios:report_odds_ratios")
    plot = View("plots.odds_ratios:plot_odds_ratios")
    explore = View("widgets.odds_ratios:OddsRatioExplorer")

    log = property(lambda self: self._cells(self._ratios.log, "Log odds ratio"))
    se = property(lambda self: self._cells(self._ratios.se, "Standard error"))
    estimate = property(lambda self: self._cells(np.exp(self._ratios.log), "Odds ratio"))
    low = property(lambda self: self._cells(self._bounds[0], "Lower bound"))
    high = property(lambda self: self._cells(self._bounds[1], "Upper bound"))
    corrected = property(lambda self: self._cells(self._ratios.corrected, "0.5 added"))
    informative = property(lambda self: self._cells(self._ratios.informative, "Informative"))

    df = property(lambda self: self.test.df)

    @property
    def local(self) -> bool:
        """Whether the table is larger than 2×2, so that neighbouring levels are compared."""
        return self.table.shape[:2] != (2, 2)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """What tells the ratios apart: pairs of neighbouring levels if they are local, then the strata."""
        pairs = [
            Variable(v.name, tuple(f"{a} : {b}" for a, b in pairwise(v.labels)), v.ordered)
            for v in self.table.variables[:2]
        ]
        return (*pairs * self.local, *self.table.variables[2:])

    @property
    def common(self) -> float:
        """The odds ratio adjusted for the strata; `mantel_haenszel` has its interval."""
        return self.mantel_haenszel.estimate

    @property
    def pooled(self) -> float:
        """The odds ratio that ignores the strata; `crude` has its interval."""
        return self.crude.estimate

    @property
    def reversal(self) -> bool:
        """Whether the pooled and the adjusted ratio lie on opposite sides of 1: Simpson's paradox."""
        # On raw counts: the 0.5 added for an empty cell can by itself carry a ratio across 1.
        raw = odds.mantel_haenszel(self._strata.sum(0, keepdims=True))[0]
        low, high = sorted([float(raw), self.common])
        return self.table.ndim > 2 and low < 1 - 1e-12 and high > 1 + 1e-12

    @cached_property
    def crude(self) -> Estimate:
        log, se, _, informative = odds.log_odds_of(pooled(self.table).counts[:2, :2])
        name = "Pooled odds ratio" if self.table.ndim > 2 else "Odds ratio"
        return self._on_log_scale(name, np.where(informative, np.exp(log), np.nan), se, EMPTY_MARGIN)

    @cached_property
    def mantel_haenszel(self) -> Estimate:
        reason = f"in every stratum {EMPTY_MARGIN}"
        return self._on_log_scale("Mantel-Haenszel odds ratio", *odds.mantel_haenszel(self._strata), reason)

    @cached_property
    def relative_risk(self) -> Estimate:
        """The risk of the first column, in the first row against the second, adjusted for any strata."""
        reason = "a row, or the first column, has no cases"
        return self._on_log_scale("Relative risk", *odds.relative_risk(self._strata), reason)

    @cached_property
    def risk_difference(self) -> Estimate:
        """The same two risks, as the first less the second."""
        estimate, se = map(float, odds.risk_difference(self._strata))
        reason = NOT_2X2 if self.local else "a row has no cases"
        return wald("Risk difference", estimate, se, self.confidence, reason, (-1, 1))

    @cached_property
    def test(self) -> HypothesisTest:
        """The Mantel-Haenszel test that the common odds ratio is 1, without continuity correction."""
        if reason := self.mantel_haenszel.reason:
            return undefined_test("Mantel-Haenszel", reason)
        return general_test("Mantel-Haenszel", self.table)

    @cached_property
    def woolf(self) -> HypothesisTest:
        """Woolf's test that all strata have the same odds ratio."""
        if self._nothing_to_compare:
            return undefined_test("Woolf", self._nothing_to_compare)
        return chi_squared_test("Woolf", odds.woolf_statistic(self._telling), len(self._telling) - 1)

    @cached_property
    def breslow_day(self) -> HypothesisTest:
        """The Breslow-Day test of the same hypothesis, on raw counts and without Tarone's adjustment."""
        if self._nothing_to_compare or not 0 < self.common < math.inf:
            reason = self._nothing_to_compare or "the common odds ratio is zero or infinite"
            return undefined_test("Breslow-Day", reason)
        statistic = odds.breslow_day_statistic(self._telling, self.common)
        return chi_squared_test("Breslow-Day", statistic, len(self._telling) - 1)

    def to_frame(self) -> pd.DataFrame:
        """A row per odds ratio; for 2×2 strata, with the relative risk and the risk difference."""
        names = ("estimate", "low", "high", "log", "se", "corrected", "informative")
        columns = {name: getattr(self, name).values for name in names}
        if not self.local:
            each, z = self._strata[:, None], normal_quantile(self.confidence)
            (risk, log_se), (gap, se) = odds.relative_risk(each), odds.risk_difference(each)
            low, high = ratio_interval(risk, log_se, self.confidence)
            columns |= {
                "cases": self.table.counts.sum((0, 1)),
                "relative_risk": risk,
                "relative_risk_low": low,
                "relative_risk_high": high,
                "risk_difference": gap,
                "risk_difference_low": np.maximum(gap - z * se, -1),
                "risk_difference_high": np.minimum(gap + z * se, 1),
            }
        return frame_by(self.variables, **columns)

    @cached_property
    def _ratios(self) -> odds.LogOdds:
        if not self.local:
            return odds.log_odds_of(layers(self.table))
        parts = odds.local_log_odds(layers(self.table))
        return odds.LogOdds(*(np.moveaxis(part, (-2, -1), (0, 1)) for part in parts))

    @cached_property
    def _strata(self) -> Array:
        return np.empty((0, 2, 2)) if self.local else layers(self.table).reshape(-1, 2, 2).astype(float)

    @cached_property
    def _telling(self) -> Array:
        return self._strata if self.local else self._strata[self._ratios.informative.ravel()]

    @property
    def _nothing_to_compare(self) -> str:
        too_few = "fewer than two strata tell anything about the odds ratio"
        return NOT_2X2 if self.local else too_few * (len(self._telling) < 2)

    def _cells(self, values: Array, quantity: str) -> Cells:
        return Cells(values, self.variables, quantity, self.table.missing)

    @cached_property
    def _bounds(self) -> tuple[Array, Array]:
        return ratio_interval(np.exp(self._ratios.log), self._ratios.se, self.confidence)

    def _on_log_scale(self, name: str, estimate: Array, se: Array, reason: str) -> Estimate:
        if self.local or np.isnan(estimate):
            return undefined_estimate(name, self.confidence, NOT_2X2 if self.local else reason)
        low, high = map(float, ratio_interval(estimate, se, self.confidence))
        return Estimate(name, float(estimate), float(se), low, high, self.confidence)


def odds_ratios(table: Table, *, by: By = None, confidence: float = 0.95) -> OddsRatios:
    """The odds of the first column against the second, in the first row against the second.

    Larger tables get local ratios, of neighbouring rows and columns. A stratum with a zero has 0.5
    added to its cells, and one with an empty margin is marked as not `informative`.

    Args:
        table: Its first two variables are compared, and the rest are strata.
        by: The strata by name; the two variables that remain are compared.

    >>> import crosstile as ct
    >>> result = ct.odds_ratios(ct.datasets.ucb_admissions().pivot("Gender"), by="Dept")
    >>> round(result.pooled, 2), round(result.common, 3), result.woolf.text
    (1.84, 0.905, 'X² = 17.90, df = 5, p = 0.00307')
    """
    tail_share(confidence)
    table, unused = compared_first(table, "odds_ratios", by), []
    for variable in table.variables[:2]:
        if len(variable) < 2:
            raise ValueError(
                f"An odds ratio compares two levels, but {variable.name!r} has only {variable.labels[0]!r}. "
                "Put two other variables first with t.pivot(...)."
            )
        used = table.margin(variable.name).counts > 0
        if 2 <= used.sum() < len(variable):
            unused += [f"{variable.name} = {variable.labels[i]}" for i in np.flatnonzero(~used)]
            table = table.select({variable.name: [variable.levels[i] for i in np.flatnonzero(used)]})
    return OddsRatios(table, confidence, tuple(unused))
