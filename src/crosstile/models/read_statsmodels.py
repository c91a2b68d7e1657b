"""A statsmodels result as a `LinearFit`."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.models.formulas import Formula, formula_terms, specification, unquoted
from crosstile.models.inspection import as_rows
from crosstile.models.linear_fit import INTERCEPT, PENALISED, Errors, LinearFit, Smooths, Term, require_size
from crosstile.tables.variable import Variable


@dataclass(frozen=True, eq=False)
class _Encoder:
    """The linear columns, by the formula or else by name, and then those of any smooth terms."""

    formula: Formula | None
    constants: dict[int, float]
    terms: list[Term]
    smoother: Any

    def __call__(self, rows: pd.DataFrame) -> Array:
        parts: list[Any] = [
            rows[term.name].to_numpy(float) if term.sources else np.full(len(rows), self.constants[i])
            for i, term in enumerate([] if self.formula else self.terms)
        ]
        if self.formula:
            parts.append(self.formula(rows))
        if self.smoother is not None:
            values = rows[list(map(str, self.smoother.variable_names))].to_numpy(float)
            try:
                parts.append(self.smoother.transform(values))
            except NotImplementedError:
                raise ValueError("A smooth term has no value outside the range it was fitted on.") from None
        return np.column_stack(parts)


def read_statsmodels(results: Any) -> LinearFit:
    if not hasattr(results, "params") or not hasattr(results, "model"):
        raise ValueError(f"This {type(results).__name__} is not fitted yet. Give what its .fit() returns.")
    model = results.model
    logistic = _is_logistic(model)
    if hasattr(results, "constraints"):
        raise ValueError("A fit under constraints is not supported. Write them into the formula instead.")
    if model.exog is None:
        raise ValueError("This result's data were removed. Fit it again, without remove_data().")
    if np.ndim(model.endog) > 1:
        raise ValueError("This model's outcome is several columns. For text, make a column of 0 and 1.")
    require_size(*model.exog.shape)
    design, smoother = np.array(model.exog, float), getattr(model, "smoother", None)
    start = design.shape[1] if smoother is None else model.k_exog_linear
    data, formula, terms = _linear_part(model, design[:, :start])
    encoder = _Encoder(formula, dict(enumerate(design[0])), terms, smoother)
    smooths = None
    if smoother is not None:
        names, edf = list(map(str, smoother.variable_names)), np.asarray(results.edf)[start:]
        data = data.assign(**dict(zip(names, np.array(smoother.x).T, strict=True)))
        masks = dict(zip(names, smoother.mask, strict=True))
        terms = terms + [Term(f"s({x})[{i + 1}]", (x,)) for x in names for i in range(masks[x].sum())]
        unscaled = np.array(results.normalized_cov_params)
        smooths = Smooths(start, {x: float(edf[masks[x]].sum()) for x in names}, unscaled)

    def per_row(name: str, otherwise: float) -> Array:
        values = getattr(model, name, None)
        return np.broadcast_to(otherwise if values is None else values, len(design)).astype(float)

    is_glm, reason = hasattr(model, "family"), _reason(results)
    target, classes = _outcome(model, logistic)
    return LinearFit(
        type(model).__name__,
        target,
        classes,
        tuple(terms),
        np.array(results.params, float),
        design,
        np.array(model.endog, float),
        data,
        encoder,
        per_row("freq_weights", 1),
        per_row("var_weights", 1) * per_row("n_trials", 1) if is_glm else per_row("weights", 1),
        per_row("offset", 0),
        len(getattr(model.data, "missing_row_idx", ())),
        None if reason else _errors(results, logistic),
        smooths,
        reason,
    )


def _is_logistic(model: Any) -> bool:
    with models_extra():
        from statsmodels.discrete.discrete_model import Logit
        from statsmodels.genmod.generalized_estimating_equations import GEE
        from statsmodels.genmod.generalized_linear_model import GLM
        from statsmodels.regression.linear_model import WLS

    kind = type(model).__name__
    if isinstance(model, WLS | Logit):
        return isinstance(model, Logit)
    if isinstance(model, GLM) and not isinstance(model, GEE):
        pair = type(model.family).__name__, type(model.family.link).__name__.lower()
        if pair in (("Gaussian", "identity"), ("Binomial", "logit")):
            return pair[0] == "Binomial"
        kind = f"{kind} of the {pair[0]} family with the {pair[1]} link"
    raise TypeError(
        f"Expected a linear or logistic model, but got a {kind}. Give an OLS, WLS or Logit, "
        "or a GLM or GLMGam that is Gaussian or Binomial with its default link."
    )


def _linear_part(model: Any, design: Array) -> tuple[pd.DataFrame, Formula | None, list[Term]]:
    """The rows that were fitted, the formula if there is one, and a term per column of `design`."""
    if (spec := specification(model)) is None:
        names = [str(name) for name in model.exog_names[: design.shape[1]]]
        constant = (design == 1).all(axis=0)
        terms = [
            INTERCEPT if flat else Term(name, (name,)) for name, flat in zip(names, constant, strict=True)
        ]
        return pd.DataFrame(design, model.data.row_labels, names), None, terms
    given = as_rows(model.data.frame).rename(columns=str).infer_objects()
    dropped = list(getattr(model.data, "missing_row_idx", ()))
    if len(given) != len(design) + len(dropped):
        raise ValueError("The model's frame has gained or lost rows since it was fitted. Fit it again.")
    formula = Formula(getattr(model, "formula_linear", None) or model.formula, given, spec)
    return given.iloc[np.delete(np.arange(len(given)), dropped)], formula, formula_terms(spec, given.columns)


def _outcome(model: Any, logistic: bool) -> tuple[str, Variable | None]:
    """Of an outcome in two columns, which is what text becomes, statsmodels counts the first as success."""
    names = model.endog_names
    if isinstance(names, list) and logistic:
        first, second = (re.fullmatch(r"(.*?)\[(.*)\]", unquoted(str(name))) for name in names)
        if first and second:
            target = re.sub(r"^C\((\w+).*\)$", r"\1", first[1])
            return target, Variable(target, (second[2], first[2]))
        return "outcome", Variable("outcome", (str(names[1]), str(names[0])))
    target = unquoted(str(names))
    return target, Variable(target, (0, 1)) if logistic else None


def _reason(results: Any) -> str:
    if getattr(results, "regularized", False):
        return "a penalty chose the terms, and classical standard errors would ignore that choice"
    has_penalty = hasattr(results.model, "penal") and not hasattr(results.model, "smoother")
    penalised = has_penalty or hasattr(results, "nnz_params") or not hasattr(results, "cov_type")
    return PENALISED if penalised else ""


def _errors(results: Any, logistic: bool) -> Errors:
    kind = "" if results.cov_type == "nonrobust" else str(results.cov_type)
    by_t = results.use_t or not (logistic or kind)
    df = getattr(results, "df_resid_inference", results.df_resid) if by_t else np.inf
    return Errors(np.array(results.cov_params(), float), float(results.scale), float(df), kind)
