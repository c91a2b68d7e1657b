"""The Cochran-Mantel-Haenszel tests."""

import math
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.stats.hypothesis import HypothesisTest, Tested, chi_squared_test, undefined_test
from crosstile.stats.inference.scores import Scores, read_scores
from crosstile.stats.loglinear.design import independent_columns
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.two_way import By, compared_first
from crosstile.tables.table import Table
from crosstile.views import Result, View

_NUMBERS_AT_A_TIME = 2_000_000


class Cmh(Result, Tested):
    """Four tests of independence within strata. `statistic`, `df` and `pvalue` are those of `general`.

    `table` has the row variable first, then the column variable, then the strata.
    """

    table: Table
    general: HypothesisTest
    row_means: HypothesisTest
    column_means: HypothesisTest
    correlation: HypothesisTest
    scores: dict[str, list[float]]
    score_correlation: float
    """The correlation of the row and column scores within strata; NaN without scores."""
    cramers_v: float
    """√(general statistic / ((cases − strata) · (shorter side − 1))): Cramér's V, for one stratum."""
    skipped: int
    """How many strata tell nothing, having at most one case or all their cases in one row or column."""

    _report = View("reports.inference:report_cmh")
    plot = View("plots.fit_plots:plot_fit")

    @property
    def tests(self) -> list[HypothesisTest]:
        return [self.general, self.row_means, self.column_means, self.correlation]

    @property
    def test(self) -> HypothesisTest:
        return self.general

    @property
    def df(self) -> int | None:
        return self.general.df

    @cached_property
    def fit(self) -> LoglinearFit:
        """The model of independence within strata, with the strata first."""
        row, column, *by = self.table.names
        return loglinear(self.table.pivot(*by), [[*by, row], [*by, column]])

    def to_frame(self) -> pd.DataFrame:
        rows = [(test.statistic, test.df, test.pvalue) for test in self.tests]
        return pd.DataFrame(rows, [test.name for test in self.tests], ["statistic", "df", "pvalue"])


def cmh(table: Table, *, by: By = None, scores: Scores = "integer") -> Cmh:
    """Test the independence of two variables within the strata of all the others.

    Args:
        table: Rows, columns, and any number of variables whose combinations are the strata.
        by: The stratifying variables; all but the first two by default.
        scores: "integer" (1, 2, 3...), "midrank" or "levels" (numeric levels as they are). Or a dict
            that gives a variable one of these, a list of numbers, or a number by level.

    These are the generalised statistics of Landis, Heyman and Koch (1978), without a continuity
    correction. A test that needs the order of text levels is undefined until that order is given.

    >>> import crosstile as ct
    >>> ct.cmh(ct.datasets.ucb_admissions(), by="Dept").general.text
    'X² = 1.52, df = 1, p = 0.217'
    """
    table = compared_first(table, "cmh", by)
    read = read_scores(table, table.names[:2], scores)
    rows, columns = read.values()
    strata = _telling_strata(table)
    general = _test("General association", strata, None, None)
    freedom = (strata.sum() - len(strata)) * (min(strata.any((0, 1)).sum(), strata.any((0, 2)).sum()) - 1)
    return Cmh(
        table,
        general,
        _test("Row means differ", strata, None, columns),
        _test("Column means differ", strata, rows, None),
        _test("Correlation", strata, rows, columns),
        {name: values.tolist() for name, values in read.items() if not isinstance(values, str)},
        math.nan
        if isinstance(rows, str) or isinstance(columns, str)
        else _correlation(strata, rows, columns),
        float(np.sqrt(np.minimum(ratio(general.statistic, freedom), 1))),
        math.prod(table.shape[2:]) - len(strata),
    )


def general_test(name: str, table: Table) -> HypothesisTest:
    """The test of general association alone. For 2 × 2 strata it is Mantel and Haenszel's."""
    return _test(name, _telling_strata(table), None, None)


def _telling_strata(table: Table) -> Array:
    every = np.moveaxis(table.counts.reshape(*table.shape[:2], -1), 2, 0).astype(float)
    varied = (every.any(1).sum(1) > 1) & (every.any(2).sum(1) > 1)
    return np.asarray(every[varied & (every.sum((1, 2)) > 1)])


def _centred(scores: Array, totals: Array) -> Array:
    """The scores less their mean, in each stratum."""
    offsets = scores - scores[totals.argmax(1), None]  # Exactly zero where the scores do not vary.
    return np.asarray(offsets - ratio((totals * offsets).sum(1), totals.sum(1))[:, None])


def _correlation(strata: Array, rows: Array, columns: Array) -> float:
    u, v = _centred(rows, strata.sum(2)), _centred(columns, strata.sum(1))
    spread = np.sqrt((strata.sum(2) * u**2).sum() * (strata.sum(1) * v**2).sum())
    return float(ratio(np.einsum("kij,ki,kj->", strata, u, v), spread))


class _Side:
    """The rows or the columns of each stratum, as one score or as an indicator for each level in use."""

    def __init__(self, totals: Array, scores: Array | None) -> None:
        self.used = totals.any(0)
        self.shares = totals[:, self.used] / totals.sum(1, keepdims=True)
        self.scores = None if scores is None else _centred(scores, totals)[:, self.used]
        self.squares = self.shares if self.scores is None else (self.shares * self.scores**2).sum(1)[:, None]
        self.width = self.squares.shape[1]
        self.df = max(self.width - 1, 1)

    def summed(self, values: Array) -> Array:
        """`values`, by stratum, level and anything else, turned into this side's terms and transposed."""
        values = values[:, self.used]
        return (values if self.scores is None else self.scores[:, None] @ values).swapaxes(1, 2)

    def covariances(self, strata: slice) -> Array:
        """One case's covariance matrix, flattened, in each of the `strata`."""
        squares: Array = self.squares[strata]
        if self.scores is not None:
            return squares
        return (squares[:, :, None] * (np.eye(self.width) - squares[:, None])).reshape(len(squares), -1)


def _test(name: str, strata: Array, rows: Array | str | None, columns: Array | str | None) -> HypothesisTest:
    if not len(strata):
        return undefined_test(name, "no stratum has cases in two rows and two columns")
    if isinstance(rows, str) or isinstance(columns, str):
        return undefined_test(name, rows if isinstance(rows, str) else str(columns))
    n = strata.sum((1, 2))
    down, across = _Side(strata.sum(2), rows), _Side(strata.sum(1), columns)
    if not (down.squares.any() and across.squares.any()):
        return undefined_test(name, "the scores do not vary")
    excess = strata - strata.sum(2, keepdims=True) * strata.sum(1, keepdims=True) / n[:, None, None]
    excess, weights = across.summed(down.summed(excess)).sum(0), n**2 / (n - 1)
    if len(strata) == 1:  # The covariance then has a diagonal generalised inverse.
        statistic = (excess**2 / np.outer(down.squares, across.squares)).sum() / weights[0]
        return chi_squared_test(name, statistic, down.df * across.df)
    if excess.size > limits.MODEL_PARAMETERS:
        reason = (
            f"it compares {excess.size:,} cells, and the limit with strata is {limits.MODEL_PARAMETERS:,}"
        )
        return undefined_test(name, reason)
    covariance = _covariance(down, across, weights)
    kept = independent_columns(covariance)
    scale = np.sqrt(covariance.diagonal()[kept])
    z, correlations = excess.ravel()[kept] / scale, covariance[np.ix_(kept, kept)] / np.outer(scale, scale)
    return chi_squared_test(name, z @ linalg.cho_solve(linalg.cho_factor(correlations), z), len(kept))


def _covariance(down: _Side, across: _Side, weights: Array) -> Array:
    """The sum over strata of the Kronecker product of the two sides' covariances."""
    r, c = down.width, across.width
    step, total = max(_NUMBERS_AT_A_TIME // max(r, c) ** 2, 1), np.zeros((r * r, c * c))
    for start in range(0, len(weights), step):
        part = slice(start, start + step)
        total += down.covariances(part).T @ (weights[part, None] * across.covariances(part))
    return total.reshape(r, r, c, c).swapaxes(1, 2).reshape(r * c, r * c)
