"""A classifier's classes: one list for the actual and the predicted labels, and which is positive."""

from typing import Any, NoReturn

import numpy as np

from crosstile.checks import unknown
from crosstile.phrasing import listing
from crosstile.stats.raters.square import Order, square_table
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.frames import Column, is_numeric, numbers
from crosstile.tables.levels import Level, is_number
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable

NEEDS_POSITIVE = "Say which class is positive with positive=."

_SAMPLE = 2_000
_MOST_FRACTIONAL_CLASSES = 50
_MOST_UNSEEN_NUMBERS = 20


def positive_position(classes: Variable, positive: Level = None) -> int | None:
    """Where the positive class stands: the one given, or True or 1 among two classes; else None.

    >>> positive_position(Variable("y", (0, 1))), positive_position(Variable("y", ("bad", "good")))
    (1, None)
    """
    if positive is None:
        return classes.levels.index(1) if len(classes) == 2 and 1 in classes.levels else None
    try:
        return classes.index(positive)
    except (ValueError, TypeError):
        raise unknown("positive class", positive, classes.levels) from None


def encode_labels(column: Column, name: str, actual: bool) -> Encoded:
    """Codes for a column of labels. A continuous column is refused before it is hashed."""
    if getattr(getattr(column, "dtype", None), "kind", "f") in "iub":
        return encode(column, name)
    sample = column.iloc[:_SAMPLE] if hasattr(column, "iloc") else column[:_SAMPLE]
    if is_numeric(sample):
        values = numbers(sample, name)
        fractional = np.unique(values[np.floor(values) < values])
        if len(fractional) > _MOST_FRACTIONAL_CLASSES:
            refuse_scores(name, f"values such as {fractional[len(fractional) // 2]:.4g}", actual)
    return encode(column, name)


def refuse_scores(name: str, seen: str, actual: bool = False) -> NoReturn:
    advice = (
        "The actual classes come first, and a model's output second."
        if actual
        else "Turn scores into labels with a threshold, as in score >= 0.5, or see every threshold with "
        "ct.roc(actual, score)."
    )
    raise ValueError(
        f"{name!r} looks like scores or probabilities, not class labels: it has {seen}. {advice}"
    )


def on_shared_classes(table: Table, order: Order = None) -> Table:
    """Counts of (actual, predicted, ...), with both on the same classes. A class that one lacks is kept."""
    actual, predicted = table.variables[:2]
    if _is_binary(actual) and _is_binary(predicted):
        # Thresholding a score gives True and False, whichever way the truth is written.
        both = (False, True) if _kinds(actual) == {"booleans"} else (0, 1)
        if _kinds(predicted) != _kinds(actual):
            alike = {level: both[level == 1] for level in predicted.levels}
            table = table.rename({predicted.name: alike})
        if order is None and min(len(actual), len(predicted)) < 2:
            order = both
    elif order is None:
        _require_labels(actual, predicted)
        _require_alike(actual, predicted)
    else:
        _require_same_kind(actual, predicted)
    return square_table(table, order=order, method="confusion")


def _is_binary(variable: Variable) -> bool:
    return set(variable.levels) <= {0, 1} and len(_kinds(variable)) == 1


def _kinds(variable: Variable) -> set[str]:
    def kind(level: Level) -> str:
        if isinstance(level, bool | str):
            return "text" if isinstance(level, str) else "booleans"
        return "numbers" if is_number(level) else f"{type(level).__name__} objects"

    return set(map(kind, variable.levels))


def _require_labels(actual: Variable, predicted: Variable) -> None:
    for variable, other in ((predicted, actual), (actual, predicted)):
        known = set(other.levels)
        own: list[Any] = [level for level in variable.levels if is_number(level) and level not in known]
        fractional = [level for level in own if level % 1]
        if variable is actual and known <= set(actual.levels):
            continue  # Classes that are never predicted
        if fractional and 2 * len(own) >= len(variable):
            refuse_scores(variable.name, f"values such as {fractional[0]:.4g}", variable is actual)
        if variable is predicted and len(own) > max(_MOST_UNSEEN_NUMBERS, 2 * len(actual)):
            refuse_scores(variable.name, f"{len(variable):,} values where {actual.name!r} has {len(actual)}")


def _shown(variable: Variable) -> str:
    return listing(map(repr, variable.levels), most=5)


def _require_same_kind(actual: Variable, predicted: Variable) -> None:
    if not (_kinds(predicted) <= _kinds(actual) or _kinds(actual) <= _kinds(predicted)):
        first, second = (
            f"{v.name!r} holds {listing(sorted(_kinds(v)))} ({_shown(v)})" for v in (actual, predicted)
        )
        raise ValueError(
            f"The actual and predicted labels are of different types: {first}, but {second}. "
            "Convert one to match the other, as with .astype() or .map()."
        )


def _require_alike(actual: Variable, predicted: Variable) -> None:
    _require_same_kind(actual, predicted)
    if not actual.positions.keys() & predicted.positions.keys():
        raise ValueError(
            f"The actual and predicted labels have nothing in common: {actual.name!r} has {_shown(actual)}, "
            f"and {predicted.name!r} has {_shown(predicted)}. Spell them alike, as with .map(), "
            "or list all the classes in order=."
        )
