import math
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats

import crosstile as ct
from crosstile.stats.counts.families import FAMILIES
from tests.support import HOSTILE

FEDERALIST = ct.datasets.federalist()
OTHER_TEXT = ct.Table([135, 71, 36, 17, 8, 4, 1], {"nMay": range(7)})
KICKS = ct.datasets.horse_kicks()
SOME = {"rate": 2.5, "size": 6, "prob": 0.4, "inflation": 0.2, "zero": 0.1}


def test_the_lessons_figures():
    poisson, least = ct.goodfit(FEDERALIST), ct.goodfit(FEDERALIST, method="minchisq")
    assert (poisson.cases, poisson.mean, poisson.variance) == approx((262, 0.6565, 1.0080), abs=5e-5)
    assert (poisson.g2, poisson.df, least.x2) == approx((25.243, 5, 46.868), abs=5e-4)
    assert least.params["rate"] == approx(0.8237, abs=5e-5)
    nbinom = ct.goodfit(FEDERALIST, "nbinom")
    assert nbinom.params == approx({"size": 1.1863, "prob": 0.6438}, abs=5e-5)
    other = ct.goodfit(OTHER_TEXT, "nbinom", params=nbinom.params)
    assert (nbinom.g2, nbinom.df, other.x2, other.g2, other.df) == approx(
        (1.964, 4, 22.418, 19.511, 6), abs=1e-3
    )
    assert "compare_samples" in repr(other)


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_masses_tails_and_moments_agree(family):
    k, params = np.arange(300.0), {name: SOME[name] for name in family.parameters}
    mass = np.exp(family.log_mass(k, params))
    np.testing.assert_allclose(family.tail(k, params), mass[::-1].cumsum()[::-1], atol=1e-12)
    assert family.moments(params) == approx((mass @ k, mass @ k**2 - (mass @ k) ** 2))
    assert family.shares(np.array([0.0, 1, 4]), params) == approx([mass[0], mass[1:4].sum(), mass[4:].sum()])


@pytest.mark.parametrize("size", [0.3, 5, 2000, 1e5])
def test_masses_agree_with_scipy(size):
    k, prob = np.arange(20.0), size / (size + 4)
    found = FAMILIES["nbinom"].log_mass(k, {"size": size, "prob": prob})
    np.testing.assert_allclose(found, stats.nbinom.logpmf(k, size, prob), atol=1e-8)


@pytest.mark.parametrize("method", ["ml", "minchisq"])
@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "binomial"])
def test_no_optimiser_finds_a_better_fit(family, method):
    counts = ct.Table([90, 20, 25, 22, 14, 9, 0, 4, 2, 1], {"x": range(10)})
    fit = ct.goodfit(counts, family, method)

    def loss(values):
        trial = ct.goodfit(counts, family, params=dict(zip(fit.params, values, strict=True)))
        return trial.g2 if method == "ml" else trial.x2

    best = list(fit.params.values())
    found = optimize.minimize(
        loss, np.multiply(best, 0.95), method="L-BFGS-B", bounds=[(v * 0.8, v * 1.05) for v in best]
    )
    assert loss(best) <= found.fun + 1e-6


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([0, 0, 0, 1, 1, 2, 3, 7, 40]), min_size=1, max_size=40))
def test_a_wider_family_never_fits_worse(counts):
    fits = ct.compare_families(counts).fits
    chains = [
        "poisson nbinom zi_nbinom hurdle_nbinom",
        "poisson zi_poisson hurdle_poisson hurdle_nbinom",
        "geometric nbinom",
    ]
    for chain in chains:
        assert np.diff([fits[name].loglik for name in chain.split()]).min() > -1e-5
    for fit in fits.values():
        assert fit.expected.total == approx(len(counts))
    assert fits["nbinom"].fitted_moments[0] == approx(np.mean(counts), rel=1e-4)


def test_intervals_come_from_the_information():
    rate = ct.goodfit(FEDERALIST).estimates["rate"]
    assert rate.se == approx(math.sqrt(rate.estimate / 262), rel=1e-5)
    hurdle = ct.goodfit(FEDERALIST, "hurdle_poisson").estimates["zero"]
    assert hurdle.se == approx(math.sqrt(156 * 106 / 262**3), rel=1e-5)
    assert ct.goodfit(FEDERALIST, "nbinom").estimates["size"].se == approx(0.366, abs=1e-3)


def test_every_form_of_input_gives_the_same_fit():
    deaths, tally = KICKS.deaths, KICKS.deaths.value_counts()
    fits = [
        *map(ct.goodfit, [deaths, list(deaths), deaths.to_numpy(float), pl.Series(list(deaths)), tally]),
        ct.goodfit(deaths.rename("count")),
        ct.goodfit(tally.to_dict()),
        ct.goodfit(tally.index, weights=tally.to_numpy()),
        ct.goodfit(ct.Table(tally, {"x": map(str, tally.index)})),
        ct.goodfit("n", data=KICKS.rename(columns={"deaths": "n"})),
        ct.goodfit("deaths", data=tally.reset_index(), weights="count"),
        ct.goodfit(deaths, by=KICKS.corps),
        ct.goodfit(ct.table(KICKS, "year", "deaths")),
        pickle.loads(pickle.dumps(ct.goodfit("deaths", data=KICKS, by="corps"))),
    ]
    assert {(round(fit.params["rate"], 9), fit.df, round(fit.g2, 9)) for fit in fits} == {
        (0.7, 3, round(fits[0].g2, 9))
    }


def test_strata_are_refitted():
    fit = ct.goodfit("deaths", data=KICKS, by="corps")
    assert fit.by_stratum["rate"].to_dict() == approx(
        KICKS.groupby("corps", observed=True).deaths.mean().to_dict()
    )
    assert ct.goodfit(KICKS.groupby("corps", observed=True).deaths.sum()).mean == 14
    assert fit.select(corps="G").params == approx({"rate": 0.8})


def test_missing_values_and_names_are_reported():
    fit = ct.goodfit(pd.Series([0, 1, None, 2, 2], name=HOSTILE))
    assert "missing values: 1 case" in repr(fit)
    assert "<b onclick" not in fit._repr_html_()


def test_one_open_last_bin_serves_x2_and_the_residuals():
    fit = ct.goodfit(FEDERALIST)
    assert fit.table.variables[0].labels[-1] == "6+"
    assert fit.expected.counts[-1] == approx(262 * stats.poisson.sf(5, fit.mean))
    assert fit.x2 == approx((fit.residuals.values**2).sum())
    observed, expected = fit.table.counts, fit.expected.counts
    assert (fit.deviance_residuals.values**2).sum() == approx(2 * observed @ np.log(observed / expected))
    assert fit.leverage().sum() == approx(2)


def test_df_counts_every_bin_by_either_method():
    gappy = [0, 0, 1, 1, 1, 2, 6]
    assert ct.goodfit(gappy).df == ct.goodfit(gappy, method="minchisq").df == 5
    fit = ct.goodfit(ct.Table([5, 20, 30, 22, 9], {"x": range(5)}), "binomial", "minchisq", {"size": 8})
    assert (fit.df, fit.x2) == approx((7, 4.515822))  # As in R.


def test_without_df_there_is_no_test():
    fit = ct.goodfit([0, 1, 1, 0])
    assert fit.df == 0 and math.isnan(fit.pvalue) and "cannot be tested" in repr(fit)


def test_the_headline_says_where_it_comes_from():
    assert ct.goodfit(KICKS.deaths).pvalue == ct.goodfit(KICKS.deaths).likelihood_ratio_test.pvalue
    pooled = ct.goodfit(FEDERALIST, "nbinom")
    expected = np.add.reduceat(pooled.expected.counts, range(5))
    assert pooled.pvalue == approx(stats.chisquare([156, 63, 29, 8, 6], expected, ddof=2).pvalue)
    assert "pooled" in repr(pooled)
    few = [0, 0, 1, 1, 2, 0, 5, 0]
    assert "bootstrap" in repr(ct.goodfit(few))
    assert ct.goodfit(few).pvalue == ct.goodfit(few).pvalue != ct.goodfit(few, seed=1).pvalue


def test_the_bootstrap_nears_the_chi_square_on_full_bins():
    fit = ct.goodfit(
        np.random.default_rng(2).binomial(4, 0.4, 3000), "binomial", test="bootstrap", draws=4000
    )
    assert fit.pvalue == approx(fit.likelihood_ratio_test.pvalue, abs=0.03)


@pytest.mark.parametrize("prob", [0.6, 0.01])
def test_the_bootstrap_is_uniform_under_the_family(prob):
    samples = np.random.default_rng(0).negative_binomial(1, prob, (60, 20))
    pvalues = [
        ct.goodfit(counts, "nbinom", test="bootstrap", draws=49, seed=i).pvalue
        for i, counts in enumerate(samples)
    ]
    assert np.nanmean(pvalues) == approx(0.5, abs=0.12)


def test_pooling_does_not_hide_an_impossible_count():
    fit = ct.goodfit([*np.random.default_rng(0).poisson(2, 300), 30], params={"rate": 2})
    assert fit.pooled_test.pvalue > 0.05 > fit.pvalue


@pytest.mark.parametrize("family", FAMILIES)
def test_all_zeros_give_the_limit(family):
    fit = ct.goodfit([0] * 9, family)
    assert fit.expected.counts[0] == approx(9) and "limiting fit" in repr(fit)


def test_underdispersed_counts_give_the_poisson_limit():
    counts = [1, 2, 2, 3, 2, 1, 3, 2]
    fit = ct.goodfit(counts, "nbinom")
    assert fit.params == {"size": math.inf, "prob": 1, "rate": 2}
    assert "limiting fit, a Poisson" in repr(fit)
    assert ct.goodfit(counts, "nbinom", params=fit.params).g2 == ct.goodfit(counts).g2


@pytest.mark.parametrize("cases", [19, 200])
@pytest.mark.parametrize("family", FAMILIES)
def test_one_count_of_a_million(family, cases):
    fit = ct.goodfit([*np.random.default_rng(0).poisson(2, cases), 10**6], family, draws=99)
    assert fit.table.size < 12 and fit.pvalue < 0.05


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([1, -2], {}, "-2 .* negative"),
        ([1, 2.5], {}, "2.5 .* fractional"),
        ([], {}, "empty"),
        (ct.Table([0, 0], {"x": [0, 1]}), {}, "empty"),
        (ct.Table([0.5, 2], {"x": [0, 1]}), {}, "frequencies .* fractional"),
        (["a", "b"], {}, "not a number"),
        ([1, math.inf], {}, "limit"),
        (ct.datasets.titanic(), {}, "which of"),
        (KICKS, {}, "Name the column"),
        (KICKS.groupby("year").deaths.sum(), {}, "to_numpy"),
        ([1, 2], {"family": "poison"}, "Did you mean 'poisson'"),
        ([1, 2], {"params": {"lambda": 1}}, "'rate'"),
        ([1, 2], {"params": {"rate": -1}}, "at least 0"),
        ([1, 9], {"family": "binomial", "params": {"size": 5}}, "cannot give 9"),
        ([1, 2], {"draws": 0}, "draws"),
    ],
)
def test_bad_input_is_refused_by_name(counts, options, message):
    with pytest.raises(ValueError, match=message):
        ct.goodfit(counts, **options)


def test_families_are_ranked_by_aic():
    frame = ct.compare_families(FEDERALIST).to_frame()
    assert frame.aic.round(4).is_monotonic_increasing and len(frame) == 8
    assert frame.aic["poisson"] == approx(
        2 - 2 * FEDERALIST.counts @ stats.poisson.logpmf(range(7), 172 / 262)
    )
    assert ct.compare_families(ct.datasets.saxony(), size=12).best.family == "binomial"


def test_two_samples_are_compared_on_pooled_bins():
    result = ct.compare_samples({"first": FEDERALIST, "second": OTHER_TEXT}, family="nbinom")
    assert result.pvalue == approx(
        stats.chi2_contingency([[156, 63, 29, 8, 6], [135, 71, 36, 17, 13]]).pvalue
    )
    apart = sum(ct.goodfit(text, "nbinom").loglik for text in (FEDERALIST, OTHER_TEXT))
    assert result.family_test.statistic == approx(
        2 * (apart - ct.goodfit(FEDERALIST + OTHER_TEXT, "nbinom").loglik)
    )
    assert "second" in repr(pickle.loads(pickle.dumps(result)))


def test_small_samples_are_compared_by_permutation():
    assert ct.compare_samples([0] * 4, [5] * 4).pvalue == approx(2 / 70, abs=0.006)
    assert ct.compare_samples("deaths", data=KICKS, by="corps").test.draws
    assert "cannot be tested" in repr(ct.compare_samples([1, 1], [1]))
    with pytest.raises(ValueError, match="two or more"):
        ct.compare_samples([1, 2])


def test_counts_per_id_or_year_are_not_taken_for_frequencies():
    random = np.random.default_rng(0)
    visits = pd.DataFrame({"user": random.integers(0, 80, 300)})
    yearly = pd.Series(random.poisson(3, 50), pd.Index(range(1950, 2000), name="year"), name="count")
    for series in (visits.user.value_counts(), visits.groupby("user").size(), yearly):
        with pytest.raises(ValueError, match="could hold counts, or the frequencies"):
            ct.goodfit(series)
    counts = pd.Series(random.negative_binomial(2, 0.1, 500))
    fit = ct.goodfit(counts.value_counts())
    assert fit.mean == approx(counts.mean())
    assert "read as the frequencies" in repr(fit)
    assert ct.goodfit(counts.astype("category").value_counts()).mean == approx(counts.mean())


def test_strata_and_weights_in_another_order_are_refused():
    for beside in ({"by": KICKS.corps[::-1]}, {"weights": KICKS.deaths[::-1]}):
        with pytest.raises(ValueError, match="indexes of the counts and"):
            ct.goodfit(KICKS.deaths, **beside)
    with pytest.raises(TypeError, match="by= is the name of a column"):
        ct.goodfit("deaths", data=KICKS, by=KICKS.corps)


def test_too_many_distinct_counts_get_advice_that_applies():
    with pytest.raises(ValueError, match=r"100,000 distinct values.*larger units"):
        ct.goodfit(np.arange(100_001))
