"""A statsmodels formula's columns: their names in the user's words, and their values for new rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.models.extra import models_extra
from crosstile.models.linear_fit import INTERCEPT, Term, level_name

_QUOTED = re.compile(r"""\bQ\((['"])(.*?)\1\)""")
_WORD = re.compile(r"""\bQ\((['"])(.*?)\1\)|(['"]).*?\3|(?<![\w.])([^\W\d]\w*)\b(?!\s*(?:\(|=[^=]))""")
_CONTRASTS = re.compile(r"\b(Sum|Poly|Helmert|Diff)\b")


def specification(model: Any) -> Any:
    """What turns rows into the model's columns, or None without a formula. Its name varies by version."""
    places = [(model, "model_spec_linear"), (model, "design_info_linear")]
    places += [(model.data, "model_spec"), (model.data, "design_info")]
    return next((spec for owner, name in places if (spec := getattr(owner, name, None)) is not None), None)


def unquoted(code: str) -> str:
    return _QUOTED.sub(r"\2", code)


def formula_terms(spec: Any, columns: Collection[str]) -> list[Term]:
    """`C(dose)[T.2]:Q('body mass')` becomes `dose = 2 × body mass`."""
    terms = []
    for term, span in spec.term_slices.items():
        codes = [getattr(factor, "code", None) or str(factor) for factor in term.factors]
        used = [_columns_in(code, columns) for code in codes]
        sources = tuple(dict.fromkeys(name for names in used for name in names))
        pattern = ":".join(rf"{re.escape(code)}(?:\[(.*)\])?" for code in codes)
        coded = len(codes) == len(sources) == 1 and codes[0].startswith("C(")
        for name in spec.column_names[span]:
            found = re.fullmatch(pattern, name, re.DOTALL)
            parts = map(_factor_name, codes, used, found.groups()) if found else [name]
            terms.append(INTERCEPT if name == INTERCEPT.name else Term(" × ".join(parts), sources, coded))
    return terms


def _columns_in(code: str, columns: Collection[str]) -> list[str]:
    words = [code] if code in columns else [match[2] or match[4] for match in _WORD.finditer(code)]
    return [word for word in dict.fromkeys(words) if word in columns]


def _factor_name(code: str, columns: list[str], level: str | None) -> str:
    code = unquoted(code)
    if level is None:
        return code
    plain = len(columns) == 1 and re.fullmatch(rf"(C\()?{re.escape(columns[0])}(?(1)(,.*)?\))", code)
    if plain and not _CONTRASTS.search(plain[2] or ""):
        return level_name(columns[0], level.removeprefix("T."))
    return f"{code}[{level}]"


@dataclass(eq=False)
class Formula:
    """Rows to columns. `data` is the frame that the formula was first given."""

    text: str
    data: pd.DataFrame
    spec: Any

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "spec": None}  # patsy's cannot be pickled, so it is made again on first use.

    def __call__(self, rows: pd.DataFrame) -> Array:
        with models_extra():
            import patsy  # type: ignore[import-untyped]
            from statsmodels.genmod.generalized_linear_model import GLM

        if self.spec is None:
            self.spec = specification(GLM.from_formula(self.text, self.data, eval_env=0))
        if not isinstance(self.spec, patsy.DesignInfo):
            return np.asarray(self.spec.get_model_matrix(rows, na_action="raise"), float)
        try:
            return np.asarray(patsy.dmatrix(self.spec, rows, NA_action="raise"), float)
        except patsy.PatsyError as error:
            raise ValueError(f"The formula cannot be applied to these rows: {error.message}.") from None
