"""The fourfold display."""

import math

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.checks import require_choice
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, swatch
from crosstile.drawing.marks import Link, Mark, Paint, Paints
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import (
    INK,
    NEGATIVE,
    PAPER,
    POSITIVE,
    SPECK,
)
from crosstile.plots import wedges
from crosstile.plots.facets import require_panels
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
from crosstile.stats.estimates import normal_quantile
from crosstile.stats.inference import odds
from crosstile.stats.two_way import By, compared_first
from crosstile.tables.table import Table

STANDARDISATIONS = {
    "margins": "Rows and columns are made equal, so only the odds ratio shows.",
    "rows": "Areas are shares of each row.",
    "columns": "Areas are shares of each column.",
    "panel": "Areas are counts, each panel on its own scale.",
    "counts": "Areas are counts, all on one scale.",
}

_RING = Paint(stroke=INK, width=0.9)
# By whether the interval leaves out 1, then by whether the cell has more cases than expected.
_PAINTS = [Paint(fill, PAPER) for fill in (NEGATIVE[2], POSITIVE[2], NEGATIVE[7], POSITIVE[7], SPECK)]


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
    excess = (
        np.where(log[:, None] > 0, wedges.DIAGONAL, 1 - wedges.DIAGONAL) + 2 * (bounds.prod(0) > 0)[:, None]
    )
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
