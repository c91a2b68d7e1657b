"""The scales of the classifier explorer's two numeric sliders."""

import math
from bisect import bisect_left

import numpy as np

from crosstile.drawing.scales import round_ticks
from crosstile.plots.distributions import bin_edges
from crosstile.plots.roc import by_class, score_bounds
from crosstile.stats.classifiers.roc import Roc
from crosstile.stats.classifiers.roc_arithmetic import cut_text
from crosstile.widgets.controls import Control, slider, stepper

_DEARER = (1.5, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100)
COST_RATIOS = (*(1 / ratio for ratio in reversed(_DEARER)), 1, *_DEARER)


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
