"""Hierarchical loglinear models."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest, undefined_test
from crosstile.stats.loglinear import solver
from crosstile.stats.loglinear.effects import effects
from crosstile.stats.loglinear.random_tables import with_margins
from crosstile.stats.loglinear.terms import Model, Terms, brackets, claim, read_terms
from crosstile.stats.shapes import require_table
from crosstile.stats.simulation import require_whole_counts
from crosstile.tables.table import Table
from crosstile.views import View

StructuralZeros = ArrayLike | Sequence[Mapping[str, Any]]


class LoglinearFit(CellFit):
    """A fitted loglinear model. `statistic` and `pvalue` are those of G²."""

    terms: Terms
    structural_zeros: Array
    cycles: int
    converged: bool

    _report = View("reports.fit:report_loglinear")
    explore = View("widgets.table:explore_fit")

    def leverage(self) -> Array:
        return solver.leverage(self.expected.counts, self.axes, ~self.structural_zeros)

    @property
    def test(self) -> HypothesisTest:
        if not self.converged:
            return undefined_test("Likelihood ratio", f"the fit did not converge in {self.cycles:,} cycles")
        return self.likelihood_ratio_test

    def random_tables(self, draws: int, seed: int | None) -> Iterator[Array]:
        require_whole_counts(self.table, "A permutation test")
        if self.chain is None:
            return super().random_tables(draws, seed)
        return with_margins(self.table.counts, self.chain, draws, seed)

    @property
    def axes(self) -> list[solver.Axes]:
        """The terms, by the positions of their variables."""
        return _axes(self.table, self.terms)

    @property
    def chain(self) -> solver.Chain | None:
        """The margins whose product is the fit; None if there is no closed form."""
        return None if self.structural_zeros.any() else solver.decompose(self.axes)

    def parameters(self, confidence: float = 0.95) -> pd.DataFrame:
        """Each effect on the log of the expected count, summing to zero over each variable's levels.

        >>> import crosstile as ct
        >>> fit = ct.loglinear(ct.datasets.ucb_admissions(), "all pairs")
        >>> fit.parameters().loc[("Admit", "Admitted"), ["estimate", "se"]].round(3).tolist()
        [-0.321, 0.02]
        """
        return effects(self.expected, self.axes, confidence)


def loglinear(
    table: Table,
    model: Model = "mutual",
    *,
    structural_zeros: StructuralZeros | None = None,
    tolerance: float = 1e-10,
    max_cycles: int = 2000,
) -> LoglinearFit:
    """Fit a hierarchical loglinear model by maximum likelihood.

    Args:
        table: The counts.
        model: Brackets (`"[A B][C]"`), lists (`[["A", "B"], ["C"]]`) or a name: "mutual", "joint"
            (the last variable against the rest), "conditional" (the rest, given the last), "markov",
            "all pairs" or "saturated". A variable in no term has equally likely levels.
        structural_zeros: Cells to leave out, as a boolean array of the table's shape or a list
            such as `[{"Class": "Crew", "Age": "Child"}]`.
        tolerance: Fitting stops when each fitted margin is this close to the observed, relatively.
        max_cycles: Fitting gives up after this many rounds, and the result says so.

    The degrees of freedom are the cells with a positive fit, less the rank of the design on them.

    >>> import crosstile as ct
    >>> ct.loglinear(ct.datasets.hair_eye(), "[Hair Eye][Sex]").test.text
    'G² = 19.86, df = 15, p = 0.178'
    """
    require_table(table, "loglinear")
    if not (0 < tolerance < 1 and max_cycles >= 1):
        raise ValueError(
            f"tolerance must be from 0 to 1 and max_cycles be positive; got {tolerance} and {max_cycles}."
        )
    terms = read_terms(model, table.names)
    impossible = cell_mask(table, structural_zeros)
    counts = np.where(impossible, 0.0, table.counts)
    if not counts.any():
        raise ValueError("Every case is in a structural zero. Mark only the cells to leave out as True.")
    solution = solver.solve(counts, _axes(table, terms), ~impossible, tolerance, max_cycles)
    return LoglinearFit(
        table,
        table.with_counts(solution.expected),
        solution.df,
        brackets(terms),
        claim(terms, table.names) + (", structural zeros aside" if impossible.any() else ""),
        terms,
        impossible,
        solution.cycles,
        solution.converged,
    )


def _axes(table: Table, terms: Terms) -> list[solver.Axes]:
    return [tuple(map(table.axis, term)) for term in terms] or [()]


def cell_mask(table: Table, cells: StructuralZeros | None) -> Array:
    """True for each of `cells`, which are given as a mask or as a list of {variable: level}."""
    if cells is None or isinstance(cells, Mapping):
        cells = [] if cells is None else [cells]
    if isinstance(cells, Sequence) and all(isinstance(cell, Mapping) for cell in cells):
        mask = np.zeros(table.shape, dtype=bool)
        for cell in cast(Sequence[Mapping[str, Any]], cells):
            fixed = {table.axis(name): table.variable(name).index(level) for name, level in cell.items()}
            mask[tuple(fixed.get(axis, slice(None)) for axis in range(table.ndim))] = True
        return mask
    mask = np.asarray(cells)
    if mask.shape != table.shape or not np.isin(mask, (0, 1)).all():
        raise ValueError(
            f"structural_zeros must be True or False for each cell, in the table's shape {table.shape}, "
            f"or a list such as [{{{table.names[0]!r}: {table.variables[0].labels[0]!r}}}]; "
            f"got {mask.dtype} values in shape {mask.shape}."
        )
    return mask.astype(bool)
