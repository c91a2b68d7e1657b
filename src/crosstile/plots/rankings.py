"""Bars for pairs of variables, for models and for terms."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from crosstile import phrasing
from crosstile.checks import checked_whole, require_choice
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.svg import printable
from crosstile.drawing.text import shorten, width_of, wrap
from crosstile.drawing.vega import records
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size
from crosstile.stats.inference.associations import Associations
from crosstile.stats.loglinear.comparison import ModelComparison
from crosstile.stats.loglinear.term_tests import TermTests

_MOST_BARS = 200
_LABEL_SHARE = 0.45


def plot_associations(
    result: Associations,
    *,
    top: int = 15,
    title: str | None = None,
    width: float = 640,
    height: float | None = None,
) -> Figure:
    """A bar for each of the `top` strongest pairs."""
    pairs = result.pairs.dropna(subset="corrected_v").head(checked_whole("top", top, most=_MOST_BARS))
    names = [_pair(a, b, _label_room(width)) for a, b in zip(pairs["first"], pairs["second"], strict=True)]
    kinds = ("p < 0.05, allowing for all pairs", "could be chance")
    shown = f"The {len(pairs)} strongest of {len(result.pairs):,} pairs." * (len(pairs) < len(result.pairs))
    bars = _bars(
        names, pairs["corrected_v"], "Cramér's V, corrected for chance", 2, pairs["adjusted_pvalue"], kinds
    )
    notes = [shown, result.missing_note]
    return _figure(bars, names, "Pairs of variables by strength of association", notes, title, width, height)


def plot_comparison(
    result: ModelComparison,
    criterion: str = "aic",
    *,
    title: str | None = None,
    width: float = 640,
    height: float | None = None,
) -> Figure:
    """How far each model's "aic" or "bic" lies above the lowest."""
    require_choice("criterion", criterion, ["aic", "bic"])
    figures = result.figures.dropna(subset=criterion).head(_MOST_BARS)
    kinds = ("rejected, p < 0.05", "not rejected")
    axis, names = f"{criterion.upper()} above the lowest", _fitted(figures.index, width)
    bars = _bars(
        names, figures[criterion] - result.figures[criterion].min(), axis, 1, figures["pvalue"], kinds
    )
    notes = [result.fits[0].table.missing_note]
    return _figure(bars, names, f"Models by {criterion.upper()}", notes, title, width, height)


def plot_term_tests(
    result: TermTests, *, title: str | None = None, width: float = 640, height: float | None = None
) -> Figure:
    """The rise in G² when each term is dropped, the largest first."""
    tests = result.to_frame().dropna(subset="statistic").nlargest(_MOST_BARS, "statistic")
    kinds = ("needed, p < 0.05", "not clearly needed")
    names = _fitted(tests.index, width)
    bars = _bars(names, tests["statistic"], "Rise in G² without the term", 1, tests["pvalue"], kinds)
    return _figure(bars, names, "Terms by rise in G²", [result.fit.table.missing_note], title, width, height)


def _label_room(width: float) -> float:
    return plot_size(width).width * _LABEL_SHARE


def _pair(first: str, second: str, room: float) -> str:
    room -= width_of(" × ", SMALL_TEXT)
    first = shorten(first, max(room / 2, room - width_of(second, SMALL_TEXT)), SMALL_TEXT)
    return f"{first} × {shorten(second, room - width_of(first, SMALL_TEXT), SMALL_TEXT)}"


def _fitted(names: "pd.Index[str]", width: float) -> list[str]:
    """Each name in up to four lines."""
    spaced = (name.replace("][", "] [") for name in names)
    return ["\n".join(wrap(name, _label_room(width), 4, SMALL_TEXT)) for name in spaced]


def _bars(
    names: Sequence[str],
    values: ArrayLike,
    axis: str,
    digits: int,
    pvalues: ArrayLike,
    kinds: tuple[str, str],
) -> Any:
    """Labelled bars. `kinds` names the bars whose p-value is below 0.05, and the rest."""
    if not names:
        raise ValueError("None of the figures is defined, so there is nothing to draw.")
    lengths = np.asarray(values, dtype=float)
    rows = pd.DataFrame(
        {
            "row": range(len(names)),
            "name": [[printable(line) for line in name.split("\n")] for name in names],
            "value": lengths,
            "text": [phrasing.number(value, digits) for value in lengths],
            "kind": np.where(np.asarray(pvalues, dtype=float) < 0.05, *kinds),
        }
    )
    base = alt.Chart(records(rows)).encode(y=alt.Y("row:O", axis=None, sort="ascending"))
    scale = alt.Scale(domain=[0, float(lengths.max()) * 1.15 or 1], nice=False)
    x = alt.X("value:Q", title=axis, scale=scale, axis=alt.Axis(tickCount=4))
    colour = alt.Color(
        "kind:N",
        scale=alt.Scale(domain=list(kinds), range=[theme.BLUE, theme.SPECK]),
        legend=alt.Legend(orient="bottom", title=None),
    )
    lift = alt.ExprRef("-6.5 * (length(datum.name) - 1)")
    chart: Any = alt.layer(
        base.mark_bar(size=15).encode(x=x, color=colour),
        base.mark_text(align="left", dx=4).encode(x=x, text="text:N"),
        base.mark_text(align="right", dx=-6, dy=lift, lineHeight=13).encode(x=alt.value(0), text="name:N"),
    )
    return chart


def _figure(
    bars: Any,
    names: Sequence[str],
    description: str,
    notes: Sequence[str],
    title: str | None,
    width: float,
    height: float | None,
) -> Figure:
    lines = [name.split("\n") for name in names]
    natural = len(names) * (9 + 13 * max(map(len, lines)))
    size = plot_size(width, height, natural)
    labels = max(width_of(line, SMALL_TEXT) for name in lines for line in name)
    chart = bars.properties(width=size.width - labels - 20, height=size.height)
    return charts.finished(chart, description, notes, width, title=title)
