"""The rootogram, of a fitted table's cells and of a distribution of counts alike."""

from functools import partial
from typing import Any, Unpack

import numpy as np
from scipy import special

from crosstile.arrays import Array
from crosstile.checks import name_list, require_choice
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Mark, Paint, rects, segments
from crosstile.drawing.scales import Linear, root_scale
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import CATEGORIES, INK, MUTED
from crosstile.phrasing import exact_percent
from crosstile.plots.display import TILES, Display, DisplayOptions
from crosstile.plots.shaded import Shaded
from crosstile.plots.tile import headers
from crosstile.stats.cellfit import CellFit
from crosstile.stats.counts.families import Params
from crosstile.stats.counts.goodfit import CountFit, GoodFit, goodfit
from crosstile.stats.counts.sample import looks_like_counts
from crosstile.stats.estimates import tail_share
from crosstile.tables.table import Table

STYLES = ("hanging", "standing", "suspended")

_EXPECTED = Paint(stroke=INK, width=2)
_BAND = Paint(CATEGORIES[2], opacity=0.35)


def rootogram(
    x: Any,
    family: str | None = None,
    *,
    style: str = "hanging",
    band: bool | None = None,
    confidence: float = 0.95,
    params: Params | None = None,
    data: Any = None,
    **options: Unpack[DisplayOptions],
) -> Figure:
    """A bar per cell or count, against its expected frequency, on a square-root scale (Tukey, 1977).

    A hanging bar that passes the zero line has more cases than expected, and one that stops short has fewer.

    Args:
        x: A table or its fit; a `goodfit` result or anything that `goodfit` takes; or a fitted
            statsmodels count regression. A one-way table of counts is fitted as a distribution.
        family: The distribution to fit to counts; Poisson by default.
        style: Bars are "hanging" from the expected values, "standing" on zero, or "suspended" to show
            only the difference.
        band: Whether to show where each bar would end by chance. By default, only for counts.
        confidence: The chance that a bar ends inside the band, if the fit is true.
        params: The family's fixed parameters.
        data: The frame or table in which `x` names the counts.
        options: `model` (for tables), `residual`, `shading`, `cutoff`, `by`, `scale`, `title`, `width`
            and `height`.

    >>> import crosstile as ct
    >>> ct.rootogram(ct.loglinear(ct.datasets.hair_eye(), "joint"))
    <Figure: Rootogram of Hair by Eye by Sex, 592 cases>
    >>> ct.rootogram(ct.datasets.federalist(), "nbinom", style="standing")
    <Figure: Rootogram of nMay, 262 cases>
    """
    by, model = options.get("by"), options.get("model")
    source = _fitted(x, family, params, data, by, model is not None)
    counts = isinstance(source, CountFit)
    if counts and model is not None:
        raise ValueError("model= is for the cells of a table. For counts, choose a family=.")
    if isinstance(source, GoodFit) and by:
        source = source.in_strata(name_list(by))
    banded = counts if band is None else band
    return rootogram_display(style, confidence if banded else None)(source, **options)


def _fitted(
    x: Any, family: str | None, params: Params | None, data: Any, by: Any, modelled: bool
) -> Table | CellFit:
    refit = family is not None or params is not None or data is not None
    if isinstance(x, CellFit) or type(x).__module__.startswith("statsmodels"):
        if refit:
            raise ValueError("This is fitted already, so it takes no family, params or data.")
        if isinstance(x, CellFit):
            return x
        from crosstile.models.count_regression import regression_fit

        return regression_fit(x)
    if (
        isinstance(x, Table)
        and not refit
        and (modelled or x.ndim != 1 or not looks_like_counts(x.variables[0]))
    ):
        return x
    if not refit and not isinstance(x, Table) and getattr(x, "shape", ())[1:] > (1,):
        raise TypeError(
            f"rootogram takes a Table or one column of counts, not a {type(x).__name__}. Count first: "
            "ct.table(data, 'A', 'B'), or name the counts: ct.rootogram('A', data=data)."
        )
    return goodfit(x, family or "poisson", params=params, data=data, by=by)


def rootogram_display(style: str = "hanging", confidence: float | None = None) -> Display:
    """With `confidence`, the rootogram has a tolerance band."""
    require_choice("style", style, STYLES)
    keys = [swatch("expected", _EXPECTED, "line")]
    if confidence is not None:
        tail_share(confidence)
        keys.append(swatch(f"{exact_percent(confidence)} of bars end here by chance", _BAND))
    return Display(
        "Rootogram",
        partial(rootogram_layout, style=style, confidence=confidence),
        keys,
        aspect=0.4,
        draws_fit=True,
    )


def tolerance_limits(expected: Array, confidence: float) -> Array:
    """The least and greatest frequency that chance gives each bin: quantiles of its binomial distribution."""
    cases, tail = expected.sum(), tail_share(confidence)
    if not cases:
        return np.zeros((2, len(expected)))
    share, levels = expected / cases, np.array([[tail], [1 - tail]])
    limits = np.where((1 - share) ** cases >= levels, 0, np.ceil(special.bdtrik(levels, cases, share)))
    return np.where(share < 1 - 1e-12, limits, cases)


def _heights(shaded: Shaded, style: str, confidence: float | None) -> Array:
    """Rows for where each bar starts and ends, its expected value, and then the two ends of its band."""
    expected = shaded.expected.ravel()
    root, zero = np.sqrt(expected), np.zeros(len(expected))
    limits = () if confidence is None else tolerance_limits(expected, confidence)
    end, *band = np.sqrt([shaded.observed.ravel(), *limits])
    if style == "standing":
        return np.array([zero, end, root, *band])
    start = root if style == "hanging" else zero
    return np.array([start, root - end, start, *(root - limit for limit in band)])


def rootogram_layout(
    shaded: Shaded, size: Size, style: str = "hanging", confidence: float | None = None
) -> Scene:
    table, heights = shaded.table, _heights(shaded, style, confidence)
    every = shaded.of_peers(_heights, style, confidence) if len(shaded.peers) > 1 else heights
    low, high = min(every.min(), 0), max(every.max(), 0)
    spare, roomy = (high - low) * 0.04 or 1, size.height > 160
    if style == "suspended":
        scale = Linear("√expected − √observed" if roomy else "Shortfall", low - spare, high + spare)
    else:
        name = "Cases (root scale)" if size.height > 120 else "Cases"
        scale = root_scale(name, low - spare, high + spare, size.height)
    axes = Axes(size, headers(table, table.names), scale)
    step, area = axes.width / table.size, axes.width * axes.height
    width = min(step * (0.8 if confidence is None else 0.64), 60) if step > 4 else step
    middle = axes.x(np.arange(table.size))
    x, (start, end, expected, *band) = middle - width / 2, axes.y(heights)
    paints = shaded.paints(area * min(step / 12, 1) ** 2)
    marks: list[Mark] = []
    if band:
        marks.append(rects(middle - step / 2, np.minimum(*band), step, np.abs(band[1] - band[0]), _BAND))
    marks += [
        rects(x, np.minimum(start, end), width, np.abs(end - start), paints, shaded.link, name=TILES),
        segments(0, axes.y(0), axes.width, axes.y(0), Paint(stroke=MUTED, width=1.2)),
    ]
    if step > 4:
        marks.append(segments(x, expected, x + width, expected, _EXPECTED, shaded.link))
    elif step > 0.25 or style != "hanging":  # Finer ticks are invisible, and hanging bars start there.
        marks.append(segments(x, expected, x + width, expected, Paint(stroke=INK)))
    zeros = shaded.zero_marks(middle, end, shaded.observed, min(area, table.size * (step * 4) ** 2))
    return axes.scene([*marks, zeros])


ROOTOGRAM = rootogram_display()
