import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import inspection
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import (
    BaggingRegressor,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import LinearSVC

import crosstile as ct
from crosstile.models.inspection import Fitted
from crosstile.models.lineage import sources
from tests.support import HOSTILE, LONG, words

RANDOM = np.random.default_rng(0)
# The level "b" of "a" is encoded as "a_b", which is also a column's name.
X = pd.DataFrame(
    {
        "noise": RANDOM.random(300) + 1,
        "a": pd.Categorical(RANDOM.choice(["z", "b", "c"], 300), ["z", "b", "c"]),
        "a_b": RANDOM.integers(0, 50, 300),
    }
)
Y = 10.0 * (X["a"] == "b") + 0.1 * X["a_b"]
NUMBERS = X[["noise", "a_b"]]


def pipeline(learner, **options):
    encoder = make_column_transformer((OneHotEncoder(**options), ["a"]), remainder=StandardScaler())
    return make_pipeline(encoder, learner)


LINEAR = pipeline(LinearRegression()).fit(X, Y)
FOREST = pipeline(RandomForestRegressor(5, random_state=0)).fit(X, Y)


def test_columns_are_traced_through_nested_steps():
    data = X.assign(flat=1.0, gappy=X["noise"].mask(X["a_b"] < 5))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(add_indicator=True), VarianceThreshold()), ["flat", "gappy"]),
        (OneHotEncoder(drop="first"), [1]),
        (
            make_pipeline(FunctionTransformer(np.log1p), PolynomialFeatures(include_bias=False)),
            ["noise", "a_b"],
        ),
        ("passthrough", slice("a_b", "flat")),
    )
    found = sources(Fitted(make_pipeline(columns, StandardScaler(), LinearRegression()).fit(data, Y)))
    assert found == [(4,), (4,), (1,), (1,), (0,), (2,), (0,), (0, 2), (2,), (2,), (3,)]


@pytest.mark.parametrize(
    ("model", "method"), [(FOREST, "permutation"), (FOREST, "impurity"), (LINEAR, "coefficient")]
)
def test_importance_is_by_the_users_columns(model, method):
    values = ct.importance(model, X.assign(y=Y), "y", method=method, scale=True, draws=3).to_frame()
    assert list(values.index) == ["a", "a_b", "noise"]
    assert values["estimate"].max() == 100 and 0 <= values["estimate"].min() < 2


def test_permutation_is_scikit_learns():
    theirs = inspection.permutation_importance(LINEAR, X, Y, scoring="r2", n_repeats=3, random_state=0)
    ours = ct.importance(LINEAR, X.iloc[:, ::-1], Y, scoring="r2", draws=3).values["estimate"]
    assert ours[X.columns].to_numpy() == pytest.approx(theirs.importances_mean)


def test_coefficient_importance_does_not_depend_on_the_coding():
    for model in (LINEAR, pipeline(LinearRegression(), drop="first").fit(X, Y)):
        values = ct.importance(model, X, method="coefficient").values["estimate"]
        assert values[["a", "a_b"]].tolist() == pytest.approx(
            [10 * (X["a"] == "b").std(), 0.1 * X["a_b"].std()]
        )


def walk(tree, node=0, above=()):
    """Each split's feature, with the features of the splits above it."""
    if tree.children_left[node] >= 0:
        yield tree.feature[node], above
        for child in (tree.children_left[node], tree.children_right[node]):
            yield from walk(tree, child, (*above, tree.feature[node]))


@pytest.mark.parametrize("options", [{"max_depth": 3}, {"max_leaf_nodes": 9}])
def test_minimal_depth_follows_its_definition(options):
    forest = RandomForestClassifier(8, random_state=0, **options).fit(*load_iris(return_X_y=True))
    result, trees = ct.minimal_depth(forest), [member.tree_ for member in forest.estimators_]
    for child in range(4):
        paths = [([above for f, above in walk(tree) if f == child], tree.max_depth) for tree in trees]
        depths = [min(map(len, found), default=deepest) for found, deepest in paths]
        assert result.values.loc[f"x{child}", "depth"] == pytest.approx(np.mean(depths))
        for parent in range(4):
            firsts = [min((len(p) for f, p in walk(tree) if f == parent), default=None) for tree in trees]
            below = [
                [len(p) - first - 1 for p in found if parent in p and p.index(parent) == first]
                for (found, _), first in zip(paths, firsts, strict=True)
            ]
            mean = np.mean([min(b, default=deepest) for b, (_, deepest) in zip(below, paths, strict=True)])
            pair = result.interactions.pairs.loc[f"x{parent}", f"x{child}"]
            assert pair["trees"] == sum(map(bool, below))
            assert pair["depth"] == pytest.approx(mean if any(below) else np.nan, nan_ok=True)


@pytest.mark.parametrize(
    "learner",
    [BaggingRegressor(bootstrap_features=True, n_estimators=20), GradientBoostingRegressor(n_estimators=5)],
)
def test_minimal_depth_of_other_ensembles(learner):
    assert ct.minimal_depth(pipeline(learner.set_params(random_state=0)).fit(X, Y)).values.index[0] == "a"


def test_depth_in_a_forest_that_splits_at_random_is_flagged():
    assert "says nothing" in repr(ct.minimal_depth(RandomForestRegressor(2, max_features=1).fit(NUMBERS, Y)))


def test_partial_dependence_is_scikit_learns():
    data, y = load_iris(return_X_y=True, as_frame=True)
    model, names = LogisticRegression(max_iter=500).fit(data, y), list(data.columns[:2])
    ours = ct.partial_dependence(model, data, *names, points=4)
    grid = {variable.name: list(variable.levels) for variable in ours.variables}
    theirs = inspection.partial_dependence(model, data, names, custom_values=grid)["average"]
    assert np.moveaxis(ours.values, -1, 0) == pytest.approx(theirs)
    assert list(ours.to_frame()) == [*names, "class", "estimate"]


def test_partial_dependence_on_categories_keeps_their_order():
    result = ct.partial_dependence(LINEAR, X, "a", "a_b")
    frame = result.to_frame()
    assert result.variables[0].levels == ("z", "b", "c") and frame["a_b"].dtype.kind == "i"
    assert frame["estimate"].to_numpy() == pytest.approx(10 * (frame["a"] == "b") + 0.1 * frame["a_b"])
    assert "random 50 of the 300 rows" in words(ct.partial_dependence(LINEAR, X, "a", sample=50).plot())


def test_explanations_find_a_known_effect_and_repeat():
    cases = X[X["a"] == "b"].nlargest(2, "a_b")
    result = ct.explain(LINEAR, X, cases, top=2)
    first = result.weights.iloc[0]
    assert first["condition"] == "a = b" and first["weight"] == pytest.approx(10, abs=0.2)
    assert result.weights["condition"][1].startswith("a_b > ") and (result.cases["r2"] > 0.95).all()
    alone = ct.explain(LINEAR, X, cases.iloc[1], top=2).to_frame()
    assert alone["weight"].tolist() == result.to_frame()["weight"][2:].tolist()
    assert alone["case"][0] == cases.index[1]
    assert not ct.explain(LINEAR, X, cases, top=2, seed=1).weights.equals(result.weights)


def test_native_categories_missing_values_and_class_names():
    data = X.assign(noise=X["noise"].mask(Y > 12))
    model = HistGradientBoostingClassifier(max_iter=5, categorical_features=["a"])
    model.fit(data, np.where(Y > 12, "high", "low"))
    result = ct.explain(model, data, data[Y > 12][:1], positive="high", draws=200)
    assert result.weights["condition"][0] == "noise is missing" and result.weights["weight"][0] > 0
    assert result.cases["quantity"].tolist() == ["probability of high"]
    assert "is missing in" in repr(ct.partial_dependence(model, data, "noise", "a", points=3))


def test_a_model_that_ignores_its_input():
    model = DummyRegressor().fit(NUMBERS, Y)
    result = ct.explain(model, X, X[:1])
    assert result.cases["r2"].isna().all() and "does not vary" in words(result.plot("map"))
    assert "no column" in repr(ct.importance(model, X, Y, scale=True))
    stumps = ct.minimal_depth(RandomForestRegressor(2).fit(NUMBERS, Y * 0))
    assert "makes no splits" in stumps._repr_html_() and "No tree" in stumps.interactions._repr_html_()


def test_arrays_polars_searches_and_scores():
    search = GridSearchCV(LinearSVC(), {"C": [1]}, cv=2).fit(NUMBERS.to_numpy(), X["a_b"] > 20)
    assert ct.importance(search, NUMBERS.to_numpy(), X["a_b"] > 20, draws=2).values.index[0] == "x1"
    result = ct.partial_dependence(search, pl.DataFrame(NUMBERS.to_dict("list")), "a_b")
    assert result.quantity == "decision score of True" and (np.diff(result.values[:, 0]) > 0).all()


def test_results_pickle_keep_names_as_text_and_change_nothing():
    names = [HOSTILE, 'a.b["c"]\\"', LONG[2]]
    data = X.assign(a=X["a"].cat.codes).set_axis(names, axis=1)
    model = RandomForestClassifier(3, random_state=0).fit(data, np.array([HOSTILE, *LONG[:2]])[X["a_b"] % 3])
    before = pickle.dumps((model, data))
    depth = ct.minimal_depth(model)
    results = [depth, depth.interactions, ct.importance(model, method="impurity")]
    results += [ct.partial_dependence(model, data, *some, points=3) for some in (names[:1], names[:2])]
    results += [ct.explain(model, data, data[:n], draws=50) for n in (1, 5)]
    for result in pickle.loads(pickle.dumps(results)):
        assert "<b onclick" not in result._repr_html_() and "<b onclick" in words(result.plot())
        assert len(result.to_frame())
    assert pickle.dumps((model, data)) == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ct.importance(pipeline(LinearRegression()), X, Y), "not fitted yet"),
        (lambda: ct.importance(LINEAR, NUMBERS, Y), "these rows lack: 'a'"),
        (lambda: ct.importance(LINEAR, X), "needs X and y"),
        (lambda: ct.importance(LINEAR, method="impurity"), "no impurity importance"),
        (lambda: ct.importance(FOREST, X, method="coefficient"), "no coefficients"),
        (
            lambda: ct.minimal_depth(make_pipeline(PCA(), RandomForestRegressor(1)).fit(NUMBERS, Y)),
            "PCA cannot",
        ),
        (lambda: ct.minimal_depth(LINEAR), "decision trees"),
        (lambda: ct.partial_dependence(LINEAR, X), "one or two columns"),
        (lambda: ct.partial_dependence(LINEAR, X, "nose"), "Did you mean 'noise'"),
        (lambda: ct.partial_dependence(LINEAR, X, "a", positive="b"), "predicts numbers"),
        (lambda: ct.explain(LINEAR, X, [0, 1]), "not their positions"),
        (lambda: ct.explain(LINEAR, X, X[:0]), "no rows"),
        (lambda: ct.explain(LinearRegression().fit(NUMBERS, NUMBERS), X, X[:1]), "several outcomes"),
        (lambda: ct.explain(LINEAR, X, X, draws=10**6), "limit is 20,000,000"),
        (lambda: ct.explain(LINEAR, np.ones((5, 2)), X), "fitted on 3 columns"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.filterwarnings("ignore:Only one class")
def test_importance_refuses_a_score_that_is_undefined():
    pima = ct.datasets.pima()
    model = LogisticRegression().fit(pima[["glu"]], pima["type"])
    with pytest.raises(ValueError, match="undefined on these rows"):
        ct.importance(model, pima[pima["type"] == "No"], "type", scoring="roc_auc", draws=1)
