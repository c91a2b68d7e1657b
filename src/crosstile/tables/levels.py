"""Single levels: what counts as missing, when two are the same, how they read and how they sort."""

import datetime as dt
import re
from collections.abc import Hashable
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

Level = Hashable

MISSING = "(missing)"
"""The level that missing values become under `missing="level"`."""

_DIGITS = re.compile(r"(\d+(?:\.\d+)?)")
_NEGATIVE = re.compile(r"[-−]\d")
_NUMBER, _INTERVAL, _MOMENT, _TIME, _DURATION, _MEMBER, _TEXT, _LAST = range(8)


def plain(value: Any) -> Level:
    """A numpy scalar as the Python value that it stands for."""
    if not isinstance(value, np.generic):
        level: Level = value
        return level
    if isinstance(value, np.datetime64):
        return pd.Timestamp(value)
    if isinstance(value, np.timedelta64):
        return pd.Timedelta(value)
    # Through its text, a float32 0.1 stays 0.1 and does not become 0.10000000149.
    return float(str(value)) if isinstance(value, np.floating) else plain(value.item())


def is_missing(value: Any) -> bool:
    """None, NaN, NA, NaT and blank text."""
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True


def is_number(level: object) -> bool:
    return isinstance(level, Real | Decimal) and not isinstance(level, bool)


def identity(level: Level) -> Hashable:
    """A key under which 1 and 1.0 are one level, and True another."""
    return isinstance(level, bool), level


def label(level: Level) -> str:
    """A level as displays show it."""
    if isinstance(level, float):
        return str(int(level)) if level.is_integer() and abs(level) < 1e16 else f"{level:.12g}"
    if isinstance(level, dt.datetime) and level.time() == dt.time():
        return level.date().isoformat()
    if isinstance(level, pd.Interval):
        return _interval_label(level)
    return level.name if isinstance(level, Enum) else str(level)


def _interval_label(interval: "pd.Interval[Any]") -> str:
    left, right = label(plain(interval.left)), label(plain(interval.right))
    if interval.left == interval.right and interval.closed == "both":
        return left
    if left == "-inf" and right != "inf":
        return f"{'≤' if interval.closed_right else '<'} {right}"
    if right == "inf" and left != "-inf":
        return f"{'≥' if interval.closed_left else '>'} {left}"
    return f"{'[' if interval.closed_left else '('}{left}, {right}{']' if interval.closed_right else ')'}"


def natural_key(level: Any) -> tuple[Any, ...]:
    """A sort key for levels of any mix of types, which puts "item2" before "item10"."""
    if isinstance(level, Enum):
        return _MEMBER, list(type(level)).index(level)
    if isinstance(level, str):
        return (_LAST,) if level == MISSING else _text_key(level)
    if isinstance(level, Real | Decimal):
        return _NUMBER, level, isinstance(level, bool)
    if isinstance(level, pd.Interval):
        return _INTERVAL, natural_key(plain(level.left)), level.open_left, natural_key(plain(level.right))
    if isinstance(level, dt.date | pd.Period):
        return _MOMENT, (
            level.start_time if isinstance(level, pd.Period) else pd.Timestamp(level)
        ).timestamp()
    if isinstance(level, dt.time):
        return _TIME, level.isoformat()
    if isinstance(level, dt.timedelta):
        return _DURATION, level
    return _text_key(str(level))


def _text_key(text: str) -> tuple[Any, ...]:
    folded = text.strip().casefold()
    negative = _NEGATIVE.match(folded) is not None
    parts: list[Any] = _DIGITS.split(folded[1:] if negative else folded)
    parts[1::2] = map(float, parts[1::2])
    if negative:
        parts[1] = -parts[1]
    return _TEXT, parts, text


def has_own_order(levels: tuple[Level, ...]) -> bool:
    """Whether the values themselves fix an order, as numbers and dates do and text does not."""
    kinds = {natural_key(level)[0] for level in levels} - {_LAST}
    return len(kinds) == 1 and _TEXT not in kinds


def looks_sorted(levels: tuple[Level, ...]) -> bool:
    """Whether this order is only what sorting gives, so that nobody need have chosen it."""
    texts = [str(level) for level in levels if level != MISSING]
    return texts == sorted(texts) or list(levels) == sorted(levels, key=natural_key)
