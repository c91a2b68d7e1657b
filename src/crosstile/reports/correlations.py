"""The report of correlations between numeric columns."""

from dataclasses import replace

import numpy as np

from crosstile import phrasing
from crosstile.reports.blocks import Beside, Grid, Picture, Report, Text, notes
from crosstile.reports.decimals import decimals
from crosstile.stats.numeric.correlations import Correlations

_ROWS_SHOWN = 15


def report_correlations(result: Correlations) -> Report:
    frame = result.to_frame().sort_values("r2", ascending=False, kind="stable")
    pair, top = frame.iloc[np.nanargmax(frame["r"].abs())], frame.iloc[0]
    lead = f"The strongest correlation is between {pair.name} and {pair['closest']}"
    lead += f" ({phrasing.number(pair['r'])})"
    if top["r2"] >= 0:
        lead += f". The other columns explain {phrasing.percent(top['r2'])} of the variance of {top.name}"
    columns = {
        "r2": ("R² on the rest", decimals(3)),
        "vif": ("VIF", phrasing.number),
        "closest": ("Closest to", lambda name: name if isinstance(name, str) else ""),
        "r": ("Correlation", phrasing.number),
    }
    remarks = notes("VIF is the variance inflation factor, 1 / (1 − R²).", *result.notes)
    title = f"{result.method.capitalize()} correlations, {phrasing.counted(result.cases, 'case')}"
    grid = Grid.of(frame.rename_axis("Feature"), columns, _ROWS_SHOWN)
    picture = Picture(lambda: replace(result, notes=()).plot(title=""))
    return Report(title, [Text(f"{lead}."), Beside([[grid], [picture]]), *remarks])
