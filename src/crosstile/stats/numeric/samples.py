"""Numbers by group, sorted once, so that counts, quantiles and histograms cost a search each."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array, is_whole, ratio
from crosstile.tables.variable import Variable


@dataclass(frozen=True, eq=False)
class Sample:
    """Finite `values` in rising order. `running[i]` is the weight of the first i; None if each counts once.

    >>> sample = Sample.of(np.array([3.0, 1.0, 2.0]), np.array([2, 1, 1]))
    >>> sample.total, sample.at_least(2).item(), sample.quantiles(0.5).item()
    (4, 3, 2.5)
    """

    values: Array
    running: Array | None = None

    @classmethod
    def of(cls, values: Array, weights: Array | None = None) -> Self:
        if weights is None:
            return cls(np.sort(values))
        counted = np.flatnonzero(weights)
        order = counted[np.argsort(values[counted])]
        return cls(values[order], np.concatenate([[0], np.cumsum(weights[order])]))

    @property
    def total(self) -> float:
        return len(self.values) if self.running is None else self.running[-1].item()

    @property
    def weights(self) -> Array:
        return np.ones(len(self.values), int) if self.running is None else np.diff(self.running)

    def weight_before(self, positions: Array) -> Array:
        return positions if self.running is None else self.running[positions]

    def rounded(self, cuts: ArrayLike) -> Array:
        """Cuts in the values' own precision, as in numpy's comparisons: a float32 0.7 is at least 0.7."""
        with np.errstate(over="ignore"):
            return np.asarray(cuts, self.values.dtype)

    def position(self, cuts: ArrayLike, inclusive: bool = False) -> Array:
        """How many values lie below each cut."""
        return np.asarray(self.values.searchsorted(self.rounded(cuts), "right" if inclusive else "left"))

    def below(self, cuts: ArrayLike, inclusive: bool = False) -> Array:
        return self.weight_before(self.position(cuts, inclusive))

    def at_least(self, cuts: ArrayLike) -> Array:
        return np.asarray(self.total - self.below(cuts))

    def histogram(self, edges: Array) -> Array:
        """The weight in each bin [a, b). The bins at the ends also take whatever lies beyond them."""
        return np.diff(self.below(edges[1:-1]), prepend=0, append=self.total)

    @cached_property
    def cases(self) -> int:
        """How many points stand for the sample: its total, or its rows if weights are fractional."""
        whole = self.running is None or is_whole(self.running)
        return int(self.total) if whole else len(self.values)

    def _at_rank(self, ranks: Array) -> Array:
        if self.running is not None:
            ranks = self.running.searchsorted((ranks + 0.5) * self.total / self.cases, "right") - 1
        return self.values[np.minimum(ranks.astype(np.intp), len(self.values) - 1)].astype(float)

    def quantiles(self, shares: ArrayLike) -> Array:
        """As numpy and R define them by default, with a weight counting as so many copies."""
        if not self.total:
            return np.full(np.shape(shares), np.nan)
        ranks = np.asarray(shares, float) * (self.cases - 1)
        low, high = self._at_rank(np.floor(ranks)), self._at_rank(np.ceil(ranks))
        return np.asarray(low + (high - low) * (ranks % 1))

    def thinned(self, most: int) -> Array:
        """Every case's value, or `most` of them evenly by rank, from the least to the greatest."""
        return self._at_rank(np.linspace(0, self.cases - 1, min(self.cases, most)).round())

    def box(self) -> Array:
        """The quartiles, between Tukey's whiskers: the furthest values within 1.5 box lengths."""
        first, _, third = quartiles = self.quantiles([0.25, 0.5, 0.75])
        if not self.total:
            return np.full(5, np.nan)
        reach = 1.5 * (third - first)
        low, high = self.values[[self.position(first - reach), self.position(third + reach, True) - 1]]
        return np.array([min(low, first), *quartiles, max(high, third)])

    @cached_property
    def bandwidth(self) -> float:
        """Silverman's rule of thumb; 0 if the values are all the same."""
        if not self.total:
            return 0
        weights = self.weights
        with np.errstate(over="ignore"):
            deviations = self.values - np.average(self.values, weights=weights)
            variance = np.average(np.square(deviations, dtype=float), weights=weights)
        sd = math.sqrt(variance * self.cases / max(self.cases - 1, 1))
        return float(0.9 * (min(sd, np.ptp(self.quantiles([0.25, 0.75])) / 1.34) or sd) * self.cases**-0.2)

    def density(self, edges: Array, reflect: bool = False) -> Array:
        """A Gaussian kernel density at the middles of even bins. `reflect` keeps its mass inside them."""
        step = edges[1] - edges[0]
        sigma = max(self.bandwidth / step, 1)
        reach = math.ceil(4 * sigma)
        kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
        counts = np.pad(self.histogram(edges), reach, "symmetric" if reflect else "constant")
        return ratio(np.convolve(counts, kernel / kernel.sum(), "valid"), self.total * step)


@dataclass(frozen=True, eq=False)
class Grouped:
    """The numbers called `name`, as a sample for each level of `groups`.

    >>> sexes = Variable("sex", ("f", "m"))
    >>> heights = Grouped.of("height", np.array([160, 180, np.nan, 170]), np.array([0, 1, 1, 0]), sexes)
    >>> [sample.total for sample in heights.samples], heights.missing
    ([2, 1], 1)
    """

    name: str
    groups: Variable
    samples: tuple[Sample, ...]
    missing: float = 0
    """The weight left out: values that are not finite, and rows with a code of -1."""

    @classmethod
    def of(
        cls, name: str, values: Array, codes: Array, groups: Variable, weights: Array | None = None
    ) -> Self:
        values = values if values.dtype.kind == "f" else values.astype(float)
        lost, *members = rows_by_code(np.where(np.isfinite(values), codes, -1), len(groups))
        samples = (Sample.of(values[rows], None if weights is None else weights[rows]) for rows in members)
        return cls(name, groups, tuple(samples), len(lost) if weights is None else weights[lost].sum().item())

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest value; 0 and 1 if there are none."""
        ends = [float(sample.values[end]) for sample in self.samples if sample.total for end in (0, -1)]
        return min(ends, default=0), max(ends, default=1)


def rows_by_code(codes: Array, count: int) -> list[Array]:
    """The positions of the rows with each code, from -1 up to `count` - 1."""
    narrow = codes.astype(np.min_scalar_type(-count - 1), copy=False)  # Small integers sort in linear time.
    order = np.argsort(narrow, kind="stable")
    return np.split(order, narrow[order].searchsorted(np.arange(count, dtype=narrow.dtype)))
