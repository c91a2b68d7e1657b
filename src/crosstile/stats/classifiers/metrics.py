"""The figures of one confusion matrix, by name."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from crosstile.checks import unknown
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE
from crosstile.stats.classifiers.figures import Figures, has_interval
from crosstile.stats.classifiers.rates import AVERAGED, AVERAGES, CELLS, OF_A_CLASS, OVERALL, standard_name
from crosstile.stats.raters.symmetry import mcnemar_of
from crosstile.views import Reported, View


def _parts(name: str) -> tuple[str, str, str]:
    """A name as its kind of average, its figure and its bound, any of which may be empty."""
    words = standard_name(name).split("_")
    bound = words.pop() if words[-1] in ("low", "high") else ""
    average = next((word for word in words[:1] + words[-1:] if word in AVERAGES), "")
    return average, standard_name("_".join(word for word in words if word != average)), bound


class Metrics(Reported, Mapping[str, float]):
    """Figures as `metrics.recall` or `metrics["recall"]`. Add `_low` or `_high` for an interval's ends."""

    _report = View("reports.confusion:report_metrics")

    def __init__(self, figures: Figures) -> None:
        self._figures = figures

    @cached_property
    def _names(self) -> list[str]:
        of_positive = self._figures.positive is not None
        names = ["n", *CELLS * of_positive]
        for name in [*OVERALL, *(OF_A_CLASS if of_positive else ())]:
            names += [name, f"{name}_low", f"{name}_high"] if has_interval(name) else [name]
        averages = (f"{kind}_{name}" for kind in AVERAGES for name in AVERAGED)
        return [*names, "nir_pvalue", "mcnemar_pvalue", *averages]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> float:
        figures, (average, figure, bound) = self._figures, _parts(name)
        if "_".join(filter(None, [average, figure, bound])) not in self._names:
            if figure in (*CELLS, *OF_A_CLASS) and figures.positive is None:
                raise KeyError(f"{name} is about one class. {NEEDS_POSITIVE} Or see .by_class for each.")
            raise KeyError(str(unknown("figure", name, self._names)))
        if average:
            return float(figures.average(figure, average))
        if bound:
            return float(figures.bounds(figure)[bound == "high"])
        if figure == "mcnemar_pvalue":
            return float(mcnemar_of(figures.counts)[2])
        return float(getattr(figures, figure) if figure in ("n", "nir_pvalue") else figures.value(figure))

    def __getattr__(self, name: str) -> float:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names]

    def to_frame(self) -> pd.DataFrame:
        """A row per figure, with its interval where it has one."""
        names = [name for name in self._names if not _parts(name)[2]]
        rows = [[self.get(name + end, math.nan) for end in ("", "_low", "_high")] for name in names]
        return pd.DataFrame(np.array(rows), pd.Index(names, name="figure"), ["estimate", "low", "high"])
