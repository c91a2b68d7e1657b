"""Fisher's exact test."""

import math
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from crosstile.checks import require_choice
from crosstile.stats.estimates import Estimate, tail_share, undefined_estimate
from crosstile.stats.hypothesis import HypothesisTest, Tested
from crosstile.stats.inference.hypergeometric import Hypergeometric
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.shapes import require_table
from crosstile.stats.simulation import DRAWS, SEED, TIE, require_whole_counts, simulated_test
from crosstile.tables.table import Table
from crosstile.views import Result, View

ALTERNATIVES = ("two-sided", "greater", "less")


class Fisher(Result, Tested):
    """Fisher's test. `error` is the standard error of a simulated `pvalue`, and 0 for an exact one."""

    table: Table
    test: HypothesisTest
    alternative: str
    confidence: float

    _report = View("reports.inference:report_fisher")
    plot = View("plots.fit_plots:plot_fit")

    @property
    def error(self) -> float:
        return self.test.error

    @property
    def draws(self) -> int:
        return self.test.draws

    @cached_property
    def fit(self) -> LoglinearFit:
        """The model of independence."""
        return loglinear(self.table)

    @cached_property
    def odds_ratio(self) -> Estimate:
        """The conditional maximum-likelihood odds ratio, with its exact interval."""
        name, counts = "Conditional odds ratio", self.table.drop_empty().counts
        if counts.shape != (2, 2):
            return undefined_estimate(name, self.confidence, "it needs two rows and two columns with cases")
        tables = Hypergeometric(counts)
        share = tail_share(self.confidence) * (1 if self.alternative == "two-sided" else 2)
        low = 0.0 if self.alternative == "less" else tables.lower_bound(share)
        high = math.inf if self.alternative == "greater" else tables.upper_bound(share)
        return Estimate(name, tables.odds_ratio(), math.nan, low, high, self.confidence)

    def to_frame(self) -> pd.DataFrame:
        odds = self.odds_ratio
        figures = {"odds_ratio": odds.estimate, "low": odds.low, "high": odds.high}
        return pd.DataFrame({"pvalue": self.pvalue, "error": self.error, **figures}, [self.test.name])


def fisher(
    table: Table,
    *,
    alternative: str = "two-sided",
    confidence: float = 0.95,
    draws: int = DRAWS,
    seed: int | None = SEED,
) -> Fisher:
    """Test the independence of two variables, given both margins, however few the cases.

    The p-value is the probability of the tables that are no likelier than the one observed. For
    2 × 2 it is exact at any size; for larger tables it is estimated from `draws` random tables.
    `alternative` may be "greater" or "less" for 2 × 2, and refers to the odds ratio: the odds of
    the first column in the first row, over those in the second. Levels with no cases take no part.

    >>> import crosstile as ct
    >>> tea = ct.Table([[3, 1], [1, 3]], {"Poured": ["milk", "tea"], "Guessed": ["milk", "tea"]})
    >>> result = ct.fisher(tea, alternative="greater")
    >>> round(result.pvalue, 4), round(result.odds_ratio.estimate, 3)
    (0.2429, 6.408)
    """
    require_whole_counts(require_table(table, "fisher", 2, 2), "fisher")
    require_choice("alternative", alternative, ALTERNATIVES)
    tail_share(confidence)
    used = table.drop_empty()
    if 1 in used.shape:  # No other table has these margins.
        test = HypothesisTest("Fisher's exact test", "", math.nan, None, 1.0)
    elif used.shape == (2, 2):
        p = Hypergeometric(used.counts).pvalue(alternative)
        test = HypothesisTest("Fisher's exact test", "", math.nan, None, p)
    elif alternative == "two-sided":
        test = _simulated(used, draws, seed)
    else:
        raise ValueError(
            f"A one-sided test needs a 2 × 2 table, and this one is {used.shape[0]} × {used.shape[1]}. "
            "Leave out alternative=, or test for a trend with ct.cmh or ct.linear_by_linear."
        )
    return Fisher(table, test, alternative, confidence)


def one_level_reason(used: Table) -> str:
    """Why a two-way table without empty levels, one of whose sides has length one, shows no association."""
    return f"all cases have the same level of {min(used.variables, key=len).name}"


def _simulated(table: Table, draws: int, seed: int | None) -> HypothesisTest:
    observed = special.gammaln(table.counts + 1.0)
    hits = 0
    for tables in loglinear(table).random_tables(draws, seed):
        hits += int(np.count_nonzero((special.gammaln(tables + 1.0) - observed).sum((1, 2)) >= -TIE))
    return simulated_test("Fisher's test, simulated", "", math.nan, hits, draws)
