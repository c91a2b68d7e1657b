"""The design matrix of a hierarchical model, for what has no closed form: rank, leverage, boundary."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
from scipy import linalg, sparse

from crosstile import limits
from crosstile.arrays import Array, ratio


class TooManyParameters(ValueError):
    """A model is past `limits.MODEL_PARAMETERS`."""


def margin(values: Array, axes: tuple[int, ...]) -> Array:
    """Sum over all other axes, leaving them with length one."""
    summed = np.einsum(values, list(range(values.ndim)), sorted(axes))  # Much faster than sum on short axes.
    return np.reshape(summed, [size if axis in axes else 1 for axis, size in enumerate(values.shape)])


def independent_columns(gram: Array, squares: Array | None = None) -> Array:
    """The positions of columns that span all the others, from their cross-products or covariances.

    If the columns are residuals, `squares` are the sums of squares that they had before.
    """
    scale = ratio(1, np.sqrt(gram.diagonal() if squares is None else squares), otherwise=0)
    scaled = gram * scale
    scaled *= scale[:, None]
    _, pivots, rank, _ = linalg.lapack.dpstrf(scaled.T, tol=1e-10, overwrite_a=True)
    return np.asarray(pivots[:rank] - 1)


class Design:
    """A row per `live` cell, and a column per cell of each term's margin. Terms are tuples of axes."""

    def __init__(self, live: Array, terms: Sequence[tuple[int, ...]]) -> None:
        self.live, self.terms, self.width = live, terms, 0
        self._numbers: list[Array] = []
        for term in terms:
            used = margin(live, term)
            self._numbers.append(np.where(used, self.width + used.cumsum().reshape(used.shape) - 1, -1))
            self.width += int(used.sum())
        if self.width > limits.MODEL_PARAMETERS:
            raise TooManyParameters(
                f"This model's margins have {self.width:,} cells; without a closed form the limit is "
                f"{limits.MODEL_PARAMETERS:,}. Drop a term, or shrink the table with .margin()."
            )

    @cached_property
    def columns(self) -> list[Array]:
        """For each term, the column of each live cell."""
        return [np.broadcast_to(numbers, self.live.shape)[self.live] for numbers in self._numbers]

    def gram(self, weights: Array) -> Array:
        """The columns' cross-products, given a weight per cell of the table. Each block is a margin."""
        blocks: dict[frozenset[int], list[tuple[int, int]]] = {}
        for i, j in combinations_with_replacement(range(len(self.terms)), 2):
            blocks.setdefault(frozenset((*self.terms[i], *self.terms[j])), []).append((i, j))
        # The spare last row and column take the margins' empty cells, which are numbered -1.
        gram, weights = np.zeros((self.width + 1, self.width + 1)), np.asarray(weights, dtype=float)
        for span, pairs in blocks.items():
            sums = margin(weights, tuple(span))
            for i, j in pairs:
                gram[self._numbers[i], self._numbers[j]] = gram[self._numbers[j], self._numbers[i]] = sums
        return gram[:-1, :-1]

    @cached_property
    def matrix(self) -> sparse.csr_array:
        columns = np.column_stack(self.columns)
        starts = np.arange(0, columns.size + 1, len(self.columns))
        return sparse.csr_array((np.ones(columns.size), columns.ravel(), starts), (len(columns), self.width))

    @cached_property
    def basis(self) -> Array:
        """Columns that span all the others."""
        return independent_columns(self.gram(self.live))

    def covariance(self, expected: Array) -> Array:
        """That of the coefficients of the `basis`, at the fit."""
        return np.asarray(np.linalg.inv(self.gram(expected)[np.ix_(self.basis, self.basis)]))

    def leverage(self, expected: Array) -> Array:
        """The diagonal of the hat matrix at the fit."""
        weights = expected[self.live]
        covariance = np.zeros((self.width, self.width))
        covariance[np.ix_(self.basis, self.basis)] = self.covariance(expected)
        leverage = np.zeros(expected.shape)
        leverage[self.live] = weights * sum(covariance[a, b] for a in self.columns for b in self.columns)
        return leverage

    def vanishing(self, suspects: Array) -> Array:
        """Those of the `suspects`, which are empty cells, whose fit tends to zero.

        They are where some combination of the columns is positive while it is zero on all other
        cells and negative nowhere, which a linear programme finds.
        """
        vanishing = np.zeros(suspects.shape, dtype=bool)
        gram = self.gram(self.live & ~suspects)[np.ix_(self.basis, self.basis)]
        pinned = independent_columns(gram)
        loose = np.setdiff1d(np.arange(len(gram)), pinned)
        if not len(loose):
            return vanishing
        from scipy.optimize import linprog  # Slow to import, and rarely needed.

        directions = np.zeros((len(gram), len(loose)))
        directions[loose, np.arange(len(loose))] = 1
        directions[pinned] = -np.linalg.solve(gram[np.ix_(pinned, pinned)], gram[np.ix_(pinned, loose)])
        directions[np.abs(directions) < 1e-8] = 0
        moves = self.matrix[suspects[self.live]][:, self.basis] @ sparse.csr_array(directions)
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
