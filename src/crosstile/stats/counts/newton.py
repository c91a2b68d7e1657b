"""Newton's method for many small problems at once. scipy's optimisers take one at a time."""

from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np

from crosstile.arrays import Array

_STEP = 1e-3
_LENGTHS = np.array([1, 2.5, 0.3, 0.05, 0.004])
_LONGEST = 3
_BOUND = 40
_MOST_ROUNDS = 100


@cache
def _stencil(dimensions: int) -> tuple[Array, Array, Array]:
    """Offsets around a point, and the weights that turn values there into central differences."""
    unit, pairs = np.eye(dimensions), list(combinations(range(dimensions), 2))
    outward = np.array([*unit, *(unit[i] + unit[j] for i, j in pairs)])
    offsets = np.vstack([np.zeros(dimensions), outward, -outward])
    centre, (ahead, behind) = np.eye(len(offsets))[0], np.split(np.eye(len(offsets))[1:], 2)
    bends = ahead + behind - 2 * centre
    second = np.zeros((dimensions, dimensions, len(offsets)))
    second[np.diag_indices(dimensions)] = bends[:dimensions]
    for bend, (i, j) in zip(bends[dimensions:], pairs, strict=True):
        second[i, j] = second[j, i] = (bend - bends[i] - bends[j]) / 2
    first = (ahead - behind)[:dimensions] / 2
    return offsets[:, None] * _STEP, first.T / _STEP, second.reshape(-1, len(offsets)).T / _STEP**2


def slopes(function: Callable[[Array], Array], points: Array) -> tuple[Array, Array, Array]:
    """Values, gradients and Hessians. `function` maps (offsets, points, dimensions) to (offsets, outputs)."""
    dimensions = points.shape[-1]
    offsets, first, second = _stencil(dimensions)
    with np.errstate(all="ignore"):
        values = function(points + offsets).reshape(len(offsets), -1).T
        changes = values - values[:, :1]
        return values[:, 0], changes @ first, (changes @ second).reshape(-1, dimensions, dimensions)


def minimise(loss: Callable[[Array, Array], Array], start: Array, tolerance: float) -> Array:
    """A minimum for each row of `start`. `loss(points, rows)` is asked only about unfinished rows."""
    points, rows = start.copy(), np.arange(len(start))
    for _ in range(_MOST_ROUNDS):
        here = points[rows]
        value, gradient, hessian = slopes(lambda at: loss(at, rows), here)
        usable = np.isfinite(hessian).all((1, 2))
        gradient[~usable] = hessian[~usable] = 0
        # Taking curvature as positive makes every step go downhill.
        curvature, axes = np.linalg.eigh(hessian)
        along = (gradient[:, None] @ axes)[:, 0] / np.maximum(np.abs(curvature), 1e-12)
        step = -(axes @ np.clip(along, -_LONGEST, _LONGEST)[..., None])[..., 0]
        trials = np.clip(here + _LENGTHS[:, None, None] * step, -_BOUND, _BOUND)
        with np.errstate(all="ignore"):
            losses = loss(trials, rows)
            gains = np.where(np.isfinite(losses), value - losses, -np.inf)
        best, each = gains.argmax(0), np.arange(len(rows))
        gain = gains[best, each]
        points[rows] = np.where(gain[:, None] > 0, trials[best, each], here)
        if not len(rows := rows[gain > tolerance]):
            break
    return points
