"""Short names for the array types in use, and small operations that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def ratio(numerator: ArrayLike, denominator: ArrayLike, *, otherwise: float = np.nan) -> Array:
    """Divide, giving `otherwise` (undefined, by default) wherever the denominator is zero."""
    top, bottom = np.asarray(numerator, dtype=float), np.asarray(denominator, dtype=float)
    quotient = np.full(np.broadcast(top, bottom).shape, otherwise, dtype=float)
    np.divide(top, bottom, out=quotient, where=bottom != 0)
    return quotient


def is_whole(values: Array) -> bool:
    return values.dtype.kind != "f" or bool((values == np.floor(values)).all())
