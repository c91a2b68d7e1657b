"""Models of one table, side by side."""

import math

import numpy as np
import pandas as pd

from crosstile.checks import require_choice
from crosstile.progress import progress
from crosstile.stats.cellfit import CellFit
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.loglinear.nesting import is_nested, nested_test, unwrapped
from crosstile.stats.loglinear.terms import NAMED_MODELS, Model, read_terms
from crosstile.tables.table import Table
from crosstile.views import Result, View


class ModelComparison(Result):
    """`figures` has a row for each of `fits`. Each is tested against the nearest above it that is nested."""

    fits: tuple[CellFit, ...]
    figures: pd.DataFrame

    _report = View("reports.loglinear_models:report_comparison")
    plot = View("plots.rankings:plot_comparison")

    def best(self, criterion: str = "aic") -> CellFit:
        """The fit with the lowest "aic" or "bic"."""
        require_choice("criterion", criterion, ["aic", "bic"])
        return self.fits[int(np.nanargmin(self.figures[criterion]))]

    def to_frame(self) -> pd.DataFrame:
        return self.figures.copy()


def compare_models(*given: Table | CellFit | Model) -> ModelComparison:
    """Compare fits to one table, or a table followed by the models to fit to it.

    A table alone gets every named model. Each model is also tested against the nearest earlier one
    that it contains or that contains it, by the difference in G².

    >>> import crosstile as ct
    >>> ct.compare_models(ct.datasets.hair_eye(), "mutual", "[Hair Eye][Sex]", "all pairs").best("bic").model
    '[Hair Eye][Sex]'
    """
    if given and isinstance(given[0], list | tuple) and all(isinstance(fit, CellFit) for fit in given[0]):
        given = (*given[0], *given[1:])
    if not given or not isinstance(given[0], Table | CellFit):
        raise TypeError(
            "compare_models takes fits, or a Table and models: ct.compare_models(t, 'mutual', ...)."
        )
    table = given[0] if isinstance(given[0], Table) else given[0].table
    models = list(given[isinstance(given[0], Table) :]) or _named_models(table)
    fits = tuple(_fitted(model, table) for model in progress(models, "Fitting models"))
    # The same cases must set every model's penalty, whichever cells each leaves out.
    penalty, rows = math.log(max(fit.cases for fit in fits)), []
    for position, fit in enumerate(fits):
        g2 = fit.test.statistic
        row = {"g2": g2, "df": fit.df, "pvalue": fit.pvalue, "dissimilarity": fit.dissimilarity}
        row |= {"aic": g2 - 2 * fit.df, "bic": g2 - penalty * fit.df}
        rows.append(row | _against_earlier(fit, fits[:position]))
    columns = [*rows[0].keys(), "against", "delta_g2", "delta_df", "delta_pvalue"]
    index = pd.Index([fit.model for fit in fits], name="model")
    figures = pd.DataFrame(rows, index, columns)
    if figures["g2"].isna().all():
        raise ValueError("None of these fits converged. Fit them again with a higher max_cycles.")
    return ModelComparison(fits, figures)


def _named_models(table: Table) -> list[Model]:
    terms = (read_terms(name, table.names) for name in NAMED_MODELS)
    return list({frozenset(map(frozenset, model)): model for model in terms}.values())


def _fitted(model: Table | CellFit | Model, table: Table) -> CellFit:
    if isinstance(model, Table):
        raise TypeError(
            "compare_models takes one table, then models. Models of different data do not compare."
        )
    fit = unwrapped(model) if isinstance(model, CellFit) else loglinear(table, model)
    if fit.table == table:
        return fit
    same_names = set(fit.table.names) == set(table.names)
    if isinstance(fit, LoglinearFit) and same_names and fit.table.pivot(*table.names) == table:
        zeros = fit.structural_zeros.transpose([fit.table.axis(name) for name in table.names])
        return loglinear(table, fit.terms, structural_zeros=zeros)
    raise ValueError(
        f"The model {fit.model} was fitted to another table than the first, so their figures do not compare. "
        "Fit every model to the same table."
    )


def _against_earlier(fit: CellFit, earlier: tuple[CellFit, ...]) -> dict[str, float | str]:
    for other in reversed(earlier):
        for small, large in ((other, fit), (fit, other)):
            if is_nested(small, large) and (test := nested_test("", small, large)).defined:
                figures = {"delta_g2": test.statistic, "delta_df": test.df or 0, "delta_pvalue": test.pvalue}
                return {"against": other.model, **figures}
    return {}
