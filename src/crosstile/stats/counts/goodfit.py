"""Fitting a distribution to counts, and testing the fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array, ratio
from crosstile.checks import require_choice
from crosstile.phrasing import count
from crosstile.stats import residuals
from crosstile.stats.cellfit import CellFit, SolvedFit
from crosstile.stats.counts import estimation
from crosstile.stats.counts.bootstrap import bootstrap_test, exact_g2
from crosstile.stats.counts.families import (
    BINOMIAL,
    GEOMETRIC,
    NBINOM,
    Family,
    Params,
    checked_params,
    family_named,
    params_text,
    resolved,
)
from crosstile.stats.counts.sample import CountSample, pooled_bins, read_counts, sample_of
from crosstile.stats.estimates import Estimate, tail_share
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.simulation import SEED, require_draws
from crosstile.tables.rebuilding import recast
from crosstile.tables.table import Table
from crosstile.tables.variable import Level
from crosstile.views import View

METHODS = {"ml": "maximum likelihood", "minchisq": "minimum chi-square"}
TESTS = ("auto", "asymptotic", "pooled", "bootstrap")
BOOTSTRAP_DRAWS = 1000

UNLIKELY = 1e-4
"""A largest count with a smaller chance than this is an outlier to the fit."""


class CountFit(CellFit):
    """Expected frequencies for the bins of a sample of counts. The last bin is open."""

    sample: CountSample

    plot = View("plots.rootogram:rootogram")

    @property
    def mean(self) -> float:
        """The sample's mean."""
        return self.sample.mean

    @property
    def variance(self) -> float:
        """The sample's variance, with divisor n − 1."""
        return self.sample.variance


def expected_table(sample: CountSample, expected: Array) -> Table:
    """A bin with cases keeps a residual, even where its probability underflows to zero."""
    return sample.binned.with_counts(np.maximum(expected, 1e-200 * (sample.binned.counts > 0)))


@dataclass(frozen=True)
class Recipe:
    """How to fit and test, apart from the data."""

    family: Family
    fixed: Params
    method: str = "ml"
    test: str = "auto"
    confidence: float = 0.95
    draws: int = BOOTSTRAP_DRAWS
    seed: int | None = SEED

    def held(self, sample: CountSample) -> dict[str, float]:
        """The parameters that are not estimated. Unless given, a binomial's size is the largest count."""
        if self.family.base is not BINOMIAL:
            return dict(self.fixed)
        size = self.fixed.get("size", max(sample.top, 1))
        if size < sample.values[-1]:
            raise ValueError(
                f"A binomial of size {count(size)} cannot give {count(sample.values[-1])}. Raise size."
            )
        return {**self.fixed, "size": int(size)}

    def fit(self, source: Table, sample: CountSample | None = None) -> "GoodFit":
        """Fit the first variable of `source`. `sample` is its sample, if that is at hand."""
        sample = sample or sample_of(source)
        held = self.held(sample)
        if self.family.base is BINOMIAL and not sample.bound:
            sample = sample.bounded(int(held["size"]))
        params = estimation.estimate(self.family, sample, held, self.method)
        family, actual = resolved(self.family, params)
        free = tuple(name for name in self.family.parameters if name not in held)
        if held.get("size") == math.inf:
            free = tuple(name for name in family.parameters if name not in held)
        claim = f"{sample.name} follows {'a' if free else 'the given'} {self.family.title} distribution"
        return GoodFit(
            sample.binned,
            expected_table(sample, sample.cases * family.shares(sample.starts, actual)),
            max(sample.top - len(free), 0),
            f"{self.family.title} ({params_text(params)})",
            claim,
            sample,
            source,
            self,
            params,
            free,
        )


class GoodFit(CountFit):
    """A distribution fitted to counts.

    `params` has every parameter, and `estimated` names those that were not fixed. `table`, `expected` and
    the residuals are by bin. `x2`, `g2` and `df` count every value from 0 to the largest, while `test` and
    `pvalue` are the headline, which pools bins or simulates where that is needed.
    """

    source: Table
    recipe: Recipe
    params: dict[str, float]
    estimated: tuple[str, ...]

    _report = View("reports.counts:report_goodfit")
    explore = View("widgets.counts:CountExplorer")

    @property
    def family(self) -> str:
        return self.recipe.family.name

    @property
    def method(self) -> str:
        return self.recipe.method

    @property
    def fitted_moments(self) -> tuple[float, float]:
        """The mean and variance of the fitted distribution."""
        family, params = self._distribution
        return family.moments(params)

    @cached_property
    def loglik(self) -> float:
        return float(
            estimation.log_likelihood(*self._distribution, self.sample.values, self.sample.frequencies)
        )

    @property
    def parameter_count(self) -> int:
        """How many parameters came from the data, a binomial's size among them unless it was given."""
        return len(self.estimated) + (self.recipe.family.base is BINOMIAL and "size" not in self.recipe.fixed)

    @property
    def aic(self) -> float:
        """2·parameters − 2·log-likelihood; lower is better."""
        return 2 * self.parameter_count - 2 * self.loglik

    @property
    def bic(self) -> float:
        return math.log(self.sample.cases) * self.parameter_count - 2 * self.loglik

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Each estimated parameter with its interval. One on the edge of its range has no interval."""
        confidence, nan = self.recipe.confidence, math.nan
        found = estimation.intervals(*self._distribution, self._inner, self.sample, confidence)
        names = [name for name in self.params if name in self.estimated or name in found]
        return {n: found.get(n) or Estimate(n, self.params[n], nan, nan, nan, confidence) for n in names}

    @cached_property
    def x2(self) -> float:
        sample = self.sample
        shares = sample.frequencies / sample.cases
        with np.errstate(over="ignore"):
            excess = np.expm1(estimation.log_x2(*self._distribution, sample.values, shares, sample.top))
            return max(float(sample.cases * excess), 0.0)

    @cached_property
    def g2(self) -> float:
        return float(exact_g2(*self._distribution, self.sample.values, self.sample.frequencies))

    @property
    def chance_of_largest(self) -> float:
        """The fit's probability that so many cases include a count as large as the largest seen."""
        family, params = self._distribution
        tail = min(family.tail(self.sample.values[-1:], params).item(), 1 - 1e-16)
        return -math.expm1(self.sample.cases * math.log1p(-tail))

    @cached_property
    def pooled_test(self) -> HypothesisTest:
        """Pearson's test, after merging neighbouring bins until each expects five cases."""
        firsts = pooled_bins(self.expected.counts)
        observed, expected = (np.add.reduceat(t.counts, firsts) for t in (self.table, self.expected))
        x2 = residuals.sum_of_squares(residuals.pearson(observed, expected))
        return chi_squared_test("Goodness of fit", x2, len(firsts) - 1 - len(self.estimated), "Pooled X²")

    @cached_property
    def bootstrap_test(self) -> HypothesisTest:
        """A statistic against its values in samples drawn from the ML fit, each refitted."""
        recipe, sample = self.recipe, self.sample
        params = (
            self.params
            if self.method == "ml"
            else replace(recipe, method="ml").fit(self.source, sample).params
        )
        # Where few counts repeat, G² only measures spread, which a long-tailed family can always match.
        scattered = sample.grouped or len(sample.values) > sample.cases / 2
        long_tailed = self._distribution[0].base in (NBINOM, GEOMETRIC)
        symbol = "D" if scattered and long_tailed and self.chance_of_largest >= UNLIKELY else "G²"
        return bootstrap_test(
            recipe.family, params, recipe.held(sample), sample, symbol, recipe.draws, recipe.seed
        )

    @cached_property
    def test_kind(self) -> str:
        """Where the headline comes from: "asymptotic", "pooled" or "bootstrap"."""
        if not self.df:
            return "asymptotic"
        if self.recipe.test != "auto":
            return self.recipe.test
        if not (self.sample.grouped or self.sparse or not self.table.counts.all()):
            return "asymptotic"
        pooled = self.pooled_test
        # Estimates made before pooling inflate X², too much to ignore on a single df (Chernoff and Lehmann).
        too_few = not pooled.df or (pooled.df == 1 and bool(self.estimated) and pooled.pvalue > 1e-6)
        hides_outlier = pooled.pvalue > 0.01 and self.chance_of_largest < UNLIKELY
        return "bootstrap" if too_few or hides_outlier else "pooled"

    @property
    def test(self) -> HypothesisTest:
        if self.test_kind == "asymptotic":
            return self.likelihood_ratio_test if self.method == "ml" else self.pearson_test
        return self.pooled_test if self.test_kind == "pooled" else self.bootstrap_test

    def leverage(self) -> Array:
        family, params = self._distribution
        shares = self.expected.counts / self.sample.cases
        columns = shares[:, None]
        if self._inner:
            slopes, _ = estimation.derivatives(
                family, params, self._inner, lambda trial: family.shares(self.sample.starts, trial)
            )
            columns = np.column_stack([shares, slopes])
        basis = np.linalg.qr(ratio(columns, np.sqrt(shares)[:, None], otherwise=0))[0]
        return np.asarray((basis**2).sum(1))

    def select(self, levels: dict[str, Level] | None = None, /, **named: Level) -> "GoodFit":
        """The same family refitted in a stratum, as in `fit.select(corps="G")`."""
        return self.recipe.fit(self.source.select(levels, **named))

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """A row per stratum that has cases: its size, mean, variance, parameters and headline p."""
        if self.source.ndim == 1:
            raise ValueError(
                "This fit has no strata. Give by=, as in goodfit('deaths', data=df, by='corps')."
            )
        names, rows = self.source.names[1:], {}
        for _, levels in _strata(self.source):
            fit = self.select(levels)
            figures = {"cases": fit.table.total, "mean": fit.mean, "variance": fit.variance}
            rows[tuple(levels.values())] = {
                **figures,
                **fit.params,
                "test": fit.test_kind,
                "pvalue": fit.pvalue,
            }
        index = pd.MultiIndex.from_tuples(rows, names=names)
        return pd.DataFrame(list(rows.values()), index if len(names) > 1 else index.get_level_values(0))

    def in_strata(self, by: Sequence[str]) -> CellFit:
        """The family refitted in each stratum, on this fit's bins, as one fit to draw in panels."""
        whole = self.source.margin(self.sample.name, *by)
        observed, expected, leverages = np.zeros((3, self.table.size, *whole.shape[1:]))
        for at, levels in _strata(whole):
            part = whole.select(levels)
            sample = sample_of(part)
            fit = self.recipe.fit(
                part, replace(self.sample, values=sample.values, frequencies=sample.frequencies)
            )
            observed[:, *at], expected[:, *at], leverages[:, *at] = (
                fit.table.counts,
                fit.expected.counts,
                fit.leverage(),
            )
        table = recast(whole, observed.astype(np.int64), (*self.table.variables, *whole.variables[1:]))
        model = f"{self.recipe.family.title}, fitted in each panel"
        return StrataFit(table, table.with_counts(expected), 0, model, self.claim, leverages)

    @property
    def _distribution(self) -> tuple[Family, Params]:
        return resolved(self.recipe.family, self.params)

    @property
    def _inner(self) -> list[str]:
        """The estimated parameters of the distribution that lie inside their range."""
        family, params = self._distribution
        free = [name for name in family.parameters if name not in self.recipe.held(self.sample)]
        return [n for n in free if self.mean and not estimation.on_edge(n, params[n], self.sample.cases)]


class StrataFit(SolvedFit):
    """Separate fits to each stratum, side by side."""

    @property
    def test(self) -> HypothesisTest:
        return undefined_test("Goodness of fit", "each stratum has its own, in the fit's .by_stratum")

    @property
    def _saturated(self) -> bool:
        return False  # Its df is zero only because it has no test of its own.


def _strata(source: Table) -> Iterator[tuple[list[int], dict[str, Level]]]:
    """The position and the levels of each stratum that has cases."""
    for at in np.argwhere(source.counts.any(0)).tolist():
        yield at, {v.name: v.levels[i] for v, i in zip(source.variables[1:], at, strict=True)}


def goodfit(
    counts: Any,
    family: str = "poisson",
    method: str = "ml",
    params: Params | None = None,
    *,
    data: Any = None,
    by: Any = None,
    weights: Any = None,
    test: str = "auto",
    confidence: float = 0.95,
    draws: int = BOOTSTRAP_DRAWS,
    seed: int | None = SEED,
) -> GoodFit:
    """Fit a distribution to counts, and test the fit.

    Args:
        counts: A count per case, a table whose levels are counts, or the name of a column of `data`.
        family: "poisson" (rate), "binomial" (size, prob), "nbinom" (size, prob), "geometric" (prob),
            "zi_poisson" or "zi_nbinom" (with inflation), "hurdle_poisson" or "hurdle_nbinom" (with zero).
        method: "ml" for maximum likelihood, or "minchisq" for minimum chi-square.
        params: Parameters to hold fixed. Another fit's `.params` tests these counts against that fit.
        data: A frame or a table.
        by: Strata, for `.by_stratum`, `.select()` and `.explore()`. The fit itself is to all cases.
        weights: The frequency of each count.
        test: The headline test: "asymptotic", "pooled", "bootstrap", or "auto" for the first that is sound.
        confidence: The level of the parameters' intervals.
        draws: The number of bootstrap samples.
        seed: The bootstrap's seed; None for a fresh one.

    >>> import crosstile as ct
    >>> fit = ct.goodfit(ct.datasets.federalist(), "nbinom")
    >>> fit.model, round(fit.g2, 3), fit.df
    ('negative binomial (size = 1.186, prob = 0.6438)', 1.964, 4)
    """
    chosen, method = family_named(family), str(method).lower()
    require_choice("method", method, METHODS)
    require_choice("test", test, TESTS)
    tail_share(confidence)
    require_draws(draws)  # Now, although the bootstrap runs only when it is asked for.
    recipe = Recipe(chosen, checked_params(chosen, params), method, test, confidence, draws, seed)
    return recipe.fit(read_counts(counts, data, by, weights))
