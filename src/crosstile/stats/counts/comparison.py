"""Comparing families for one sample of counts, and samples with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import name_list
from crosstile.stats.cellfit import CellFit
from crosstile.stats.counts.families import FAMILIES, checked_params, family_named
from crosstile.stats.counts.goodfit import GoodFit, Recipe
from crosstile.stats.counts.sample import CountSample, bin_levels, pooled_bins, read_counts, sample_of
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.loglinear.fit import loglinear
from crosstile.stats.simulation import DRAWS, SEED, simulated_pearson
from crosstile.tables.table import Table
from crosstile.tables.variable import unused_name
from crosstile.views import Result, View

_MOST_BINS = 20


class FamilyComparison(Result):
    """`fits` has each family's fit by name, from the lowest AIC up."""

    fits: dict[str, GoodFit]

    _report = View("reports.counts:report_families")
    plot = View("plots.count_comparison:plot_families")

    @property
    def best(self) -> GoodFit:
        return next(iter(self.fits.values()))

    def explore(self, **settings: Any) -> Any:
        """Explore the counts, starting from the best family."""
        return self.best.explore(**settings)

    def to_frame(self) -> pd.DataFrame:
        rows = [
            (f.parameter_count, f.loglik, f.aic, f.aic - self.best.aic, f.bic) for f in self.fits.values()
        ]
        columns = ["parameters", "loglik", "aic", "delta_aic", "bic"]
        return pd.DataFrame(rows, pd.Index(list(self.fits), name="family"), columns)


def compare_families(
    counts: Any,
    families: Sequence[str] | None = None,
    *,
    size: int | None = None,
    data: Any = None,
    weights: Any = None,
) -> FamilyComparison:
    """Fit families to counts by maximum likelihood, and rank them by AIC.

    `counts`, `data` and `weights` are as for `goodfit`, and `families` are all of them by default.
    `size` is the binomial's. Without it, the largest count is used, and counts as a parameter.

    >>> import crosstile as ct
    >>> ct.compare_families(ct.datasets.federalist()).best.family
    'geometric'
    """
    names = FAMILIES if families is None else name_list(families)
    if not (chosen := [family_named(name) for name in names]):
        raise ValueError("families is empty. Name some, or leave it out to compare them all.")
    source = read_counts(counts, data, None, weights)
    sample = sample_of(source)
    known = checked_params(FAMILIES["binomial"], None if size is None else {"size": size})
    fits = [
        Recipe(family, known if family.name == "binomial" else {}).fit(source, sample) for family in chosen
    ]
    return FamilyComparison({fit.family: fit for fit in sorted(fits, key=lambda fit: round(fit.aic, 5))})


class SampleComparison(CellFit):
    """`table` is samples by pooled bins, and `expected` is for one shared distribution.

    `summary` has each sample's size, mean and variance. `family_test` is there if a family was named.
    """

    summary: pd.DataFrame
    homogeneity: HypothesisTest
    family_test: HypothesisTest | None

    _report = View("reports.counts:report_samples")
    plot = View("plots.count_comparison:plot_samples")

    @property
    def test(self) -> HypothesisTest:
        return self.homogeneity

    def leverage(self) -> Array:
        return loglinear(self.table).leverage()


def compare_samples(
    *samples: Any,
    data: Any = None,
    by: Any = None,
    weights: Any = None,
    family: str | None = None,
    draws: int = DRAWS,
    seed: int | None = SEED,
) -> SampleComparison:
    """Test that samples of counts come from one distribution, whatever it is.

    This is Pearson's test of homogeneity, on bins pooled until each sample expects five cases in each.
    Samples too small for that get a permutation p-value.

    Args:
        samples: Two or more samples as `goodfit` takes them, or a dict of them by name; or one, with `by`.
        data: The frame or table that holds named columns.
        by: The variable that divides one set of counts into samples.
        weights: The frequency of each row.
        family: Adds the likelihood-ratio test that the samples share this family's parameters.
        draws: The number of permutations, if any are needed.
        seed: Their seed; None for a fresh one.

    >>> import crosstile as ct
    >>> other = ct.Table([135, 71, 36, 17, 8, 4, 1], {"nMay": range(7)})
    >>> ct.compare_samples(ct.datasets.federalist(), other).test.text
    'X² = 8.38, df = 4, p = 0.0786'
    """
    group, parts, missing = _read_samples(samples, data, by, weights)
    values, column = np.unique(np.concatenate([part.values for part in parts.values()]), return_inverse=True)
    counts = np.zeros((len(parts), len(values)))
    row = np.repeat(np.arange(len(parts)), [len(part.values) for part in parts.values()])
    counts[row, column] = np.concatenate([part.frequencies for part in parts.values()])
    sizes, totals = counts.sum(1), counts.sum(0)
    least = sizes.sum() / _MOST_BINS if len(values) > _MOST_BINS else 0
    firsts = pooled_bins(totals, max(5 * sizes.sum() / sizes.min(), least))
    if small := len(firsts) < min(3, len(values)):
        firsts = pooled_bins(totals, max(min(5, sizes.sum() / 4), least))
        firsts = firsts if len(firsts) > 1 else np.arange(len(values))

    names = {part.name for part in parts.values()}
    name = unused_name(names.pop() if len(names) == 1 else "count", [group])
    pooled = np.add.reduceat(counts, firsts, axis=1).astype(np.int64)
    table = Table(pooled, {group: list(parts), name: bin_levels(values[firsts])}, missing=missing)
    fit = loglinear(table)
    expected = fit.expected.counts
    if not fit.df:
        test = undefined_test("Homogeneity", "every count is the same")
    elif small:
        test = simulated_pearson("Homogeneity", pooled, expected, fit.random_tables(draws, seed))
    else:
        test = chi_squared_test("Homogeneity", fit.x2, fit.df)
    rows = [(int(part.cases), part.mean, part.variance) for part in parts.values()]
    summary = pd.DataFrame(rows, table.variables[0].pandas_index, ["cases", "mean", "variance"])
    whole = Table(totals, {name: values.tolist()})
    by_family = None if family is None else _shared_parameters(family, whole, list(parts.values()))
    claim = "the samples come from one distribution"
    model = "one distribution for all samples"
    return SampleComparison(table, fit.expected, fit.df, model, claim, summary, test, by_family)


def _read_samples(
    samples: Sequence[Any], data: Any, by: Any, weights: Any
) -> tuple[str, dict[Any, CountSample], float]:
    """What the samples differ in, the samples by name, and the number of cases left out."""
    if by is not None:
        source = read_counts(samples[0], data, by, weights) if len(samples) == 1 else None
        if source is None or source.ndim != 2:
            raise ValueError("With by=, give one set of counts and one variable that divides it.")
        group, missing = source.names[1], source.missing
        used = np.flatnonzero(source.counts.any(0))
        tables = {(level := source.variables[1].levels[i]): source.select({group: level}) for i in used}
    else:
        named = len(samples) == 1 and isinstance(samples[0], Mapping)
        names = samples if all(isinstance(sample, str) for sample in samples) else range(1, len(samples) + 1)
        given = samples[0] if named else dict(zip(names, samples, strict=True))
        tables = {
            name: sample.source if isinstance(sample, GoodFit) else read_counts(sample, data, None, weights)
            for name, sample in given.items()
        }
        group, missing = "Sample", sum(table.missing for table in tables.values())
    if len(tables) < 2:
        raise ValueError("Give two or more samples, or one with by= to divide it.")
    return group, {name: sample_of(table) for name, table in tables.items()}, missing


def _shared_parameters(family: str, whole: Table, parts: Sequence[CountSample]) -> HypothesisTest:
    recipe = Recipe(family_named(family), {})
    shared = recipe.fit(whole)
    recipe = replace(recipe, fixed=recipe.held(shared.sample))
    gain = sum(recipe.fit(part.table, part).loglik for part in parts) - shared.loglik
    df = len(shared.estimated) * (len(parts) - 1)
    return chi_squared_test(f"Same {recipe.family.title} parameters", max(2 * gain, 0), df, "G²")
