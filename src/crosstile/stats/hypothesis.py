"""The outcome of one test."""

import math
from typing import Protocol

import pandas as pd
from scipy import special

from crosstile import phrasing
from crosstile.views import Result, View


class HypothesisTest(Result):
    """A statistic and its p-value. Where the test is undefined they are NaN, and `reason` says why."""

    name: str
    symbol: str
    statistic: float
    df: int | None
    pvalue: float
    reason: str = ""
    draws: int = 0
    """How many draws a simulated p-value comes from; `error` is then its standard error."""
    error: float = 0

    _report = View("reports.blocks:report_line")

    @property
    def defined(self) -> bool:
        return not math.isnan(self.pvalue)

    @property
    def text(self) -> str:
        """The test in a line: 'G² = 19.86, df = 15, p = 0.178'."""
        if not self.defined:
            return f"No test: {self.reason}"
        parts = [f"{self.symbol} = {phrasing.number(self.statistic)}"] if self.symbol else []
        parts += [] if self.df is None else [f"df = {self.df:,}"]
        simulated = (
            f" ± {phrasing.significant(self.error, 1)} from {self.draws:,} draws" if self.draws else ""
        )
        return ", ".join([*parts, phrasing.p_equals(self.pvalue) + simulated])

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"statistic": self.statistic, "df": self.df, "pvalue": self.pvalue}, [self.name])


class _HasTest(Protocol):
    @property
    def test(self) -> HypothesisTest: ...


class Tested:
    """A result that leads with one `test`, whose figures it passes on."""

    @property
    def statistic(self: _HasTest) -> float:
        return self.test.statistic

    @property
    def pvalue(self: _HasTest) -> float:
        return self.test.pvalue


def z_test(name: str, z: float) -> HypothesisTest:
    """Refer a statistic to both tails of the normal distribution."""
    return HypothesisTest(name, "z", z, None, float(2 * special.ndtr(-abs(z))))


def undefined_test(name: str, reason: str) -> HypothesisTest:
    return HypothesisTest(name, "", math.nan, None, math.nan, reason)


def chi_squared_test(name: str, statistic: float, df: int, symbol: str = "X²") -> HypothesisTest:
    """Refer a statistic to the chi-square distribution."""
    if df <= 0:
        return HypothesisTest(name, symbol, float(statistic), 0, math.nan, "no degrees of freedom are left")
    return HypothesisTest(name, symbol, float(statistic), int(df), float(special.chdtrc(df, statistic)))
