import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from scipy import stats

import crosstile as ct
from crosstile.stats.inference.max_test import max_cutoffs
from tests.support import assert_readable, long_labelled_table, make_table, skewed_table, tables

JOB, UCB = ct.datasets.job_satisfaction(), ct.datasets.ucb_admissions()


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
@pytest.mark.parametrize(
    "counts", [[[3, 1], [1, 3]], [[0, 5], [6, 2]], [[60, 2], [2, 60]], [[9, 400], [30, 500]]]
)
def test_fisher_agrees_with_scipy(counts, alternative):
    result, odds = (
        ct.fisher(make_table(counts), alternative=alternative),
        stats.contingency.odds_ratio(counts),
    )
    assert result.pvalue == pytest.approx(stats.fisher_exact(counts, alternative).pvalue, rel=1e-8, abs=0)
    found = result.odds_ratio
    wanted = (odds.statistic, *odds.confidence_interval(alternative=alternative))
    assert (found.estimate, found.low, found.high) == pytest.approx(wanted, rel=1e-6)


@pytest.mark.parametrize("n", [10**7, 10**10, 10**14])
def test_fisher_on_huge_counts_meets_the_normal_limit(n):
    table = make_table([[n + 4 * math.isqrt(n), n], [n, n]])
    result = ct.fisher(table)
    limit = ct.chisq(table, correction=True).pvalue
    assert result.pvalue == pytest.approx(limit, rel=2e-3)
    assert 2 * ct.fisher(table, alternative="greater").pvalue == pytest.approx(limit, rel=1e-5)
    assert math.log(result.odds_ratio.high) * math.sqrt(n) == pytest.approx(4 + 2 * 1.96, rel=2e-3)


def test_fisher_with_an_empty_margin_and_refusals():
    result = ct.fisher(make_table([[3, 4], [0, 0]]))
    assert result.pvalue == 1 and "same level of A" in repr(result)
    with pytest.raises(ValueError, match="whole counts"):
        ct.fisher(make_table([[1.5, 2], [3, 4]]))
    with pytest.raises(ValueError, match="one-sided"):
        ct.fisher(JOB, alternative="less")


@pytest.mark.parametrize("model", ["mutual", "conditional", "markov", "[C A]"])
@pytest.mark.parametrize("scale", [1, 10**9])
def test_random_tables_keep_the_margins_and_centre_on_the_fit(model, scale):
    fit = ct.loglinear(make_table((skewed_table(3, 5, 2).counts + 5) * scale), model)
    drawn = np.concatenate(list(fit.random_tables(1000, 1)))
    assert ct.loglinear(make_table(drawn[7]), model).expected.counts == pytest.approx(fit.expected.counts)
    x2 = ((drawn - fit.expected.counts) ** 2 / fit.expected.counts).sum((1, 2, 3))
    assert x2.mean() == pytest.approx(fit.df, rel=0.06)


def test_small_counts_lead_with_an_exact_or_simulated_p():
    small = ct.chisq(make_table([[6, 2], [1, 4]]))
    assert small.headline.pvalue == pytest.approx(0.102564102564) and small.pvalue < 0.06
    assert "10,000 draws" in repr(ct.chisq(JOB))
    assert "Fisher" in repr(ct.chisq(UCB.margin("Admit", "Gender")))
    assert "fractional" in repr(ct.chisq(make_table([[1.5, 2], [3, 4]])))


def test_given_proportions():
    table, wanted = make_table([30, 14, 0]), stats.chisquare([30, 14, 0], [22, 11, 11])
    for proportions in ([2, 1, 1], {"a2": 0.25, "a0": 0.5, "a1": 0.25}):
        result = ct.chisq(table, proportions=proportions)
        assert (result.statistic, result.pvalue) == pytest.approx(tuple(wanted))
    for bad, message in [
        ([0.2, 0.2, 0.2], "sum to 0.6"),
        ({"a0": 1}, "leave out a1"),
        ([1, 0, 1], "refuted"),
    ]:
        with pytest.raises(ValueError, match=message):
            ct.chisq(table, proportions=bad)


def test_somers_d_agrees_with_scipy():
    result = ct.association(JOB)
    assert result.somers_d == pytest.approx(stats.somersd(JOB.counts).statistic)
    assert result.somers_d_rows == pytest.approx(stats.somersd(JOB.counts.T).statistic)


def test_alphabetical_order_is_never_taken_as_a_scale():
    table = ct.table({"x": ["low", "mid", "high"] * 4, "y": [0, 1] * 6}, "x", "y")
    assert math.isnan(ct.association(table).gamma) and "reorder" in ct.cmh(table).correlation.reason
    assert ct.cmh(table, scores={"x": {"low": 0, "mid": 1, "high": 5}}).correlation.defined
    with pytest.raises(ValueError, match="alphabetical"):
        ct.linear_by_linear(table)


def test_cmh_ignores_strata_that_tell_nothing_and_has_no_correction():
    padded = np.dstack([UCB.counts, [[1, 0], [0, 0]], [[0, 0], [0, 0]]])
    result = ct.cmh(make_table(padded))
    assert (result.statistic, result.skipped) == pytest.approx((1.52460666044, 2))
    once, twice = ct.cmh(JOB), ct.cmh(make_table(np.dstack([JOB.counts] * 2)))
    assert [t.statistic for t in twice.tests] == pytest.approx([2 * t.statistic for t in once.tests])


def test_associations_skip_in_the_open_and_do_not_flatter_many_levels():
    random = np.random.default_rng(0)
    a = random.integers(0, 2, 600)
    frame = pd.DataFrame({"a": a, "b": a ^ (random.random(600) < 0.35), "x": random.random(600), "one": 1})
    frame = frame.assign(many=random.integers(0, 150, 600).astype(str), id=[f"r{i}" for i in range(600)])
    frame.loc[:9, "many"] = None
    result = ct.associations(frame)
    assert list(result.skipped) == ["x", "one", "id"] and "up to 10 cases" in repr(result)
    assert result.pairs.loc[0, ["first", "second"]].tolist() == ["a", "b"]
    assert result.matrix.loc["b", "a"] == result.pairs.corrected_v[0]
    for pair in ct.associations(frame, "a", "many", "id").pairs.itertuples():
        assert pair.statistic == pytest.approx(ct.chisq(ct.table(frame, pair.first, pair.second)).statistic)
    weighted = ct.associations(UCB.to_frame(), weights="Freq").pairs
    assert weighted.statistic.tolist() == pytest.approx(ct.associations(UCB).pairs.statistic.tolist())


def test_max_test_and_its_cutoffs():
    result = ct.max_test(UCB, by="Dept")
    assert result.pvalue < 0.01 and result.cutoffs[0] < result.cutoffs[1] < result.statistic
    assert max_cutoffs(result.fit) == result.cutoffs
    with pytest.raises(ValueError, match="closed form"):
        max_cutoffs(ct.loglinear(UCB, "all pairs"))


@settings(max_examples=25, deadline=None)
@given(tables(2, 2))
def test_every_table_gets_a_report(table):
    few = {"draws": 50}
    for result in (ct.chisq(table, **few), ct.fisher(table, **few), ct.max_test(table, **few), ct.cmh(table)):
        assert "nan" not in repr(pickle.loads(pickle.dumps(result))) and len(result.to_frame())
    assert "nan" not in repr(ct.association(table))


@pytest.mark.parametrize("method", [ct.fisher, ct.cmh, ct.max_test, ct.association, ct.linear_by_linear])
def test_pictures_are_readable(method):
    assert_readable(method(long_labelled_table(3, 4)).plot())


def test_pairs_that_cannot_be_measured_are_not_called_unassociated():
    report = repr(ct.associations(make_table(np.array([[[0.4], [0]], [[0], [0.5]]]))))
    assert "none has enough cases" in report
    assert "To use a skipped column" not in report
