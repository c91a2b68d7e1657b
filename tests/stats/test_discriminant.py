import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import crosstile as ct
from tests.measured import SEPALS, clouds, iris, two_irises

KINDS = ["linear", "quadratic"]
PRIORS = {"setosa": 0.2, "versicolor": 0.5, "virginica": 0.3}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("linear", [0.4751856, 0.7320163, 0.5308490]), ("quadratic", [0.4499208, 0.7670039, 0.5143465])],
)
def test_the_posteriors_of_the_lesson(kind, expected):
    rule = ct.discriminant(two_irises(), "species", SEPALS, kind, {"versicolor": 0.8, "virginica": 0.2})
    assert_allclose(rule.posterior["versicolor"].iloc[:3], expected, atol=1e-7)
    assert rule.posterior.index[0] == 50


@pytest.mark.parametrize(
    ("kind", "apparent", "left_out"),
    [
        ("linear", [0.3610885069, 0.2181340728, 0.8179241188], [0.2642275665, 0.1551384311, 0.8607444233]),
        ("quadratic", [0.4574542437, 0.2332464211, 0.7184944207], [0.2431965283, 0.1134909429, 0.7664551645]),
    ],
)
def test_three_classes_as_in_mass(kind, apparent, left_out):
    rule = ct.discriminant(iris(), "species", kind=kind, priors=PRIORS)
    assert_allclose(rule.posterior.loc[[70, 83, 133], "versicolor"], apparent, atol=1e-9)
    assert_allclose(rule.loo_posterior.loc[[70, 83, 133], "versicolor"], left_out, atol=1e-9)


def test_the_cuts_and_errors_of_the_lesson():
    one = ct.discriminant(two_irises(), "species", SEPALS[0])
    moved = one.with_priors({"versicolor": 0.8})
    assert_allclose([*one.cuts, *moved.cuts], [6.262, 6.975], atol=5e-4)
    assert moved.confusion.table.counts.tolist() == [[49, 1], [38, 12]]
    rules = [ct.discriminant(two_irises(), "species", SEPALS, kind) for kind in KINDS]
    assert [(rule.error, rule.loo_error) for rule in rules] == [(0.25, 0.27), (0.29, 0.32)]


def test_axes_as_in_mass_up_to_sign():
    rule = ct.discriminant(iris(), "species", priors=PRIORS)
    assert_allclose(rule.scaling["LD1"], [-0.829275404, -1.525866492, 2.197494004, 2.821711475])
    assert_allclose(rule.explained, [0.98545466962, 0.01454533038])
    assert_allclose(rule.scores.iloc[0], [-9.1856409316, -0.5039904594])


@settings(max_examples=10, deadline=None)
@given(st.sampled_from(KINDS), st.integers(1, 3), st.integers(2, 3), st.integers(0, 99))
def test_the_closed_form_equals_refitting(kind, features, classes, seed):
    data = clouds(7 * classes, features, classes, seed)
    rule = ct.discriminant(data, "group", kind=kind)
    refits = [
        ct.discriminant(data.drop(i), "group", kind=kind, priors=rule.priors).predict_proba(data.loc[[i]])
        for i in data.index
    ]
    assert_allclose(rule.loo_posterior, pd.concat(refits), atol=1e-8)


@pytest.mark.parametrize("kind", KINDS)
def test_units_do_not_matter(kind):
    data = clouds(60, 3, 3)
    moved = data.assign(x0=data["x0"] * 1e-12, x1=data["x1"] * 1e12, x2=data["x2"] + 1e7)
    first, second = (ct.discriminant(each, "group", kind=kind) for each in (data, moved))
    assert_allclose(first.loo_posterior, second.loo_posterior, atol=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_the_two_likeliest_classes_tie_at_each_cut(kind):
    rule = ct.discriminant(iris(), "species", "sepal width (cm)", kind, PRIORS)
    shares = np.sort(rule.predict_proba({"sepal width (cm)": rule.cuts}), axis=1)
    assert_allclose(shares[:, -1], shares[:, -2])


def test_the_matrices_count_the_predictions():
    data = two_irises()
    rule = ct.discriminant(data, "species", SEPALS, priors={"versicolor": 0.8}, positive="virginica")
    counted = ct.confusion(data["species"], rule.predict(data), positive="virginica")
    assert rule.confusion.table.counts.tolist() == counted.table.counts.tolist()
    assert rule.confusion.metrics.sensitivity == counted.metrics.sensitivity
    frame = rule.to_frame()
    assert rule.loo_error == (frame["actual"] != frame["loo_predicted"]).mean()
    assert pickle.loads(pickle.dumps(rule)).error == rule.error
    assert "Leave-one-out" in rule._repr_html_() and "misclassifies 39 of the 100" in repr(rule)


def test_missing_values_are_left_out_and_stated():
    data = iris()
    data.loc[0, SEPALS[0]], data.loc[1, SEPALS[1]], data.loc[2, "species"] = np.nan, np.inf, None
    rule = ct.discriminant(data, "species", SEPALS)
    assert len(rule.posterior) == 147 and rule.confusion.table.missing == 3
    assert "Left out 3 rows" in repr(rule)
    assert rule.predict(data).isna().tolist()[:3] == [True, True, False]


def test_other_frames_and_unused_levels():
    data = iris().astype({"species": "category"}).iloc[50:]
    rule = ct.discriminant(data, "species")
    assert rule.classes.levels == ("versicolor", "virginica")
    other = ct.discriminant(pl.DataFrame(two_irises().to_dict("list")), "species")
    assert_allclose(rule.posterior, other.posterior)


def test_a_class_of_one_is_missed_when_left_out():
    data = iris().iloc[:101]
    rule = ct.discriminant(data, "species", SEPALS, priors="equal")
    refit = ct.discriminant(data.iloc[:100], "species", SEPALS, priors="equal").predict_proba(data.iloc[100:])
    assert_allclose(rule.loo_posterior.iloc[-1], [*refit.iloc[0], 0], atol=1e-12)


def test_a_case_that_cannot_be_left_out_makes_the_error_undefined():
    rule = ct.discriminant(two_irises().assign(flag=[1] + [0] * 99), "species")
    assert np.isnan(rule.loo_error) and rule.loo_confusion.table.total == 99
    assert "1 case cannot be left out" in repr(rule)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda d: d.assign(total=d[SEPALS].sum(axis=1)), {}, r"singular.*'sepal width \(cm\)' and 'total'"),
        (lambda d: d.assign(flat=0.1), {}, "no variation in 'flat'"),
        (lambda d: d.iloc[:103], {"kind": "quadratic"}, "class 'virginica' is singular: it has 3 cases"),
        (lambda d: d.iloc[48:52], {}, "at least 6 cases"),
        (lambda d: d.iloc[:50], {}, "have 1"),
        (lambda d: d.iloc[:0], {}, "no rows"),
        (lambda d: d.assign(gap=np.nan), {}, "Every row has a missing.*'gap'"),
        (lambda d: d.assign(word="a"), {"features": "word"}, "must hold numbers"),
        (lambda d: d, {"features": ["species"]}, "cannot be a feature"),
        (lambda d: d, {"kind": "lda"}, "Unknown kind"),
        (lambda d: d, {"priors": {"setossa": 0.5}}, "Did you mean 'setosa'"),
        (lambda d: d, {"priors": {"setosa": 0}}, "above 0"),
        (lambda d: d, {"priors": {"setosa": 0.5, "virginica": 0.5}}, "leaves none"),
        (lambda d: d, {"priors": dict.fromkeys(PRIORS, 0.5)}, "add up to 1.5"),
        (lambda d: d, {"priors": [0.2, 0.5, 0.3]}, "by class name"),
    ],
)
def test_bad_input_names_its_cause(change, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ct.discriminant(change(iris()), "species", **options)


def test_predicting_needs_the_features():
    with pytest.raises(ValueError, match="Unknown column: 'sepal width"):
        ct.discriminant(iris(), "species", SEPALS).predict(iris()[SEPALS[:1]])
