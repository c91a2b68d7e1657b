import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import crosstile as ct
from benchmarks.slice_simulation import PLANTED, features, search
from crosstile.stats.classifiers.slice_search import log_upper_tail


@pytest.mark.parametrize(("everyone", "errors"), [(12, 11), (50, 3), (2_000, 400), (10**6, 10**5)])
def test_tails_match_scipy(everyone, errors):
    random = np.random.default_rng(0)
    n = random.integers(1, everyone, 200)
    x = np.minimum(n * errors // everyone + random.integers(1, 60, 200), np.minimum(n, errors))
    ours = np.exp(log_upper_tail(x.astype(float), n.astype(float), errors, everyone))
    assert ours == approx(stats.hypergeom.sf(x - 1, everyone, errors, n), rel=1e-6, abs=1e-300)


@pytest.mark.parametrize(("errors", "min_size"), [(0.2, 30), (0.01, 3)])
def test_noise_seldom_gives_a_finding(errors, min_size):
    assert sum(search(seed, 600, errors, min_size=min_size).pvalue < 0.05 for seed in range(100)) <= 5


def test_a_planted_slice_comes_first():
    results = [search(seed, 3_000, 0.1, 0.4) for seed in range(10)]
    assert all(result.findings["slice"][0] == PLANTED for result in results)
    assert all(result.features.index[0] == "site" for result in results)


@pytest.mark.parametrize("rate", ["error_rate", "recall", "fpr", "precision", "false_omission_rate"])
def test_each_slice_agrees_with_its_rows(rate):
    random = np.random.default_rng(1)
    frame = features(random, 1_500).assign(y=random.integers(0, 2, 1_500), w=random.integers(0, 3, 1_500))
    frame["p"] = np.where(random.random(1_500) < 0.02, np.nan, random.integers(0, 2, 1_500))
    result = ct.error_slices("y", "p", data=frame, rate=rate, weights="w")
    assert set(result.features.index) == set(frame) - {"y", "p", "w"}
    for rank, each in enumerate(result.ranked[:8]):
        inside = result.rows(rank)
        own, rest = (ct.confusion("y", "p", data=d, weights="w") for d in (inside, frame.drop(inside.index)))
        assert own.table == result.confusion(rank).table and each.n >= 30
        assert (each.rate, each.rest) == approx((own.metrics[result.rate], rest.metrics[result.rate]))
        assert each.pvalue == approx(min(each.unadjusted_pvalue * result.tested, 1))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


def test_a_feature_with_many_levels():
    random = np.random.default_rng(2)
    shop, late = random.integers(0, 150, 30_000).astype(str), random.random(30_000) < 0.5
    shop[:600] = "7"
    wrong = random.random(30_000) < np.where((shop == "7") & late, 0.6, 0.05)
    result = ct.error_slices(np.zeros(30_000, bool), wrong, {"shop": shop, "late": late})
    assert result.ranked[0].levels == {"shop": ["7"], "late": [True]}


def test_nothing_to_find():
    perfect = ct.error_slices([0, 1] * 50, [0, 1] * 50, {"x": list("ab") * 50})
    assert perfect.pvalue == 1 and perfect.findings.empty and "None of the 2 slices" in repr(perfect)
    tiny = ct.error_slices([0, 1], [1, 1], {"x": ["a", "b"]})
    assert np.isnan(tiny.pvalue) and "Lower min_size" in tiny._repr_html_()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rate": "kappa"}, "Unknown error rate"),
        ({"rate": "fnr"}, "positive="),
        ({"weights": [0.5, 1]}, "whole weights"),
        ({"min_size": 0}, "min_size"),
        ({"depth": 3}, "depth"),
    ],
)
def test_bad_settings(options, cause):
    with pytest.raises(ValueError, match=cause):
        ct.error_slices(["a", "b"], ["a", "a"], {"x": [1, 2]}, **options)
