"""What the rows of a design matrix determine, and how precisely."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from crosstile.arrays import Array

_FLAT = 1e-9


@dataclass(frozen=True, eq=False)
class Span:
    """`root @ root.T` inverts X'WX where it can be. `loose` has the directions that change no row's fit.

    >>> span = Span.of(np.array([[1.0, 1, 2], [1, 2, 4], [1, 3, 6]]), np.ones(3))
    >>> span.rank, span.determines(np.eye(3)).tolist()
    (2, [True, False, False])
    """

    root: Array
    loose: Array
    units: Array

    @classmethod
    def of(cls, design: Array, weights: Array) -> Self:
        width = design.shape[1]
        units = np.abs(design).max(axis=0)
        units[units == 0] = 1
        # X'WX itself would lose half the digits, which powers of a year cannot spare.
        weighted = design * np.sqrt(weights)[:, None]
        _, found, directions = np.linalg.svd(np.linalg.qr(weighted, mode="r") / units)
        sizes = np.pad(found, (0, width - len(found)))
        firm = sizes > _FLAT * sizes[0]
        return cls(directions[firm].T / sizes[firm] / units[:, None], directions[~firm].T, units)

    @property
    def rank(self) -> int:
        return int(self.root.shape[1])

    def determines(self, combinations: Array) -> Array:
        """Whether each row, as a combination of the coefficients, has only one best value."""
        scaled = combinations / self.units
        slack = np.linalg.norm(scaled @ self.loose, axis=1)
        return np.asarray(slack <= 1e-6 * np.linalg.norm(scaled, axis=1))
