"""A variable: a name and its levels, in order."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from crosstile.phrasing import unknown

Level = Hashable


def label(level: Level) -> str:
    """A level as displays show it."""
    return str(int(level)) if isinstance(level, float) and level.is_integer() else str(level)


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
        return tuple(map(label, self.levels))

    def index(self, level: Level) -> int:
        """The position of a level, given as itself or as its label."""
        if level in self.levels:
            return self.levels.index(level)
        if label(level) in self.labels:
            return self.labels.index(label(level))
        raise unknown(f"level of {self.name!r}", level, self.levels)
