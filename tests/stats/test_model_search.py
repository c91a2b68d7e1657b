import math
import pickle

import numpy as np
import pytest
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

import crosstile as ct
from crosstile.stats.loglinear.square_models import symmetric_fit
from tests.support import HOSTILE, make_table, skewed_table, words

HAIR = ct.datasets.hair_eye()


def square(counts):
    return ct.Table(counts, {"A": range(len(counts)), "B": range(len(counts))})


def assert_like_glm(fit, *terms):
    i, j = np.indices(fit.table.shape).reshape(2, -1)
    design = np.column_stack(
        [np.eye(i.max() + 1)[i], np.eye(j.max() + 1)[j][:, 1:], *(t(i, j) for t in terms)]
    )
    glm = GLM(fit.table.counts.ravel(), design, Poisson()).fit(tol=1e-12)
    assert (fit.g2, fit.df) == pytest.approx((glm.deviance, glm.df_resid))
    np.testing.assert_allclose(fit.leverage().ravel(), glm.get_hat_matrix_diag(observed=False), atol=1e-6)
    return glm


def test_linear_by_linear_is_a_poisson_regression():
    fit = ct.linear_by_linear(skewed_table(3, 5, mean=60), scores={"A": [0, 1, 7]})
    glm = assert_like_glm(fit, lambda i, j: np.array([0, 1, 7])[i] * j)
    assert (fit.slope.estimate, fit.slope.se) == pytest.approx((glm.params[-1], glm.bse[-1]), rel=1e-5)
    assert fit.association_test.statistic == pytest.approx(ct.loglinear(fit.table).g2 - fit.g2)


def test_a_perfect_trend_has_an_infinite_slope():
    fit = ct.linear_by_linear(make_table([[5, 2, 0], [0, 3, 4]]))
    assert (fit.slope.estimate, fit.df) == (math.inf, 0) and "infinite" in repr(fit)


def test_square_models():
    table = square(skewed_table(4, 4, mean=90).counts + 1)
    pairs = [
        lambda i, j, a=a, b=b: (i == a) & (j == b) | (i == b) & (j == a) for a in range(4) for b in range(a)
    ]
    assert_like_glm(ct.quasi_symmetry(table), *pairs)
    fits = ct.quasi_independence(table), ct.quasi_symmetry(table), symmetric_fit(table)
    assert [fit.df for fit in fits] == [5, 3, 6]
    assert ct.compare_models(*fits).to_frame().delta_df.tolist()[1:] == [2, 3]


def test_quasi_symmetry_fits_one_way_traffic_exactly():
    fit = ct.quasi_symmetry(square([[5, 2, 1], [0, 3, 4], [0, 0, 6]]))
    assert (fit.df, fit.g2) == (0, 0)


def test_comparison_tests_only_nested_models_of_one_table():
    figures = ct.compare_models(HAIR, "mutual", "joint", "conditional").to_frame()
    assert figures.against.tolist()[1:] == ["[Hair][Eye][Sex]"] * 2
    assert figures.delta_g2.iloc[1] == pytest.approx(146.44, abs=0.01)
    with pytest.raises(ValueError, match="another table"):
        ct.compare_models(ct.loglinear(HAIR), ct.loglinear(HAIR.margin("Hair", "Eye")))


def test_an_empty_margin_adds_no_parameters_to_a_term():
    tests = ct.drop_terms(ct.loglinear(ct.datasets.titanic(), "all pairs")).to_frame()
    assert tests.df.tolist() == [3, 3, 3, 1, 1, 1]


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_stepwise_ends_where_no_drop_helps(criterion):
    fit = pickle.loads(pickle.dumps(ct.stepwise(ct.datasets.titanic(), criterion)))
    assert len(fit.terms) > 1 and "Stepwise" in repr(fit)
    assert ct.drop_terms(fit).to_frame()[criterion].min() > getattr(fit, criterion)
    assert ("Eye", "Sex") in ct.stepwise(HAIR, criterion, keep="[Eye Sex]").terms


def test_parameters_of_a_saturated_two_by_two_table():
    effect = ct.loglinear(make_table([[10, 5], [4, 8]]), "saturated").parameters().loc[("A × B", "a0, b0")]
    assert (4 * effect.estimate, 16 * effect.se**2) == pytest.approx((math.log(4), 0.675))
    with pytest.raises(ValueError, match="infinite"):
        ct.loglinear(make_table([[0, 5], [4, 8]]), "saturated").parameters()


def test_names_stay_text_in_charts():
    table = HAIR.rename(Hair=HOSTILE[:14])
    for result in (ct.associations(table), ct.compare_models(table), ct.drop_terms(ct.loglinear(table))):
        assert "<b onclick" in words(result.plot())
