import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics

import crosstile as ct
from crosstile.stats.classifiers.predictions import read_predictions

CLASSES = ["bad", "good"]
CREDIT = ct.Table(
    np.reshape([[26, 13, 16, 35], [8, 14, 11, 33], [0, 2, 1, 16], [0, 13, 0, 101]], (4, 2, 2)),
    {"chk": ["A11", "A12", "A13", "A14"], "rating": CLASSES, "predicted": CLASSES},
)


def credit(data=CREDIT, **options):
    return ct.confusion("rating", "predicted", data=data, **{"positive": "bad"} | options)


def of_counts(counts, **options):
    classes = range(len(counts))
    return ct.confusion("a", "p", data=ct.Table(counts, {"a": classes, "p": classes}), **options)


def test_the_credit_lesson():
    result = credit(by="chk")
    m = result.metrics
    assert (m.tp, m.fn, m.fp, m.tn) == (34, 42, 28, 185)
    assert [m.accuracy, m.fnr, m.false_omission_rate] == approx([0.7578, 0.5526, 0.1850], abs=5e-5)
    assert [m.no_information_rate, m.nir_pvalue] == approx([0.737, 0.233], abs=5e-4)
    assert result.by_stratum.accuracy.tolist() == approx([0.6778, 0.6212, 0.8421, 0.8860], abs=5e-5)
    assert result.odds_ratios.log.values[3] == approx(2.02, abs=5e-3)
    never_bad = result.by_stratum.loc["A14"]
    assert never_bad.fnr == 1 and np.isnan([never_bad.ppv, never_bad.log_odds_ratio, never_bad.mcc]).all()
    assert result.select(chk="A14").estimate("precision").reason == "no case is predicted bad"


def test_lift_and_phi():
    m = of_counts([[13, 21], [16, 41]]).metrics
    assert (m.lift, m.phi) == approx((1.06, 0.11), abs=5e-3)


def test_synonyms():
    m = credit().metrics
    assert m.recall == m["TPR"] == m["true positive rate"] == m.sensitivity
    assert (m.precision_low, m.recall_macro) == (m.ppv_low, m.macro_sensitivity)
    with pytest.raises(AttributeError, match="Did you mean 'accuracy'"):
        _ = m.acuracy


@pytest.mark.parametrize("classes", [2, 5])
def test_weighted_figures_match_scikit_learn(classes):
    random = np.random.default_rng(classes)
    actual, other = random.integers(0, classes, (2, 400))
    predicted, weights = np.where(random.random(400) < 0.5, actual, other), random.random(400)
    m, pair = ct.confusion(actual, predicted, weights=weights).metrics, (actual, predicted)
    assert m.mcc == approx(metrics.matthews_corrcoef(*pair, sample_weight=weights))
    assert m.balanced_accuracy == approx(metrics.balanced_accuracy_score(*pair, sample_weight=weights))
    for kind in ("macro", "weighted", "micro"):
        theirs = metrics.precision_recall_fscore_support(*pair, average=kind, sample_weight=weights)
        assert [m[f"{kind}_{name}"] for name in ("precision", "recall", "f1")] == approx(theirs[:3])
    assert np.isnan(m.nir_pvalue)


@given(st.lists(st.sampled_from([0, 0, 1, 3, 50]), min_size=9, max_size=9).filter(any), st.booleans())
def test_intervals_hold_their_estimates_and_undefined_figures_have_reasons(counts, known):
    result = of_counts(np.reshape(counts, (3, 3)), positive=1, prevalence=0.1 if known else None)
    frame = result.to_frame().dropna()
    assert (frame.low <= frame.estimate + 1e-12).all() and (frame.estimate <= frame.high + 1e-12).all()
    assert result.metrics.accuracy + result.metrics.error_rate == approx(1)
    assert result.by_class[["tp", "fn", "fp", "tn"]].sum(axis=1).eq(sum(counts)).all()
    assert "nan" not in repr(result).replace("Discriminant", "")


def test_a_given_prevalence_changes_the_predictive_values():
    m, seen = credit(prevalence=0.05).metrics, credit().metrics
    hits, alarms = 0.05 * 34 / 76, 0.95 * 28 / 213
    assert (m.ppv, m.prevalence, m.recall) == approx((hits / (hits + alarms), 0.05, seen.recall))
    assert (m.ppv_low, m.npv_high) == approx((1 - m.fdr_high, 1 - m.false_omission_rate_low))
    assert credit(prevalence=76 / 289).metrics.npv == approx(seen.npv)


@pytest.mark.parametrize(
    "costs",
    [5, {"FN": 5, "fp": 1}, [[0, 5], [1, 0]], pd.DataFrame([[0, 1], [5, 0]], CLASSES[::-1], CLASSES[::-1])],
)
def test_costs(costs):
    assert credit(costs=costs).metrics.expected_cost == approx((5 * 42 + 28) / 289)


def test_the_positive_class():
    assert ct.confusion([0, 1, 1], [False, True, False]).metrics.recall == 0.5
    assert ct.confusion([True, True], [1.0, 0.0]).positive is True
    assert ct.confusion([-1, 1], [1, 1]).positive == 1
    unsaid = credit(positive=None)
    assert unsaid.by_class.loc["bad", "recall"] == approx(34 / 76) and "positive=" in repr(unsaid)
    with pytest.raises(KeyError, match="positive="):
        unsaid.metrics["recall"]


def test_absent_classes_keep_their_rows_and_columns():
    result = ct.confusion(list("abcc"), list("abba"))
    assert result.table.counts[:, 2].tolist() == [0, 0, 0]
    assert np.isnan(result.by_class.ppv["c"]) and np.isnan(result.by_class.f1["c"])
    assert result.metrics.macro_f1 == approx((2 / 3 + 2 / 3 + 0) / 3)
    never = ct.confusion([0, 1, 1], [0, 0, 0]).estimate("f1")
    assert np.isnan([never.estimate, never.low, never.high]).all() and "predicted" in never.reason
    assert ct.confusion([0, 0], [0, 0]).table.counts.tolist() == [[2, 0], [0, 0]]
    by = ct.confusion([0, 0, 1, 0], [0, 1, 1, 0], by=list("xxyy")).by_stratum
    assert np.isnan(by.fnr["x"]) and np.isnan(by.balanced_accuracy["x"]) and by.fpr["x"] == 0.5


def sample():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": random.choice(CLASSES, 300), "p": random.choice(CLASSES, 300)})
    frame = frame.assign(x=random.integers(0, 40, 300).astype(float), w=random.integers(1, 4, 300))
    frame.loc[:4, "y"], frame.loc[3:7, "p"], frame.loc[20:22, "x"] = None, None, np.nan
    return frame


@pytest.mark.parametrize("kind", ["pandas", "polars", "lazy", "duckdb", "table"])
def test_every_kind_of_data_gives_the_same_counts(kind):
    frame, options = sample(), {"weights": "w"}
    data = frame if kind == "pandas" else pl.from_pandas(frame)
    if kind == "lazy":
        data = data.lazy()
    elif kind == "duckdb":
        data = pytest.importorskip("duckdb").from_arrow(data.to_arrow())
    elif kind == "table":
        data, options = ct.table(frame, weights="w", missing="level"), {}
    result = ct.confusion("y", "p", data=data, by="x", **options)
    assert result.table == ct.confusion(frame.y, frame.p, by=frame.x, weights=frame.w).table
    assert result.table.missing == frame.w[:8].sum() and "missing values" in repr(result)
    assert result.table.shape == (2, 2, 5) and result.by_stratum.n.iloc[-1] == frame.w[20:23].sum()
    assert ct.error_slices("y", "p", "x", data=data, **options).overall.table == result.matrix


def test_bins():
    frame = sample().dropna()
    for bins, strata in [(False, frame.x.nunique()), (2, 2), ({"x": [0, 5, 10, 39]}, 3)]:
        assert len(ct.confusion("y", "p", data=frame, by=["x"], bins=bins).by_stratum) == strata


def test_rows_keep_their_index_and_pickles_keep_no_rows():
    frame = sample().set_axis(range(600, 0, -2))
    for read in read_predictions("y", "p", data=frame), read_predictions(frame.y, frame.p.to_numpy()):
        wanted = frame.index[(frame.y == "bad") & frame.p.notna()]
        assert read.rows(read.mask([{"y": "bad"}])).index.equals(wanted)
    result = ct.confusion("y", "p", data=frame, by="x")
    copy = pickle.loads(pickle.dumps(result))
    assert copy.source is None and repr(copy) == repr(result)


def test_opposite_effects_in_two_classes_do_not_cancel():
    counts = np.array([[[80, 60], [20, 40]], [[20, 40], [80, 60]]])
    table = ct.Table(counts, {"a": [0, 1], "p": [0, 1], "g": ["x", "y"]})
    test = ct.confusion("a", "p", data=table, by="g").dependence
    parts = [stats.chi2_contingency(layer, correction=False).statistic for layer in counts]
    assert (test.statistic, test.df) == approx((sum(parts), 2)) and test.pvalue < 0.001


def test_a_feature_that_only_shifts_prevalence_is_not_blamed_and_sparse_cells_are_simulated():
    counts = np.array([[[900, 90], [100, 10]], [[40, 400], [60, 600]]])
    table = ct.Table(counts, {"a": [0, 1], "p": [0, 1], "g": ["x", "y"]})
    assert ct.confusion("a", "p", data=table, by="g").dependence.statistic == approx(0)
    sparse = ct.confusion([1] * 8, [1, 1, 1, 0, 1, 0, 0, 0], by=list("xxxxyyyy")).dependence
    assert sparse.draws and sparse.pvalue == approx(34 / 70, abs=0.02)


SCORES = np.linspace(0, 1, 200)


@pytest.mark.parametrize(
    ("actual", "predicted", "options", "cause"),
    [
        ([0, 1, 1], [0, 1], {}, "different lengths"),
        ([0, 1], [0, 1], {"by": ["a"]}, "different lengths"),
        (pd.Series([0, 1], [5, 6]), pd.Series([0, 1]), {}, "indexes .* don't match"),
        (pd.Series([0, 1]), pd.Series([1, 0], [1, 0]), {}, "indexes .* don't match"),
        ("y", pd.Series([0, 1], [1, 0]), {"data": pd.DataFrame({"y": [0, 1]})}, "indexes .* don't match"),
        ([0, 1, 1], [0.2, 0.9, 1.0], {}, "looks like scores"),
        (["a", "b"], [0.2, 0.9], {}, "looks like scores"),
        (SCORES > 0.5, SCORES, {}, "looks like scores"),
        (SCORES, SCORES > 0.5, {}, "looks like scores"),
        (np.arange(200) % 2, np.arange(200), {}, "looks like scores"),
        ([0, 1], np.eye(2), {}, "looks like scores"),
        ([0, 1], ["0", "1"], {}, "different types"),
        (["a", "b"], ["A", "B"], {}, "nothing in common"),
        (["a", "b"], ["a", "b"], {"positive": "B"}, "Unknown positive class: 'B'. Did you mean 'b'"),
        ([], [], {}, "no rows"),
        ([1, None], [None, 1], {}, "No cases are left"),
        ([0, 1], [0, 1], {"weights": [1, -1]}, "negative"),
        ([0, 1], [0, 1], {"prevalence": 5}, "between 0 and 1"),
        ([0, 1], [0, 1], {"costs": [1, 2, 3]}, "2×2 matrix"),
        ("rating", "predicted", {"data": CREDIT.to_frame()}, "looks like counts"),
        ("y", "p", {"data": {"y": pd.Series([0, 1]), "p": pd.Series([0, 1], [1, 0])}}, "don't match"),
        ([0, 1], [0, 1], {"by": {"s": ["u", "v"]}, "bins": {"s": 2}}, "holds no numbers"),
        ("y", "p", {}, "needs data="),
    ],
)
def test_bad_input_names_its_cause(actual, predicted, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        ct.confusion(actual, predicted, **options)


def test_a_nested_list_has_a_row_per_case():
    actual, rows = [0, 1] * 50, [["a", 1], ["b", 2]] * 50
    for by in (rows, [list(column) for column in zip(*rows, strict=True)]):
        features = read_predictions(actual, actual, by=by).by
        assert [feature.variable.levels for feature in features] == [("a", "b"), (1, 2)]
    assert ct.confusion(actual, [[label] for label in actual]).metrics.accuracy == 1
    for arguments, by, cause in [
        ((actual, actual), rows[1:], "'Stratum 1' has 99 and 'Stratum 2' has 99. Give"),
        ((actual, actual), np.zeros((99, 50)), "'Actual' has 100 and 'Stratum 1' has 99. Give"),
        ((actual, actual), [*rows[1:], ["c"]], "differ in length"),
        ((actual, [[0.2, 0.8]] * 100), None, "looks like scores"),
        ((np.eye(2)[actual], actual), None, "one-hot"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ct.confusion(*arguments, by=by)


def test_a_table_alone_is_the_matrix_with_its_strata():
    frame = {"y": [0, 0, 1, 1, 1], "called": [0, 1, 1, 1, 0], "site": list("ababa")}
    whole = ct.confusion("y", "called", data=frame, by="site")
    assert ct.confusion(ct.table(frame, "y", "called", "site")).table == whole.table


def test_swapped_arguments_are_named():
    with pytest.raises(ValueError, match="actual classes come first"):
        ct.roc(np.linspace(0, 1, 100), [0, 1] * 50)


@pytest.mark.parametrize("judge", [ct.confusion, ct.roc, ct.error_slices])
def test_a_frame_given_first_is_pointed_to_its_place(judge):
    frame = pd.DataFrame({"y": [0, 1, 1], "p": [0, 1, 0]})
    with pytest.raises(ValueError, match="name the columns first and pass it as data="):
        judge(frame, "y", "p")
