"""The plots of a confusion matrix: the displays of a table, and its figures by stratum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from crosstile import phrasing
from crosstile.checks import name_list, require_choice, unknown
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, swatch
from crosstile.drawing.marks import SHAPES
from crosstile.drawing.scales import Categories
from crosstile.drawing.theme import MUTED, category
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.fourfold import fourfold
from crosstile.plots.interval_rows import Series, interval_rows, overall_line, row_name
from crosstile.plots.mosaic import mosaic
from crosstile.plots.rose import rose
from crosstile.plots.sieve import sieve
from crosstile.plots.tile import tile
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.figures import has_interval
from crosstile.stats.classifiers.rates import OF_A_CLASS, RATES, TITLES, standard_name
from crosstile.stats.raters.agreement import agreement
from crosstile.stats.raters.square import missing_order
from crosstile.tables.table import Table
from crosstile.tables.variable import unused_name

KINDS = ("tile", "sieve", "mosaic", "rose", "fourfold", "agreement", "odds_ratios", "rate")

_SHADED: dict[str, Callable[..., Figure]] = {"tile": tile, "sieve": sieve, "mosaic": mosaic}
_MOST_ROWS = 300


def with_roles(table: Table) -> Table:
    """The table with axes that say which is actual and which predicted, whatever the columns were called."""
    names = {
        name: unused_name(f"{role} ({name})", table.names)
        for name, role in zip(table.names, ("Actual", "Predicted"), strict=False)
        if role.casefold() not in name.casefold()
    }
    return table.rename(names) if names else table


def plot_confusion(
    result: Confusion, kind: str | None = None, *, by: str | Sequence[str] | bool = True, **options: Any
) -> Figure:
    """Draw the matrix, with a panel for each stratum, or a figure by stratum.

    Args:
        kind: "tile", "sieve", "mosaic", "rose", "fourfold", "agreement" (for ordered classes),
            "odds_ratios", or "rate"; or the name of a figure, such as "recall", for that one by stratum.
            By default "rate" if there are strata, and else "tile".
        by: Which of the result's features to keep apart; False pools them all.
        options: Those of the plot, such as `title`, `width` and `height`. "rate" takes `rate=`.
    """
    kept = result.by if by is True else name_list(by or None)
    for name in kept:
        require_choice("feature for by", name, result.by)
    if kept != result.by:
        result = replace(result, table=result.table.margin(*result.table.names[:2], *kept))
    kind = kind or ("rate" if kept else "tile")
    if kind not in KINDS and standard_name(kind) not in TITLES:
        raise unknown("kind of plot", kind, [*KINDS, *TITLES])
    if kind in _SHADED:
        small = {} if kept or len(result.classes) > 4 else {"width": 480}
        return _SHADED[kind](with_roles(result.table), by=kept, **small | options)
    if kind == "rose":
        return rose(with_roles(result.table), **options)
    if kind == "fourfold":
        options.setdefault("confidence", result.confidence)
        return fourfold(with_roles(result.two_by_two), **options)
    if kind == "agreement":
        if reason := missing_order(result.table):
            raise ValueError(f"The agreement plot is for ordered classes, but {reason}.")
        kappa = result.weighted_kappa.interval if result.ordinal else result.estimate("kappa")
        agreed = agreement(with_roles(result.table), by=kept or None, confidence=result.confidence)
        name, bounds = (
            "Weighted kappa" if result.ordinal else "Kappa",
            phrasing.interval(kappa.low, kappa.high),
        )
        if options.get("title") is None:
            options["title"] = f"{name} {phrasing.number(kappa.estimate)} ({bounds})"
        figure: Figure = agreed.plot(**options)
    elif kind == "odds_ratios":
        figure = result.odds_ratios.plot(**options)
    else:
        figure = plot_rates(result, **options) if kind == "rate" else plot_rates(result, kind, **options)
    return figure


def plot_rates(
    result: Confusion,
    rate: str | Sequence[str] | None = None,
    *,
    title: str | None = None,
    width: float = 640,
    height: float | None = None,
) -> Figure:
    """One or more figures in each stratum, with intervals. By default, the two kinds of error."""
    if rate is None:
        rate = "error_rate" if result.positive_at is None else ("fnr", "fpr")
    names = [result.require_figure(name) for name in name_list(rate)]
    if not 1 <= len(names) <= len(SHAPES):
        raise ValueError(f"Give from 1 to {len(SHAPES)} figures in rate=, not {len(names)}.")
    figures, features = result.stratum_figures, result.table.variables[2:]
    filled = np.flatnonzero(figures.n)
    if len(filled) > _MOST_ROWS:
        raise ValueError(
            f"There are {len(filled):,} strata, and this plot shows at most {_MOST_ROWS}. Use fewer features "
            "or bins, or let ct.error_slices find the worst."
        )
    strata = list(product(*(v.labels for v in features)))
    labels = [row_name(strata[i], ", ", figures.n.flat[i]) for i in filled]
    series = []
    for i, (name, shape) in enumerate(zip(names, SHAPES, strict=False)):
        value, low, high = (np.ravel(part)[filled] for part in (figures.value(name), *figures.bounds(name)))
        overall = float(result.figures.value(name)) if features else np.nan
        series.append(Series(TITLES[name], value, low, high, category(i), shape, overall))
    row = max(
        (22 if len(labels) <= 12 else 16) * len(names),
        32 if max(map(len, labels)) > 26 or len(labels) <= 12 else 18,
    )
    size = plot_size(width, height, row * len(labels))
    axis = TITLES[names[0]] if len(names) == 1 else "Rate" if set(names) <= set(RATES) else "Estimate"
    plot = interval_rows(Categories.even(", ".join(result.by), labels), series, axis, size, lanes=True)
    keys = [s.key for s in series if len(names) > 1]
    if features:
        keys.append(swatch("all strata together", overall_line(MUTED if keys else series[0].colour), "line"))
    key = key_and_notes(keys, _remarks(result, names), size.width)
    described = f"{phrasing.listing(s.name for s in series)} by {phrasing.listing(result.by) or 'all cases'}"
    return Figure(finished(plot, title, key), described)


def _remarks(result: Confusion, names: Sequence[str]) -> list[str]:
    empty = int(np.count_nonzero(result.stratum_figures.n == 0))
    sentences = [
        f"Lines are {phrasing.exact_percent(result.confidence)} intervals." * any(map(has_interval, names)),
        f"Left out: {phrasing.counted(empty, 'stratum', 'strata')} without cases." * bool(empty),
    ]
    if result.positive_at is not None and any(name in OF_A_CLASS for name in names):
        sentences.insert(0, f"Positive class: {result.classes.labels[result.positive_at]}.")
    return [" ".join(filter(None, sentences)), result.table.missing_note]
