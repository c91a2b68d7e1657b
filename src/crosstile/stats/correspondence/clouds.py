"""What simple and multiple correspondence analysis share: clouds of points on a set of axes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from crosstile.arrays import Array, ratio
from crosstile.checks import checked_whole
from crosstile.phrasing import listing, missing_note
from crosstile.stats.correspondence.decomposition import NEGLIGIBLE
from crosstile.tables.variable import Level, Variable
from crosstile.views import Result, View


@dataclass(frozen=True, eq=False)
class Cloud:
    """The points of one variable, or of several stacked. Each array has a row per point."""

    variables: tuple[Variable, ...]
    keys: Array
    """Flat positions among all combinations of the levels. Those without cases have no point."""
    masses: Array
    """NaN for supplementary points, which take no part in finding the axes."""
    principal: Array
    squared_distances: Array

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def name(self) -> str:
        return ":".join(self.names)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.variables))

    @property
    def supplementary(self) -> Array:
        return np.asarray(np.isnan(self.masses))

    @property
    def cos2(self) -> Array:
        """Undefined for a point at the origin."""
        distances = np.where(self.squared_distances > NEGLIGIBLE**2, self.squared_distances, 0)
        return ratio(self.principal**2, distances[:, None])

    @cached_property
    def positions(self) -> tuple[Array, ...]:
        """For each variable, the level of each point."""
        return np.unravel_index(self.keys, self.shape)

    @cached_property
    def labels(self) -> list[str]:
        parts = (
            [v.labels[i] for i in at.tolist()] for v, at in zip(self.variables, self.positions, strict=True)
        )
        return [":".join(levels) for levels in zip(*parts, strict=True)]

    @property
    def levels(self) -> list[Level]:
        """The levels themselves, or the joined labels of stacked ones."""
        return list(self.labels if len(self.variables) > 1 else self.index)

    @property
    def index(self) -> "pd.Index[Any]":
        parts = [v.pandas_index[at] for v, at in zip(self.variables, self.positions, strict=True)]
        return pd.MultiIndex.from_arrays(parts) if len(parts) > 1 else parts[0]

    @property
    def empty_note(self) -> str:
        empty = np.ones(math.prod(self.shape), bool)
        empty[self.keys] = False
        if not empty.any():
            return ""
        absent = replace(self, keys=np.flatnonzero(empty))
        return f"Left out of {self.name} for having no cases: {listing(absent.labels, most=8)}."


class Correspondence(Result):
    """Points on axes. `inertia` has each axis's principal inertia, and `explained` its share of the total.

    The frames have a row per point, indexed by variable and level, and the columns dim1, dim2 and so on.
    """

    clouds: tuple[Cloud, ...]
    inertia: Array
    explained: Array
    total_inertia: float
    cases: float
    missing: float
    remarks: tuple[str, ...]

    plot = View("plots.correspondence_map:correspondence_map")
    scree = View("plots.scree:scree")

    @property
    def dimensions(self) -> int:
        return len(self.inertia)

    @property
    def rank(self) -> int:
        """The number of dimensions that have any inertia."""
        return int(np.count_nonzero(self.inertia))

    @property
    def missing_note(self) -> str:
        return missing_note(self.missing)

    @property
    def notes(self) -> tuple[str, ...]:
        leading = self.inertia[: min(self.rank, 3)]
        tied = np.flatnonzero(leading[1:] > leading[:-1] * (1 - 1e-9))
        ties = [
            f"Dimensions {k + 1} and {k + 2} have equal inertia, so their directions are arbitrary."
            for k in tied[:1]
        ]
        return tuple(filter(None, [*(cloud.empty_note for cloud in self.clouds), *ties, *self.remarks]))

    @property
    def coordinates(self) -> pd.DataFrame:
        """Principal coordinates, which the map shows."""
        return self._frame(cloud.principal for cloud in self.clouds)

    @property
    def standard_coordinates(self) -> pd.DataFrame:
        """Coordinates scaled to a variance of 1 on each axis; undefined on an axis with no inertia."""
        return self._frame(ratio(cloud.principal, np.sqrt(self.inertia)) for cloud in self.clouds)

    @property
    def masses(self) -> "pd.Series[float]":
        """Each point's share of the cases; undefined for supplementary points."""
        return pd.Series(np.concatenate([cloud.masses for cloud in self.clouds]), self._index(), name="mass")

    @property
    def contributions(self) -> pd.DataFrame:
        """Each point's share in the inertia of each axis; undefined for supplementary points."""
        return self._frame(self.contributions_of(cloud) for cloud in self.clouds)

    @property
    def cos2(self) -> pd.DataFrame:
        """Each axis's share in a point's squared distance from the origin: how well it shows the point."""
        return self._frame(cloud.cos2 for cloud in self.clouds)

    def contributions_of(self, cloud: Cloud) -> Array:
        return ratio(cloud.masses[:, None] * cloud.principal**2, self.inertia)

    def to_frame(self) -> pd.DataFrame:
        """A row per point: its mass, and its coordinate, contribution and cos² on each axis."""
        masses = self.masses
        parts = [self.contributions.add_prefix("contribution_"), self.cos2.add_prefix("cos2_")]
        flags = masses.isna().rename("supplementary")
        return pd.concat([flags, masses, self.coordinates, *parts], axis=1).reset_index()

    def flipped(self, *dimensions: int) -> Self:
        """The same result with these dimensions, counted from 1, pointing the other way.

        >>> import crosstile as ct
        >>> result = ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye")
        >>> [round(float(r.rows.dim1["Blond"]), 3) for r in (result, result.flipped(1))]
        [0.835, -0.835]
        """
        signs = np.ones(self.dimensions)
        signs[[checked_whole("A dimension", number, most=self.dimensions) - 1 for number in dimensions]] = -1
        return replace(self, clouds=tuple(replace(c, principal=c.principal * signs) for c in self.clouds))

    def _kept(self, dimensions: int | None) -> int:
        most = self.dimensions
        return most if dimensions is None else checked_whole("dimensions", dimensions, most=most)

    def _index(self) -> pd.MultiIndex:
        names = [cloud.name for cloud in self.clouds for _ in range(len(cloud))]
        levels = [level for cloud in self.clouds for level in cloud.levels]
        if len(set(map(type, levels))) > 1:  # In one index, pandas would take True for 1.
            levels = [str(level) if isinstance(level, bool) else level for level in levels]
        flat = pd.Index(levels, dtype=object, tupleize_cols=False)
        # Unlike from_arrays, this never sorts the levels, which may be of mixed types.
        parts: list[Any] = [pd.Index(names).factorize(), flat.factorize()]
        return pd.MultiIndex(
            [part[1] for part in parts], [part[0] for part in parts], names=["variable", "level"]
        )

    def _frame(self, parts: Iterable[Array]) -> pd.DataFrame:
        return pd.DataFrame(np.vstack(list(parts)), self._index(), dimension_names(self.dimensions))


def dimension_names(dimensions: int) -> list[str]:
    return [f"dim{number}" for number in range(1, dimensions + 1)]


def opposed_dimensions(result: Correspondence, reference: Correspondence) -> list[int]:
    """The dimensions to flip so that levels lie on the side on which `reference` has them."""
    shared = min(result.dimensions, reference.dimensions)
    agreement = np.zeros(shared)
    for mine in result.clouds:
        for theirs in reference.clouds:
            if names := [name for name in mine.names if name in theirs.names]:
                agreement += np.sum(_pull(mine, names, shared) * _pull(theirs, names, shared), axis=0)
    return [int(k) + 1 for k in np.flatnonzero(agreement < -1e-12)]


def _pull(cloud: Cloud, names: Sequence[str], dimensions: int) -> Array:
    """For each combination of the levels of `names`, its points' centre times the root of their mass."""
    axes = [cloud.names.index(name) for name in names]
    shape = [cloud.shape[axis] for axis in axes]
    groups = np.ravel_multi_index([cloud.positions[axis] for axis in axes], shape)
    masses = np.where(cloud.supplementary, 0, cloud.masses)
    sums = np.zeros((math.prod(shape), dimensions))
    np.add.at(sums, groups, masses[:, None] * cloud.principal[:, :dimensions])
    return ratio(sums, np.sqrt(np.bincount(groups, masses, len(sums)))[:, None], otherwise=0)
