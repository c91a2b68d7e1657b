"""The parameters of a loglinear model, as effects that sum to zero."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.estimates import normal_quantile
from crosstile.stats.loglinear.design import Design
from crosstile.stats.loglinear.solver import Axes, implied, rank_of
from crosstile.tables.table import Table


def effects(expected: Table, terms: Sequence[Axes], confidence: float) -> pd.DataFrame:
    """A row for each combination of levels of each term. Levels with no cases are left out."""
    reach, used = normal_quantile(confidence), expected.drop_empty()
    fitted, everywhere = used.counts.ravel(), np.ones(used.shape, dtype=bool)
    design = Design(everywhere, terms)
    if rank_of(used.counts > 0, terms) < len(design.basis):
        raise ValueError(
            "The model expects no cases in some cells, which leaves some effects infinite or not identified. "
            "Drop the term with an empty margin, or merge levels with .collapse()."
        )
    columns, covariance = design.matrix[:, design.basis], design.covariance(used.counts)
    coefficients = covariance @ (columns.T @ (fitted * np.log(np.where(fitted > 0, fitted, 1))))
    labels, parts = [], []
    for effect in implied(terms):
        cells = Design(everywhere, [effect]).matrix
        means = (cells.T @ columns).toarray() * (cells.shape[1] / used.size)
        contrasts = _centred(means.reshape(*(used.shape[axis] for axis in effect), -1))
        parts.append([contrasts @ coefficients, ((contrasts @ covariance) * contrasts).sum(1)])
        variables = [used.variables[axis] for axis in effect]
        name = " × ".join(variable.name for variable in variables) or "(constant)"
        labels += [(name, ", ".join(cell)) for cell in product(*(variable.labels for variable in variables))]
    estimate, variance = np.concatenate(parts, axis=1)
    se = np.sqrt(np.maximum(variance, 0))
    frame = pd.DataFrame(
        {"estimate": estimate, "se": se, "low": estimate - reach * se, "high": estimate + reach * se}
    )
    return frame.set_axis(pd.MultiIndex.from_tuples(labels, names=["term", "levels"]))


def _centred(means: Array) -> Array:
    for axis in range(means.ndim - 1):
        means = means - means.mean(axis, keepdims=True)
    return means.reshape(-1, means.shape[-1])
