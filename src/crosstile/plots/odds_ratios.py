"""Log odds ratios with their intervals, over the strata."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, swatch, swatches
from crosstile.drawing.marks import SHAPES, Link, Mark, Paint, Paints, points, rects, segments
from crosstile.drawing.scales import Categories, Linear, nested
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import INK, LIGHT_BLUE, MUTED, NEUTRAL, ORANGE, PAPER, category
from crosstile.phrasing import exact_percent, number
from crosstile.plots.finishing import finished, plot_size, require_few
from crosstile.plots.panelled import labels_of, ratio_text
from crosstile.stats.estimates import normal_quantile
from crosstile.stats.inference.odds_ratios import OddsRatios
from crosstile.tables.variable import Variable

_ROW = 15
_MOST_ROWS = 300
_NONE = Paint(stroke=MUTED, width=1.2)
_SILENT = Paint(NEUTRAL, opacity=0.7)
_CHOSEN = Paint(LIGHT_BLUE, opacity=0.3)


def plot_odds_ratios(
    result: OddsRatios, *, title: str | None = None, width: float = 720, height: float | None = None
) -> Figure:
    """Each log odds ratio with its interval. Of two stratifiers, the second gives the colours.

    Strata too many to name along the bottom get a row each, unless `height` is given.
    """
    size = plot_size(width, height, 300)
    along, series = _roles(result)
    slots = math.prod(map(len, along))
    in_rows = height is None and (slots == 1 or (size.width - 60) / _ROW < slots <= _MOST_ROWS)
    if in_rows:
        size = Size(size.width, max(slots * max(_ROW, 7 * len(series or ())), 60))
    scene = finished(odds_layout(result, size, in_rows=in_rows), title, odds_key(result, size.width))
    return Figure(scene, describe(result))


def describe(result: OddsRatios) -> str:
    return f"Log odds ratios of {' by '.join(result.table.names)}"


def odds_layout(
    result: OddsRatios, size: Size, chosen: Mapping[str, str] | None = None, in_rows: bool = False
) -> Scene:
    """The plot without its key. `chosen` is {variable: label} of a stratum to pick out."""
    along, series = _roles(result)
    lanes = len(series) if series else 1
    log, se, corrected, telling = (
        part.values.reshape(-1, lanes)
        for part in (result.log, result.se, result.corrected, result.informative)
    )
    log, reach = np.where(telling, log, np.nan), normal_quantile(result.confidence) * se
    levels = _references(result)
    scale = Linear.around("Log odds ratio", log - reach, log + reach, [0, *(at for _, at, _ in levels)])
    axes = Axes(size, scale, _joined(along)) if in_rows else Axes(size, _tiers(along), scale)
    length, depth = (axes.height, axes.width) if in_rows else (axes.width, axes.height)
    slot, value = length / len(log), axes.x if in_rows else axes.y
    lane = min(slot * 0.8 / lanes, 16) if series else slot
    at = (np.arange(len(log))[:, None] + 0.5) * slot + (np.arange(lanes) - (lanes - 1) / 2) * lane
    keys, link = np.arange(log.size).reshape(log.shape), _link(result)

    def xy(position: ArrayLike, level: ArrayLike) -> tuple[ArrayLike, ArrayLike]:
        return (level, position) if in_rows else (position, level)

    def bands(which: Array, paint: Paint, linked: Link | None = None) -> Mark:
        across = min(lane * 0.9, 40) if linked else lane
        return rects(*xy(at[which] - across / 2, 0), *xy(across, depth), paint, linked, keys[which])

    marks = [bands(_within(result, chosen).reshape(log.shape), _CHOSEN), bands(~telling, _SILENT, link)]
    for _, level, paint in [("", 0, _NONE), *levels]:
        marks.append(segments(*xy(0, value(level)), *xy(length, value(level)), paint))
    radius, joined = float(np.clip(lane / 2, 1.5, 4.5)), len(along) == 1 and along[0].ordered and not in_rows
    for i in range(lanes):
        colour, x, y = category(i), at[:, i], value(log[:, i])
        low, high = value(log[:, i] - reach[:, i]), value(log[:, i] + reach[:, i])
        if joined:
            marks.append(segments(x[:-1], y[:-1], x[1:], y[1:], Paint(stroke=colour, opacity=0.55)))
        whisker = Paint(stroke=colour, width=1.6 if lane > 4 else 0.7)
        fills = Paints([Paint(colour, colour), Paint(PAPER, colour, 1.5)], corrected[:, i].astype(int))
        marks.append(segments(*xy(x, low), *xy(x, high), whisker, link, keys[:, i]))
        marks.append(points(*xy(x, y), fills, radius, list(SHAPES)[i], link, keys[:, i]))
    return axes.scene(marks)


def odds_key(result: OddsRatios, width: float) -> Scene:
    series, telling = _roles(result)[1], result.informative.values
    keys = []
    if series:
        entries = [
            swatch(name, Paint(category(i)), list(SHAPES)[i], width - 30)
            for i, name in enumerate(series.labels)
        ]
        keys.append(swatches(series.name, entries, width))
    keys.append(swatch("odds ratio 1, at 0", _NONE, "line"))
    keys += [swatch(name, paint, "line") for name, _, paint in _references(result)]
    if (result.corrected.values & telling).any():
        keys.append(swatch("hollow: 0.5 added", Paint(PAPER, category(0), 1.5), "circle"))
    if not telling.all():
        keys.append(swatch("tells nothing: empty row or column", _SILENT))
    rows, columns = result.table.variables[:2]
    compared = f"Odds of {columns.name} = {' rather than '.join(columns.labels)}, for {rows.name} = "
    compared += " against ".join(rows.labels)
    if result.local:
        compared = f"Neighbouring levels of {rows.name} and of {columns.name}"
    remark = f"{compared}, with {exact_percent(result.confidence)} intervals."
    return key_and_notes(keys, [remark, result.table.missing_note], width)


def _roles(result: OddsRatios) -> tuple[Sequence[Variable], Variable | None]:
    """The variables along the axis, and the one that gives colours if it has few enough levels."""
    variables = result.variables
    advice = "Merge levels with .collapse() or .bin(), or keep some with .select()."
    require_few(math.prod(map(len, variables)), "odds ratios", advice)
    coloured = len(variables) > 1 and len(variables[-1]) <= len(SHAPES)
    return (variables[:-1], variables[-1]) if coloured else (variables, None)


def _tiers(along: Sequence[Variable]) -> list[Categories]:
    return nested([(variable.name, variable.labels) for variable in along] or [("", ["All cases"])])


def _joined(along: Sequence[Variable]) -> Categories:
    names = [", ".join(labels) or "All cases" for labels in product(*(variable.labels for variable in along))]
    return Categories.even(", ".join(variable.name for variable in along), names)


def _references(result: OddsRatios) -> list[tuple[str, float, Paint]]:
    if result.local or result.table.ndim == 2:
        return []
    lines = [("common", result.common, INK), ("pooled", result.pooled, ORANGE)]
    return [
        (
            f"{name} odds ratio {ratio_text(value)}, at {number(math.log(value))}",
            math.log(value),
            Paint(stroke=ink, width=1.3, dashed=True),
        )
        for name, value, ink in lines
        if 0 < value < math.inf
    ]


def _within(result: OddsRatios, chosen: Mapping[str, str] | None) -> Array:
    cells = result.log
    inside = np.full(cells.shape, bool(chosen))
    for name, label in (chosen or {}).items():
        inside &= np.indices(cells.shape, sparse=True)[cells.axis(name)] == cells.variable(name).labels.index(
            label
        )
    return inside


def _link(result: OddsRatios) -> Link:
    figures = {
        "Odds ratio": result.estimate,
        "Low": result.low,
        "High": result.high,
        "Log odds ratio": result.log,
    }
    values = {name: np.where(result.informative, cells, np.nan) for name, cells in figures.items()}
    return Link(labels_of(result.variables), values)
