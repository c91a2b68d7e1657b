"""The classifier explorer's state, and the scales of its two numeric sliders."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crosstile.drawing.scales import round_ticks
from crosstile.phrasing import listing
from crosstile.plots.distributions import bin_edges
from crosstile.plots.roc import by_class, score_bounds
from crosstile.stats.roc import Roc
from crosstile.stats.roc_arithmetic import cut_text
from crosstile.stats.slice_search import Condition
from crosstile.tables.levels import MISSING
from crosstile.tables.variable import Level, Variable
from crosstile.widgets.controls import Control, slider, stepper
from crosstile.widgets.strata import StratifiedState

_DEARER = (1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
COST_RATIOS = (*(1 / ratio for ratio in reversed(_DEARER)), 1, *_DEARER)


@dataclass(frozen=True, kw_only=True)
class ClassifierState(StratifiedState):
    within: dict[str, Level] = field(default_factory=dict)
    threshold: float | None = None
    cost_ratio: float | None = 1
    positive: Level = None
    rate: str = "error_rate"
    ranked_at: float | None = None

    @property
    def conditions(self) -> dict[str, list[Level]]:
        """The levels of each feature that the cases shown must have."""
        stratum = {} if self.by is None or self.stratum is None else {self.by: self.stratum}
        return {name: _listed(levels) for name, levels in (stratum | self.within).items()}


def _listed(levels: Any) -> list[Level]:
    return levels if isinstance(levels, list) else [levels]


def checked_levels(variable: Variable, given: Any) -> Any:
    """One level as itself, or several as a list in order."""
    levels = [variable.levels[at] for at in sorted(set(map(variable.index, _listed(given))))]
    if not levels:
        raise ValueError(f"Give at least one level of {variable.name!r}, or None for all.")
    return levels if len(levels) > 1 else levels[0]


def condition_text(variable: Variable, positions: Sequence[int]) -> str:
    """'sex = male', or for a run of levels that reaches an end of the scale, 'age > 40'."""
    first, stop = positions[0], positions[-1] + 1
    run = stop - first == len(positions) and variable.ordered and MISSING not in variable.levels[first:stop]
    at_end = (first == 0) != (stop == len(variable) - (variable.levels[-1] == MISSING))
    if len(positions) == 1 or (run and at_end):
        return Condition(variable, first, stop).label
    return f"{variable.name} = {listing((variable.labels[at] for at in positions), 'or', most=5)}"


class ThresholdScale:
    """About a hundred round steps, from a cut that calls every case positive to one that calls none.

    Where most scores crowd into a few such steps, as for rare events, the steps go by rank instead.
    """

    def __init__(self, result: Roc) -> None:
        data = by_class(result, result.sorted_scores)
        edges = bin_edges(data, score_bounds(result))
        _, step, *_ = round_ticks(0, edges[-1] - edges[0], 100)
        self._digits = -math.floor(math.log10(step) + 1e-9)
        first = math.floor(edges[0] / step + 1e-9)
        last = max(math.ceil(edges[-1] / step - 1e-9), math.floor(data.span[1] / step + 1e-4) + 1)
        self._low, self._high, self._step = (self._round(steps * step) for steps in (first, last, 1))
        self._ranked: list[float] = []
        samples = [sample for sample in data.samples if sample.total]
        if any(0 < np.ptp(sample.quantiles([0.25, 0.75])) < 4 * step for sample in samples):
            cuts = np.concatenate([sample.thinned(60) for sample in samples]).tolist()
            self._ranked = sorted({*map(result.sorted_scores.shortened, cuts), self._high})

    def _round(self, value: float) -> float:
        return round(float(value), self._digits)

    def finite(self, cut: float) -> float:
        """An infinite cut as the end of the scale, which does the same and can be written as code."""
        return cut if math.isfinite(cut) else self._high if cut > 0 else self._low

    def slider(self, cut: float) -> Control:
        text = f"positive if score ≥ {cut_text(cut)}"
        if ranked := self._ranked:
            position = min(bisect_left(ranked, cut), len(ranked) - 1)
            return stepper("Threshold", position, len(ranked), text, lambda i: {"threshold": ranked[i]})
        bounds = self._low, self._high, self._step
        return slider("Threshold", cut, bounds, text, lambda value: {"threshold": self._round(value)})


def cost_slider(ratio: float | None) -> Control:
    """`ratio` is None while the result's own costs hold."""
    nearest = min(COST_RATIOS, key=lambda step: abs(math.log(step / (ratio or 1))))
    if ratio is None:
        text = "costs as given"
    else:
        text = f"miss {max(ratio, 1):.4g} : false alarm {max(1 / ratio, 1):.4g}"
    steps = len(COST_RATIOS)
    return stepper(
        "Cost ratio", COST_RATIOS.index(nearest), steps, text, lambda i: {"cost_ratio": COST_RATIOS[i]}
    )
