"""Numbers and lists as people read them."""

import math
from collections.abc import Iterable

UNDEFINED = "undefined"


def number(value: float, digits: int = 2) -> str:
    """A figure with `digits` decimals, or in scientific form where that would hide it."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif abs(value) >= 1e15:
        text = f"{value:.3g}"
    else:
        text = f"{value:z,.{digits}f}"
    return text.replace("-", "−")


def significant(value: float, digits: int = 4) -> str:
    """A figure of unknown scale, such as a coefficient, to `digits` significant digits."""
    if not math.isfinite(value) or abs(value) >= 10 ** (digits - 1):
        return number(value, 0)
    return f"{value:z.{digits}g}".replace("-", "−")


def count(value: float) -> str:
    """A count: whole where it is whole, and never rounded to zero."""
    if math.isfinite(value) and value == int(value):
        return number(value, 0)
    return number(value).rstrip("0").rstrip(".") if abs(value) >= 1 else significant(value, 3)


def percent(share: float, digits: int = 1) -> str:
    return UNDEFINED if math.isnan(share) else f"{number(100 * share, digits)}%"


def exact_percent(share: float) -> str:
    """A share that a user chose, such as a confidence, with no idle zeros: '95%'."""
    return f"{100 * share:g}%"


def pvalue(p: float) -> str:
    """A p-value alone, for a table's column."""
    if math.isnan(p):
        return UNDEFINED
    if p < 1e-300:
        return "< 1e−300"
    return (f"{p:.1e}" if p < 1e-4 else f"{p:#.3g}").replace("-", "−")


def p_equals(p: float) -> str:
    """A p-value in a sentence: 'p = 0.0135'."""
    text = pvalue(p)
    return f"p = {text}" if text[0].isdigit() else f"p {text}"


def interval(low: float, high: float, digits: int = 2) -> str:
    if math.isnan(low) or math.isnan(high):
        return UNDEFINED
    return f"{number(low, digits)} to {number(high, digits)}"


def counted(amount: float, singular: str, plural: str | None = None) -> str:
    """'1 case', '3 cases'."""
    return f"{count(amount)} {singular if amount == 1 else plural or singular + 's'}"


def missing_note(amount: float, unit: str = "case") -> str:
    """What every display says about data left out; empty if there are none."""
    return f"Left out for missing values: {counted(amount, unit)}." if amount else ""


def listing(items: Iterable[object], last: str = "and", most: int = 30) -> str:
    """'a, b and c', cut short after `most` items."""
    words = [str(item) for item in items]
    if len(words) > most:
        words, last = [*words[:most], f"{len(words) - most:,} more"], "and"
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return text[:1].upper() + text[1:]
