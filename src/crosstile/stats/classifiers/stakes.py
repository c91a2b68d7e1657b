"""What a user knows beyond the test data: how common the classes are, and what each error costs."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE
from crosstile.stats.classifiers.rates import CELLS
from crosstile.stats.raters.square import by_both_levels
from crosstile.tables.variable import Variable


def class_cells(classes: int, position: int) -> dict[str, Array]:
    """Which cells of a k × k matrix are TP, FN, FP and TN for the class at `position`."""
    column = np.arange(classes) == position
    row = column[:, None]
    return dict(zip(CELLS, (row & column, row & ~column, ~row & column, ~row & ~column), strict=True))


def read_prevalence(prevalence: Any, classes: Variable, positive: int | None) -> Array | None:
    """A share for each class, NaN where none is known, from the positive class's share or a dict."""
    if prevalence is None:
        return None
    if isinstance(prevalence, Mapping | pd.Series):
        given = {classes.index(level): share for level, share in prevalence.items()}
    elif positive is None:
        raise ValueError(
            f"prevalence is the positive class's share. {NEEDS_POSITIVE} Or give a dict by class."
        )
    else:
        given = {positive: prevalence}
    if not all(isinstance(share, Real) and 0 < float(share) < 1 for share in given.values()):
        raise ValueError(f"prevalence must lie between 0 and 1, such as 0.02, not {prevalence!r}.")
    shares = np.full(len(classes), np.nan)
    shares[list(given)] = list(given.values())
    total = np.nansum(shares)
    if abs(total - 1) > 1e-6 if len(given) == len(classes) else total >= 1:
        raise ValueError(f"The prevalences of all the classes must add up to 1, but these give {total:g}.")
    return np.nan_to_num(shares, nan=1 - total) if len(given) == len(classes) - 1 else shares


def read_costs(costs: Any, classes: Variable, positive: int | None) -> Array | None:
    """The cost of each cell, from the ratio of FN to FP, a dict such as {"fn": 5, "fp": 1}, or a matrix."""
    if costs is None:
        return None
    size = len(classes)
    if isinstance(costs, Real | Mapping):
        if positive is None:
            raise ValueError(f"These costs depend on the positive class. {NEEDS_POSITIVE} Or give a matrix.")
        matrix, cells = 1 - np.eye(size), class_cells(size, positive)
        for cell, cost in (costs if isinstance(costs, Mapping) else {"fn": costs}).items():
            require_choice("cell in costs=", str(cell).casefold(), CELLS)
            matrix[cells[cell.casefold()]] = cost
    elif isinstance(costs, pd.DataFrame):
        matrix = by_both_levels(costs, classes, "costs")
    elif np.shape(costs) == (size, size):
        matrix = np.array(costs, dtype=float)
    else:
        raise ValueError(
            f"costs must be a {size}×{size} matrix with the actual class in rows, a dict such as "
            f"{{'fn': 5, 'fp': 1}}, or the ratio of those two, not {costs!r:.60}."
        )
    if not np.isfinite(matrix).all() or (isinstance(costs, Real) and matrix.min() < 0):
        raise ValueError(f"costs must be finite, and a ratio of costs not negative; got {costs!r:.60}.")
    return matrix
