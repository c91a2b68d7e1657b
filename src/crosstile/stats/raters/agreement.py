"""Bangdiwala's B: agreement as the share of the agreement plot that is filled."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile.arrays import Array, ratio
from crosstile.stats.estimates import tail_share
from crosstile.stats.raters.kappa import Kappa, kappa_of, step_weights, weighted_kappa
from crosstile.stats.raters.square import Order, missing_order, square_table
from crosstile.stats.two_way import frame_by, layers, named_strata, pooled
from crosstile.tables.table import Table
from crosstile.views import Result, View

NO_SHARED_LEVEL = "no level was used by both raters"


def near_diagonal(counts: Array, steps: int) -> tuple[Array, Array]:
    """For each level of (..., k, k) counts: its row's cases before, and within, `steps` of the diagonal."""
    at = np.arange(counts.shape[-1])
    offset = at - at[:, None]
    return counts.sum(-1, where=offset < -steps), counts.sum(-1, where=np.abs(offset) <= steps)


def bangdiwala_of(counts: ArrayLike, credit: Sequence[float] = ()) -> Array:
    """B for counts of shape (..., k, k), with `credit` for ratings one, two or more steps apart.

    >>> bangdiwala_of([[20, 5], [10, 15]]).item()
    0.5
    """
    counts = np.asarray(counts, dtype=float)
    areas = [
        (near_diagonal(counts, steps)[1] * near_diagonal(counts.swapaxes(-2, -1), steps)[1]).sum(-1)
        for steps in range(len(credit) + 1)
    ]
    filled = np.diff(np.stack(areas, -1), prepend=0) @ np.array([1, *credit])
    return ratio(filled, (counts.sum(-1) * counts.sum(-2)).sum(-1))


def default_credit(square: Table) -> tuple[float, ...]:
    """Quadratic credit for ratings one step apart; none where there is no scale to step along."""
    levels = square.shape[0]
    return () if levels <= 2 or missing_order(square) else (1 - 1 / (levels - 1) ** 2,)


class Agreement(Result):
    """Agreement over all strata together. `credit` is for ratings one, two or more steps apart."""

    table: Table
    credit: tuple[float, ...]
    confidence: float
    by: tuple[str, ...] = ()

    _report = View("reports.agreement:report_agreement")
    plot = View("plots.agreement:plot_agreement")
    explore = View("widgets.agreement:AgreementExplorer")

    @cached_property
    def bangdiwala(self) -> float:
        return float(bangdiwala_of(pooled(self.table).counts))

    @cached_property
    def bangdiwala_weighted(self) -> float:
        """NaN, with a `reason`, if the order of the levels is not known."""
        return float(self._weighted(pooled(self.table).counts))

    @property
    def reason(self) -> str:
        return NO_SHARED_LEVEL if np.isnan(self.bangdiwala) else missing_order(self.table)

    @property
    def observed(self) -> float:
        """The share of cases on which the raters agree exactly."""
        return self.kappa.observed

    @property
    def baseline(self) -> float:
        """The agreement reached by always giving the commonest rating of either rater."""
        counts = pooled(self.table).counts
        return float(max(counts.sum(0).max(), counts.sum(1).max()) / counts.sum())

    @cached_property
    def kappa(self) -> Kappa:
        weights = step_weights(self.table.shape[0], "plain")
        return weighted_kappa(self.table, "plain", weights, self.confidence)

    @cached_property
    def by_stratum(self) -> pd.DataFrame:
        """The same figures within each stratum."""
        return frame_by(self.table.variables[2:], **self._figures(layers(self.table)))

    def to_frame(self) -> pd.DataFrame:
        return frame_by((), **self._figures(pooled(self.table).counts))

    def _weighted(self, counts: Array) -> Array:
        return np.where(bool(missing_order(self.table)), np.nan, bangdiwala_of(counts, self.credit))

    def _figures(self, counts: Array) -> dict[str, Array]:
        cases = counts.sum((-2, -1))
        return {
            "cases": cases,
            "observed": ratio(np.trace(counts, axis1=-2, axis2=-1), cases),
            "kappa": kappa_of(counts)[0],
            "bangdiwala": bangdiwala_of(counts),
            "bangdiwala_weighted": self._weighted(counts),
        }


def agreement(
    table: Any,
    second: Any = None,
    *,
    data: Any = None,
    by: Any = None,
    order: Order = None,
    weights: Any = None,
    credit: Sequence[float] | None = None,
    confidence: float = 0.95,
) -> Agreement:
    """Bangdiwala's (1985) B, plain and weighted, with the agreement plot.

    Args:
        table, second, data, by, order: As for `kappa`.
        weights: The frequency of each pair of ratings.
        credit: For the weighted B, the credit for ratings one, two or more steps apart. With k levels
            the default is 1 − 1/(k − 1)² for one step.

    >>> import crosstile as ct
    >>> result = ct.agreement(ct.datasets.ms_patients())
    >>> round(result.bangdiwala, 4), round(result.bangdiwala_weighted, 4)
    (0.2473, 0.7503)
    """
    tail_share(confidence)
    square = square_table(table, second, data=data, by=by, order=order, weights=weights, method="agreement")
    if credit is None:
        return Agreement(square, default_credit(square), confidence, named_strata(square, by))
    shares, most = np.atleast_1d(np.asarray(credit, dtype=float)), square.shape[0] - 1
    if shares.ndim > 1 or len(shares) > most or not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError(
            f"credit lists a number from 0 to 1 for ratings one, two or more steps apart, and this scale "
            f"allows at most {most}; got {credit!r}."
        )
    if reason := missing_order(square):
        raise ValueError(f"credit counts steps along a scale, but {reason}.")
    return Agreement(square, tuple(shares.tolist()), confidence, named_strata(square, by))
