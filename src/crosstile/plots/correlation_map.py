"""The correlation map, beside a bar for each column's R² on the rest."""

import altair as alt
import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.vega import records
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size
from crosstile.stats.numeric.correlations import Correlations

_MOST_COLUMNS = 40
_BARS = 110


def correlation_map(
    result: Correlations, *, title: str | None = None, width: float = 820, height: float | None = None
) -> Figure:
    """The correlations as a map, and R² as bars. Of more than 40 columns, those with the highest R²."""
    figures = result.to_frame().assign(strength=lambda frame: frame["r"].abs()).reset_index(drop=True)
    shown = np.sort(figures.sort_values(["r2", "strength"], ascending=False).index[:_MOST_COLUMNS])
    names, r2 = list(result.r2.index[shown]), result.r2.to_numpy()[shown]
    size = plot_size(width, height, max(len(names) * (32 if len(names) <= 20 else 18), 170))
    matrix = result.matrix.to_numpy()[np.ix_(shown, shown)]
    np.fill_diagonal(matrix, np.nan)
    shades = charts.Shades([-1, 1], signed=True)
    cells = charts.heat_map(
        matrix, names, names, "r", shades=shades, width=width - _BARS - 40, height=size.height
    )

    shares = pd.DataFrame({"row": range(len(names)), "value": r2, "text": list(map(phrasing.number, r2))})
    rows = alt.Chart(records(shares.fillna(0))).encode(
        x=alt.X(
            "value:Q",
            scale=alt.Scale(domain=[0, 1]),
            axis=alt.Axis(title="R² on the rest", values=[0, 0.5, 1], format="~g", grid=False),
        ),
        y=charts.named_axis(names, labels=False),
    )
    bars = rows.mark_bar(height=alt.RelativeBandSize(0.7), color=theme.EDGE)
    labels = rows.mark_text(align="left", dx=4).encode(text="text:N")
    chart = alt.hconcat(cells, charts.panel([bars, labels], _BARS, size.height), spacing=12)
    cut = f"Showing the {len(names)} of {len(figures):,} columns with the highest R²."
    remarks = [cut * (len(names) < len(figures)), *result.notes]
    return charts.finished(chart, f"{result.method.capitalize()} correlations", remarks, width, title=title)
