"""The scree plot of a correspondence analysis."""

import altair as alt
import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.drawing.figure import Figure
from crosstile.drawing.theme import BLUE
from crosstile.drawing.vega import records
from crosstile.plots import charts
from crosstile.plots.correspondence_map import cautions
from crosstile.plots.finishing import plot_size
from crosstile.stats.correspondence.clouds import Correspondence
from crosstile.stats.correspondence.mca import MCA

_NARROWEST_BAR, _WIDEST_BAR = 38, 90


def scree(
    result: Correspondence, *, title: str | None = None, width: float = 560, height: float = 220
) -> Figure:
    """A bar for each dimension's inertia, labelled with its share; as many as fit in `width`.

    >>> import crosstile as ct
    >>> ct.mca(ct.datasets.titanic(), kind="indicator").scree()
    <Figure: Scree plot of 6 dimensions>
    """
    room = plot_size(width, height).width - 60
    shown = min(result.dimensions, int(room // _NARROWEST_BAR))
    shares = ["" if np.isnan(share) else phrasing.percent(share) for share in result.explained[:shown]]
    data = pd.DataFrame(
        {"dimension": range(1, shown + 1), "inertia": result.inertia[:shown], "share": shares}
    )
    notes = [*cautions(result), result.missing_note]
    if isinstance(result, MCA) and result.kind == "adjusted" and result.rank:
        notes.insert(0, "Adjusted shares need not add up to 100%.")
    if shown < result.dimensions:
        notes.insert(0, f"The first {shown} of {result.dimensions:,} dimensions.")
    base = alt.Chart(records(data)).encode(
        x=alt.X(
            "dimension:O",
            title="Dimension",
            sort="ascending",
            scale=alt.Scale(paddingInner=0.3, paddingOuter=0.2),
            axis=alt.Axis(labelAngle=0),
        ),
        y=alt.Y(
            "inertia:Q", title="Inertia", scale=alt.Scale(domain=[0, float(result.inertia[0]) * 1.1 or 1])
        ),
    )
    chart = alt.layer(base.mark_bar(color=BLUE), base.mark_text(dy=-8).encode(text="share:N"))
    chart = chart.properties(width=min(room, shown * _WIDEST_BAR), height=height)
    description = f"Scree plot of {phrasing.counted(result.dimensions, 'dimension')}"
    return charts.finished(chart, description, notes, width, title=title)
