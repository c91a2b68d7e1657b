"""ct.error_slices: the features, and slices of one or two features, where a classifier fails most."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from crosstile.arrays import Array, is_whole
from crosstile.checks import require_choice, unknown
from crosstile.stats.classifiers.classes import NEEDS_POSITIVE
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.features import FeatureBins
from crosstile.stats.classifiers.given_columns import names_in
from crosstile.stats.classifiers.predictions import Predictions, read_predictions
from crosstile.stats.classifiers.rates import RATES, TITLES, standard_name
from crosstile.stats.classifiers.slice_search import Condition, Found, SliceSearch
from crosstile.stats.classifiers.stakes import class_cells
from crosstile.stats.estimates import proportion_interval, tail_share
from crosstile.tables.encoding import Encoded
from crosstile.tables.frames import Frame, is_lazy
from crosstile.tables.levels import Level
from crosstile.tables.table import Table
from crosstile.tables.tally import tally
from crosstile.views import Result, View

ERROR_RATES = {
    "accuracy": "error_rate",
    "sensitivity": "fnr",
    "specificity": "fpr",
    "ppv": "fdr",
    "npv": "false_omission_rate",
}
"""Each rate of success, with the rate of errors that it leaves."""

MOST_RANKED = 200


@dataclass(frozen=True)
class Slice:
    """`n` counts the cases that the rate is about, such as the actual positives for the FNR."""

    conditions: tuple[Condition, ...]
    n: int
    errors: int
    rate: float
    low: float
    high: float
    rest: float
    """The rate among all other cases."""
    pvalue: float
    """Adjusted for the whole search."""
    unadjusted_pvalue: float

    @property
    def label(self) -> str:
        return " and ".join(condition.label for condition in self.conditions)

    @property
    def levels(self) -> dict[str, list[Level]]:
        return {condition.variable.name: condition.levels for condition in self.conditions}

    def overlaps(self, other: "Slice") -> bool:
        """Whether two slices of the same features share cells."""
        return all(a.overlaps(b) for a, b in zip(self.conditions, other.conditions, strict=True))


_COLUMNS = [each.name for each in fields(Slice)][1:]


class ErrorSlices(Result):
    """Slices whose error rate is above the rest's, the strongest evidence first."""

    rate: str
    ranked: tuple[Slice, ...]
    worst: dict[str, Slice | None]
    """Each feature's own worst slice, in order of evidence; None if it has none above the rest."""
    tested: int
    min_size: float
    depth: int
    overall: Confusion
    source: Predictions | None
    """The rows that were searched. They are not pickled."""

    _report = View("reports.error_slices:report_slices")
    plot = View("plots.error_slices:plot_slices")
    explore = View("widgets.classifier:explore_slices")

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"source": None}

    @property
    def pvalue(self) -> float:
        """The p-value of the whole search: that of its first slice. NaN if no slice could be tested."""
        return self.ranked[0].pvalue if self.ranked else 1.0 if self.tested else math.nan

    @property
    def alpha(self) -> float:
        """The chance, at most, of any finding if the errors have nothing to do with the features."""
        return 2 * tail_share(self.overall.confidence)

    @cached_property
    def slices(self) -> pd.DataFrame:
        """A row for each ranked slice."""
        rows = [[each.label, *(getattr(each, name) for name in _COLUMNS)] for each in self.ranked]
        return pd.DataFrame(rows, columns=["slice", *_COLUMNS]).astype({"pvalue": float})

    @property
    def findings(self) -> pd.DataFrame:
        """The slices that stand out even allowing for the search."""
        return self.slices[self.slices["pvalue"] < self.alpha]

    @cached_property
    def features(self) -> pd.DataFrame:
        """A row for each feature, ranked by its own worst slice."""
        rows = [
            [each.label if each else None, *(getattr(each, name, math.nan) for name in _COLUMNS)]
            for each in self.worst.values()
        ]
        return pd.DataFrame(rows, pd.Index(list(self.worst), name="feature"), ["slice", *_COLUMNS])

    def mask(self, rank: int = 0) -> Array:
        """Which of the source's rows lie in a ranked slice."""
        if not -len(self.ranked) <= rank < len(self.ranked):
            raise IndexError(f"There is no slice {rank}: {len(self.ranked)} are ranked, numbered from 0.")
        codes = {column.variable.name: column.codes for column in self._source.by}
        inside = np.ones(len(self._source.actual.codes), bool)
        for condition in self.ranked[rank].conditions:
            own = codes[condition.variable.name]
            inside &= (condition.start <= own) & (own < condition.stop)
        return inside

    def rows(self, rank: int = 0) -> Any:
        """The rows of the data in a ranked slice, right and wrong alike."""
        return self._source.rows(self.mask(rank))

    def confusion(self, rank: int = 0) -> Confusion:
        """The confusion matrix within a ranked slice."""
        source, inside = self._source, self.mask(rank)
        labels = [Encoded(c.codes[inside], c.variable) for c in (source.actual, source.predicted) if c]
        table = tally(labels, None if source.weights is None else source.weights[inside], "drop", {})
        return Confusion(table, source.positive, confidence=self.overall.confidence)

    def to_frame(self) -> pd.DataFrame:
        return self.slices.copy()

    @property
    def _source(self) -> Predictions:
        if self.source is None:
            raise ValueError("A pickled result keeps no rows. Run ct.error_slices on the data again.")
        return self.source


def error_slices(
    actual: Any,
    predicted: Any,
    features: Any = None,
    *,
    data: Any = None,
    rate: str = "error_rate",
    positive: Level = None,
    min_size: float = 30,
    depth: int = 2,
    bins: FeatureBins = None,
    weights: Any = None,
    confidence: float = 0.95,
) -> ErrorSlices:
    """Search for the slices of the data where a classifier makes more errors than in the rest.

    Each slice gets Fisher's exact one-sided test against the rest, and Bonferroni's adjustment for all
    the slices tried. That holds however rare the errors, small the slices and related the features.

    Args:
        actual, predicted, data, positive, weights, bins: As for `confusion`.
        features: A frame, a dict of columns, or names in `data`; by default all its other columns.
        rate: "error_rate", "fnr", "fpr", "fdr" or "false_omission_rate". "recall" means "fnr", and so on.
        min_size: The fewest cases in a slice, counting those that the rate is about.
        depth: The most features in a slice: 1 or 2.
        confidence: For the intervals. A finding has an adjusted p below one less this.

    >>> import crosstile as ct
    >>> site = ["north"] * 40 + ["south"] * 60
    >>> predicted = [0] * 20 + [1] * 80
    >>> ct.error_slices([1] * 100, predicted, {"site": site}).findings["slice"].tolist()
    ['site = north']
    """
    if features is None:
        features = _other_columns(data, names_in(actual, predicted, weights))
    elif isinstance(features, np.ndarray) and features.ndim == 2:
        features = pd.DataFrame(features).add_prefix("x")  # As scikit-learn names them.
    source = read_predictions(
        actual, predicted, data=data, by=features, bins=bins, weights=weights, positive=positive
    )
    return search_slices(source, rate, min_size, depth, confidence)


def search_slices(
    source: Predictions,
    rate: str = "error_rate",
    min_size: float = 30,
    depth: int = 2,
    confidence: float = 0.95,
) -> ErrorSlices:
    """`error_slices` for input that has been read."""
    tail_share(confidence)
    require_choice("depth", depth, [1, 2])
    if not isinstance(min_size, Real) or not min_size >= 1:
        raise ValueError(f"min_size must be a number of cases, 1 or more, not {min_size!r}.")
    if not source.by or source.predicted is None:
        raise ValueError("error_slices needs predicted labels and at least one feature to search.")
    if source.weights is not None and not is_whole(source.weights):
        raise ValueError("error_slices uses exact tests, which need whole weights. Leave out weights=.")
    rate = error_rate_named(rate, source.positive)
    overall = Confusion(source.totals, source.positive, confidence=confidence)
    if math.isnan(overall.figures.value(rate)):
        raise ValueError(f"{TITLES[rate]} is undefined, as {overall.reason(rate)}. Choose another rate=.")

    actual, predicted = source.actual.codes, source.predicted.codes
    wrong, about = actual != predicted, np.s_[:]
    if source.positive is not None and rate in RATES:
        cells = class_cells(len(source.classes), source.positive)
        wrong, among = (
            np.logical_or.reduce([cells[c] for c in part])[actual, predicted] for part in RATES[rate]
        )
        about = among
    columns = [Encoded(codes[about], variable) for codes, variable in source.by]
    search = SliceSearch(
        columns, wrong[about], None if source.weights is None else source.weights[about], min_size
    )
    everything = search.singles + (search.pairs() if depth == 2 else [])

    ranked = _in_order(Found(*map(np.concatenate, zip(*everything, strict=True))), search, confidence)
    by_evidence = sorted(
        zip(search.singles, columns, strict=True), key=lambda pair: pair[0].log_p.min(initial=0)
    )
    worst = {c.variable.name: next(_in_order(found, search, confidence), None) for found, c in by_evidence}
    return ErrorSlices(
        rate, tuple(islice(ranked, MOST_RANKED)), worst, search.tested, min_size, depth, overall, source
    )


def _other_columns(data: Any, used: list[str]) -> list[str]:
    if data is None:
        raise TypeError("Give the features to search: a frame, a dict of columns, or names with data=.")
    if is_lazy(data):
        names = nw.from_native(data).collect_schema().names()
    else:
        names = (data if isinstance(data, Table) else Frame(data)).names
    return [name for name in names if name not in used]


def error_rate_named(given: str, positive: int | None) -> str:
    """The standard name of an error rate, which may be given as a synonym or as its rate of success."""
    rate = ERROR_RATES.get(standard_name(given), standard_name(given))
    if rate not in ERROR_RATES.values():
        raise unknown("error rate", given, list(ERROR_RATES.values()))
    if rate in RATES and positive is None:
        raise ValueError(f"{TITLES[rate]} is about one class. {NEEDS_POSITIVE}")
    return rate


def _in_order(found: Found, search: SliceSearch, confidence: float) -> Iterator[Slice]:
    """The slices worse than the rest, less those that overlap a stronger one of the same features."""
    listed: dict[tuple[str, ...], list[Slice]] = {}
    for at in np.argsort(found.log_p, kind="stable")[: np.count_nonzero(found.log_p)]:
        conditions = tuple(
            Condition(search.features[feature].variable, start, stop)
            for feature, start, stop in found.bounds[at].reshape(2, 3).tolist()
            if feature >= 0
        )
        n, errors, log_p = int(found.n[at]), int(found.errors[at]), float(found.log_p[at])
        low, high = map(float, proportion_interval(errors, n, confidence))
        rest = (search.all_errors - errors) / (search.everyone - n)
        adjusted = math.exp(min(log_p + math.log(search.tested), 0))
        each = Slice(conditions, n, errors, errors / n, low, high, rest, adjusted, math.exp(log_p))
        peers = listed.setdefault(tuple(each.levels), [])
        if not any(map(each.overlaps, peers)):
            peers.append(each)
            yield each
