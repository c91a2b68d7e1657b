"""The rose plot."""

import math
from itertools import product

import numpy as np

from crosstile import phrasing
from crosstile.arrays import ratio
from crosstile.checks import require_choice
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, swatch, swatches
from crosstile.drawing.marks import Link, Mark, Paint, Paints
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import (
    BLUE,
    INK,
    LIGHT_BLUE,
    LIGHT_ORANGE,
    PAPER,
    category,
)
from crosstile.plots import wedges
from crosstile.plots.facets import split_by
from crosstile.plots.finishing import finished
from crosstile.plots.fourfold import STANDARDISATIONS
from crosstile.plots.panelled import (
    by_panel,
    count_link,
    described,
    panel_keys,
    square_panels,
    square_size,
)
from crosstile.stats.shapes import require_table
from crosstile.stats.two_way import By
from crosstile.tables.table import Table

_MOST_GROUPS = 12
_DIAGONAL_PAINTS = [Paint(LIGHT_ORANGE, PAPER), Paint(BLUE, PAPER)]


def rose(
    table: Table,
    *,
    by: By = None,
    scale: str = "shared",
    title: str | None = None,
    width: float | None = None,
    height: float = 300,
) -> Figure:
    """A wedge for each cell, all of one angle, with area proportional to its count.

    A 2×2 table lies as in the fourfold display. A larger one runs clockwise, grouped by its first
    variable and coloured by its last.

    Args:
        table: Without `by`, variables after the first two are strata.
        by: The variables for panels; all others go in each rose.
        scale: "shared" gives a case the same area in every panel; "free" fills each panel.
        height: The most that a rose may measure.

    >>> import crosstile as ct
    >>> ct.rose(ct.datasets.ms_patients(), by="Patients").description[:12]
    'Rose plot of'
    """
    table = require_table(table, "rose")
    inner, outer = split_by(table, table.names[2:] if by is None else by)
    table, size = table.pivot(*inner, *outer), square_size(bool(outer), width, height)
    plot = rose_layout(table, size, inner=len(inner), scale=scale)
    key = rose_key(table, size.width, len(inner), scale)
    return Figure(finished(plot, title, key), described("Rose plot", table))


def rose_layout(
    table: Table, size: Size, link: Link | None = None, inner: int = 2, scale: str = "shared"
) -> Scene:
    """The roses without their key: each has the first `inner` variables, and the rest make panels."""
    require_choice("scale", scale, ["shared", "free"])
    inner = min(inner, table.ndim)
    counts, keys, cells = by_panel(table.counts, inner), panel_keys(table, inner), link or count_link(table)
    groups, paints = _groups(table, inner), _rose_paints(table, inner)
    flat = counts.reshape(len(counts), -1)
    shares = ratio(flat, flat.max(1 if scale == "free" else None, keepdims=True))

    def draw(at: int, room: Size) -> Scene:
        def quarters(radius: float) -> list[Mark]:
            return [wedges.quadrant_wedges(radius * np.sqrt(shares[at]), paints, cells, keys[at])]

        if counts.shape[1:] == (2, 2):
            return wedges.quadrant_frame(table.variables[:2], counts[at], counts.max((0, 1)), room, quarters)
        return wedges.ring(shares[at], groups, room, paints, cells, keys[at])

    return square_panels(table, inner, draw, size, 100 if len(counts) > 12 else 180)


def rose_key(table: Table, width: float, inner: int = 2, scale: str = "shared") -> Scene:
    inner = min(inner, table.ndim)
    areas = (
        "Areas are counts."
        if table.ndim == inner
        else STANDARDISATIONS["panel" if scale == "free" else "counts"]
    )
    if table.shape[:inner] == (2, 2):
        keys = [swatch("diagonal", _DIAGONAL_PAINTS[1]), swatch("off the diagonal", _DIAGONAL_PAINTS[0])]
        return key_and_notes(
            keys, [f"{areas} {wedges.sides_note(table.variables[:2])}", table.missing_note], width
        )
    last, palette = table.variables[inner - 1], _rose_paints(table, inner).palette
    colours = [swatch(label, paint) for label, paint in zip(last.labels, palette, strict=False)]
    numbered = "; ".join(f"{i + 1}\u00a0{name}" for i, name in enumerate(_groups(table, inner)))
    rim = f" The rim is {phrasing.count(table.counts.max())}, and the inner circle a quarter of that."
    remarks = [
        f"{', '.join(table.names[: max(inner - 1, 1)])}, clockwise from the top: {numbered}.",
        areas + rim * (scale == "shared" or table.ndim == inner),
        "In each group the colours run clockwise." * (inner > 1)
        + " Outlined: the diagonal." * _is_square(table, inner),
        table.missing_note,
    ]
    return key_and_notes([swatches(last.name, colours, width)] * (inner > 1), remarks, width)


def _groups(table: Table, inner: int) -> list[str]:
    grouping = table.variables[: max(inner - 1, 1)]
    if max(math.prod(map(len, grouping)), table.shape[inner - 1]) > _MOST_GROUPS:
        raise ValueError(
            f"A rose has room for {_MOST_GROUPS} groups of {_MOST_GROUPS} wedges, but this table is "
            f"{'×'.join(map(str, table.shape[:inner]))}. Use ct.tile, or merge levels with .collapse()."
        )
    return [", ".join(labels) for labels in product(*(variable.labels for variable in grouping))]


def _is_square(table: Table, inner: int) -> bool:
    return inner == 2 and table.variables[0].labels == table.variables[1].labels


def _rose_paints(table: Table, inner: int) -> Paints:
    shape = table.shape[:inner]
    if shape == (2, 2):
        return Paints(_DIAGONAL_PAINTS, wedges.DIAGONAL)
    fills = [category(i) if inner > 1 else LIGHT_BLUE for i in range(shape[-1])]
    at = np.indices(shape)
    outlined = (at[0] == at[-1]) & _is_square(table, inner)
    palette = [*(Paint(fill) for fill in fills), *(Paint(fill, INK, 1.2) for fill in fills)]
    return Paints(palette, (at[-1] + len(fills) * outlined).ravel())
