"""Lighting a matrix's cells from the rows of a grid, in a static report, with CSS alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from crosstile.arrays import Array
from crosstile.reports.blocks import Block
from crosstile.reports.markup import Markup

MATRIX = "matrix"

_LIGHT = "background:rgba(255,176,0,0.38)"


@dataclass(frozen=True)
class Part:
    """A block that `Lit` can find: the MATRIX, or a grid."""

    name: str
    block: Block

    def html(self, markup: Markup) -> str:
        return f'<div class="crosstile-part-{self.name}">{self.block.html(markup)}</div>'

    def text(self) -> str:
        return self.block.text()


@dataclass(frozen=True)
class Lit:
    """`cells` gives, for each grid among the parts of `block`, a mask of the matrix for each of its rows.

    Untrusted notebooks strip the style sheet, so the grids must say the same in words.
    """

    block: Block
    cells: Callable[[], Mapping[str, Sequence[Array]]]

    def html(self, markup: Markup) -> str:
        rules = [
            f"@:has(.crosstile-part-{name} tbody tr:nth-child({row}):hover) .crosstile-part-{MATRIX} {cells}"
            for name, masks in self.cells().items()
            for row, mask in enumerate(masks, 1)
            if (cells := _selector(mask))
        ]
        sheet = f"{','.join(rules)}{{{_LIGHT}}}"
        # Reports with the same rules may share a class; those with others must not.
        scope = f"crosstile-lit-{crc32(sheet.encode()):x}"
        style = f"<style>{sheet.replace('@', '.' + scope)}</style>"
        return f'<div class="{scope}">{style}{self.block.html(markup)}</div>'

    def text(self) -> str:
        return self.block.text()


def _selector(mask: Array) -> str:
    """The cells of a mask, with the rows that are lit alike taken together."""
    alike: dict[tuple[bool, ...], list[int]] = {}
    for position, row in enumerate(mask.tolist()):
        if any(row):
            alike.setdefault(tuple(row), []).append(position)
    rows = (f"tr{_among(at)}>td{_among(np.flatnonzero(row).tolist())}" for row, at in alike.items())
    return f"tbody :is({','.join(rows)})" if alike else ""


def _among(positions: list[int]) -> str:
    """Elements at these positions among those of their type, written as runs."""
    starts = [at + 1 for at in positions if at - 1 not in positions]
    ends = [at + 1 for at in positions if at + 1 not in positions]
    runs = (
        f":nth-of-type({a})" if a == b else f":nth-of-type(n+{a}):nth-of-type(-n+{b})"
        for a, b in zip(starts, ends, strict=True)
    )
    return f":is({','.join(runs)})"
