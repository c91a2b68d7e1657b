"""The frequencies that a statsmodels count regression expects: each case's distribution, summed."""

from typing import Any

import numpy as np

from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.stats.counts.families import FAMILIES, Family, Params
from crosstile.stats.counts.goodfit import CountFit, expected_table
from crosstile.stats.counts.sample import sample_of
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.tables import counting
from crosstile.tables.cells import Cells
from crosstile.tables.rebuilding import noted

_CASES_AT_A_TIME = 10_000


class RegressionFit(CountFit):
    """A regression's expected frequencies, against those of its response."""

    @property
    def test(self) -> HypothesisTest:
        return undefined_test("Goodness of fit", "each case has a distribution of its own")

    @property
    def adjusted_residuals(self) -> Cells:
        raise ValueError("A regression's rootogram has no adjusted residuals. Use 'pearson' or 'deviance'.")


def regression_fit(results: Any) -> RegressionFit:
    """`results` is a fitted Poisson, negative binomial, GLM, zero-inflated or hurdle model."""
    if not hasattr(results, "model"):
        raise TypeError("This model is not fitted. Pass what its .fit() returns.")
    if getattr(results.model, "endog", None) is None:
        raise ValueError("This model no longer holds its data. Refit it, and do not call remove_data().")
    family, params = _distributions(results)
    model = results.model
    response, name = np.asarray(model.endog), model.endog_names
    if family.name == "binomial":
        response, name = np.rint(response * params["size"]), name[0]
    weights = np.asarray(getattr(model, "freq_weights", np.ones(len(response))))
    left_out = len(getattr(model.data, "missing_row_idx", None) or ())
    sample = sample_of(noted(counting.table({str(name): response}, weights=weights), left_out))
    expected = np.zeros(len(sample.starts))
    for start in range(0, len(response), _CASES_AT_A_TIME):
        rows = slice(start, start + _CASES_AT_A_TIME)
        batch = {key: np.asarray(v)[rows, None] if np.ndim(v) else v for key, v in params.items()}
        expected += weights[rows] @ family.shares(sample.starts, batch)
    title = f"{family.title} regression"
    claim = f"{sample.name} follows the {title}"
    return RegressionFit(sample.binned, expected_table(sample, expected), 0, title, claim, sample)


def _distributions(results: Any) -> tuple[Family, Params]:
    """The family, and its parameters with a value per case."""
    with models_extra():
        from statsmodels.discrete import count_model, discrete_model, truncated_model
        from statsmodels.genmod import families, generalized_linear_model

    model = results.model
    if isinstance(model, generalized_linear_model.GLM):
        mean = np.asarray(results.mu)
        if (np.asarray(model.var_weights) != 1).any():
            raise ValueError(
                "With var_weights the response is a mean, not a count. Refit with exposure= instead."
            )
        if isinstance(model.family, families.Poisson):
            return _counts(mean)
        if isinstance(model.family, families.NegativeBinomial):
            return _counts(mean, model.family.alpha)
        if isinstance(model.family, families.Binomial) and np.max(model.n_trials) > 1:
            return FAMILIES["binomial"], {"size": model.n_trials, "prob": mean}
    alpha = np.asarray(results.params)[-1]
    if isinstance(model, count_model.ZeroInflatedPoisson | count_model.ZeroInflatedNegativeBinomialP):
        family, params = _main_part(results, model.model_main)
        return FAMILIES[f"zi_{family.name}"], {**params, "inflation": 1 - results.predict(which="prob-main")}
    if isinstance(model, truncated_model.HurdleCountModel):
        family, params = _main_part(results, model.model2.model_main)
        return FAMILIES[f"hurdle_{family.name}"], {**params, "zero": results.predict(which="prob-zero")}
    if isinstance(model, discrete_model.Poisson):
        return _counts(results.predict())
    if isinstance(model, discrete_model.NegativeBinomialP):
        return _counts(results.predict(), alpha, model.parameterization)
    if isinstance(model, discrete_model.NegativeBinomial):
        method = model.loglike_method
        return _counts(results.predict(), 1 if method == "geometric" else alpha, 1 if method == "nb1" else 2)
    kind = type(model).__name__ + (f" ({type(model.family).__name__})" if hasattr(model, "family") else "")
    raise TypeError(
        f"A rootogram needs a model of counts, not {kind}. Fit a Poisson or negative binomial model, "
        "plain, zero-inflated or with a hurdle."
    )


def _main_part(results: Any, main: Any) -> tuple[Family, Params]:
    """The counts in a model of two parts. Only a negative binomial part has a `parameterization`."""
    mean = results.predict(which="mean-main")
    if not hasattr(main, "parameterization"):
        return _counts(mean)
    return _counts(mean, np.asarray(results.params)[-1], main.parameterization)


def _counts(mean: Array, alpha: float = 0, power: float = 2) -> tuple[Family, Params]:
    """The distribution with variance mean + alpha·mean^power."""
    if not (np.isfinite(mean).all() and alpha > -1e-6):
        raise ValueError("The model did not converge to a distribution. Refit it with a larger maxiter.")
    if alpha < 1e-10:
        return FAMILIES["poisson"], {"rate": mean}
    size = 1 / alpha if power == 2 else mean ** (2 - power) / alpha
    return FAMILIES["nbinom"], FAMILIES["nbinom"].base.matching(mean, size)
