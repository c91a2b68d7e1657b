import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.discrete.truncated_model import HurdleCountModel

import crosstile as ct
from tests.support import assert_readable, words

pytestmark = pytest.mark.filterwarnings("ignore:::statsmodels")

PUBS = ct.datasets.phd_pubs()
Y, X = PUBS.articles, sm.add_constant(PUBS[["female", "mentor"]] / [1, 10])
FORMULA = "articles ~ female + mentor"
COUNTS = np.arange(19)


@pytest.mark.parametrize(
    "model",
    [
        lambda: sm.Poisson(Y, X, exposure=PUBS.phdprestige),
        lambda: sm.NegativeBinomialP(Y, X, p=1),
        lambda: sm.ZeroInflatedPoisson(Y, X, exog_infl=X),
        lambda: sm.ZeroInflatedNegativeBinomialP(Y, X, exog_infl=X),
        lambda: HurdleCountModel(Y, X),
        lambda: HurdleCountModel(Y, X, dist="negbin"),
    ],
)
def test_expected_frequencies_are_the_models_own(model):
    results = model().fit(disp=0, maxiter=200)
    cells = ct.rootogram(results).cells
    wanted = np.asarray(results.predict(which="prob")).sum(0)[:19]
    np.testing.assert_allclose(cells.expected[:19], wanted, rtol=1e-6)
    assert cells.expected.sum() == pytest.approx(915)


def test_exposure_is_kept_in_a_zero_inflated_model():
    results = sm.ZeroInflatedPoisson(Y, X, exposure=PUBS.phdprestige).fit(disp=0, maxiter=200)
    cells = ct.rootogram(results).cells
    assert cells.expected @ np.arange(20) == pytest.approx(results.predict().sum(), rel=1e-3)


def test_negative_binomials_agree_however_they_are_fitted():
    results = smf.negativebinomial(FORMULA, PUBS).fit(disp=0)
    alpha = results.params["alpha"]
    glm = smf.glm(FORMULA, PUBS, family=sm.families.NegativeBinomial(alpha=alpha)).fit()
    wanted = stats.nbinom.pmf(COUNTS, 1 / alpha, 1 / (1 + alpha * results.predict()[:, None])).sum(0)
    for fitted in (results, glm):
        np.testing.assert_allclose(ct.rootogram(fitted).cells.expected[:19], wanted, rtol=1e-3)
    assert_readable(ct.rootogram(results, style="suspended"))


def test_frequency_weights_count_as_cases():
    tally = PUBS.value_counts(["articles", "female", "mentor"]).reset_index()
    weighted = smf.glm(FORMULA, tally, family=sm.families.Poisson(), freq_weights=tally["count"]).fit()
    columns = ["observed", "expected"]
    plain = ct.rootogram(smf.poisson(FORMULA, PUBS).fit(disp=0)).cells[columns]
    np.testing.assert_allclose(ct.rootogram(weighted).cells[columns], plain, rtol=1e-5)


def test_a_binomial_glm_counts_successes():
    boys = np.repeat(range(13), ct.datasets.saxony().counts)
    results = sm.GLM(np.c_[boys, 12 - boys], np.ones(len(boys)), sm.families.Binomial()).fit()
    np.testing.assert_allclose(
        ct.rootogram(results).cells.expected, ct.goodfit(boys, "binomial").expected, rtol=1e-5
    )


def test_rows_that_the_model_dropped_are_stated():
    results = smf.poisson(FORMULA, PUBS.assign(mentor=PUBS.mentor.mask(PUBS.index < 3))).fit(disp=0)
    assert "missing values: 3 cases" in words(ct.rootogram(results))


def test_other_models_are_refused():
    with pytest.raises(TypeError, match="not OLS"):
        ct.rootogram(sm.OLS(Y, X).fit())
    with pytest.raises(TypeError, match=r"\.fit\(\)"):
        ct.rootogram(sm.Poisson(Y, X))
