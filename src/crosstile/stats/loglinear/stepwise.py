"""A stepwise search among loglinear models."""

import math
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from crosstile.checks import require_choice
from crosstile.progress import progress
from crosstile.stats.loglinear.design import TooManyParameters
from crosstile.stats.loglinear.fit import LoglinearFit, StructuralZeros, loglinear
from crosstile.stats.loglinear.nesting import contains
from crosstile.stats.loglinear.terms import Model, Terms, brackets, highest, read_terms, without
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.views import View

_TIE = 1e-6
_FROM_BOTH_ENDS = {"variables": 5, "cells": 2000}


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
                    yield f"drop {brackets([term])}", self._standard(without(terms, term))
        if self.direction != "backward":
            for size in range(2, max(map(len, terms)) + 2):
                for term in combinations(self.table.names, size):
                    if not contains(terms, [term]) and contains(terms, combinations(term, size - 1)):
                        yield f"add {brackets([term])}", self._standard((*terms, term))
