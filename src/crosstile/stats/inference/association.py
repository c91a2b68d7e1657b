"""Measures of association between two variables."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.estimates import Estimate, wald
from crosstile.stats.inference.chisq import Chisq, chisq
from crosstile.stats.inference.fisher import one_level_reason
from crosstile.stats.inference.scores import why_unordered
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.views import Result, View


class Association(Result):
    """Measures of association. `estimates` has each, under the same name, with its interval or its reason.

    `somers_d` takes the column variable as the response, and `somers_d_rows` the row variable.
    """

    table: Table
    fit: Chisq
    estimates: dict[str, Estimate]
    phi: float
    contingency: float
    cramers_v: float
    gamma: float
    tau_b: float
    somers_d: float
    somers_d_rows: float

    _report = View("reports.association:report_association")
    plot = View("plots.fit_plots:plot_fit")

    @property
    def gamma_se(self) -> float:
        return self.estimates["gamma"].se

    @property
    def tau_b_se(self) -> float:
        return self.estimates["tau_b"].se

    @property
    def somers_d_se(self) -> float:
        return self.estimates["somers_d"].se

    def to_frame(self) -> pd.DataFrame:
        return pd.concat([e.to_frame() for e in self.estimates.values()]).set_axis(list(self.estimates))


def association(table: Table, *, confidence: float = 0.95) -> Association:
    """Measure how strongly two variables are associated.

    Phi, the contingency coefficient and Cramér's V come from X², and ignore the order of levels;
    phi has a sign in a 2 × 2 table. Goodman and Kruskal's gamma, Kendall's tau-b and Somers' D
    compare concordant pairs of cases with discordant ones, so they are undefined while the order of
    text levels is only alphabetical. Their standard errors are by the delta method.

    >>> import crosstile as ct
    >>> result = ct.association(ct.datasets.job_satisfaction())
    >>> round(result.cramers_v, 3), round(result.gamma, 3)
    (0.144, 0.221)
    """
    test, used = chisq(require_table(table, "association", 2, 2)), table.drop_empty()
    counts, w = used.counts.astype(float), test.cohens_w
    flat = "" if test.df else one_level_reason(used)
    sign = -1 if test.two_by_two and counts[0, 0] * counts[1, 1] < counts[0, 1] * counts[1, 0] else 1
    nominal = {
        "phi": ("Phi", sign * w),
        "contingency": ("Contingency coefficient", w / math.sqrt(1 + w * w)),
        "cramers_v": ("Cramér's V", test.cramers_v),
    }
    estimates = {key: wald(name, value, math.nan, confidence, flat) for key, (name, value) in nominal.items()}
    row, column = table.names
    ordinal = {
        "gamma": "Gamma",
        "tau_b": "Kendall's tau-b",
        "somers_d": f"Somers' D, {column} given {row}",
        "somers_d_rows": f"Somers' D, {row} given {column}",
    }
    reason = flat or why_unordered(table, row) or why_unordered(table, column)
    figures = [(math.nan, math.nan)] * len(ordinal) if reason else _ordinal(counts)
    for (key, name), (value, se) in zip(ordinal.items(), figures, strict=True):
        estimate = wald(name, value, se, confidence, reason, (-1, 1))
        # At ±1 the formula gives a standard error of zero, however few the cases.
        exact = abs(value) > 1 - 1e-12
        estimates[key] = replace(estimate, low=math.nan, high=math.nan) if exact else estimate
    return Association(table, test, estimates, **{key: e.estimate for key, e in estimates.items()})


def concordance(counts: Array) -> tuple[Array, Array]:
    """For a case in each cell, how many cases are concordant with it, and how many discordant."""

    def beyond(down: int, across: int) -> Array:
        sums = np.zeros(counts.shape)
        sums[1:, 1:] = counts[::down, ::across][:-1, :-1].cumsum(0).cumsum(1)
        return sums[::down, ::across]

    return beyond(1, 1) + beyond(-1, -1), beyond(1, -1) + beyond(-1, 1)


def _ordinal(counts: Array) -> list[tuple[float, float]]:
    """Gamma, tau-b and both of Somers' D, each with its standard error."""
    concordant, discordant = concordance(counts)
    lead, n = concordant - discordant, counts.sum()
    other_rows, other_columns = n - counts.sum(1, keepdims=True), n - counts.sum(0, keepdims=True)

    def measure(*compared: Array) -> tuple[float, float]:
        """The lead of concordant pairs, over the geometric mean of the counts of pairs `compared`."""
        pairs = [(counts * partners).sum() for partners in compared]
        base = math.prod(pairs) ** (1 / len(pairs))
        value = (counts * lead).sum() / base
        growth = sum(partners / total for partners, total in zip(compared, pairs, strict=True)) / len(pairs)
        gradient = 2 * (lead / base - value * growth)
        return float(value), math.sqrt((counts * gradient**2).sum())

    return [
        measure(concordant + discordant),
        measure(other_rows, other_columns),
        measure(other_rows),
        measure(other_columns),
    ]
