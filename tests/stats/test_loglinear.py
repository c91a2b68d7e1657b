import math
import pickle
import warnings
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.genmod.families import Poisson

import crosstile as ct
from crosstile.stats.loglinear.design import Design
from crosstile.stats.loglinear.terms import NAMED_MODELS, brackets, claim, read_terms
from tests.support import make_table, skewed_table, tables

models = st.sampled_from(list(NAMED_MODELS))


def test_hair_and_eye_figures():
    table = ct.datasets.hair_eye()
    mutual, joint = ct.loglinear(table), ct.loglinear(table, "[Hair Eye][Sex]")
    assert (round(mutual.g2, 1), mutual.df, round(joint.g2, 2), joint.df) == (166.3, 24, 19.86, 15)
    assert (joint.aic, joint.bic) == pytest.approx((19.856561 - 30, 19.856561 - 15 * math.log(592)))
    test = ct.chisq(table.margin("Hair", "Eye"))
    assert (round(test.statistic, 2), test.df) == (138.29, 9)
    assert float(test.expected.select(Hair="Black", Eye="Brown")) == pytest.approx(40.1, abs=0.05)


def test_crew_children_are_expected_unless_ruled_out():
    titanic, crew_children = ct.datasets.titanic(), {"Class": "Crew", "Age": "Child"}
    assert ct.loglinear(titanic).expected.select(crew_children).total == pytest.approx(43.8, abs=0.05)
    fit = ct.loglinear(titanic, structural_zeros=[crew_children])
    assert (fit.expected.select(crew_children).total, fit.df) == (0, 21)


@pytest.mark.parametrize(
    ("model", "written"),
    [
        ("mutual", "[A][B][C]"),
        ("joint", "[A B][C]"),
        ("conditional", "[A C][B C]"),
        ("Markov", "[A B][B C]"),
        ("all_pairs", "[A B][A C][B C]"),
        ("saturated", "[A B C]"),
        (" [A, B] [B] [C]", "[A B][C]"),
        ([["B", "A"], "C", ("A", "B")], "[B A][C]"),
        ([], "[]"),
    ],
)
def test_ways_to_write_a_model(model, written):
    assert brackets(read_terms(model, ["A", "B", "C"])) == written


@given(st.lists(st.text(min_size=1), min_size=2, max_size=3, unique=True))
def test_brackets_read_back_whatever_the_names(names):
    terms = (tuple(names[1:]), (names[0],))
    assert read_terms(brackets(terms), names) == terms


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("[Eye colour][Hair]", 'quote a name with spaces: \\["Eye colour"\\]'),
        ("[Hiar]", "Did you mean 'Hair'"),
        ("[Hair", "Cannot read"),
        ("independent", "Choose from 'mutual'"),
    ],
)
def test_bad_models_say_what_to_do(model, message):
    with pytest.raises(ValueError, match=message):
        read_terms(model, ["Hair", "Eye colour"])


def test_claims():
    def said(model):
        return claim(read_terms(model, "ABC"), "ABC")

    assert said("mutual") == "A, B and C are independent"
    assert said("joint") == "(A, B) and C are independent"
    assert said("conditional") == "A and B are independent given C"


@given(tables(), models)
def test_fit_matches_its_margins_and_df_matches_the_rank(table, model):
    fit = ct.loglinear(table, model)
    assert fit.converged
    for term in fit.terms:
        np.testing.assert_allclose(fit.expected.margin(*term), table.margin(*term), rtol=1e-7, atol=1e-7)
    live = fit.expected.counts > 0
    design = Design(live, [tuple(map(table.axis, term)) for term in fit.terms]).matrix.toarray()
    assert fit.df == live.sum() - np.linalg.matrix_rank(design)
    assert fit.leverage().sum() == pytest.approx(live.sum() - fit.df)
    assert np.array_equal(np.isnan(fit.residuals), ~live)


@pytest.mark.parametrize("model", ["[A B][B C]", "[A B][B C][A C]", "[A B]", "[A][C]"])
def test_agrees_with_a_poisson_regression(model):
    table = skewed_table(3, 4, 2, mean=200)
    fit = ct.loglinear(table, model)
    formula = "Freq ~ " + " + ".join("*".join(f"Q('{name}')" for name in term) for term in fit.terms)
    with warnings.catch_warnings(action="ignore"):
        glm = smf.glm(formula, table.to_frame(), family=Poisson()).fit(tol=1e-12)
    assert (fit.g2, fit.x2, fit.df) == pytest.approx((glm.deviance, glm.pearson_chi2, glm.df_resid))
    np.testing.assert_allclose(np.ravel(fit.deviance_residuals), glm.resid_deviance, atol=1e-6)
    np.testing.assert_allclose(
        np.ravel(fit.adjusted_residuals), glm.get_influence().resid_studentized, atol=1e-5
    )


def test_a_large_table_fits_all_its_margins():
    table = skewed_table(5, 4, 6, 3, 5, 4)
    fit = ct.loglinear(table, "all pairs")
    for term in fit.terms:
        np.testing.assert_allclose(fit.expected.margin(*term), table.margin(*term), rtol=1e-8)


def test_zeros_in_opposite_corners_converge_to_the_boundary():
    table = make_table([[[0, 5], [7, 3]], [[4, 9], [2, 0]]])
    fit = ct.loglinear(table, "all pairs")
    assert (fit.converged, fit.df) == (True, 0)
    np.testing.assert_allclose(fit.expected, table, atol=1e-6)


def test_says_when_it_did_not_converge():
    fit = ct.loglinear(ct.datasets.ucb_admissions(), "all pairs", max_cycles=2)
    assert not fit.converged and math.isnan(fit.pvalue)
    assert "did not converge" in repr(fit)


def test_saturated_model_has_no_test():
    fit = ct.loglinear(ct.datasets.hair_eye(), "saturated")
    assert math.isnan(fit.pvalue) and np.isnan(fit.adjusted_residuals).all()
    assert "no degrees of freedom" in repr(fit)


def test_counts_in_structural_zeros_take_no_part():
    diagonal = np.eye(3, dtype=bool)
    counts = np.array([[0, 4, 9], [3, 0, 5], [8, 2, 0]])
    fits = [ct.loglinear(make_table(counts + n * diagonal), structural_zeros=diagonal) for n in (0, 500)]
    assert fits[0].g2 == pytest.approx(fits[1].g2) and fits[0].bic == pytest.approx(fits[1].bic)


def test_refusals():
    with pytest.raises(ValueError, match="no cases"):
        ct.loglinear(make_table([[0, 0], [0, 0]]))
    with pytest.raises(TypeError, match=r"ct\.table"):
        ct.chisq(ct.datasets.arthritis())
    with pytest.raises(ValueError, match="shape"):
        ct.loglinear(make_table([[1, 2], [3, 4]]), structural_zeros=[True, False])
    with pytest.raises(ValueError, match="2 × 2"):
        ct.chisq(ct.datasets.job_satisfaction(), correction=True)


def test_results_are_frozen_and_pickle():
    fit = ct.chisq(ct.datasets.job_satisfaction())
    assert pickle.loads(pickle.dumps(fit)).to_frame().equals(fit.to_frame())
    with pytest.raises(FrozenInstanceError):
        fit.df = 1
