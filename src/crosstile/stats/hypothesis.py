"""The outcome of one test, and the tails that tests and intervals share."""

import math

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

    _report = View("reports.fit:report_test")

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
        return ", ".join([*parts, phrasing.p_equals(self.pvalue)])

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame({"statistic": self.statistic, "df": self.df, "pvalue": self.pvalue}, [self.name])


def undefined_test(name: str, reason: str) -> HypothesisTest:
    return HypothesisTest(name, "", math.nan, None, math.nan, reason)


def chi_squared_test(name: str, statistic: float, df: int, symbol: str = "X²") -> HypothesisTest:
    """Refer a statistic to the chi-square distribution."""
    if df <= 0:
        return HypothesisTest(name, symbol, float(statistic), 0, math.nan, "no degrees of freedom are left")
    return HypothesisTest(name, symbol, float(statistic), int(df), float(special.chdtrc(df, statistic)))


def normal_quantile(confidence: float) -> float:
    """How many standard errors a two-sided interval reaches: 1.96 for 0.95."""
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence!r}.")
    return float(special.ndtri(0.5 + confidence / 2))
