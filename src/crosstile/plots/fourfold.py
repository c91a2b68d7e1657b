"""The fourfold display and the rose plot."""

import math
from itertools import product

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array, ratio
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
    NEGATIVE,
    PAPER,
    POSITIVE,
    SPECK,
    category,
)
from crosstile.plots import wedges
from crosstile.plots.facets import require_panels, split_by
from crosstile.plots.finishing import finished
from crosstile.plots.panelled import (
    by_panel,
    count_link,
    described,
    panel_keys,
    ratio_text,
    square_panels,
    square_size,
)
from crosstile.stats import odds
from crosstile.stats.estimates import normal_quantile
from crosstile.stats.shapes import require_table
from crosstile.stats.two_way import By, compared_first
from crosstile.tables.table import Table

STANDARDISATIONS = {
    "margins": "Rows and columns are made equal, so only the odds ratio shows.",
    "rows": "Areas are shares of each row.",
    "columns": "Areas are shares of each column.",
    "panel": "Areas are counts, each panel on its own scale.",
    "counts": "Areas are counts, all on one scale.",
}

_MOST_GROUPS = 12
_RING = Paint(stroke=INK, width=0.9)
# By whether the interval leaves out 1, then by whether the cell has more cases than expected.
_PAINTS = [Paint(fill, PAPER) for fill in (NEGATIVE[2], POSITIVE[2], NEGATIVE[7], POSITIVE[7], SPECK)]
_DIAGONAL = np.array([1, 0, 0, 1])
_DIAGONAL_PAINTS = [Paint(LIGHT_ORANGE, PAPER), Paint(BLUE, PAPER)]


def fourfold(
    table: Table,
    *,
    by: By = None,
    standardise: str = "margins",
    confidence: float = 0.95,
    rings: bool = True,
    title: str | None = None,
    width: float | None = None,
    height: float = 300,
) -> Figure:
    """A quarter circle for each cell of a 2×2 table, with a panel per stratum (Friendly 1994).

    The rings of neighbouring quarters overlap when the odds ratio's interval includes 1.

    Args:
        table: Its first two variables are compared, and the rest are strata.
        by: The strata by name; the two variables that remain are compared.
        standardise: "margins" makes rows and columns equal and keeps the odds ratio; "rows" or "columns"
            shows shares; "counts" shows raw counts on one scale, and "panel" on each panel's own.
        height: The most that a panel's square may measure.

    >>> import crosstile as ct
    >>> ct.fourfold(ct.datasets.ucb_admissions(), by="Dept")
    <Figure: Fourfold display of Admit by Gender by Dept, 4,526 cases>
    """
    table = compared_first(table, "fourfold", by)
    size = square_size(table.ndim > 2, width, height)
    plot = fourfold_layout(table, size, standardise=standardise, confidence=confidence, rings=rings)
    key = fourfold_key(table, size.width, standardise, confidence, rings)
    return Figure(finished(plot, title, key), described("Fourfold display", table))


def fourfold_layout(
    table: Table,
    size: Size,
    link: Link | None = None,
    standardise: str = "margins",
    confidence: float = 0.95,
    rings: bool = True,
) -> Scene:
    """The panels without their key. `link` must have the table's variables, in its order."""
    _require_two_by_two(table)
    require_choice("standardisation", standardise, STANDARDISATIONS)
    counts, keys, cells = by_panel(table.counts, 2), panel_keys(table, 2), link or count_link(table)
    log, se, corrected, informative = odds.log_odds_of(counts)
    bounds = log + normal_quantile(confidence) * se * np.array([[-1], [1]])
    filled = odds.half_added(counts)[0]
    limits = odds.with_odds_ratio(filled, np.exp(np.clip(bounds, -100, 100)))
    limits[:, ~(informative & rings)] = np.nan
    shown = np.where(informative[:, None, None], filled, np.nan) if standardise == "margins" else counts
    radii = np.sqrt(_standardised(np.concatenate([shown[None], limits]), standardise))
    excess = np.where(log[:, None] > 0, _DIAGONAL, 1 - _DIAGONAL) + 2 * (bounds.prod(0) > 0)[:, None]
    colours = np.where((informative & (np.abs(log) > 1e-12))[:, None], excess, len(_PAINTS) - 1)

    def draw(at: int, room: Size) -> Scene:
        def marks(radius: float) -> list[Mark]:
            quarters = wedges.quadrant_wedges(
                radius * radii[0, at], Paints(_PAINTS, colours[at]), cells, keys[at]
            )
            return [quarters, *(wedges.quadrant_arcs(radius * limit, _RING) for limit in radii[1:, at])]

        estimate, low, high = (ratio_text(math.exp(min(v, 700))) for v in (log[at], *bounds[:, at]))
        lines = [f"Odds ratio {estimate}{'*' * int(corrected[at])}", f"{low} to {high}"]
        if not informative[at]:
            lines = ["Tells nothing:", "empty row or column" if counts[at].any() else "no cases"]
        square = wedges.quadrant_frame(table.variables[:2], counts[at], counts.max((0, 1)), room, marks)
        return wedges.captioned(square, lines)

    return square_panels(table, 2, draw, size, 100 if len(counts) > 12 else 180)


def fourfold_key(
    table: Table, width: float, standardise: str = "margins", confidence: float = 0.95, rings: bool = True
) -> Scene:
    ratios, level = (
        odds.log_odds_of(by_panel(table.counts, 2)),
        f"{phrasing.exact_percent(confidence)} interval",
    )
    keys = [swatch("more than expected", _PAINTS[3]), swatch("fewer", _PAINTS[2])]
    keys += [swatch(level, _RING, "line")] * rings
    remarks = [
        f"Colours are faint where the odds ratio's {level} includes 1.",
        STANDARDISATIONS[standardise],
        wedges.sides_note(table.variables[:2]),
        "* With 0.5 added to each cell, as one is empty."
        * bool((ratios.corrected & ratios.informative).any()),
        table.missing_note,
    ]
    return key_and_notes(keys, remarks, width)


def _require_two_by_two(table: Table) -> None:
    if table.shape[:2] != (2, 2):
        seen = " by ".join(f"{v.name} ({phrasing.counted(len(v), 'level')})" for v in table.variables[:2])
        raise ValueError(
            f"A fourfold display needs a 2×2 or 2×2×k table, but this one starts with {seen}. Put two "
            "variables of two levels first with .pivot(), or get down to two with .select() or .collapse()."
        )
    require_panels(table.size // 4)


def _standardised(tables: Array, how: str) -> Array:
    """Areas from 0 to 1 for an array of (counts and limits, panels, 2, 2)."""
    if how == "margins":
        crossed = np.sqrt(tables * tables[..., ::-1, ::-1])
        return ratio(crossed, crossed.sum(-1, keepdims=True))
    if how in ("rows", "columns"):
        return ratio(tables, tables.sum(-1 if how == "rows" else -2, keepdims=True))
    return ratio(tables, np.nan_to_num(tables).max((0, 2, 3) if how == "panel" else None, keepdims=True))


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
        return Paints(_DIAGONAL_PAINTS, _DIAGONAL)
    fills = [category(i) if inner > 1 else LIGHT_BLUE for i in range(shape[-1])]
    at = np.indices(shape)
    outlined = (at[0] == at[-1]) & _is_square(table, inner)
    palette = [*(Paint(fill) for fill in fills), *(Paint(fill, INK, 1.2) for fill in fills)]
    return Paints(palette, (at[-1] + len(fills) * outlined).ravel())
