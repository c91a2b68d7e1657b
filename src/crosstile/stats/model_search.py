"""Choosing among loglinear models: side by side, term by term, or by a stepwise search."""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from crosstile.checks import require_choice
from crosstile.progress import progress
from crosstile.stats.cellfit import CellFit
from crosstile.stats.design import TooManyParameters
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.stats.loglinear import LoglinearFit, StructuralZeros, loglinear
from crosstile.stats.nesting import contains, is_nested, nested_test, unwrapped
from crosstile.stats.shapes import require_table
from crosstile.stats.terms import NAMED_MODELS, Model, Terms, brackets, highest, read_terms
from crosstile.tables.table import Table
from crosstile.views import Result, View

_TIE = 1e-6
_FROM_BOTH_ENDS = {"variables": 5, "cells": 2000}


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


class TermTests(Result):
    """For each highest term of `fit`, the model without it, in `reduced`, and the test between the two."""

    fit: LoglinearFit
    reduced: tuple[LoglinearFit, ...]
    tests: tuple[HypothesisTest, ...]

    _report = View("reports.loglinear_models:report_term_tests")
    plot = View("plots.rankings:plot_term_tests")

    def to_frame(self) -> pd.DataFrame:
        """A row per term: its test, then the model that is left and its criteria."""
        rows = [
            (test.statistic, test.df, test.pvalue, fit.model, fit.aic, fit.bic)
            for test, fit in zip(self.tests, self.reduced, strict=True)
        ]
        index = pd.Index([test.name for test in self.tests], name="term")
        return pd.DataFrame(rows, index, ["statistic", "df", "pvalue", "model", "aic", "bic"])


def drop_terms(fit: CellFit) -> TermTests:
    """Test each highest term of a loglinear model by the rise in G² without it. Lower terms stay in.

    >>> import crosstile as ct
    >>> tests = ct.drop_terms(ct.loglinear(ct.datasets.ucb_admissions(), "all pairs"))
    >>> round(float(tests.to_frame().loc["[Admit Gender]", "pvalue"]), 3)
    0.216
    """
    full = unwrapped(fit) if isinstance(fit, CellFit) else fit
    if not isinstance(full, LoglinearFit):
        raise TypeError(
            f"drop_terms takes a loglinear fit, not {type(fit).__name__}. Fit first with ct.loglinear."
        )
    if not full.terms:
        raise ValueError("This model has no terms to drop. Fit a larger one, such as 'all pairs'.")
    reduced = tuple(
        loglinear(full.table, _without(full.terms, term), structural_zeros=full.structural_zeros)
        for term in progress(full.terms, "Dropping terms")
    )
    tests = (
        nested_test(brackets([term]), less, full) for term, less in zip(full.terms, reduced, strict=True)
    )
    return TermTests(full, reduced, tuple(tests))


def _without(terms: Terms, dropped: tuple[str, ...]) -> Terms:
    return highest([*(term for term in terms if term != dropped), *combinations(dropped, len(dropped) - 1)])


class StepwiseFit(LoglinearFit):
    """The model that a search ended at. `steps` has the path; `unfitted` the models that it could not fit."""

    criterion: str
    steps: pd.DataFrame
    unfitted: tuple[str, ...]

    _report = View("reports.loglinear_models:report_stepwise")


def stepwise(
    table: Table,
    criterion: str = "aic",
    *,
    start: Model | None = None,
    direction: str = "both",
    keep: Model = "mutual",
    structural_zeros: StructuralZeros | None = None,
) -> StepwiseFit:
    """Add or drop one term at a time, whichever lowers the criterion most, until none does.

    Args:
        table: The counts.
        criterion: "aic", or "bic", which prefers simpler models.
        start: The model to begin with. By default "mutual", or "saturated" going backward. Going both
            ways, tables of up to 5 variables and 2,000 cells are searched from both, and the better wins.
        direction: "both", "forward" (only add) or "backward" (only drop).
        keep: Terms that every model must have, such as the margins fixed by the study's design.
        structural_zeros: Cells to leave out, as in `loglinear`.

    >>> import crosstile as ct
    >>> ct.stepwise(ct.datasets.ucb_admissions(), "bic").model
    '[Admit Dept][Gender Dept]'
    """
    require_table(table, "stepwise")
    require_choice("criterion", criterion, ["aic", "bic"])
    require_choice("direction", direction, ["both", "forward", "backward"])
    kept = highest([*read_terms(keep, table.names), *read_terms("mutual", table.names)])
    small = table.ndim <= _FROM_BOTH_ENDS["variables"] and table.size <= _FROM_BOTH_ENDS["cells"]
    ends = {"forward": ["mutual"], "backward": ["saturated"], "both": ["mutual", *["saturated"] * small]}
    search = _Search(table, criterion, direction, kept, structural_zeros)
    paths = [search.path(model) for model in (ends[direction] if start is None else [start])]
    path = min(paths, key=lambda steps: round(search.score(steps[-1][1]), 5))
    fit = loglinear(table, path[-1][1], structural_zeros=structural_zeros)
    steps = pd.DataFrame(
        [{"change": change, "model": brackets(terms), **search.figures[terms]} for change, terms in path]
    )
    unfitted = tuple(brackets(terms) for terms, figures in search.figures.items() if not figures)
    return StepwiseFit(**vars(fit), criterion=criterion, steps=steps, unfitted=unfitted)


class _Search:
    """Keeps only the figures of each model tried, as the fits themselves would fill the memory."""

    def __init__(
        self, table: Table, criterion: str, direction: str, kept: Terms, zeros: StructuralZeros | None
    ) -> None:
        self.table, self.criterion, self.direction, self.kept, self.zeros = (
            table,
            criterion,
            direction,
            kept,
            zeros,
        )
        self.figures: dict[Terms, dict[str, float]] = {}

    def path(self, start: Model) -> list[tuple[str, Terms]]:
        steps = [("start", self._standard((*read_terms(start, self.table.names), *self.kept)))]
        while True:
            current = steps[-1][1]
            moves = progress(list(self._moves(current)), f"Step {len(steps)}")
            best = min(moves, key=self._merit, default=None)
            if best is None or not self._merit(best) < self.score(current):
                return steps
            steps.append(best)

    def _merit(self, move: tuple[str, Terms]) -> float:
        """Where empty cells make two models fit alike, the simpler one wins."""
        return self.score(move[1]) + (-_TIE if move[0].startswith("drop") else 2 * _TIE)

    def score(self, terms: Terms) -> float:
        if terms not in self.figures:
            self.figures[terms] = self._fit(terms)
        return self.figures[terms].get(self.criterion, math.inf)

    def _fit(self, terms: Terms) -> dict[str, float]:
        try:
            fit = loglinear(self.table, terms, structural_zeros=self.zeros)
        except TooManyParameters:
            return {}
        return {key: getattr(fit, key) for key in ("g2", "df", "pvalue", "aic", "bic") if fit.converged}

    def _standard(self, terms: Terms) -> Terms:
        axes = sorted(sorted(map(self.table.axis, term)) for term in highest(terms))
        return tuple(tuple(self.table.names[axis] for axis in term) for term in axes)

    def _moves(self, terms: Terms) -> Iterator[tuple[str, Terms]]:
        if self.direction != "forward":
            for term in terms:
                if not contains(self.kept, [term]):
                    yield f"drop {brackets([term])}", self._standard(_without(terms, term))
        if self.direction != "backward":
            for size in range(2, max(map(len, terms)) + 2):
                for term in combinations(self.table.names, size):
                    if not contains(terms, [term]) and contains(terms, combinations(term, size - 1)):
                        yield f"add {brackets([term])}", self._standard((*terms, term))
