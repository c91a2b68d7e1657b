"""Checks of the arguments that many functions share."""

import math
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

import pandas as pd

from crosstile.phrasing import listing

Names = str | Sequence[str]


def name_list(names: object) -> tuple[str, ...]:
    """One name, several or none.

    >>> name_list("Sex"), name_list(["Sex", 2]), name_list(None)
    (('Sex',), ('Sex', '2'), ())
    """
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return () if names is None else tuple(map(str, several))


def spread_names(names: tuple[Any, ...]) -> tuple[Any, ...]:
    """Names that were given one by one, or as one list."""
    return tuple(names[0]) if len(names) == 1 and isinstance(names[0], list | tuple | pd.Index) else names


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


def unknown(what: str, given: object, offered: Collection[object]) -> ValueError:
    """The error for a name that is not among those offered, with the nearest as a hint."""
    by_text = {str(choice).casefold(): choice for choice in offered}
    near = get_close_matches(str(given).casefold(), by_text, n=1) if len(by_text) < 1000 else []
    hint = f" Did you mean {by_text[near[0]]!r}?" if near else ""
    choices = f"Choose from {listing(map(repr, offered), 'or')}." if offered else "There are none."
    return ValueError(f"Unknown {what}: {given!r}.{hint} {choices}")


def require_choice(what: str, given: object, offered: Collection[object]) -> None:
    if given not in list(offered):
        raise unknown(what, given, offered)
