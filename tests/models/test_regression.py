"""Figures with many digits are from R's lm and glm."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from statsmodels.gam.api import BSplines, GLMGam

import crosstile as ct
from crosstile.drawing.scales import Linear
from crosstile.plots.scatter import Scatter
from crosstile.stats.numeric.overlap import separated_rows
from tests.support import HOSTILE, LONG, assert_readable, words
from tests.widgets.page import move, panels

pytestmark = pytest.mark.filterwarnings(
    "ignore:::statsmodels", "ignore:.*(rank-deficient|converge|separation)"
)

PROSTATE = ct.datasets.prostate()
X, Y = PROSTATE.drop(columns="lpsa"), PROSTATE["lpsa"]
FORMULA = "lpsa ~ " + " + ".join(X)
CARS = ct.datasets.car().assign(ok=lambda cars: (cars["rating"] != "unacc").astype(int))
FEATURES = list(CARS.columns[:6])
FIGURES = ["estimate", "se", "statistic", "pvalue", "low", "high"]
INFLUENCE = ["standardised", "leverage", "cooks"]


def ols(formula=FORMULA, data=PROSTATE, **options):
    return ct.regression(smf.ols(formula, data).fit(), **options)


def logistic(formula, data, **options):
    return ct.regression(smf.glm(formula, data, family=sm.families.Binomial(), **options).fit())


def unpenalised(**options):
    return LogisticRegression(C=np.inf, tol=1e-10, max_iter=5000, **options)


@pytest.fixture(scope="module")
def cars():
    return logistic("ok ~ " + " + ".join(FEATURES), CARS)


@pytest.mark.parametrize(
    "read",
    [
        ols,
        lambda: ct.regression(sm.OLS(Y, sm.add_constant(X)).fit()),
        lambda: ct.regression(smf.glm(FORMULA, PROSTATE).fit()),
        lambda: ct.regression(LinearRegression().fit(X, Y), PROSTATE, "lpsa"),
    ],
)
def test_linear_models_match_lm(read):
    result = pickle.loads(pickle.dumps(read()))
    expected = [0.587021826, 0.0879203033, 6.67674933, 2.11069779e-09, 0.412298699, 0.761744954]
    assert_allclose(result.coefficients[FIGURES].loc["lcavol"], expected, 1e-6)
    assert round(result.r2, 4) == 0.6548 and result.sigma == pytest.approx(0.708415512)
    assert_allclose(result.diagnostics()[INFLUENCE].iloc[31], [-1.495728791, 0.330475742, 0.122697713])
    assert_allclose(result.predict(X[:1]), [[0.87441848, 0.479395647, 1.26944131, -0.587778431, 2.33661539]])


@pytest.mark.parametrize(
    "read",
    [
        lambda: ct.regression(smf.logit("svi ~ lcavol + age", PROSTATE).fit(disp=0)),
        lambda: logistic("svi ~ lcavol + age", PROSTATE),
        lambda: ct.regression(unpenalised().fit(X[["lcavol", "age"]], X["svi"]), X, "svi"),
    ],
)
def test_logistic_models_match_glm(read):
    result = read()
    expected = [1.9667073935, 0.450548518, 4.365140079, 1.27041321e-05, 1.0836485249, 2.849766262]
    assert_allclose(result.coefficients[FIGURES].loc["lcavol"], expected, 3e-4)
    assert_allclose(
        result.diagnostics()[INFLUENCE].iloc[38], [1.0734094367, 0.0382961452, 0.0102174458], 1e-4
    )
    assert result.deviance == pytest.approx(63.8119454) and result.separation is None
    high = 1 / (1 + np.exp(6.56517404 - 1.959964 * 1.49189728))
    assert result.predict(X[:1])["high"].item() == pytest.approx(high, 1e-4)


def test_weighted_and_grouped_fits_match_r():
    weighted = ct.regression(smf.wls("lpsa ~ lcavol", PROSTATE, weights=X["age"]).fit())
    assert_allclose(weighted.diagnostics()[INFLUENCE].iloc[31], [0.46297881783, 0.02186593493, 0.00239586264])
    grouped = logistic("s + f ~ x", pd.DataFrame({"x": [1, 2, 3, 4], "s": [1, 4, 6, 9], "f": [9, 7, 3, 2]}))
    assert_allclose(
        grouped.diagnostics()[INFLUENCE].iloc[1], [0.2585258804, 0.4456181511, 0.0272072936], 1e-5
    )
    assert grouped.confusion().table.counts.tolist() == [[16, 5], [5, 15]]


def test_frequencies_stand_for_repeated_rows():
    counts = np.arange(len(X)) % 3
    weighted = ct.regression(LinearRegression().fit(X, Y, counts), X, Y, weights=counts)
    repeated = ols(data=PROSTATE.iloc[np.repeat(np.arange(len(X)), counts)])
    assert_allclose(weighted.coefficients[FIGURES], repeated.coefficients[FIGURES], 1e-6)


def test_a_fit_that_stopped_early_says_how_far_short():
    random = np.random.default_rng(0)
    data = pd.get_dummies(pd.Series(random.integers(0, 30, 100_000)), prefix="g", drop_first=True)
    outcome = random.random(len(data)) < 0.4
    result = ct.regression(LogisticRegression(C=np.inf, tol=3e-4).fit(data, outcome), data, outcome)
    assert "stopped early" in repr(result)


def test_a_formula_on_a_dict_of_lists_predicts():
    assert ols("y ~ x", {"x": [1, 2, 3, 4], "y": [1, 3, 2, 4]}).predict({"x": [2.5]})["estimate"][
        0
    ] == pytest.approx(2.5)


def test_robust_errors_are_the_models_own():
    model = smf.ols(FORMULA, PROSTATE).fit(cov_type="HC3")
    assert_allclose(ct.regression(model).coefficients[["low", "high"]], model.conf_int())


@pytest.mark.parametrize(
    ("read", "reason"),
    [
        (lambda: ct.regression(Ridge().fit(X, Y), X, Y), "penalised"),
        (lambda: ct.regression(Lasso(0.1).fit(X, Y), X, Y), "penalised"),
        (lambda: ct.regression(LogisticRegression().fit(X[["lcp"]], X["svi"]), X, "svi"), "C=np.inf"),
        (
            lambda: ct.regression(unpenalised(class_weight="balanced").fit(X[["lcp"]], X["svi"]), X, "svi"),
            "class_w",
        ),
        (lambda: ct.regression(smf.ols(FORMULA, PROSTATE).fit_regularized(alpha=0.1)), "penalised"),
        (lambda: ct.regression(smf.ols(FORMULA, PROSTATE).fit_regularized(alpha=0.1, refit=True)), "chose"),
        (lambda: ct.regression(smf.logit("svi ~ lcp", X).fit_regularized(alpha=1, disp=0)), "penalised"),
        (lambda: ct.regression(LinearRegression().fit(X[::2], Y[::2]), X[1::2], Y[1::2]), "other rows"),
        (lambda: ct.regression(LinearRegression().fit(X[["age"]][:2], Y[:2]), X[:2], Y[:2]), "no more cases"),
    ],
)
def test_no_errors_are_shown_where_they_would_be_wrong(read, reason):
    result = read()
    assert result.coefficients[FIGURES[1:]].isna().all(axis=None) and reason in repr(result)
    assert result.bands()["low"].isna().all()
    assert_readable(result.plot("bands"))


def test_names_are_the_users_own():
    data = PROSTATE.rename(columns={"lweight": "log weight"}).assign(
        grade=np.where(X["gleason"] > 6, "b:]", "a")
    )
    result = ols("lpsa ~ grade * Q('log weight') + C(svi, Treatment(1)) + np.log(age)", data)
    names = {"Intercept", "grade = b:]", "log weight", "grade = b:] × log weight", "svi = 0", "np.log(age)"}
    assert set(result.coefficients.index) == names and "compared with grade = a and svi = 1" in repr(result)
    assert_allclose(
        pickle.loads(pickle.dumps(result)).predict(data)["estimate"], result.diagnostics()["predicted"]
    )
    steps = make_column_transformer(
        (OneHotEncoder(drop="first"), ["grade"]), (StandardScaler(), ["age"]), ("passthrough", ["log weight"])
    )
    model = make_pipeline(steps, LinearRegression()).fit(data.drop(columns="lpsa"), Y)
    frame = ct.regression(model, data, "lpsa").coefficients
    assert list(frame.index) == ["Intercept", "grade = b:]", "age (standardised)", "log weight"]
    assert_allclose(
        frame["pvalue"][1:], ols("lpsa ~ grade + age + Q('log weight')", data).coefficients["pvalue"][1:]
    )


def test_the_class_modelled_is_named_and_can_be_turned_round():
    model = smf.glm("type ~ glu", ct.datasets.pima(), family=sm.families.Binomial()).fit()
    first, turned = ct.regression(model), ct.regression(model, positive="Yes")
    assert "that type is No" in repr(first) and "that type is Yes" in repr(turned)
    assert turned.coefficients.loc["glu", "low"] == -first.coefficients.loc["glu", "high"] > 0


def test_collinear_columns_have_no_errors_but_predictions_do():
    result = ols("lpsa ~ lcavol + age + I(2 * age)")
    assert list(result.coefficients["reason"]) == ["", "", "not identified", "not identified"]
    assert_allclose(result.predict(X), ols("lpsa ~ lcavol + age").predict(X))


def test_missing_rows_are_stated():
    data = PROSTATE.assign(age=X["age"].mask(X.index < 3)).set_axis([7] * len(X))
    result = ols("lpsa ~ age", data)
    assert "3 rows" in repr(result) and result.predict(data)["low"].isna().sum() == 3
    for kind in ("coefficients", "predicted", "diagnostics", "bands", "terms"):
        assert "3 rows" in words(result.plot(kind))


def test_the_model_is_neither_changed_nor_followed():
    model = make_pipeline(StandardScaler(), PCA(3), LinearRegression()).fit(X, Y)
    before = pickle.dumps(model)
    result = ct.regression(model, X, Y)
    bands = result.bands("age")
    assert pickle.dumps(model) == before and list(result.coefficients.index[1:]) == ["pca0", "pca1", "pca2"]
    model.fit(X[:20], Y[:20])
    assert result.bands("age").equals(bands)


def test_the_cars_of_lesson_9(cars):
    found = cars.separation
    assert (found.kind, found.cases, found.unexplained) == ("quasi-complete", 960, 0)
    assert found.levels == ("persons = 2", "safety = low")
    assert {term.split()[0] for term in found.terms} == {"Intercept", "persons", "safety"}
    assert cars.coefficients.loc[list(found.terms), "se"].isna().all()
    ridge = cars.ridge().coefficients[["Intercept", "persons = 2", "safety = high"]]
    assert_allclose(ridge, [-2.0716, -8.3607, 4.1601], atol=1e-4)
    rows = cars.confusion(by="rating").table.select(rating=["unacc", "acc"]).margin("ok", "Predicted").counts
    assert rows.tolist() == [[1166, 44], [32, 352]]


def test_what_does_not_run_away_keeps_its_error_from_glm():
    result = logistic("ok ~ " + " + ".join(FEATURES), CARS.astype(dict.fromkeys(FEATURES, str)))
    assert_allclose(result.coefficients[FIGURES[:2]].loc["buying = low"], [5.04809017, 0.566966045], 1e-4)


def test_a_pipeline_has_the_same_separation_and_ridge(cars):
    model = make_pipeline(OneHotEncoder(), unpenalised()).fit(CARS[FEATURES], CARS["ok"])
    result = ct.regression(model, CARS, "ok")
    assert result.separation.levels == cars.separation.levels
    assert_allclose(result.ridge().predicted, cars.ridge().predicted, atol=1e-7)


def test_separation_by_a_range_a_pair_of_levels_and_a_combination():
    line = logistic("y ~ x", pd.DataFrame({"x": 1e9 + np.arange(6), "y": [0, 0, 0, 1, 1, 1]})).separation
    assert line.kind == "complete" and list(line.causes["cases"]) == [3, 3]
    tied = logistic("y ~ x", pd.DataFrame({"x": [1, 2, 3, 3, 4], "y": [0, 0, 0, 1, 1]})).separation
    assert (tied.kind, tied.levels) == ("quasi-complete", ("x < 3", "x > 3"))
    cells = pd.DataFrame({"a": list("ppqq") * 2, "b": list("uvuv") * 2, "y": [0, 0, 0, 1, 1, 1, 1, 1]})
    assert logistic("y ~ a + b", cells).separation is None
    assert logistic("y ~ a * b", cells).separation.levels == ("a = q with b = v",)
    plane = pd.DataFrame(np.random.default_rng(0).normal(size=(2000, 2)), columns=["u", "v"])
    found = logistic("y ~ u + v", plane.assign(y=(plane["u"] > plane["v"]) * 1)).separation
    assert (found.kind, found.levels, found.unexplained) == ("complete", (), 2000)


def test_an_extreme_case_is_not_separation():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, 1e9], "y": [0, 1, 0, 1, 1, 1]})
    assert logistic("y ~ x", data).separation is None


@settings(max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 2), st.booleans()), min_size=1, max_size=9))
def test_separated_rows_are_those_that_can_move(rows):
    table = np.array(rows, float)
    design = np.column_stack([np.ones(len(table)), table[:, :2]])
    moves = design * (2 * table[:, 2:] - 1)
    expected = [linprog(-row, -moves, np.zeros(len(moves)), bounds=(-1, 1)).fun < -1e-6 for row in moves]
    assert separated_rows(design, table[:, 2]).tolist() == expected


def test_the_ridge_does_not_depend_on_units():
    metres, miles = (
        logistic("svi ~ x", X.assign(x=X["lcavol"] * unit + unit)).ridge(5) for unit in (1, 1609)
    )
    assert_allclose(metres.predicted, miles.predicted)
    assert_allclose(miles.fit.design @ miles.coefficients, miles.linear)


def test_an_additive_model_finds_a_known_curve():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"x": random.uniform(0, 2 * np.pi, 500), "g": random.choice(LONG, 500)})
    data["y"] = np.sin(data["x"]) + random.normal(0, 0.2, 500)
    model = GLMGam.from_formula("y ~ g", data, smoother=BSplines(data[["x"]], [10], [3]), alpha=0.1).fit()
    result = pickle.loads(pickle.dumps(ct.regression(model)))
    term = result.term("x")
    assert_allclose(term["estimate"], np.sin(term.index) - np.sin(data["x"]).mean(), atol=0.15)
    assert_allclose(result.diagnostics()["leverage"], model.get_hat_matrix_diag())
    assert_readable(result.plot("terms"))
    with pytest.raises(ValueError, match="outside the range"):
        result.predict(data.assign(x=99))


def test_term_errors_match_predict_terms():
    term = ols().term("lcavol")
    assert np.interp(X["lcavol"][0], term.index, term["se"]) == pytest.approx(0.16967107)


def test_plots_are_readable_and_text_stays_text(cars):
    data = PROSTATE.assign(answer=np.resize([*LONG, HOSTILE], len(X)))
    for result in (ols("lpsa ~ answer + age", data), cars):
        for figure in (result.plot(), result.plot("bands"), result.plot("terms"), result.plot(width=320)):
            assert_readable(figure)
        assert "<b " not in result._repr_html_() and "No picture" not in result._repr_html_()
    assert_readable(cars.ridge().plot())


def test_many_rows_are_thinned_for_drawing_only():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50_000, 2)), columns=["x", "y"])
    result = ols("y ~ x", data)
    assert len(result.diagnostics()) == 50_000
    assert all("of 50,000 cases" in words(result.plot(kind)) for kind in ("predicted", "bands", "terms"))


def test_sliders_move_the_bands_and_the_ridge(cars):
    for result, control, value, panel in (
        (ols(), "Confidence", 0.5, "bands"),
        (cars, "Penalty", 1, "coefficients"),
    ):
        explorer = result.explore()
        before = panels(explorer)[panel]
        move(explorer, control, value)
        assert panels(explorer)[panel] != before
    assert explorer.penalty == 10 and "penalty=10" in explorer.code


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ct.regression(LinearRegression(), X, Y), NotFittedError, "not fitted"),
        (lambda: ct.regression(smf.ols(FORMULA, PROSTATE)), ValueError, "not fitted"),
        (lambda: ct.regression(LinearRegression().fit(X, Y)), TypeError, "keeps no data"),
        (lambda: ct.regression(LinearRegression().fit(X, Y), X[["age"]], Y), ValueError, "lack"),
        (lambda: ct.regression(DecisionTreeRegressor().fit(X, Y), X, Y), TypeError, "ct.importance"),
        (lambda: ct.regression(smf.probit("svi ~ age", X).fit(disp=0)), TypeError, "Probit"),
        (
            lambda: ct.regression(LogisticRegression().fit(X[["lcp"]], X["gleason"]), X, "gleason"),
            ValueError,
            "two",
        ),
        (lambda: ols(confidence=95), ValueError, "between 0 and 1"),
        (lambda: ols().plot("band"), ValueError, "Did you mean 'bands'"),
        (lambda: ols().bands("agee"), ValueError, "Did you mean 'age'"),
        (lambda: ols().ridge(), ValueError, "logistic"),
        (lambda: ols("lpsa ~ age * svi").term("age"), ValueError, "shares a term"),
        (lambda: ols("lpsa ~ I(age - age.mean())").bands(), ValueError, "depends on the other rows"),
        (lambda: ols("lpsa ~ C(gleason)").predict(X.assign(gleason=1)), ValueError, "cannot be applied"),
    ],
)
def test_errors_name_their_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_the_confusion_matrix_states_the_rows_that_the_model_left_out():
    gappy = PROSTATE.assign(lpsa=Y.where(np.arange(len(Y)) >= 2))
    assert logistic("svi ~ lpsa", gappy).confusion().table.missing == 2


def test_row_names_keep_clear_of_points():
    plot = Scatter(Linear("", 0, 200), Linear("", 0, 100), 200, 100)
    x, y = np.array([20.0, 30, 40, 50]), np.full(4, 50.0)
    plot.names(x, y, ["far out", "", "", ""])
    (name,) = plot.layers[-1].data.values
    assert name["text"] == "far out" and abs(name["y"] - 50) > 9


def test_r_squared_without_an_intercept_says_what_it_is_measured_from():
    assert "R², about the mean" in repr(ols("lpsa ~ 0 + lcavol"))
