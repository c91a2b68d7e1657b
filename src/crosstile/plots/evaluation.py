"""Models compared: each split's figure, their mean and spread, and the apparent figure."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from crosstile import phrasing
from crosstile.checks import name_list, require_choice
from crosstile.drawing import theme
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import swatch
from crosstile.drawing.marks import Paint
from crosstile.drawing.vega import records
from crosstile.models.evaluation import Evaluation
from crosstile.models.scoring import METRICS
from crosstile.plots import charts
from crosstile.plots.finishing import plot_size

_GAP = 22
_SPLIT = theme.POSITIVE[7]
_MOST_SPLITS_SHOWN = 200


def plot_evaluation(
    result: Evaluation,
    metric: str | Sequence[str] | None = None,
    *,
    title: str | None = None,
    width: float = 720,
    height: float | None = None,
) -> Figure:
    """A panel per metric and a row per model, in the order given. `metric` is one name or several."""
    chosen: Sequence[str] = result.metric_names[:3] if metric is None else name_list(metric)
    for name in chosen:
        require_choice("metric", name, result.metric_names)
    summary: Any = result.to_frame().swaplevel().sort_index()
    chosen = [name for name in chosen if summary.loc[name, ["estimate", "apparent"]].notna().any(axis=None)]
    if not chosen:
        raise ValueError("There is no figure to draw. The report says why.")
    models = list(result.models)
    failed = set(result.failures.query("split >= 0")["model"])
    names = [model + " (failed)" * (model in failed) for model in models]
    height, spread = plot_size(width, height, 40 * len(models)).height, result.folds["split"].nunique() > 1
    area = (width - charts.label_room(names) - _GAP * len(chosen)) / len(chosen)

    panels: list[Any] = []
    for name in chosen:
        means = summary.loc[name].loc[models].assign(row=range(len(models)))
        means = means.assign(low=means["estimate"] - means["sd"], high=means["estimate"] + means["sd"])
        folds = result.folds[result.folds["split"] < _MOST_SPLITS_SHOWN]
        splits = pd.DataFrame({"row": folds["model"].map(means["row"]), "value": folds[name]}).dropna()
        splits = splits[spread & ~means["pooled"].to_numpy()[splits["row"]]]
        scale = _scale(
            pd.concat([splits["value"], *(means[part] for part in ("estimate", "apparent", "low", "high"))])
        )
        y, axis = charts.named_axis(names, labels=not panels), charts.number_axis(METRICS[name], area)
        rows = alt.Chart(records(means)).encode(y=y)
        layers = [
            alt.Chart(records(splits))
            .mark_tick(color=_SPLIT, size=20, thickness=1.5, opacity=1, orient="vertical")
            .encode(x=alt.X("value:Q", axis=axis, scale=scale), y=y),
            rows.mark_rule(color=theme.BLUE, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
            rows.mark_circle(color=theme.BLUE, size=130, opacity=1, stroke=theme.PAPER).encode(
                x="estimate:Q"
            ),
            rows.mark_point(shape="diamond", color=theme.ORANGE, size=260, opacity=1).encode(x="apparent:Q"),
        ]
        panels.append(charts.panel(layers, area, height).properties(view={"stroke": theme.EDGE}))
    keys = [swatch("held out", Paint(theme.BLUE), "circle")]
    if summary.loc[chosen, "sd"].notna().any():
        keys.append(swatch("one SD each way", Paint(stroke=theme.BLUE, width=2), "line"))
        keys.append(swatch("one split", Paint(stroke=_SPLIT, width=1.5), "tick"))
    keys.append(swatch("apparent", Paint(stroke=theme.ORANGE, width=2), "diamond"))
    missing = f"Left out for a missing {result.target}: {phrasing.counted(result.missing, 'row')}."
    return charts.finished(
        alt.hconcat(*panels, spacing=_GAP),
        f"Predicting {result.target}: {result.scheme}",
        [missing * bool(result.missing)],
        width,
        keys,
        title,
    )


def _scale(values: "pd.Series[float]") -> alt.Scale:
    """Never so short that a slight difference fills the panel."""
    high = values.max()
    low = min(values.min(), high - abs(high) / 4)
    return alt.Scale(domain=[low, high], zero=False, padding=14, nice=False)
