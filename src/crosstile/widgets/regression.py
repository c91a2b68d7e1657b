"""The explorer of a regression: sliders for the confidence of its bands, and the penalty of its ridge fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from crosstile import phrasing
from crosstile.checks import require_choice
from crosstile.models.regression import Regression
from crosstile.models.runaway import PENALTY, checked_penalty
from crosstile.plots.bands import bands_figure
from crosstile.plots.coefficients import coefficients_figure, ridge_figure
from crosstile.stats.estimates import tail_share
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control, chooser, slider
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page, Panel, columns, plot_height, room
from crosstile.widgets.state import State


@dataclass(frozen=True, kw_only=True)
class RegressionState(State):
    x: str
    confidence: float
    penalty: float = PENALTY


class RegressionExplorer(Explorer[RegressionState, Regression]):
    """The bands along one column beside the coefficients, which under separation have a ridge fit with them.

    Each setting is an argument, and an attribute to read, set or `observe`:

    x: The column that the bands follow.
    confidence: That of the intervals and bands.
    penalty: That of the ridge fit.

    >>> import crosstile as ct
    >>> import statsmodels.formula.api as smf
    >>> w = ct.regression(smf.ols("lpsa ~ lcavol + age", ct.datasets.prostate()).fit()).explore(x="age")
    >>> w.confidence = 0.8
    >>> w.result.confidence
    0.8
    """

    def __init__(self, result: Regression, **settings: Any) -> None:
        fit = self._fit = result.fit
        self._first, self._curve, self._ridge = result, lru_cache(result.curve), lru_cache(8)(result.ridge)
        self._runs_away = bool(result.separation) and not (fit.penalised or fit.smooths or fit.offset.any())
        start = RegressionState(x=self._curve(None).column, confidence=result.confidence)
        super().__init__(result, Table([result.total], {"Cases": ["All"]}), start, settings)

    def _result(self, state: RegressionState) -> Regression:
        return replace(self._first, confidence=state.confidence)

    def _checked(self, state: RegressionState, before: RegressionState, changes: Changes) -> RegressionState:
        require_choice("column of the model", state.x, self._fit.columns)
        tail_share(state.confidence)
        return replace(state, penalty=checked_penalty(state.penalty))

    def _controls(self, state: RegressionState) -> Sequence[Control]:
        def penalty(power: float) -> Changes:
            return {"penalty": float(f"{10**power:.2g}")}

        def confidence(share: float) -> Changes:
            return {"confidence": round(share, 2)}

        power, share = math.log10(state.penalty), phrasing.exact_percent(state.confidence)
        has_errors, names = self._first.uncertainty.errors is not None, self._fit.columns
        return [
            *[slider("Penalty", power, (-4, 2, 0.25), f"{state.penalty:g}", penalty)] * self._runs_away,
            *[slider("Confidence", state.confidence, (0.5, 0.99, 0.01), share, confidence)] * has_errors,
            chooser("Along", "x", state.x, names),
        ]

    def _page(self, state: RegressionState, width: float) -> Page:
        result = self._result(state)
        left, right = columns(width, 0.5, 0.5)
        height = plot_height(width * right, 0.55, 400)
        # A few terms spread out to the height of the bands; many take the room that they need.
        size = room(width, left, height if left < 1 and 2 < len(self._fit.terms) <= 9 else 0)
        terms = (
            ridge_figure(self._ridge(state.penalty), size)
            if self._runs_away
            else coefficients_figure(result, size)
        )
        bands = bands_figure(result, self._curve(state.x), room(width, right, height))
        return Page(
            [Panel("coefficients", terms, left, answer=True), Panel("bands", bands, right, answer=True)]
        )
