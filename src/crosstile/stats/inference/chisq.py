"""Pearson's chi-square test."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from crosstile.arrays import Array, is_whole, ratio
from crosstile.phrasing import listing, significant
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.inference.fisher import fisher
from crosstile.stats.inference.scores import by_level
from crosstile.stats.loglinear.fit import LoglinearFit, StructuralZeros, loglinear
from crosstile.stats.loglinear.random_tables import affordable_draws
from crosstile.stats.loglinear.terms import Model
from crosstile.stats.shapes import require_table
from crosstile.stats.simulation import SEED, batches, require_draws, require_whole_counts, simulated_pearson
from crosstile.tables.table import Table
from crosstile.views import View

Proportions = Sequence[float] | Mapping[Any, float]

_NUMBERS_UNASKED = 1_500_000
_FEWEST_DRAWS = 200
_MOST_CELLS_UNASKED = 20_000


class GivenProportions(LoglinearFit):
    """One variable against proportions that were fixed beforehand."""

    def leverage(self) -> Array:
        return self.expected.proportions().values

    def random_tables(self, draws: int, seed: int | None) -> Iterator[Array]:
        require_whole_counts(self.table, "A simulated test")
        random, shares = np.random.default_rng(seed), self.expected.proportions().values
        return (random.multinomial(round(self.cases), shares, n) for n in batches(draws, shares.size))

    def explore(self, **options: Any) -> Any:
        raise ValueError("The explorer cannot show given proportions. Use .plot(), or .table.explore().")


class Chisq(CellFit):
    """A chi-square test. `statistic` and `pvalue` are those of X² on the chi-square distribution."""

    fit: LoglinearFit
    correction: bool
    draws: int | None = None
    seed: int | None = SEED

    _report = View("reports.fit:report_chisq")

    @property
    def explore(self) -> Any:
        return self.fit.explore

    def leverage(self) -> Array:
        return self.fit.leverage()

    def random_tables(self, draws: int, seed: int | None) -> Iterator[Array]:
        return self.fit.random_tables(draws, seed)

    @property
    def test(self) -> HypothesisTest:
        if not self.fit.converged:
            return self.fit.test
        if not self.correction:
            return self.pearson_test
        expected = self.expected.counts
        shrunk = np.maximum(np.abs(self.table.counts - expected) - 0.5, 0)
        statistic = ratio(shrunk**2, expected, otherwise=0).sum()
        return chi_squared_test("Pearson, with Yates' correction", statistic, self.df)

    @cached_property
    def _sides(self) -> list[int]:
        """The levels in use on each side, if the model is the independence of two groups of variables."""
        terms = self.fit.terms
        if len(terms) != 2 or sorted(sum(terms, ())) != sorted(self.table.names):
            return []
        sides = [int(np.count_nonzero(self.table.margin(*term).counts)) for term in terms]
        return [] if self.fit.structural_zeros.any() else sides

    @property
    def two_by_two(self) -> bool:
        """Whether this is the test of independence in a 2 × 2 table, empty levels aside."""
        return self.table.ndim == 2 and self._sides == [2, 2]

    @property
    def cohens_w(self) -> float:
        """√(X² / cases)."""
        return math.sqrt(self.x2 / self.cases) if self.df else math.nan

    @property
    def cramers_v(self) -> float:
        """From 0 to 1. NaN unless the model is the independence of two variables, or of two groups."""
        return (
            min(self.cohens_w / math.sqrt(min(self._sides) - 1), 1) if self._sides and self.df else math.nan
        )

    @cached_property
    def small_sample_test(self) -> HypothesisTest:
        """Fisher's test for 2 × 2; otherwise X² against random tables with the model's margins."""
        name = "Fisher's exact test" if self.two_by_two else "Pearson, simulated"
        if not self.test.defined:
            return undefined_test(name, self.test.reason)
        if not is_whole(self.table.counts):
            return undefined_test(name, "the table has fractional weights, which cannot be shuffled as cases")
        if self.two_by_two:
            return fisher(self.table).test
        if not (isinstance(self.fit, GivenProportions) or self.fit.chain):
            return undefined_test(
                name, "random tables need a model with a closed form and no structural zeros"
            )
        if self.draws is None and self.table.size > _MOST_CELLS_UNASKED:
            return undefined_test(name, "a table this large is simulated only on request, with draws=1000")
        draws = self.draws or max(affordable_draws(self.table.size, _NUMBERS_UNASKED), _FEWEST_DRAWS)
        tables = self.random_tables(draws, self.seed)
        return simulated_pearson(name, self.table.counts, self.expected.counts, tables)

    @property
    def headline(self) -> HypothesisTest:
        """The test to quote: `small_sample_test` where expected counts are small and there is one."""
        return self.small_sample_test if self.sparse and self.small_sample_test.defined else self.test


def chisq(
    table: Table,
    model: Model = "mutual",
    *,
    proportions: Proportions | None = None,
    correction: bool = False,
    structural_zeros: StructuralZeros | None = None,
    draws: int | None = None,
    seed: int | None = SEED,
) -> Chisq:
    """Test whether a table's variables are independent, or follow another `model` (see `loglinear`).

    One variable is tested against equal shares, or against `proportions`: a list in the levels'
    order or a dict by level, of shares or of ratios such as 9, 3, 3, 1. With more variables, levels
    with no cases take no part. `correction=True` applies Yates' continuity correction to a 2 × 2
    table, capped at each cell's deviation.

    Where expected counts are small, the report leads with `.small_sample_test`, which is exact or
    comes from `draws` random tables: 10,000 by default, and fewer in large tables.

    >>> import crosstile as ct
    >>> ct.chisq(ct.datasets.hair_eye().margin("Hair", "Eye")).test.text
    'X² = 138.29, df = 9, p = 2.3e−25'
    >>> peas = ct.Table([705, 224], {"Flower": ["purple", "white"]})
    >>> ct.chisq(peas, proportions={"purple": 3, "white": 1}).test.text
    'X² = 0.39, df = 1, p = 0.532'
    """
    require_table(table, "chisq")
    if draws is not None:
        require_draws(draws, table.size)  # Now, not when the result is displayed.
    if proportions is None:
        model = "[]" if table.ndim == 1 and model == "mutual" else model
        fit = loglinear(table, model, structural_zeros=structural_zeros)
    elif model != "mutual" or structural_zeros is not None:
        raise ValueError("proportions= is the whole hypothesis. Leave out model and structural_zeros.")
    else:
        fit = _given(require_table(table, "chisq with proportions=", 1, 1), proportions)
    if correction and (table.ndim != 2 or np.count_nonzero(fit.expected.counts) > 4 or fit.df > 1):
        raise ValueError("Yates' correction is for 2 × 2 tables only. Leave out correction=True.")
    return Chisq(table, fit.expected, fit.df, fit.model, fit.claim, fit, correction, draws, seed)


def _given(table: Table, proportions: Proportions) -> GivenProportions:
    variable = table.variables[0]
    given = by_level(variable, proportions, "proportions")
    # Numbers below one are meant as shares, so a sum far from one is a slip, not a ratio.
    if given.min() < 0 or (given.max() < 1 and abs(given.sum() - 1) > 0.02):
        raise ValueError(
            f"proportions must be shares that sum to 1, or ratios such as [3, 1], and none negative; "
            f"got {listing(given)}, which sum to {given.sum():g}."
        )
    if ruled_out := [variable.labels[i] for i in np.flatnonzero((given == 0) & (table.counts > 0))]:
        raise ValueError(
            f"There are cases of {listing(ruled_out)}, so a proportion of 0 is refuted without a test. "
            "Give a positive one, or leave such levels out with t.select(...)."
        )
    shares = given / given.sum()
    listed = listing((significant(share, 3) for share in shares), most=8)
    return GivenProportions(
        table,
        table.with_counts(table.total * shares),
        int(np.count_nonzero(shares)) - 1,
        "of given proportions",
        f"the levels of {variable.name} have the proportions {listed}",
        (),
        np.zeros(table.shape, dtype=bool),
        0,
        True,
    )
