"""Estimating a family's parameters, for one sample or for a whole batch of simulated ones."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from crosstile.arrays import Array
from crosstile.stats.counts.families import NBINOM, SHARES, Family, Params, resolved
from crosstile.stats.counts.newton import minimise, slopes
from crosstile.stats.counts.sample import CountSample
from crosstile.stats.estimates import Estimate, normal_quantile

_EDGE = 1e-5


@dataclass(frozen=True)
class Coordinates:
    """The `free` parameters on an unbounded scale, as logs and logits, along the last axis.

    A negative binomial's prob is replaced by the log of its mean, which is orthogonal to its size.
    """

    family: Family
    free: Sequence[str]

    def of(self, params: Params) -> Array:
        columns = []
        for name in self.free:
            value = np.clip(params[name], 1e-15, 1 - 1e-15 if name in SHARES else None)
            column = special.logit(value) if name in SHARES else np.log(value)
            columns.append(np.log(params["size"]) - column if self._is_mean(name) else column)
        return np.stack(np.broadcast_arrays(*columns), axis=-1)

    def params(self, point: Array, others: Params) -> dict[str, Array]:
        """Each parameter gets a last axis of length one, to broadcast against counts."""
        params = dict(others)
        for position, name in enumerate(self.free):
            column = point[..., position, None]
            column = np.log(params["size"]) - column if self._is_mean(name) else column
            params[name] = special.expit(column) if name in SHARES else np.exp(column)
        return params

    def _is_mean(self, name: str) -> bool:
        return name == "prob" and self.family.base is NBINOM


def log_likelihood(family: Family, params: Params, values: Array, frequencies: Array) -> Array:
    return np.asarray((np.where(frequencies > 0, family.log_mass(values, params), 0) * frequencies).sum(-1))


def log_x2(family: Family, params: Params, values: Array, shares: Array, top: float) -> Array:
    """ln(1 + X²/n), with the bin at `top` open. Written as Σ share²/p, it needs no term for empty bins."""
    with np.errstate(divide="ignore"):
        log_mass = family.log_mass(values, params)
        open_bin = np.maximum(np.log(family.tail(np.array([top]), params)), log_mass)
    terms = 2 * np.log(shares) - np.where(values == top, open_bin, log_mass)
    return np.asarray(np.logaddexp.reduce(terms, axis=-1))


def fit_batch(
    family: Family,
    values: Array,
    shares: Array,
    fixed: Params,
    top: float | None = None,
    tolerance: float = 1e-13,
) -> dict[str, Array]:
    """A column of estimates per parameter, for a sample per row: by ML, or given `top`, by least X²."""
    params = _moment_estimates(family, values, shares, fixed)
    free = [name for name in family.parameters if name not in fixed]
    if top is None:
        solved = ["zero"] if family.zeros or (family.base is NBINOM and "size" in free) else free
        free = [name for name in free if name not in solved]
    if not free:
        return params
    coordinates = Coordinates(family, free)

    def loss(points: Array, rows: Array) -> Array:
        trial = coordinates.params(points, {name: column[rows] for name, column in params.items()})
        if top is None:
            return -log_likelihood(family, trial, values[rows], shares[rows])
        return log_x2(family, trial, values[rows], shares[rows], top) / 2

    return coordinates.params(minimise(loss, coordinates.of(params)[:, 0], tolerance), params)


def _moment_estimates(family: Family, values: Array, shares: Array, fixed: Params) -> dict[str, Array]:
    """These are also the ML estimates of the one-parameter families, and of a hurdle's zero."""
    mean, square, zeros = (
        (part * shares).sum(-1, keepdims=True) for part in (values, values**2, values == 0)
    )
    if family.zeros:
        positive = np.maximum(1 - zeros, 1e-12)
        mean, square = np.maximum(mean / positive - 0.5, 0.5), square / positive
    size = fixed.get("size", np.clip(mean**2 / np.maximum(square - mean**2 - mean, 1e-9), 0.02, 100))
    start = {**family.base.matching(mean, size), "zero": np.minimum(zeros, 1), "inflation": 0.02 + zeros / 2}
    return {name: np.zeros_like(mean) + fixed.get(name, start[name]) for name in family.parameters}


def estimate(family: Family, sample: CountSample, fixed: Params, method: str) -> dict[str, float]:
    """The best parameters. A best fit at a limit of the family is returned exactly."""
    actual, given = resolved(family, fixed)
    if actual is not family:
        return {**fixed, **estimate(actual, sample, given, method)}
    if len(fixed) == len(family.parameters):
        return {name: fixed[name] for name in family.parameters}
    if not sample.mean and not fixed and family.zeros and family.base is not NBINOM:
        return {"rate": 0.0, family.zeros: float(family.zeros == "zero")}
    values, shares = sample.values, sample.frequencies / sample.cases
    top = None if method == "ml" or not sample.mean else sample.top

    def loss(params: Params) -> float:
        if top is None:
            return -float(log_likelihood(*resolved(family, params), values, shares))
        return float(log_x2(*resolved(family, params), values, shares, top)) / 2

    candidates = []
    if family.base is NBINOM and not {"size", "prob"} & set(fixed):
        candidates.append(
            {"size": math.inf, "prob": 1.0, **estimate(family.poisson_limit, sample, fixed, method)}
        )
        # The ML size is finite exactly when the variance, with divisor n, exceeds the mean.
        underdispersed = (values - sample.mean) ** 2 @ shares <= sample.mean
        if not sample.mean or (underdispersed and top is None and not family.zeros):
            return candidates[0]
    if family.zeros and family.zeros not in fixed and (family.zeros == "inflation" or values[0] > 0):
        candidates.append(estimate(family, sample, {**fixed, family.zeros: 0.0}, method))
    inner = fit_batch(family, values[None], shares[None], fixed, top)
    candidates.append({name: float(inner[name].item()) for name in family.parameters})
    losses = np.array([loss(candidate) for candidate in candidates])
    return candidates[int(np.argmax(losses <= losses.min() + 1e-10))]


def on_edge(name: str, value: float, cases: float) -> bool:
    room = min(value, 1 - value) if name in SHARES else value
    return math.isinf(value) or (room < (_EDGE if name == "size" else _EDGE**2 * 100) and room * cases < 0.5)


def derivatives(
    family: Family, params: Params, free: Sequence[str], of: Callable[[Params], Array]
) -> tuple[Array, Array]:
    """The gradient and Hessian of `of`, whose last axis comes first, in the coordinates of `free`."""
    coordinates = Coordinates(family, free)
    _, gradient, hessian = slopes(
        lambda points: of(coordinates.params(points, params)), coordinates.of(params)[None]
    )
    return gradient, hessian


def intervals(
    family: Family, params: Params, free: Sequence[str], sample: CountSample, confidence: float
) -> dict[str, Estimate]:
    """Wald intervals from the observed information, made on the log or logit scale to stay in range."""
    if not free:
        return {}
    _, hessian = derivatives(
        family, params, free, lambda trial: -log_likelihood(family, trial, sample.values, sample.frequencies)
    )
    definite = np.isfinite(hessian).all() and np.linalg.eigvalsh(hessian[0]).min() > 0
    covariance = np.linalg.inv(hessian[0]) if definite else np.full(hessian[0].shape, np.nan)
    found = {}
    for position, name in enumerate(free):
        weights = np.eye(len(free))[position]
        if name == "prob" and family.base is NBINOM and "size" in free:
            weights[0] = -1  # logit(prob) = ln(size) − ln(mean)
        se, value = math.sqrt(weights @ covariance @ weights), params[name]
        reach = normal_quantile(confidence) * se * np.array([-1, 1])
        with np.errstate(over="ignore"):
            low, high = (
                special.expit(special.logit(value) + reach) if name in SHARES else value * np.exp(reach)
            )
        slope = value * (1 - value) if name in SHARES else value
        found[name] = Estimate(name, value, se * slope, float(low), float(high), confidence)
    return found
