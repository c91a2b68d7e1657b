import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

import crosstile as ct
from crosstile.stats.classifiers.subgroups import Subgroups

WOMEN = ct.datasets.pima()
CASES = st.lists(st.tuples(st.booleans(), st.integers(0, 6), st.integers(0, 3)), max_size=30).map(
    lambda rows: np.array([*rows, (0, 2, 2), (1, 3, 2)]).T
)


def of(score, **options):
    return ct.roc("type", score, data=WOMEN, positive="Yes", **options)


@pytest.fixture(scope="module")
def lesson():
    train, test = WOMEN[WOMEN.split == "train"], WOMEN[WOMEN.split == "test"]
    model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(
        train[["glu", "ped"]], train.type
    )
    return ct.roc(test.type, model.predict_proba(test[["glu", "ped"]]), positive="Yes")


def test_the_figures_of_the_pima_lesson(lesson):
    result, best = lesson.confusion(0.5), lesson.best
    assert result.table.counts.tolist() == [[205, 18], [50, 59]]
    figures = [result.metrics[name] for name in ("accuracy", "accuracy_low", "accuracy_high", "kappa", "f1")]
    assert figures == approx([0.7952, 0.7477, 0.8373, 0.4979, 0.6344], abs=5e-5)
    assert (result.nir_test.pvalue, result.mcnemar.pvalue) == approx((4.282e-07, 0.0001704), rel=1e-3)
    assert (lesson.auc, best.tpr, best.fpr) == approx((0.8245, 0.862, 0.359), abs=5e-4)
    assert best.threshold == approx(0.22864992, abs=1e-7)


def test_the_threshold_as_shown_gives_the_same_matrix(lesson):
    assert "0.2286" in repr(lesson) and "0.2286" in repr(lesson.best)
    assert lesson.at(0.2286).tp == lesson.best.tp > lesson.at(0.23).tp
    close = ct.roc([0, 0, 1], [0.1, 0.123456788, 0.123456789])
    assert close.best.shown == 0.123456789


def test_lift_and_phi_of_the_lesson():
    result = ct.confusion([1, 0, 1, 0], [1, 1, 0, 0], weights=[41, 21, 16, 13])
    assert (result.metrics.lift, result.metrics.phi) == approx((1.06, 0.11), abs=0.005)


@given(CASES)
def test_agrees_with_scikit_learn_and_with_repeated_rows(cases):
    y, score, weights = cases
    result = ct.roc(y, score, weights=weights)
    y, score = y.repeat(weights), score.repeat(weights)
    assert result.auc == approx(metrics.roc_auc_score(y, score))
    assert result.average_precision == approx(metrics.average_precision_score(y, score))
    curve = np.column_stack(metrics.roc_curve(y, score, drop_intermediate=False))
    assert result.to_frame()[["fpr", "tpr", "threshold"]].to_numpy() == approx(curve)
    assert result.best.youden == approx((curve[:, 1] - curve[:, 0]).max())
    wins = np.sign(score[y == 1, None] - score[y == 0]) / 2 + 0.5
    variance = sum(part.var(ddof=1) / len(part) for part in (wins.mean(0), wins.mean(1)))
    assert result.area.se**2 == approx(variance) == ct.roc(y, score).area.se ** 2


@given(CASES, st.sampled_from([0.1, 1, 2.5, 40]))
def test_no_cut_is_cheaper_than_the_best_by_cost(cases, ratio):
    result = ct.roc(cases[0], cases[1], weights=cases[2])
    best = result.best_by_cost(ratio)
    assert best.cost == approx(min(result.at(cut, ratio).cost for cut in range(8)))
    assert result.confusion(best, costs=ratio).metrics.expected_cost == approx(best.cost)


def test_even_prevalence_and_costs_give_youdens_cut():
    result = of("glu")
    best = result.best_by_cost(prevalence=0.5)
    assert (best.threshold, best.cost) == approx((result.best.threshold, (1 - result.best.youden) / 2))


def test_paired_comparison_matches_proc():
    result = of("glu").compare(of("bmi"))
    assert (result.statistic, result.pvalue) == approx((3.7869505, 0.000152507467), rel=1e-8)
    assert of("glu").compare(of(WOMEN.glu * 2)).pvalue == 1


def test_comparison_uses_the_rows_that_both_scores_have():
    gappy = of(WOMEN.bmi.where(WOMEN.index >= 20))
    rest = [ct.roc("type", x, data=WOMEN[20:], positive="Yes") for x in ("glu", "bmi")]
    result = of("glu").compare(gappy)
    assert result.statistic == approx(rest[0].compare(rest[1]).statistic)
    assert result.curves[0].source.totals.missing == 20
    with pytest.raises(ValueError, match="same cases"):
        of("glu").compare(rest[0])
    with pytest.raises(ValueError, match="positive class"):
        of("glu").compare(ct.roc("type", "bmi", data=WOMEN, positive="No"))


def test_a_backward_score_is_not_flipped():
    result = of(-WOMEN.glu)
    assert result.auc == approx(1 - of("glu").auc)
    assert "worse than chance" in repr(result) and "worse than chance" not in repr(of("glu"))


def test_the_first_class_can_be_positive():
    result = ct.roc(["bad", "bad", "good"], [3, 1, 2], positive="bad")
    assert result.confusion(2.5).table.counts.tolist() == [[1, 1], [0, 1]]
    assert result.confusion(2.5).metrics.recall == 0.5


def test_a_float32_score_reaches_the_cut_that_it_prints_as():
    result = ct.roc([0, 1], np.float32([0.1, 0.7]))
    assert result.best.shown == 0.7
    assert result.at(0.7).tp == result.confusion(0.7).metrics.tp == result.at(result.best.shown).tp == 1


def test_a_score_per_class():
    random = np.random.default_rng(0)
    names = np.array(["c10", "c2", "c9"])
    codes = random.integers(0, 3, 200)
    scores = random.random((200, 3)) + 0.4 * np.eye(3)[codes]
    scores /= scores.sum(1, keepdims=True)
    y = names[codes]
    for result in (
        ct.roc(y, scores),
        ct.roc(y, scores.tolist()),
        ct.roc(y, pd.DataFrame(scores, columns=names).iloc[:, ::-1]),
        ct.roc(y, pl.DataFrame(scores, schema=list(names))),
        ct.roc(y, scores[:, ::-1], classes=names[::-1]),
    ):
        assert result.auc == approx(metrics.roc_auc_score(y, scores, multi_class="ovr"))
        assert result.weighted_auc == approx(
            metrics.roc_auc_score(y, scores, multi_class="ovr", average="weighted")
        )
        assert result["c2"].auc == approx(ct.roc(y, scores, positive="c2").auc)
        assert result.confusion().metrics.accuracy == approx((scores.argmax(1) == codes).mean())
    absent = ct.roc(y[codes < 2], scores[codes < 2], classes=names)
    assert np.isnan(absent["c9"].auc) and "leave such classes out" in repr(absent)


def test_calibration_and_gains(lesson):
    observed, predicted = calibration_curve(lesson.is_positive, lesson.scores, n_bins=5)
    frame = lesson.calibration(np.linspace(0, 1, 6))
    assert approx(np.array([observed, predicted])) == frame[["observed", "predicted"]].to_numpy().T
    assert lesson.brier == approx(metrics.brier_score_loss(lesson.is_positive, lesson.scores))
    top = lesson.is_positive[np.argsort(-lesson.scores)[:83]]
    assert lesson.gains(4)["gain"].iloc[[0, -1]].tolist() == approx([top.sum() / 109, 1])
    assert ct.roc([0, 1, 0, 1], [1] * 4).gains(3)["lift"].tolist() == approx([1] * 3)


def test_strata_and_what_is_undefined():
    result = ct.roc([0, 1, 0, 0, 1, None], [1, 2, 3, 4, np.nan, 5], by=list("aabbba"))
    assert result.by_stratum["auc"].tolist() == approx([1, np.nan], nan_ok=True)
    assert np.isnan(result.auc_ci).all() and result.source.totals.missing == 2
    alone = ct.roc([0, 0], [0.2, 0.6])
    assert "no positive cases" in repr(alone) and "undefined" in repr(alone.best)
    assert alone.confusion(0.5).table.counts.tolist() == [[1, 1], [0, 0]]


def test_results_pickle_and_do_not_follow_later_edits():
    y, score = np.array([0, 1, 0, 1]), np.array([0.1, 0.4, 0.5, 0.9])
    result = ct.roc(y, score)
    y[:], score[:] = 0, 0
    assert pickle.loads(pickle.dumps(result)).auc == result.auc == 0.75


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ct.roc(["a", "b"], [1, 2]), "positive="),
        (lambda: ct.roc([0, 1], [1, 2], positive=2), "Unknown positive class"),
        (lambda: ct.roc([0, 1], [1, 2, 3]), "different lengths"),
        (lambda: ct.roc([0, 1], ["x", "y"]), "must hold numbers"),
        (lambda: ct.roc([0, 1], [1, np.inf]), "infinite"),
        (lambda: ct.roc([0, 1, 2], np.ones((3, 2))), "classes="),
        (lambda: of(["glu", "bmi"]), "several models"),
        (lambda: of("glu").calibration(), "needs probabilities"),
        (lambda: of("glu").confusion(np.nan), "threshold is a number"),
        (lambda: of("glu").best_by_cost(0), "above 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_report_owns_up_to_ties_and_to_an_interval_without_width():
    apart, tied = (" ".join(repr(ct.roc([0, 0, 1, 1], s)).split()) for s in ([1, 2, 3, 4], [1, 2, 2, 3]))
    assert "no width" in apart and "no width" not in tied
    assert "a tie counts as half" in tied and "a tie counts as half" not in apart


def test_fractional_weights_stay_so_when_each_class_has_a_whole_total():
    actual, score, weights = [0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9], [1.5, 0.5, 1.5, 0.5]
    result = ct.roc(actual, score, weights=weights)
    assert result.auc == approx(metrics.roc_auc_score(actual, score, sample_weight=weights))
    assert result.confusion(0.5).table.counts.tolist() == [[1.5, 0.5], [1.5, 0.5]]
    assert "taken as frequencies" in repr(result)


def test_a_subgroup_keeps_fractional_counts_that_add_up_to_whole_ones():
    result = ct.confusion([0, 0, 1, 1], [0, 0, 1, 1], by={"g": list("abab")}, weights=[1.5, 0.5] * 2)
    assert Subgroups(result).counts((("g", (0,)),), None).tolist() == [[1.5, 0], [0, 1.5]]


def test_labels_given_as_scores_are_pointed_out():
    assert "predict_proba" in repr(ct.roc([0, 0, 1, 1], [0, 1, 1, 1]))
    assert "predict_proba" not in repr(ct.roc([0, 0, 1, 1], [0, 0.5, 1, 1]))


def test_features_that_were_not_fetched_from_a_lazy_frame_are_named():
    lazy = pl.LazyFrame({"y": [0, 1, 0, 1], "score": [0.1, 0.7, 0.4, 0.9], "site": list("abab")})
    with pytest.raises(ValueError, match="collect the frame first"):
        ct.roc("y", "score", data=lazy).explore(features=["site"])
