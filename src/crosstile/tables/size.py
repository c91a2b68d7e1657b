"""Refusing a table that is too large, before anything is allocated for it."""

import math
from collections.abc import Mapping

from crosstile import limits
from crosstile.phrasing import count

_ADVICE = "If it is an ID, leave it out. If it is a measurement, group it with bins={{{name!r}: [edges]}}."


class TooManyLevels(ValueError):
    """For a caller that takes no `bins=`, and so has other advice to give."""


def require_countable(sizes: Mapping[str, int]) -> None:
    """Stop if columns with at least these numbers of distinct values are too many to count."""
    for name, size in sizes.items():
        if size > limits.TABLE_LEVELS:
            raise TooManyLevels(
                f"{name!r} has at least {count(size)} levels, and the limit is "
                f"{count(limits.TABLE_LEVELS)}. {_ADVICE.format(name=name)}"
            )
    require_cells(sizes)


def require_cells(sizes: Mapping[str, int]) -> None:
    """Stop if variables with these numbers of levels make too large a table."""
    cells = math.prod(sizes.values())
    if len(sizes) > limits.TABLE_VARIABLES:
        raise ValueError(
            f"This table would have {len(sizes):,} variables, and the limit is {limits.TABLE_VARIABLES}. "
            "Name the columns to count, as in ct.table(data, 'A', 'B'). To screen many, use ct.associations."
        )
    if cells > limits.TABLE_CELLS:
        name = max(sizes, key=sizes.__getitem__)
        raise ValueError(
            f"This table would have at least {cells:,} cells, and the limit is "
            f"{count(limits.TABLE_CELLS)}. Use fewer variables: {name!r} has the most levels, "
            f"{count(sizes[name])}. {_ADVICE.format(name=name)}"
        )
