"""Figures written so that their decimal points line up down a column."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from crosstile import phrasing

_MOST_DECIMALS = 6
_MOST_DIGITS = 8


def decimals(digits: int) -> Callable[[float], str]:
    return partial(phrasing.number, digits=digits)


def column_writer(values: ArrayLike, digits: int = 4) -> Callable[[float], str]:
    """One number of decimals, which gives the largest value `digits` digits and the smallest at least two.

    Values too far apart for that get `digits` significant digits each.

    >>> [column_writer([0.587, 0.17, 0.0045])(value) for value in (0.587, 0.17, 0.0045)]
    ['0.5870', '0.1700', '0.0045']
    """
    sizes = np.abs(np.asarray(values, float))
    if len(powers := np.floor(np.log10(sizes[np.isfinite(sizes) & (sizes > 0)]))):
        places = int(max(digits - 1 - powers.max(), 1 - powers.min(), 0))
        if places <= _MOST_DECIMALS and powers.max() + places < _MOST_DIGITS:
            return decimals(places)
    return partial(phrasing.significant, digits=digits)
