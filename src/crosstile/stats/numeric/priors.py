"""Prior probabilities of classes, given by name."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import significant
from crosstile.tables.variable import Variable


def read_priors(priors: Any, classes: Variable, usual: Array) -> Array:
    """A probability for each class. Those not named share what is left, in the proportions of `usual`.

    >>> read_priors({"a": 0.6}, Variable("kind", ("a", "b", "c")), np.array([5, 1, 3])).round(2).tolist()
    [0.6, 0.1, 0.3]
    """
    if isinstance(priors, str) and priors == "equal":
        return np.full(len(classes), 1 / len(classes))
    if not isinstance(priors, Mapping | pd.Series | None):
        example = {classes.levels[0]: 0.8}
        raise TypeError(f'Give priors by class name, such as {example!r}, or as "equal"; not as {priors!r}.')
    shares = np.full(len(classes), np.nan)
    for level, share in () if priors is None else priors.items():
        if not (isinstance(share, Real) and 0 < float(share) <= 1):
            raise ValueError(f"The prior of {level!r} must be a probability above 0, not {share!r}.")
        shares[classes.index(level)] = share
    rest, given = np.isnan(shares), float(np.nansum(shares))
    if rest.any() and given >= 1:
        raise ValueError(
            f"The priors add up to {significant(given)}, which leaves none for the other classes."
        )
    if not rest.any() and not math.isclose(given, 1, abs_tol=1e-6):
        raise ValueError(
            f"The priors add up to {significant(given, 7)}, not 1. Omit a class to give it the rest."
        )
    shares[rest] = (1 - given) * usual[rest] / usual[rest].sum()
    return shares
