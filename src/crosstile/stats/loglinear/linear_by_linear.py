"""The linear-by-linear association model, for two ordered variables."""

import math

import numpy as np
from scipy import special

from crosstile import limits
from crosstile.arrays import Array
from crosstile.stats.cellfit import SolvedFit
from crosstile.stats.estimates import Estimate, wald
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test
from crosstile.stats.inference.association import concordance
from crosstile.stats.inference.scores import Scores, read_scores
from crosstile.stats.loglinear.concave import maximise
from crosstile.stats.loglinear.design import Design
from crosstile.stats.loglinear.fit import loglinear
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.views import View


class LinearByLinear(SolvedFit):
    """The fitted model. As for any fit, `statistic`, `df` and `pvalue` test how well it fits.

    `association_test` is the test of no association, on 1 df. `slope` is the log odds ratio for one
    unit of both scores.
    """

    association_test: HypothesisTest
    slope: Estimate
    scores: dict[str, list[float]]

    _report = View("reports.loglinear_models:report_linear_by_linear")


def linear_by_linear(table: Table, *, scores: Scores = "integer", confidence: float = 0.95) -> LinearByLinear:
    """Fit log m = row effect + column effect + slope · row score · column score.

    One parameter carries the whole association, so its test is more powerful against a trend than
    the chi-square test. With the default scores, every 2 × 2 block of neighbouring cells has the
    same odds ratio. `scores` is as in `cmh`.

    >>> import crosstile as ct
    >>> fit = ct.linear_by_linear(ct.datasets.job_satisfaction())
    >>> fit.association_test.df, fit.df
    (1, 8)
    """
    require_table(table, "linear_by_linear", 2, 2)
    read, used = {}, (table.counts.any(1), table.counts.any(0))
    for (name, values), in_use in zip(read_scores(table, table.names, scores).items(), used, strict=True):
        if isinstance(values, str):
            raise ValueError(f"linear_by_linear needs ordered levels or scores=, but {values}.")
        if not np.ptp(values[in_use]):
            raise ValueError(f"All cases have the same score on {name!r}, so there is no trend to fit.")
        read[name] = values
    u, v = (values[in_use] for values, in_use in zip(read.values(), used, strict=True))
    block, expected, leverages = np.ix_(*used), np.zeros(table.shape), np.zeros(table.shape)
    counts = table.counts[block].astype(float)
    expected[block], leverages[block], slope, se = _at_the_limit(counts, u, v) or _fit(counts, u, v)
    gain = 2 * special.kl_div(expected, loglinear(table).expected.counts).sum()
    return LinearByLinear(
        table,
        table.with_counts(expected),
        int(np.count_nonzero(expected)) - round(leverages.sum())
        if math.isinf(slope)
        else (len(u) - 1) * (len(v) - 1) - 1,
        "linear-by-linear",
        f"the association of {table.names[0]} and {table.names[1]} is linear in their scores",
        leverages,
        chi_squared_test("No association, against a trend", max(gain, 0), 1, "G²"),
        wald("Slope", slope, se, confidence),
        {name: values.tolist() for name, values in read.items()},
    )


def _at_the_limit(counts: Array, u: Array, v: Array) -> tuple[Array, Array, float, float] | None:
    """The fit with an infinite slope, if no pair of cases is discordant, or none concordant."""
    row, column = (np.unique(scores, return_inverse=True)[1] for scores in (u, v))
    merged = np.zeros((row.max() + 1, column.max() + 1))
    np.add.at(merged, np.ix_(row, column), counts)
    concordant, discordant = ((merged * partners).any() for partners in concordance(merged))
    if concordant and discordant:
        return None
    shares = np.outer(counts.sum(1) / merged.sum(1)[row], counts.sum(0) / merged.sum(0)[column])
    expected = merged[np.ix_(row, column)] * shares
    leverages = Design(expected > 0, [(0,), (1,)]).leverage(expected)
    return expected, leverages, math.inf if concordant else -math.inf, math.nan


def _fit(counts: Array, u: Array, v: Array) -> tuple[Array, Array, float, float]:
    """Expected counts, leverages, the slope and its standard error, as a logit model of the shorter side."""
    if len(v) > len(u):
        expected, leverages, slope, se = _fit(counts.T, v, u)
        return expected.T, leverages.T, slope, se
    if len(v) > limits.MODEL_PARAMETERS:
        raise ValueError(f"One variable must have at most {limits.MODEL_PARAMETERS:,} levels. Use .bin().")
    totals, column_totals, unit = counts.sum(1, keepdims=True), counts.sum(0), np.ptp(u) * np.ptp(v)
    u, v = u - np.average(u, weights=totals[:, 0]), v - np.average(v, weights=column_totals)
    products = np.outer(u, v) / unit
    # The parameters are the slope and an effect for each column but the commonest.
    free = np.append(np.arange(len(v)) != column_totals.argmax(), True)

    def model(point: Array) -> tuple[Array, Array, Array]:
        parameters = np.zeros(len(free))
        parameters[free] = point
        shares = special.softmax(np.log(column_totals) + parameters[:-1] + parameters[-1] * products, axis=1)
        return shares, totals * shares, products - (shares * products).sum(1, keepdims=True)

    def slopes(point: Array) -> tuple[Array, Array]:
        shares, expected, centred = model(point)
        border = (expected * centred).sum(0)[:, None]
        columns = np.diag(expected.sum(0)) - expected.T @ shares
        information = np.block([[columns, border], [border.T, (expected * centred**2).sum()]])
        gradient = np.append((counts - expected).sum(0), ((counts - expected) * centred).sum())
        return gradient[free], information[np.ix_(free, free)]

    point = maximise(slopes, np.zeros(len(v)))
    shares, expected, centred = model(point)
    covariance = np.zeros((len(free), len(free)))
    covariance[np.ix_(free, free)] = np.linalg.inv(slopes(point)[1])
    among, mixed, own = covariance[:-1, :-1], covariance[-1, :-1], covariance[-1, -1]
    mean = shares @ among
    variance = among.diagonal() - 2 * mean + (mean * shares).sum(1, keepdims=True)
    variance += centred * (2 * (mixed - (shares @ mixed)[:, None]) + own * centred)
    return expected, shares + expected * variance, point[-1] / unit, math.sqrt(own) / unit
