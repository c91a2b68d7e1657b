"""Lollipop charts of a family of counts, over values of its parameters."""

import math
from collections.abc import Iterable
from itertools import product

import altair as alt
import numpy as np
import pandas as pd

from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.marks import SMALL_TEXT
from crosstile.drawing.vega import records
from crosstile.phrasing import listing, significant
from crosstile.plots import charts
from crosstile.plots.facets import require_panels
from crosstile.plots.finishing import plot_size
from crosstile.stats.counts.families import checked_params, family_named, params_text, resolved

_MOST_LOLLIPOPS = 150
_UNSEEN = 0.002
_NARROWEST, _GAP, _AXIS_ROOM = 150, 20, 50


def family_plot(
    family: str,
    *,
    title: str | None = None,
    width: float = 720,
    height: float = 170,
    **params: float | Iterable[float],
) -> Figure:
    """The probability of each count, in a panel for every combination of the parameters' values.

    Give each of the family's parameters, as named in `goodfit`, one value or a list of them.

    >>> import crosstile as ct
    >>> ct.family_plot("nbinom", size=[2, 4], prob=[0.2, 0.4, 0.6])
    <Figure: Negative binomial distributions>
    """
    chosen = family_named(family)
    grid = {name: np.ravel(list(v) if isinstance(v, Iterable) else v).tolist() for name, v in params.items()}
    require_panels(math.prod(map(len, grid.values())))
    settings = [checked_params(chosen, dict(zip(grid, row, strict=True))) for row in product(*grid.values())]
    if absent := [name for name in chosen.parameters if not grid.get(name)]:
        raise ValueError(f"Give {listing(absent)} a value or a list of values, as in {absent[0]}=[...].")
    members = [resolved(chosen, setting) for setting in settings]
    reaches = np.unique(np.geomspace(1, 1e15, 1000).round())
    top = max(reaches[np.argmax(member.tail(reaches + 1, values) < _UNSEEN)] for member, values in members)
    step = math.ceil((top + 1) / _MOST_LOLLIPOPS)
    k = np.arange(0, top + 1, step)
    masses = [np.exp(member.log_mass(k, values)) for member, values in members]

    room = plot_size(width, height).width - _AXIS_ROOM
    fitting = max(int((room + _GAP) // (_NARROWEST + _GAP)), 1)
    run = next((len(values) for values in reversed(grid.values()) if len(values) > 1), 1)
    columns = run if run <= fitting else math.ceil(run / math.ceil(run / fitting))
    area = min((room + _GAP) / columns - _GAP - 4, 480)
    heads = float(np.clip((area / len(k) * 0.8) ** 2, 4, 40))
    panels = []
    for position, ((member, values), mass) in enumerate(zip(members, masses, strict=True)):
        first, last = position % columns == 0, position >= len(members) - columns
        across = alt.Axis(
            title="Count" if last else None,
            grid=False,
            tickMinStep=1,
            tickCount=int(min(area // 40, top)),
            format=",d",
        )
        up = alt.Axis(
            title="Probability" if first else None, labels=first, ticks=first, domain=False, tickCount=3
        )
        base = alt.Chart(records(pd.DataFrame({"k": k, "p": mass}))).encode(
            x=alt.X("k:Q", axis=across, scale=alt.Scale(nice=False, padding=6)),
            y=alt.Y("p:Q", axis=up, scale=alt.Scale(domain=[0, float(np.max(masses)) * 1.06])),
        )
        stems = base.mark_rule(color=theme.BLUE, strokeWidth=1.2).encode(y2=alt.datum(0))
        mean, variance = member.moments(values)
        heading = alt.Title(
            charts.lines(params_text(settings[position]), area, SMALL_TEXT, 3),
            subtitle=charts.lines(
                f"mean {significant(mean, 3)}, variance {significant(variance, 3)}",
                area,
                SMALL_TEXT,
                2,
                False,
            ),
            fontSize=SMALL_TEXT,
            subtitleFontSize=SMALL_TEXT,
            frame="group",
        )
        layers = [stems, base.mark_circle(color=theme.BLUE, size=heads, opacity=1)]
        panels.append(charts.panel(layers, area, height).properties(title=heading))
    thinned = f"One count in every {step:,} is shown." if step > 1 else ""
    chart = alt.concat(*panels, columns=columns, spacing=_GAP)
    return charts.finished(chart, f"{chosen.heading} distributions", [thinned], width, title=title)
