"""Correlations between numeric columns, and how well the rest predict each one."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array, ratio
from crosstile.checks import require_choice
from crosstile.phrasing import counted, listing
from crosstile.stats.numeric.measurements import Features, Measurements, centred, inverse_root
from crosstile.views import Result, View


class Correlations(Result):
    """`matrix` has the correlations, and `r2` each column's R² in a linear regression on all the others."""

    matrix: pd.DataFrame
    r2: "pd.Series[float]"
    method: str
    cases: int
    missing: int
    notes: tuple[str, ...]

    _report = View("reports.correlations:report_correlations")
    plot = View("plots.correlation_map:correlation_map")

    @property
    def vif(self) -> "pd.Series[float]":
        """Variance inflation factors, 1 / (1 − R²)."""
        return pd.Series(ratio(1, 1 - self.r2, otherwise=np.inf), self.r2.index, name="vif")

    def to_frame(self) -> pd.DataFrame:
        """A row per column: its R², its VIF, and the column that it is most correlated with."""
        matrix = self.matrix.to_numpy()
        others = np.where(np.eye(len(matrix), dtype=bool), np.nan, matrix)
        closest = np.nan_to_num(np.abs(others), nan=-1).argmax(axis=1)
        r = others[np.arange(len(matrix)), closest]
        names = self.r2.index.take(closest).where(~np.isnan(r))
        return pd.DataFrame({"r2": self.r2, "vif": self.vif, "closest": names, "r": r})


def correlations(data: Any, features: Features = None, *, method: str = "pearson") -> Correlations:
    """Correlate numeric columns, and find each one's R² on the rest.

    R² is 1 − 1/d, where d is the column's diagonal entry in the inverse of the correlation matrix.
    Only rows that are complete in all the columns are used.

    Args:
        data: A frame.
        features: The columns; by default every numeric one.
        method: "pearson", or "spearman" to work on ranks.

    >>> import crosstile as ct
    >>> result = ct.correlations(ct.datasets.wine_quality().drop(columns="quality"))
    >>> result.r2.nlargest(1).round(3).to_dict()
    {'density': 0.937}
    """
    require_choice("method", method, ["pearson", "spearman"])
    cases = Measurements.read(data, features)
    if len(cases.names) < 2:
        raise ValueError(
            f"Correlations need two or more numeric columns, but there is only {cases.names[0]!r}."
        )
    cases = cases.complete()
    if method == "spearman":
        cases = replace(cases, values=pd.DataFrame(cases.values).rank().to_numpy())
    names, matrix = pd.Index(cases.names, name="feature"), correlation_matrix(cases.values)
    varies = np.isfinite(matrix.diagonal())
    if varies.sum() < 2:
        raise ValueError(
            f"Correlations need two columns that vary, but over {counted(len(cases), 'complete row')} "
            f"there is only one value of {listing(map(repr, names[~varies]))}."
        )
    r2, remarks = np.full(len(names), np.nan), []
    if not varies.all():
        remarks.append(f"Undefined for {listing(names[~varies])}: every row has the same value.")
    if len(cases) > varies.sum():
        root, determined = inverse_root(matrix[np.ix_(varies, varies)])
        r2[varies] = np.where(determined, 1, np.maximum(1 - 1 / np.square(root).sum(axis=1), 0))
        if determined.any():
            exact = listing(names[varies][determined])
            remarks.append(f"Each of {exact} is an exact linear function of the others, so some must go.")
    else:
        remarks.append("R² is undefined: with no more rows than columns, every fit is perfect.")
    frame, shares = pd.DataFrame(matrix, names, names.rename(None)), pd.Series(r2, names, name="r2")
    return Correlations(frame, shares, method, len(cases), cases.missing, (*remarks, *cases.notes))


def correlation_matrix(values: Array) -> Array:
    """Pearson's r between the columns; NaN for one that does not vary."""
    deviations = centred(values)
    deviations /= np.maximum(np.abs(deviations).max(axis=0), np.finfo(float).tiny)  # So no square overflows.
    products = deviations.T @ deviations
    squares = products.diagonal()
    return np.asarray(np.clip(ratio(products, np.sqrt(np.outer(squares, squares))), -1, 1))
