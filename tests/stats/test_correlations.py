import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import crosstile as ct
from tests.measured import clouds


@pytest.mark.parametrize("method", ["pearson", "spearman"])
def test_the_matrix_is_that_of_pandas(method):
    wine = ct.datasets.wine_quality()
    result = ct.correlations(wine, method=method)
    assert_allclose(result.matrix, wine.corr(method, numeric_only=True), atol=1e-12)
    assert "left out: color" in repr(pickle.loads(pickle.dumps(result)))


def test_r2_is_that_of_a_regression_even_beside_collinear_columns():
    data = clouds(80, 4, 3).drop(columns="group").eval("total = x0 + x1")
    rest = {name: data.drop(columns=name) for name in data}
    expected = [LinearRegression().fit(x, data[name]).score(x, data[name]) for name, x in rest.items()]
    result = ct.correlations(data)
    assert_allclose(result.r2, expected)
    assert result.vif["total"] == np.inf and "x0, x1 and total" in result.notes[0]


def test_what_is_undefined_says_why():
    data = clouds(30, 3, 2).assign(flat=0.1)
    data.loc[0, "x0"] = np.nan
    result = ct.correlations(data)
    assert result.matrix["flat"].isna().all() and result.r2.isna().tolist() == [False, False, False, True]
    assert "same value" in repr(result) and "Left out 1 row" in repr(result)
    few = ct.correlations(clouds(3, 3, 2))
    assert few.r2.isna().all() and "no more rows than columns" in repr(few)


def test_two_columns_must_vary():
    with pytest.raises(ValueError, match="only 'a'"):
        ct.correlations({"a": [1, 2], "b": ["x", "y"]})
    with pytest.raises(ValueError, match="only one value of 'b'"):
        ct.correlations({"a": [1, 2], "b": [3, 3]})
