"""A normal distribution for each class: the formulas of discriminant analysis.

Arrays of log-likelihoods have a row per class and a column per case, and omit a term that all classes share.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from crosstile.arrays import Array, ratio
from crosstile.phrasing import counted, listing
from crosstile.stats.numeric.measurements import Measurements, centred, inverse_root

KINDS = ("linear", "quadratic")


@dataclass(frozen=True, eq=False)
class Normals:
    """`means` has a row per class, and `roots` a matrix A for each or for all; AA' inverts the covariance."""

    means: Array
    roots: Array

    @cached_property
    def log_scales(self) -> Array:
        """Minus half the log determinant of each covariance, as a column."""
        return np.asarray(np.linalg.slogdet(self.roots)[1][:, None])

    def distances(self, values: Array) -> Array:
        """The squared Mahalanobis distance from each mean to each row of `values`."""
        if len(self.roots) > 1:
            gaps = (root.T @ (values - mean).T for mean, root in zip(self.means, self.roots, strict=True))
        else:
            root, origin = self.roots[0], self.means[0]
            rows = root.T @ (values - origin).T
            gaps = (rows - mean[:, None] for mean in (self.means - origin) @ root)
        return np.array([np.einsum("ij,ij->j", gap, gap) for gap in gaps])

    def log_likelihoods(self, values: Array) -> Array:
        return np.asarray(self.log_scales - self.distances(values) / 2)

    def classify(self, values: Array, priors: Array) -> Array:
        return likeliest(self.log_likelihoods(values), priors)

    def cuts(self, priors: Array) -> Array:
        """For one feature, the values at which the predicted class changes, in rising order."""
        origin, unit = self.means[0, 0], abs(self.roots[0, 0, 0])
        means = (self.means[:, 0] - origin) * unit
        precisions = np.broadcast_to(np.square(self.roots[:, 0, 0] / unit), means.shape)
        constants = np.log(priors) + (np.log(precisions) - precisions * means**2) / 2
        parabolas = np.column_stack([-precisions / 2, precisions * means, constants])
        ties = np.concatenate([np.roots(a - b) for a, b in combinations(parabolas, 2)])
        ties = np.unique(ties[np.isreal(ties)].real)
        between = np.concatenate([ties[:1] - 1, (ties[1:] + ties[:-1]) / 2, ties[-1:] + 1])
        winners = (parabolas @ np.vander(between, 3).T).argmax(axis=0)
        return np.asarray(origin + ties[winners[1:] != winners[:-1]] / unit)


def likeliest(log_likelihoods: Array, priors: Array) -> Array:
    """The position of each case's most probable class, or -1 where that is undefined."""
    best, winners = np.full(log_likelihoods.shape[1], -np.inf), np.full(log_likelihoods.shape[1], -1)
    for position, (row, prior) in enumerate(zip(log_likelihoods, priors, strict=True)):
        score = row + math.log(prior)  # A pass per class is several times quicker than argmax.
        winners += (score > best) * (position - winners)
        np.maximum(best, score, out=best)
    return winners


def posteriors(log_likelihoods: Array, priors: Array) -> Array:
    """Bayes' rule, with a row per case."""
    scores = log_likelihoods + np.log(priors)[:, None]
    odds = np.exp(scores - scores.max(axis=0))
    return np.asarray((odds / odds.sum(axis=0)).T)


@dataclass(frozen=True, eq=False)
class NormalFit:
    """Normal distributions fitted to `cases`. Nothing here depends on the priors."""

    cases: Measurements
    kind: str
    normals: Normals
    sizes: Array

    @cached_property
    def _distances(self) -> Array:
        return self.normals.distances(self.cases.values)

    @cached_property
    def apparent(self) -> Array:
        return np.asarray(self.normals.log_scales - self._distances / 2)

    @cached_property
    def left_out(self) -> Array:
        """Log-likelihoods from a fit to all the other cases; NaN where that fit would be singular.

        Leaving a case out changes the sums of squares by a matrix of rank one, so the Sherman-Morrison
        formula gives the new distances from the old.
        """
        codes, distances, normals = self.cases.codes, self._distances, self.normals
        own = codes, np.arange(len(codes))
        size, near = self.sizes[codes], distances[own]
        stretch = ratio(size, size - 1, otherwise=0)
        df = len(codes) - len(self.sizes) if self.kind == "linear" else size - 1
        spread_left = 1 - stretch * near / df
        spread_left[spread_left < 1e-9] = np.nan
        shrink = np.where(size > 1, (df - 1) / df, 1) + 0 * spread_left
        own_distance = shrink * stretch**2 * near / spread_left
        if self.kind == "linear":
            along = (distances + near - normals.distances(normals.means)[:, codes]) / 2
            result = -shrink * (distances + stretch * along**2 / (df * spread_left)) / 2
            result[own] = np.where(size > 1, -own_distance / 2, -np.inf)
        else:
            result = self.apparent + 0 * spread_left
            change = np.log(spread_left) - len(self.cases.names) * np.log(shrink)
            result[own] = normals.log_scales[codes, 0] - (change + own_distance) / 2
        return np.asarray(result)


def fit_normals(cases: Measurements, kind: str) -> NormalFit:
    """Covariances divide by n − g when pooled over g classes, and by n − 1 within a class."""
    members, count = cases.members(), len(cases.names)
    blocks = [cases.values[rows] for rows in members]
    deviations = [centred(block) for block in blocks]
    sizes, means = np.array([len(rows) for rows in members]), np.array([b.mean(axis=0) for b in blocks])
    if kind == "linear":
        if len(cases) - len(sizes) < count:
            raise ValueError(
                f"The covariance is singular: {counted(count, 'feature')} and {len(sizes):,} classes need at "
                f"least {count + len(sizes):,} cases, but there are {len(cases):,}. Use fewer of either."
            )
        roots = [_root(np.concatenate(deviations), len(cases) - len(sizes), cases, "within the classes", "")]
    else:
        roots, instead = [], ', or use kind="linear"'
        for label, block in zip(cases.classes.labels, deviations, strict=True):
            if len(block) <= count:
                raise ValueError(
                    f"The covariance of class {label!r} is singular: it has {counted(len(block), 'case')}, "
                    f"and needs {count + 1:,} for {counted(count, 'feature')}. Use fewer features{instead}."
                )
            roots.append(_root(block, len(block) - 1, cases, f"within class {label!r}", instead))
    return NormalFit(cases, kind, Normals(means, np.array(roots)), sizes)


def _root(deviations: Array, df: int, cases: Measurements, where: str, instead: str) -> Array:
    names, reach = np.array(cases.names, object), np.abs(deviations).max(axis=0)
    if not reach.all():
        raise ValueError(
            f"The covariance is singular: there is no variation in {listing(map(repr, names[reach == 0]))} "
            f"{where}. Leave such features out{instead}."
        )
    scaled = deviations / reach  # So that units play no part in what counts as singular.
    covariance = scaled.T @ scaled / df
    sd = np.sqrt(covariance.diagonal())
    root, determined = inverse_root(covariance / np.outer(sd, sd))
    if determined.any():
        raise ValueError(
            f"The covariance is singular: {where}, each of {listing(map(repr, names[determined]))} is a "
            f"linear function of the others. Leave one of them out{instead}."
        )
    return np.asarray(root / (sd * reach)[:, None])
