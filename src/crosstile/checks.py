"""Checks of the arguments that many functions share."""

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real

Names = str | Sequence[str]


def name_list(names: object) -> tuple[str, ...]:
    """One name, several or none.

    >>> name_list("Sex"), name_list(["Sex", 2]), name_list(None)
    (('Sex',), ('Sex', '2'), ())
    """
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return () if names is None else tuple(map(str, several))


def checked_whole(name: str, value: object, least: int = 1, most: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        span = f"from {least:,} " + ("up" if math.isinf(most) else f"to {most:,}")
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def checked_number(name: str, value: object, wanted: str, above: float = 0, below: float = math.inf) -> float:
    """`value`, if it lies strictly between the bounds. `wanted` says in words what would do."""
    if isinstance(value, bool) or not isinstance(value, Real) or not above < float(value) < below:
        raise ValueError(f"{name} must be {wanted}, not {value!r}.")
    return float(value)
