import pickle

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import cohen_kappa_score, make_scorer, roc_auc_score
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import crosstile as ct
from tests.support import HOSTILE, LONG, words

SWISS = ct.datasets.swiss().set_index("Province")
PIMA = ct.datasets.pima()
TWO = {"features": ["glu", "ped"], "positive": "Yes"}


def test_leave_one_out_pools_and_names_both_r_squareds():
    result = ct.evaluate(LinearRegression(), SWISS, "Fertility", cv="leave-one-out")
    estimate = result.metrics["estimate"]
    assert estimate[["rmse", "mae"]].tolist() == pytest.approx([7.738618, 6.116021], abs=1e-6)
    assert (round(estimate["squared_correlation"], 4), round(estimate["r2"], 3)) == (0.6128, 0.608)
    assert result.metrics["pooled"].all() and result.metrics["sd"].isna().all()
    assert result.metrics.loc["r2", "apparent"] == pytest.approx(0.706735, abs=1e-6)
    assert result.predictions().index.equals(SWISS.index)


@pytest.mark.parametrize(
    "model",
    [LogisticRegression(max_iter=500), KNeighborsClassifier(4), RandomForestClassifier(4, random_state=1)],
)
def test_figures_are_those_of_cross_validate(model):
    X, y = load_iris(return_X_y=True)
    X, cv = X[:, :2], StratifiedKFold(3, shuffle=True, random_state=1)
    scoring = {"accuracy": "accuracy", "kappa": make_scorer(cohen_kappa_score), "auc": "roc_auc_ovr"}
    theirs, ours = cross_validate(model, X, y, cv=cv, scoring=scoring), ct.evaluate(model, X, y, cv=cv)
    for name in scoring:
        assert ours.folds[name].to_numpy() == pytest.approx(theirs[f"test_{name}"])
        assert ours.metrics.loc[name, "sd"] == pytest.approx(theirs[f"test_{name}"].std(ddof=1))
    assert len(ours.roc().curves) == 3 and ours.roc().auc == pytest.approx(ours.pooled()["auc"])


@pytest.mark.parametrize("cv", ["hold-out", "k-fold", "repeated k-fold", "bootstrap"])
def test_a_row_counts_once(cv):
    options = {"repeats": 3} if cv in ("repeated k-fold", "bootstrap") else {}
    result = ct.evaluate(LogisticRegression(), PIMA, "type", cv=cv, **TWO, **options)
    rows = result.predictions()["row"].nunique()
    matrix = result.confusion(by="split")
    assert matrix.table.total == pytest.approx(rows) and matrix.positive == "Yes" and matrix.by == ("split",)
    low, high = result.roc().auc_ci
    assert 0.07 < high - low < 0.2 and low < result.metrics.loc["auc", "estimate"] < high
    assert "No picture" not in matrix._repr_html_() + result.roc()._repr_html_()


@settings(max_examples=15, deadline=None)
@given(st.sampled_from(["hold-out", "k-fold", "leave-one-out", "bootstrap"]), st.integers(0, 99))
def test_groups_stay_whole_and_test_rows_are_never_trained_on(cv, seed):
    data = pd.DataFrame({"id": np.arange(36) % 12, "y": np.arange(36.0)})
    data["copy"] = data["id"]
    options = {"repeats": 3} if cv == "bootstrap" else {}
    assert ct.evaluate(DummyRegressor(), data, "y", cv=cv, groups="id", seed=seed, **options).twins == 0


def test_twins_are_reported_with_the_score_without_them():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"x": random.random(200), "y": random.integers(2, size=200)})
    result = ct.evaluate(DecisionTreeClassifier(), pd.concat([data, data[:100]]), "y", folds=5)
    assert 0.45 < result.twins < 0.67 and "twin in training" in repr(result)
    assert result.pooled(twins=False)["accuracy"] < 0.62 < 0.7 < result.pooled()["accuracy"]


def test_preprocessing_is_fitted_inside_each_split():
    noise, y = np.random.default_rng(0).normal(size=(60, 2000)), np.arange(60) % 2
    figures = ct.evaluate(make_pipeline(SelectKBest(k=15), LinearSVC()), noise, y, folds=5).metrics
    assert figures.loc["accuracy", "estimate"] < 0.7 and figures.loc["accuracy", "apparent"] > 0.95


def test_a_failed_fold_is_never_averaged_away():
    data = pd.DataFrame({"kind": ["a", "b"] * 15 + ["rare"], "y": np.arange(31.0)})
    models = {"strict": make_pipeline(OneHotEncoder(), LinearRegression()), "mean": DummyRegressor()}
    result = ct.evaluate(models, data, "y", folds=3)
    assert result.metrics.loc["strict", "estimate"].isna().all()
    assert result.metrics.loc[("mean", "rmse"), "estimate"] > 0
    assert len(result.failures) == 1 and "unknown categories" in repr(result)
    assert "strict (failed)" in words(result.plot())
    with pytest.raises(ValueError, match="failed in 1 of 3 splits"):
        result.predictions("strict")


def test_it_repeats_in_parallel_too_and_changes_nothing():
    model = make_pipeline(StandardScaler(), DecisionTreeClassifier(max_features=1))
    data, before = PIMA.copy(), pickle.dumps(model)
    with joblib.parallel_config(backend="threading"):
        first, again, other = (
            ct.evaluate(model, data, "type", cv=3, **TWO, **more) for more in ({}, {"n_jobs": 2}, {"seed": 1})
        )
    assert first.folds.equals(again.folds) and not first.folds.equals(other.folds)
    assert pickle.dumps(model) == before and data.equals(PIMA)
    assert pickle.loads(pickle.dumps(first)).confusion().table == first.confusion().table


def test_any_frame_with_categories_and_the_users_class_names():
    data = ct.datasets.saheart()[["age", "famhist", "chd"]]
    data["chd"] = pd.Categorical(data["chd"].map({0: "well", 1: "ill"}), ["well", "ill", "unused"])
    encoder = make_column_transformer((OneHotEncoder(), ["famhist"]), remainder=StandardScaler())
    model = make_pipeline(encoder, LogisticRegression(class_weight={"ill": 2}))
    result = ct.evaluate(model, data, "chd", folds=3, positive="ill")
    assert result.confusion().classes.levels == ("well", "ill") and result.roc().auc > 0.7
    by_name, in_full = result.confusion(by="famhist"), result.confusion(by=data["famhist"].tolist())
    assert np.array_equal(by_name.table.counts, in_full.table.counts)
    polars = ct.evaluate(model, pl.DataFrame(data.to_dict("list")), "chd", folds=3)
    assert polars.metrics["estimate"].tolist() == pytest.approx(result.metrics["estimate"].tolist())
    assert ct.evaluate(model, data, data["chd"], folds=3).folds.equals(result.folds)


def test_text_and_sparse_rows():
    texts, y = [f"{word} film {i}x" for i in range(10) for word in ("fine", "dull")], [True, False] * 10
    model = make_pipeline(CountVectorizer(), LogisticRegression())
    assert ct.evaluate(model, texts, y, folds=2).confusion().metrics.accuracy == 1
    counts = sparse.coo_matrix(CountVectorizer().fit_transform(texts))
    assert ct.evaluate(model[-1], counts, y, folds=2).roc().auc == 1


def test_missing_outcomes_are_stated_and_do_not_shift_splits():
    data = SWISS.assign(Fertility=SWISS["Fertility"].mask(np.arange(47) < 2))
    result = ct.evaluate(LinearRegression(), data, "Fertility", cv=PredefinedSplit([-1] * 40 + [0] * 7))
    assert result.predictions()["row"].tolist() == list(range(40, 47)) and result.folds["train"][0] == 38
    assert all("missing Fertility: 2 rows" in text for text in (repr(result), words(result.plot())))


def test_a_figure_that_one_split_cannot_give_is_pooled():
    data = PIMA.sort_values("type")
    result = ct.evaluate(LogisticRegression(), data, "type", cv=KFold(8), **TWO)
    assert result.metrics["pooled"].tolist() == [False, True, True]


def test_r_squared_is_not_averaged_over_tiny_folds():
    result = ct.evaluate(LinearRegression(), SWISS, "Fertility", cv="repeated k-fold")
    assert result.metrics["pooled"].tolist() == [False, False, True, True]
    assert result.folds["r2"].mean() < 0.3 and result.metrics.loc["r2", "estimate"] == pytest.approx(
        0.6, abs=0.02
    )


def test_names_stay_text():
    models = {name: clone(LinearRegression()) for name in [HOSTILE, *LONG]}
    result = ct.evaluate(models, SWISS.rename(columns={"Fertility": HOSTILE}), HOSTILE, folds=3)
    assert "<b onclick" not in result._repr_html_() and HOSTILE in words(result.plot("rmse"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": PIMA[:20]}, "Too few rows in a class for 10 folds: 'Yes' has"),
        ({"cv": "kfold"}, "Did you mean 'k-fold'"),
        ({"cv": "leave-one-out", "folds": 5}, "no use for folds="),
        ({"folds": 1}, "from 2 up"),
        ({"repeats": 5000}, "limit is 20,000"),
        ({"y": "kind"}, "Unknown column"),
        ({"y": "bmi"}, "fractions, not classes"),
        ({"y": [0, 1]}, "532 rows, but y has 2"),
        ({"y": PIMA["type"][::-1]}, "different orders"),
        ({"features": None, "folds": 2}, "not numbers: 'split'"),
        ({"features": ["type"]}, "is the outcome"),
        ({"positive": "yes"}, "Did you mean 'Yes'"),
        ({"model": LogisticRegression}, r"Write LogisticRegression\(\)"),
        ({"model": LinearRegression()}, "must hold numbers"),
        ({"model": {"a": LinearRegression(), "b": LogisticRegression()}}, "cannot be compared"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ct.evaluate(**{"model": LogisticRegression(), "X": PIMA, "y": "type", **TWO, **change})


def test_models_are_drawn_in_the_order_given_and_a_tie_is_called_one():
    models = {"mean": DummyRegressor(), "line": LinearRegression(), "same": LinearRegression()}
    result = ct.evaluate(models, SWISS, "Fertility", cv=3)
    drawn = words(result.plot("rmse"))
    assert "mean line same" in drawn and "held out one SD each way one split apparent" in drawn
    assert "line ties for first with same" in " ".join(repr(result).split())


def test_held_out_views_speak_of_repeats_and_missing_outcomes_but_not_of_weights():
    gappy = PIMA.assign(type=PIMA["type"].where(np.arange(len(PIMA)) >= 3))
    result = ct.evaluate(LogisticRegression(), gappy, "type", folds=3, repeats=2, **TWO)
    for view in (result.confusion(), result.confusion(by="age"), result.roc(), result.roc().confusion(0.5)):
        text = " ".join(repr(view).split())
        assert "so that it counts once" in text and "missing values: 3 cases" in text
        assert "weights" not in text.lower()
    held_out = result.predictions()
    assert result.roc().auc == pytest.approx(
        roc_auc_score(held_out["actual"] == "Yes", held_out["score_Yes"])
    )


def test_input_that_no_split_can_use_is_refused_in_our_words():
    with pytest.raises(ValueError, match="'Fertility' has infinite values"):
        ct.evaluate(LinearRegression(), SWISS.assign(Fertility=np.inf), "Fertility")
    with pytest.raises(ValueError, match="features= is empty"):
        ct.evaluate(LinearRegression(), SWISS, "Fertility", features=[])
    with pytest.raises(ValueError, match="each part needs at least 2"):
        ct.evaluate(LogisticRegression(), PIMA, "type", cv="hold-out", test_size=0.001, **TWO)


def test_a_pooled_auc_comes_with_its_bias():
    result = ct.evaluate(DummyClassifier(), PIMA[:20], "type", cv="leave-one-out", **TWO)
    assert result.metrics.loc["auc", "estimate"] == 0 and "scores from different fits" in repr(result)
