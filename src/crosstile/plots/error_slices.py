"""The leading slices of a search for errors, each against the rest."""

import numpy as np

from crosstile import phrasing
from crosstile.checks import checked_whole
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes
from crosstile.drawing.scales import Categories
from crosstile.drawing.theme import EDGE, INK, ORANGE
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.interval_rows import Series, interval_rows, row_name
from crosstile.stats.classifiers.error_slices import ErrorSlices
from crosstile.stats.classifiers.rates import RATES, TITLES

_POPULATIONS: dict[tuple[str, ...], str] = {
    ("tp", "fn"): "cases that are actually {}",
    ("fp", "tn"): "cases that are not actually {}",
    ("tp", "fp"): "cases predicted {}",
    ("fn", "tn"): "cases not predicted {}",
}


def rate_words(rate: str) -> str:
    return TITLES[rate].lower()


def population(result: ErrorSlices) -> str:
    """The cases that the rate is about."""
    positive = result.overall.positive_at
    if result.rate not in RATES or positive is None:
        return "cases"
    return _POPULATIONS[RATES[result.rate].among].format(result.overall.classes.labels[positive])


def plot_slices(
    result: ErrorSlices,
    *,
    top: int = 10,
    title: str | None = None,
    width: float = 720,
    height: float | None = None,
) -> Figure:
    """The error rate in each of the `top` slices, with its interval, beside the rate in the rest."""
    if not (shown := result.ranked[: checked_whole("top", top)]):
        raise ValueError(
            "No slice is both large enough and worse than the rest, so there is nothing to draw."
        )
    names = [row_name([c.label for c in s.conditions], " and ", s.n) for s in shown]
    row = 50 if max(map(len, names)) > 44 else 36  # Room for three lines, or two.
    size = plot_size(width, height, row * len(shown))
    *figures, rest, p = np.array([(s.rate, s.low, s.high, s.rest, s.pvalue) for s in shown]).T
    found, nothing = p < result.alpha, np.full(len(shown), np.nan)
    kinds = [(f"adjusted p < {result.alpha:.3g}", found, ORANGE), ("could be chance", ~found, EDGE)]
    series = [Series("cases outside the slice", rest, nothing, nothing, INK, "diamond")]
    for name, which, colour in kinds:
        if which.any():
            rate, low, high = np.where(which, figures, np.nan)
            series.append(Series(name, rate, low, high, colour))
    plot = interval_rows(Categories.even("", names), series, TITLES[result.rate], size, lanes=False)
    remark = (
        f"n counts {population(result)}. "
        * (population(result) != "cases")
        + f"The {phrasing.exact_percent(result.overall.confidence)} intervals do not allow for "
        f"the search, which tried {phrasing.counted(result.tested, 'slice')}."
    )
    keys = [each.key for each in series[1:] + series[:1]]
    key = key_and_notes(keys, [remark, result.overall.table.missing_note], size.width)
    return Figure(finished(plot, title, key), f"Slices by {rate_words(result.rate)}")
