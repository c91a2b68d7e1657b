"""Shading: a paint for each cell, and the legend that explains it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import checked_number
from crosstile.drawing import theme
from crosstile.drawing.legend import colour_bar, swatch, swatches
from crosstile.drawing.marks import Paint, Paints
from crosstile.drawing.scene import Scene
from crosstile.tables.variable import Variable

PLAIN = Paint(theme.NEUTRAL, theme.EDGE, 0.6)
UNDEFINED = Paint(theme.PAPER, theme.EDGE, 0.8, dashed=True)

_STEPS = (theme.ORANGE, theme.LIGHT_ORANGE, theme.NEUTRAL, theme.NEUTRAL, theme.LIGHT_BLUE, theme.BLUE)
_STEPPED = tuple(replace(PLAIN, fill=fill) for fill in _STEPS)
_FRIENDLY = tuple(
    Paint(fill, theme.ORANGE_EDGE if step < 3 else theme.BLUE_EDGE, 0.9, dashed=step < 3)
    for step, fill in enumerate(_STEPS)
)
_CONTINUOUS = tuple(replace(PLAIN, fill=f) for f in (*theme.NEGATIVE[::-1], theme.NEUTRAL, *theme.POSITIVE))

_PALE = (theme.NEUTRAL, theme.PAPER, *theme.POSITIVE[:3], *theme.NEGATIVE[:3])
_DEEPENED = {fill: ramp[8] for ramp in (theme.POSITIVE, theme.NEGATIVE) for fill in ramp[3:8]}

RESIDUAL_SCHEMES = ("friendly", "stepped", "continuous")


@dataclass(frozen=True)
class Shading:
    """`paints` has a paint per cell; `legend` draws the key to them in a given width."""

    paints: Paints
    legend: Callable[[float], Scene]


def require_cutoff(cutoff: object) -> None:
    checked_number("cutoff", cutoff, "a positive number, such as 2")


def checked_cutoffs(cutoff: float | Sequence[float]) -> tuple[float, float]:
    """Where colour deepens: at `cutoff` and twice that, or at each of a pair."""
    if isinstance(cutoff, Sequence) and len(cutoff) == 2:
        for each in cutoff:
            require_cutoff(each)
        low, high = sorted(cutoff)
        return low, high
    require_cutoff(cutoff)
    return float(np.asarray(cutoff)), 2 * float(np.asarray(cutoff))


def by_residual(residuals: Array, scheme: str, cutoffs: Sequence[float]) -> Shading:
    """Blue above what was expected and orange below, deeper past each of two `cutoffs`.

    Colours depend on the cut-offs alone, never on the data's range, so they compare across plots.
    """
    low, high = cutoffs
    values = np.nan_to_num(residuals.ravel())
    edges = [-high, -low, 0, low, high]
    if scheme == "continuous":
        palette, middle = _CONTINUOUS, len(theme.POSITIVE)
        index = np.rint(np.interp(values, edges, np.linspace(0, 2 * middle, 5))).astype(int)
        shares = (np.linspace(0, 2 * middle, 5) + 0.5) / len(palette)
        key: Sequence[Paint] = [Paint(paint.fill) for paint in palette]
    else:
        palette = key = _FRIENDLY if scheme == "friendly" else _STEPPED
        depth = (np.abs(values) >= low).astype(int) + (np.abs(values) >= high)
        index, shares = np.where(values > 0, 3 + depth, 2 - depth), np.arange(1, 6) / 6
    index[np.abs(values) < 1e-7] = len(palette)  # An exact fit has no sign, whatever rounding left.
    index[np.isnan(residuals.ravel())] = len(palette) + 1
    ticks = {float(share): phrasing.significant(edge, 3) for share, edge in zip(shares, edges, strict=True)}
    return Shading(
        Paints((*palette, PLAIN, UNDEFINED), index),
        partial(colour_bar, key, ticks, ("fewer", "more")),
    )


def by_level(variable: Variable, positions: Array) -> Shading:
    """A colour for each level of `variable`; `positions` has each cell's level."""
    if len(variable) > len(theme.CATEGORIES):
        raise ValueError(
            f"{variable.name!r} has {len(variable)} levels, and only {len(theme.CATEGORIES)} colours can be "
            "told apart. Shade by another variable, or merge levels with .collapse()."
        )
    palette = [Paint(theme.category(position)) for position in range(len(variable))]
    return Shading(Paints(palette, positions.ravel()), partial(_levels_legend, variable, palette))


def _levels_legend(variable: Variable, palette: Sequence[Paint], width: float) -> Scene:
    named = zip(variable.labels, palette, strict=True)
    return swatches(variable.name, [swatch(*entry, widest=width - 30) for entry in named], width)


def unshaded(size: int) -> Shading:
    return Shading(Paints([PLAIN], np.zeros(size, dtype=int)), _no_legend)


def _no_legend(width: float) -> Scene:
    return Scene(0, 0)


def for_density(paints: Paints, pixels_per_shape: float) -> Paints:
    """Drop outlines where shapes are so small that outlines would be all there is to see."""
    if pixels_per_shape >= 300:
        return paints
    visible = {theme.NEUTRAL: theme.SPECK, theme.PAPER: theme.SPECK}
    return Paints(
        [Paint(visible.get(paint.fill or "", paint.fill)) for paint in paints.palette], paints.index
    )


def as_lines(paints: Paints, width: float, fill: str | None = None, grey: str = theme.MUTED) -> Paints:
    """Lines in the colours of the fills, deepened or made grey where those are too pale to see as lines."""
    inks = [
        grey if paint.fill in _PALE else _DEEPENED.get(paint.fill or "", paint.fill)
        for paint in paints.palette
    ]
    return Paints([Paint(fill, ink, width) for ink in inks], paints.index)
