"""Families of count distributions: four bases, and two ways of treating their zeros.

Every function broadcasts over its parameters, so one call serves many candidate fits or many cases.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import special

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import require_choice, unknown

Params = Mapping[str, Any]

SHARES = ("prob", "inflation", "zero")
"""The parameters that lie between 0 and 1. The others are positive."""


@dataclass(frozen=True)
class Base:
    """`tail(k)` is P(X ≥ k) for k ≥ 1, and `matching` gives the parameters with a mean and a size."""

    title: str
    parameters: tuple[str, ...]
    log_mass: Callable[..., Array]
    tail: Callable[..., Any]
    moments: Callable[..., tuple[Any, Any]]
    matching: Callable[[Any, Any], dict[str, Any]]


def _log_rising(size: Any, k: Array) -> Array:
    """ln Γ(size + k) − ln Γ(size). For a large size that would cancel, so Stirling's series is used."""
    direct = special.gammaln(size + k) - special.gammaln(size)
    if np.max(size) < 1000:
        return np.asarray(direct)
    series = (size - 0.5) * np.log1p(k / size) + k * (np.log(size + k) - 1 - 1 / (12 * size * (size + k)))
    return np.asarray(np.where(size < 1000, direct, series))


def _nbinom_log_mass(k: Array, size: Any, prob: Any) -> Array:
    ways = _log_rising(size, k) - special.gammaln(k + 1)
    return np.asarray(ways + size * np.log(prob) + special.xlog1py(k, -prob))


def _binomial_log_mass(k: Array, size: Any, prob: Any) -> Array:
    failures = np.maximum(size - k, 0)
    ways = _log_rising(failures + 1, k) - special.gammaln(k + 1)
    return np.where(k <= size, ways + special.xlogy(k, prob) + special.xlog1py(failures, -prob), -np.inf)


POISSON = Base(
    "Poisson",
    ("rate",),
    lambda k, rate: special.xlogy(k, rate) - rate - special.gammaln(k + 1),
    lambda k, rate: special.gammainc(k, rate),
    lambda rate: (rate, rate),
    lambda mean, size: {"rate": mean},
)
BINOMIAL = Base(
    "binomial",
    ("size", "prob"),
    _binomial_log_mass,
    lambda k, size, prob: np.where(k <= size, special.betainc(k, np.maximum(size - k, 0) + 1, prob), 0),
    lambda size, prob: (size * prob, size * prob * (1 - prob)),
    lambda mean, size: {"size": size, "prob": np.minimum(mean / size, 1)},
)
NBINOM = Base(
    "negative binomial",
    ("size", "prob"),
    _nbinom_log_mass,
    lambda k, size, prob: special.betainc(k, size, 1 - prob),
    lambda size, prob: (size * (1 - prob) / prob, size * (1 - prob) / prob**2),
    lambda mean, size: {"size": size, "prob": size / (size + mean)},
)
GEOMETRIC = Base(
    "geometric",
    ("prob",),
    lambda k, prob: NBINOM.log_mass(k, 1, prob),
    lambda k, prob: (1 - prob) ** k,
    lambda prob: NBINOM.moments(1, prob),
    lambda mean, size: {"prob": 1 / (1 + mean)},
)


@dataclass(frozen=True)
class Family:
    """`zeros` names the parameter for zeros: "inflation" (the extra ones) or "zero" (all of them)."""

    name: str
    base: Base
    zeros: str = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return family_named, (self.name,)

    @property
    def title(self) -> str:
        return {"": "", "inflation": "zero-inflated ", "zero": "hurdle "}[self.zeros] + self.base.title

    @property
    def heading(self) -> str:
        return phrasing.capitalised(self.title)

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.base.parameters, self.zeros) if self.zeros else self.base.parameters

    @property
    def poisson_limit(self) -> "Family":
        """What a negative binomial family becomes as its size grows without bound."""
        return FAMILIES[self.name.replace("nbinom", "poisson")]

    def log_mass(self, k: Array, params: Params) -> Array:
        """ln P(X = k)."""
        with np.errstate(divide="ignore"):
            plain = self.base.log_mass(k, *self._of_base(params))
            if not self.zeros:
                return plain
            zero, scale = self._zero_and_scale(params)
            return np.asarray(np.where(k == 0, np.log(zero), plain + np.log(scale)))

    def tail(self, k: Array, params: Params) -> Array:
        """P(X ≥ k)."""
        plain = self.base.tail(np.maximum(k, 1), *self._of_base(params))
        return np.where(k < 1, 1, plain * self._zero_and_scale(params)[1] if self.zeros else plain)

    def shares(self, starts: Array, params: Params) -> Array:
        """The probability of each bin, from its start up to the next. The last bin is open."""
        shares = np.exp(self.log_mass(starts, params))
        shares[..., -1:] = self.tail(starts[-1:], params)
        if len(wide := np.flatnonzero(np.diff(starts) > 1)):
            between = self.tail(starts[wide], params) - self.tail(starts[wide + 1], params)
            shares[..., wide] = np.maximum(between, shares[..., wide])
        return np.asarray(shares)

    def moments(self, params: Params) -> tuple[float, float]:
        """The mean and the variance."""
        mean, variance = self.base.moments(*self._of_base(params))
        scale = self._zero_and_scale(params)[1] if self.zeros else 1
        return float(scale * mean), float(scale * variance + scale * (1 - scale) * mean**2)

    def _of_base(self, params: Params) -> list[Any]:
        return [params[name] for name in self.base.parameters]

    def _zero_and_scale(self, params: Params) -> tuple[Any, Any]:
        """P(X = 0), and the factor on the base's probability of every other count."""
        log_zero, share = self.base.log_mass(np.zeros(()), *self._of_base(params)), params[self.zeros]
        if self.zeros == "inflation":
            return share + (1 - share) * np.exp(log_zero), 1 - share
        return share, (1 - share) / np.maximum(-np.expm1(log_zero), 1e-300)


FAMILIES = {
    family.name: family
    for family in (
        Family("poisson", POISSON),
        Family("binomial", BINOMIAL),
        Family("nbinom", NBINOM),
        Family("geometric", GEOMETRIC),
        Family("zi_poisson", POISSON, "inflation"),
        Family("zi_nbinom", NBINOM, "inflation"),
        Family("hurdle_poisson", POISSON, "zero"),
        Family("hurdle_nbinom", NBINOM, "zero"),
    )
}
_SYNONYMS = {"nbinomial": "nbinom", "negative_binomial": "nbinom", "zip": "zi_poisson", "zinb": "zi_nbinom"}


def family_named(name: str) -> Family:
    key = str(name).lower().replace("-", "_").replace(" ", "_")
    if (key := _SYNONYMS.get(key, key)) not in FAMILIES:
        raise unknown("family", name, FAMILIES)
    return FAMILIES[key]


def resolved(family: Family, params: Params) -> tuple[Family, dict[str, Any]]:
    """A negative binomial of infinite size is a Poisson, whose rate it then carries as well."""
    if family.base is NBINOM and params.get("size") == math.inf and "rate" in params:
        return family.poisson_limit, {name: v for name, v in params.items() if name not in NBINOM.parameters}
    return family, dict(params)


def checked_params(family: Family, given: Params | None) -> dict[str, float]:
    """The parameters that a user fixed, as plain numbers within their range."""
    if not isinstance(given, Mapping | None):
        raise TypeError(f"params is a dict such as {{{family.parameters[0]!r}: 1}}, not {given!r:.60}.")
    actual, params = resolved(family, given or {})
    for name, value in params.items():
        require_choice(f"parameter of the {family.title}", name, actual.parameters)
        whole = actual.base is BINOMIAL and name == "size"
        positive = name == "size" or (name == "prob" and actual.base is not BINOMIAL)
        number = float(value) if isinstance(value, Real) else math.nan
        most = 1 if name in SHARES else 1e15
        if not 0 <= number <= most or (positive and not number) or (whole and number % 1):
            least = "above 0" if positive else "of at least 0"
            wanted = f"a {'whole ' * whole}number {least}{' and at most 1' * (name in SHARES)}"
            raise ValueError(f"The {family.title}'s {name} must be {wanted}, not {value!r}.")
    if (
        actual.zeros == "zero"
        and params.get("zero") != 1
        and (params.get("rate") == 0 or params.get("prob") == 1)
    ):
        raise ValueError("A hurdle needs positive counts to be possible: a rate above 0, or a prob below 1.")
    return {name: float(value) for name, value in (given or {}).items()}


def params_text(params: Params) -> str:
    """'size = 1.186, prob = 0.6438'."""
    return ", ".join(f"{name} = {phrasing.significant(value)}" for name, value in params.items())
