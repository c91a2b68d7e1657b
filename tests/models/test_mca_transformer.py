import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import crosstile as ct

CASES = ct.datasets.titanic().to_cases().sample(frac=1, random_state=0)
X, Y = CASES.drop(columns="Survived"), CASES.Survived


def test_in_a_pipeline():
    pipeline = make_pipeline(ct.MCATransformer(5), LogisticRegression())
    assert cross_val_score(pipeline, X, Y, cv=3).mean() > 0.75


def test_clone_names_and_output():
    step = clone(ct.MCATransformer(3, unseen="error")).set_output(transform="pandas")
    with pytest.raises(NotFittedError):
        step.transform(X)
    found = step.fit_transform(X)
    assert found.index.equals(X.index) and list(found) == list(step.get_feature_names_out(X.columns))
    assert_allclose(found, ct.mca(X, kind="indicator").transform(X, dimensions=3))


def test_columns_match_by_name_or_else_by_position():
    step = ct.MCATransformer()
    expected = step.fit_transform(X)
    for data in (X.iloc[:, ::-1], X.to_numpy(), X.to_numpy().tolist(), pl.from_pandas(X)):
        assert_allclose(step.transform(data), expected)
    assert_allclose(abs(step.fit(X.to_numpy()).transform(X)), abs(expected))
    with pytest.raises(ValueError, match="expecting 3"):
        step.transform(X.to_numpy()[:, :2])


def test_an_unseen_level_is_its_variables_average():
    step, stranger = ct.MCATransformer().fit(X), X.assign(Class="Stowaway", Sex="Male", Age="Adult")
    average = step.transform(X.assign(Sex="Male", Age="Adult")).mean(axis=0)
    assert_allclose(step.transform(stranger)[0], average)
    with pytest.raises(ValueError, match="'Class' has the level 'Stowaway'"):
        step.set_params(unseen="error").transform(stranger)


def test_sample_weights_are_frequencies():
    cells = ct.table(X).to_frame()
    step = ct.MCATransformer().fit(cells.drop(columns="Freq"), sample_weight=cells.Freq)
    assert_allclose(step.transform(X), ct.MCATransformer().fit_transform(X))


def test_too_many_components():
    with pytest.raises(ValueError, match="only 5 dimensions"):
        ct.MCATransformer(6).fit(X)
    assert np.shape(ct.MCATransformer(None).fit_transform(X)) == (2201, 5)
