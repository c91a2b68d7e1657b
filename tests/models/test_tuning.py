import pickle

import numpy as np
import pytest
from scipy.stats import loguniform
from sklearn.datasets import load_iris
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV, RepeatedKFold, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import crosstile as ct
from tests.support import words

IRIS = load_iris(return_X_y=True)
SWISS = ct.datasets.swiss().set_index("Province")


def ridge(**options):
    model, grid = make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [0.1, 1, 10, 100, 1000]}
    search = GridSearchCV(model, grid, **{"scoring": "neg_root_mean_squared_error", **options})
    return search.fit(SWISS.drop(columns="Fertility"), SWISS["Fertility"])


def test_the_one_standard_error_rule_on_an_error():
    search = ridge()
    result = pickle.loads(pickle.dumps(ct.tuning(search)))
    frame = result.to_frame()
    assert result.best == search.best_params_ and result.simplest == {"ridge__alpha": 10}
    assert frame["estimate"].min() == -search.best_score_ and result.metric == "RMSE"
    assert frame["se"].to_numpy() == pytest.approx(search.cv_results_["std_test_score"] / 2)
    assert frame["within"].tolist() == (frame["estimate"] <= result.bound).tolist()
    assert ct.tuning(search, tolerance=0.9).simplest == {"ridge__alpha": 1000}
    assert ct.tuning(search, simpler={"alpha": "low"}).simplest == {"ridge__alpha": 0.1}


def test_repeats_do_not_shrink_the_error_and_one_split_has_none():
    frame = ct.tuning(ridge(cv=RepeatedKFold(n_splits=4, n_repeats=2, random_state=0))).to_frame()
    assert frame["se"].to_numpy() == pytest.approx(frame["sd"] / 2)
    result = ct.tuning(ridge(cv=ShuffleSplit(1, random_state=0)))
    assert result.simplest is None and "tolerance=" in repr(result) and "best" in words(result.plot())


def test_no_limit_on_depth_is_the_least_simple():
    grid = {"max_depth": [None, 1, 3, 5], "criterion": ["gini", "entropy"]}
    result = ct.tuning(GridSearchCV(DecisionTreeClassifier(random_state=0), grid).fit(*IRIS))
    assert result.simplest["max_depth"] == 3 and "no account of criterion" in repr(result)
    assert "1 3 5 None" in words(result.plot()) and "best over max_depth" in words(result.plot("criterion"))


def test_a_random_search_with_two_scorers_is_a_map():
    space = {"C": loguniform(0.01, 100), "gamma": loguniform(0.001, 10)}
    options = {"n_iter": 8, "cv": 2, "scoring": ["accuracy", "f1_macro"], "refit": False, "random_state": 0}
    result = ct.tuning(RandomizedSearchCV(SVC(), space, **options).fit(*IRIS), metric="f1_macro")
    assert all(word in words(result.plot()) for word in ("gamma", "C", "f1 macro"))


@pytest.mark.filterwarnings("ignore")
def test_failed_settings_and_grids_of_different_models():
    grids = [{"model": [SVC()], "model__C": [-1, 1]}, {"model": [KNeighborsClassifier()]}]
    result = ct.tuning(GridSearchCV(Pipeline([("model", SVC())]), grids, cv=2).fit(*IRIS))
    assert result.to_frame()["failed"].tolist() == [2, 0, 0] and np.isnan(result.scores["estimate"][0])
    assert "No score for 1 setting" in words(result.plot()) and "not set" in repr(result)


def test_bad_input():
    with pytest.raises(ValueError, match="not fitted"):
        ct.tuning(GridSearchCV(Ridge(), {}))
    with pytest.raises(TypeError, match="Expected a fitted GridSearchCV"):
        ct.tuning(Ridge())
    with pytest.raises(ValueError, match="Did you mean 'alpha'"):
        ct.tuning(ridge(), simpler={"alfa": "low"})
