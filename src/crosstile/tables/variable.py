"""A variable: a name and its levels, in order."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import unknown
from crosstile.phrasing import listing
from crosstile.tables.levels import MISSING, Level, identity, is_missing, label, plain

__all__ = ["Level", "Variable", "checked_variable", "label", "require_distinct", "unused_name"]

_LOOKALIKES_SHOWN = 20


@dataclass(frozen=True)
class Variable:
    name: str
    levels: tuple[Level, ...]
    ordered: bool = True
    """Whether the order was given or is numeric, not guessed from text."""

    def __len__(self) -> int:
        return len(self.levels)

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The levels as displays show them. No two look the same."""
        texts = [label(level) for level in self.levels]
        looks = Counter(map(_appearance, texts))
        if len(looks) == len(texts):
            return tuple(texts)
        labels: dict[str, str] = {}
        for level, text in zip(self.levels, texts, strict=True):
            if looks[_appearance(text)] > 1:
                text = repr(level) if isinstance(level, str | float) else str(level)
            while _appearance(text) in labels:
                text += "′"
            labels[_appearance(text)] = text
        return tuple(labels.values())

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        """Where each level stands, by its `identity`."""
        return {identity(level): position for position, level in enumerate(self.levels)}

    def index(self, level: Level) -> int:
        """The position of a level, given as itself or as its label."""
        level = plain(level)
        if identity(level) in self.positions:
            return self.positions[identity(level)]
        if label(level) in self.labels:
            return self.labels.index(label(level))
        if not is_missing(level) and level in self.levels:  # 1 for True
            return self.levels.index(level)
        raise unknown(f"level of {self.name!r}", level, self.levels)

    def lookup_in(self, other: "Variable") -> tuple[int, ...]:
        """Where each of these levels stands in `other`, or -1 if it is not there."""
        return tuple(other.positions.get(key, -1) for key in self.positions)

    @cached_property
    def pandas_index(self) -> "pd.Index[Any]":
        """The levels for a DataFrame; their labels, if pandas would take two levels for one."""
        distinct = len(set(self.levels)) == len(self)
        index: pd.Index[Any] = pd.Index(
            list(self.levels if distinct else self.labels), name=self.name, tupleize_cols=False
        )
        return index

    def categorical(self, codes: Array) -> "pd.Categorical[Any]":
        dtype = pd.CategoricalDtype(self.pandas_index.rename(None), self.ordered)
        return pd.Categorical.from_codes(codes, dtype=dtype)

    @cached_property
    def lookalike_note(self) -> str:
        """Levels that differ only by case, spaces or encoding, and the call that merges them; or empty."""
        texts = [str.__str__(level) for level in self.levels if isinstance(level, str)]
        keys = [unicodedata.normalize("NFKC", _appearance(text)).casefold() for text in texts]
        if len(set(keys)) == len(keys):
            return ""
        spellings = defaultdict(list)
        for key, text in zip(keys, texts, strict=True):
            spellings[key].append(text)
        groups = [group for group in spellings.values() if len(group) > 1][:_LOOKALIKES_SHOWN]
        merged = {self.name: {group[0].strip(): group for group in groups}}
        return (
            f"Some levels of {self.name!r} differ only by case, spaces or encoding, such as "
            f"{listing(map(repr, groups[0]))}. To merge them: t.collapse({merged!r})"
        )


def _appearance(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return spaced if spaced.isprintable() else "".join(filter(str.isprintable, spaced))


def checked_variable(name: object, values: Iterable[Any], ordered: bool = True) -> Variable:
    """A variable from levels that a user gave."""
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise TypeError(f"The levels of {name!r} must be a list, in order, but are {values!r}.")
    levels = tuple(MISSING if is_missing(level) else level for level in map(plain, values))
    if not levels:
        raise ValueError(f"{name!r} has no levels. Give at least one.")
    require_distinct(levels, f"the levels of {name!r}", "To merge levels, use t.collapse.")
    return Variable(str(name), levels, ordered)


def require_distinct(items: Iterable[Level], where: str, advice: str = "Give each once.") -> None:
    seen = set()
    for item in items:
        if identity(item) in seen:
            raise ValueError(f"{item!r} comes more than once in {where}. {advice}")
        seen.add(identity(item))


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name`, with as many "_" after it as set it apart."""
    taken = set(taken)
    while name in taken:
        name += "_"
    return name
