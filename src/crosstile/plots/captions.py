"""Text inside tiles: their levels and a value, wherever there is room."""

from collections.abc import Callable, Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.checks import require_choice
from crosstile.drawing.marks import SMALL_TEXT, TEXT_SIZE, Paints, Rects, Texts, texts
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import MUTED, PAPER, text_on
from crosstile.plots.shaded import Shaded

Values = bool | str

_STEP = 15
LOWEST_CAPTIONED = _STEP - 2
_MOST_CAPTIONS = 120
"""More than this many would be clutter, so only the largest tiles get one."""


def tells_of_fit(values: Values) -> bool:
    return values in ("expected", "residual")


def value_writer(shaded: Shaded, values: Values, sizes: Array | None = None) -> Callable[[int], str] | None:
    """How to write a cell's value. `True` writes what its area shows: `sizes`, or the observed count."""
    require_choice("values", values, [True, False, "observed", "expected", "residual", "percent", "share"])
    if not values:
        return None
    if values == "residual":
        return lambda cell: phrasing.number(shaded.residuals.flat[cell])
    if values in ("percent", "share"):
        whole = shaded.observed.sum(axis=-1 if values == "share" else None, keepdims=True)
        shares = ratio(shaded.observed, whole)
        return lambda cell: phrasing.percent(
            shares.flat[cell], 0 if 0.01 <= shares.flat[cell] <= 0.99 or shares.flat[cell] == 1 else 1
        )
    counts = shaded.expected if values == "expected" else shaded.observed
    counts = sizes if values is True and sizes is not None else counts
    digits = int(bool((counts != np.rint(counts)).any()))
    return lambda cell: (
        phrasing.number(v, digits) if (v := float(counts.flat[cell])) >= 1 else phrasing.count(v)
    )


def captions(
    tiles: Rects,
    value: Callable[[int], str] | None,
    names: Callable[[int], Sequence[str]] | None = None,
    cell_size: tuple[float, float] = (0, 0),
) -> list[Texts]:
    """Write in each tile its `names` over its `value`, or as much of the two as fits whole.

    Tiles centred in cells of `cell_size` may have their value beside them instead. Other tiles that are
    too narrow have it upright.
    """
    assert isinstance(tiles.paint, Paints)
    spare_width = cell_size[0] if cell_size[1] >= _STEP and len(tiles) <= _MOST_CAPTIONS else 0
    roomy = np.flatnonzero(
        (tiles.width >= 12) & (tiles.height >= LOWEST_CAPTIONED) | (tiles.width * spare_width > 0)
    )
    roomy = roomy[np.argsort(-(tiles.width * tiles.height)[roomy], kind="stable")][:_MOST_CAPTIONS]
    placed: dict[tuple[str, bool, bool], list[tuple[float, float, str]]] = {}
    boxes = np.column_stack([tiles.x, tiles.y, tiles.width, tiles.height])[roomy].tolist()
    for cell, (x, y, width, height) in zip(roomy.tolist(), boxes, strict=True):
        number = value(cell) if value else ""
        needed = width_of(number, TEXT_SIZE, True)
        lines = (
            [(number, True)]
            if number and needed <= width - (0 if spare_width else 4) and height >= LOWEST_CAPTIONED
            else []
        )
        colour = text_on(tiles.paint.palette[tiles.paint.index[cell]].fill or PAPER)
        if number and not lines:
            if needed + 4 <= (spare_width - width) / 2:
                beside = (x + width + 3 + needed / 2, y + height / 2, number)
                placed.setdefault((MUTED, False, False), []).append(beside)
            elif width >= 12 and needed + 8 <= height:
                placed.setdefault((colour, True, True), []).append((x + width / 2, y + height / 2, number))
        spare = int((height - 2) // _STEP) - len(lines)
        if names and spare > 0 and (lines or not number):  # A name alone could be taken for the value.
            lines = [(line, False) for line in _whole_lines(names(cell), width - 6, spare)] + lines
        for row, (line, bold) in enumerate(lines):
            centre = y + height / 2 + (row - (len(lines) - 1) / 2) * _STEP
            placed.setdefault((colour, bold, False), []).append((x + width / 2, centre, line))
    marks = []
    for (colour, bold, upright), entries in placed.items():
        xs, ys, words = zip(*entries, strict=True)
        size = TEXT_SIZE if bold and not upright else SMALL_TEXT
        marks.append(texts(xs, ys, words, colour, size, bold=bold, upright=upright))
    return marks


def _whole_lines(names: Sequence[str], width: float, most: int) -> list[str]:
    lines: list[str] = []
    for name in names:
        if lines and width_of(joined := f"{lines[-1]} · {name}", SMALL_TEXT) <= width:
            lines[-1] = joined
        elif width_of(name, SMALL_TEXT) <= width and len(lines) < most:
            lines.append(name)
        else:
            return []
    return lines
