"""Newton's method with exact slopes, for log-likelihoods that scaling margins would climb too slowly."""

from collections.abc import Callable

import numpy as np

from crosstile.arrays import Array

_MOST_STEPS = 500
_LONGEST_STEP = 4


def maximise(slopes: Callable[[Array], tuple[Array, Array]], start: Array) -> Array:
    """The top of a concave function. `slopes` gives the gradient and the information at a point."""
    point, (gradient, information) = start, slopes(start)
    for _ in range(_MOST_STEPS):
        step = np.linalg.solve(information, gradient)
        length, promised = np.abs(step).max(initial=0), gradient @ step
        if length < 1e-7 or promised < 1e-12:
            return np.asarray(point + step)
        step *= min(max(_LONGEST_STEP, np.abs(point).max()) / length, 1)
        rise = gradient @ step
        # Slopes keep their digits at counts where differences of log-likelihoods do not.
        while (found := slopes(point + step))[0] @ step < -rise / 2:
            step, rise = step / 2, rise / 2
        point, (gradient, information) = point + step, found
    raise ValueError(f"The fit did not converge in {_MOST_STEPS} steps. Merge rare levels with .collapse().")
