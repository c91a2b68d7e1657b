"""The design matrix of a hierarchical model, for what has no closed form: rank, leverage, boundary."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import linalg, sparse

from crosstile import limits
from crosstile.arrays import Array, ratio


class TooManyParameters(ValueError):
    """A model is past `limits.MODEL_PARAMETERS`."""


def independent_columns(gram: Array) -> Array:
    """The positions of columns that span all the others, from their cross-products or covariances."""
    scale = ratio(1, np.sqrt(gram.diagonal()), otherwise=0)
    scaled = gram * scale
    scaled *= scale[:, None]
    _, pivots, rank, _ = linalg.lapack.dpstrf(scaled.T, tol=1e-10, overwrite_a=True)
    return np.asarray(pivots[:rank] - 1)


class Design:
    """A row per `live` cell, and a column per cell of each term's margin. Terms are tuples of axes."""

    def __init__(self, live: Array, terms: Sequence[tuple[int, ...]]) -> None:
        self.live = live
        position = np.nonzero(live)
        self.columns: list[Array] = []
        self.width = 0
        for term in terms:
            sizes = [live.shape[axis] for axis in term]
            margin_cell = np.zeros(len(position[0]), dtype=np.intp)
            for axis, size in zip(term, sizes, strict=True):
                margin_cell = margin_cell * size + position[axis]
            used = np.bincount(margin_cell, minlength=math.prod(sizes)) > 0
            self.columns.append(self.width + (np.cumsum(used) - 1)[margin_cell])
            self.width += int(used.sum())
        if self.width > limits.MODEL_PARAMETERS:
            raise TooManyParameters(
                f"This model's margins have {self.width:,} cells; without a closed form the limit is "
                f"{limits.MODEL_PARAMETERS:,}. Drop a term, or shrink the table with .margin()."
            )

    @cached_property
    def matrix(self) -> sparse.csr_array:
        columns = np.column_stack(self.columns)
        starts = np.arange(0, columns.size + 1, len(self.columns))
        return sparse.csr_array((np.ones(columns.size), columns.ravel(), starts), (len(columns), self.width))

    @cached_property
    def basis(self) -> Array:
        """Columns that span all the others."""
        return independent_columns((self.matrix.T @ self.matrix).toarray())

    def covariance(self, weights: Array) -> Array:
        """That of the coefficients of the `basis`, given the fit in each live cell."""
        spanning = self.matrix[:, self.basis]
        return np.asarray(np.linalg.inv((spanning.T @ spanning.multiply(weights[:, None])).toarray()))

    def leverage(self, expected: Array) -> Array:
        """The diagonal of the hat matrix at the fit."""
        weights = expected[self.live]
        covariance = np.zeros((self.width, self.width))
        covariance[np.ix_(self.basis, self.basis)] = self.covariance(weights)
        leverage = np.zeros(expected.shape)
        leverage[self.live] = weights * sum(covariance[a, b] for a in self.columns for b in self.columns)
        return leverage

    def vanishing(self, suspects: Array) -> Array:
        """Those of the `suspects`, which are empty cells, whose fit tends to zero.

        They are where some combination of the columns is positive while it is zero on all other
        cells and negative nowhere, which a linear programme finds.
        """
        among, spanning = suspects[self.live], self.matrix[:, self.basis]
        vanishing, others = np.zeros(suspects.shape, dtype=bool), spanning[~among]
        gram = (others.T @ others).toarray()
        pinned = independent_columns(gram)
        loose = np.setdiff1d(np.arange(len(gram)), pinned)
        if not len(loose):
            return vanishing
        from scipy.optimize import linprog  # Slow to import, and rarely needed.

        directions = np.zeros((len(gram), len(loose)))
        directions[loose, np.arange(len(loose))] = 1
        directions[pinned] = -np.linalg.solve(gram[np.ix_(pinned, pinned)], gram[np.ix_(pinned, loose)])
        directions[np.abs(directions) < 1e-8] = 0
        moves = spanning[among] @ sparse.csr_array(directions)
        # Many cells move alike, and one of each kind is enough.
        signature = (moves @ np.random.default_rng(0).random(len(loose))).round(9)
        _, first, kind = np.unique(signature, return_index=True, return_inverse=True)
        solution = linprog(  # type: ignore[call-overload]
            np.r_[np.zeros(len(loose)), -np.ones(len(first))],
            A_ub=sparse.hstack([-moves[first], sparse.eye_array(len(first))]),
            b_ub=np.zeros(len(first)),
            bounds=[(None, None)] * len(loose) + [(0, 1)] * len(first),
            options={"time_limit": 10},
        )
        if solution.success and solution.x is not None:
            vanishing[suspects] = solution.x[len(loose) :][kind] > 0.5
        return vanishing
