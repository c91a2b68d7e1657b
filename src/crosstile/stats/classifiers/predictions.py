"""The one reader of a classifier's output: labels, scores, weights and features."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.stats.classifiers.classes import (
    encode_labels,
    on_shared_classes,
    positive_position,
    refuse_scores,
)
from crosstile.stats.classifiers.features import (
    FeatureBins,
    binning_notes,
    read_feature,
    require_binned,
    wanted_bins,
)
from crosstile.stats.classifiers.given_columns import GivenColumns, column_count, names_in
from crosstile.stats.raters.square import Order
from crosstile.tables.encoding import Encoded, recode
from crosstile.tables.frames import (
    Frame,
    column_name,
    is_lazy,
    numbers,
    require_column,
)
from crosstile.tables.levels import MISSING, Level, is_number
from crosstile.tables.rebuilding import noted, with_notes_of
from crosstile.tables.table import Table
from crosstile.tables.tally import tally
from crosstile.tables.variable import Variable, unused_name


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """The rows that have an actual class and a prediction. No code is negative, and no score is NaN."""

    actual: Encoded
    predicted: Encoded | None
    """On the same classes as `actual`."""
    scores: Mapping[str, Array]
    """A column of floats for each score, by name."""
    by: tuple[Encoded, ...]
    weights: Array | None
    positive: int | None
    """The position of the positive class, if there is one."""
    totals: Table
    """Counts of actual, by predicted if there is one. It has the `missing` weight, and the `notes`."""
    positions: Array | None
    """Where these rows stand in the input; None if none was left out."""
    edges: Mapping[str, tuple[float, ...]]
    """The edges of the features that were binned."""
    data: Any
    """The user's frame; for separate arrays, a dict of them."""
    collected: bool = False
    """Whether `data` has only those columns of a lazy frame that were asked for."""

    @property
    def classes(self) -> Variable:
        return self.actual.variable

    def table(self, by: Sequence[Encoded] | None = None) -> Table:
        """Counts of actual, predicted if there is one, and the features `by` (all of them by default)."""
        by = self.by if by is None else by
        if not by:
            return self.totals
        labels = [self.actual] if self.predicted is None else [self.actual, self.predicted]
        return with_notes_of(tally([*labels, *by], self.weights, "level", self.edges), self.totals)

    def mask(self, selection: Iterable[Mapping[str, Level]]) -> Array:
        """Which of these rows lie in any of the cells, each given as {variable: level}."""
        columns = {c.variable.name: c for c in (self.actual, self.predicted, *self.by) if c is not None}
        chosen = np.zeros(len(self.actual.codes), bool)
        for cell in selection:
            inside = np.ones_like(chosen)
            for name, level in cell.items():
                require_column(name, tuple(columns))
                inside &= columns[name].codes == columns[name].variable.index(level)
            chosen |= inside
        return chosen

    def rows(self, mask: Array) -> Any:
        """The user's rows where `mask`, which has an entry for each of these rows, is true."""
        frame = Frame(self.data)
        if isinstance(self.data, dict):
            series = (column for column in self.data.values() if isinstance(column, pd.Series))
            indexes = (column.index for column in series if not column.index.equals(frame.native.index))
            frame.native.index = next(indexes, frame.native.index)
        chosen = np.zeros(len(frame), bool)
        chosen[slice(None) if self.positions is None else self.positions] = mask
        return frame.where(chosen)


def read_predictions(
    actual: Any,
    predicted: Any = None,
    *,
    scores: Any = None,
    data: Any = None,
    by: Any = None,
    bins: FeatureBins = None,
    weights: Any = None,
    positive: Level = None,
    order: Order = None,
) -> Predictions:
    """Read and check a classifier's output. Each argument is a column, or a name in `data`.

    `scores` and `by` may also be several: a list, a dict by name, a frame, or a 2-D array.
    A row that lacks its actual class, its prediction or a score is left out and counted.

    >>> read = read_predictions([1, 0, 1, None], scores=[0.9, 0.2, 0.4, 0.7])
    >>> read.actual.codes.tolist(), read.scores["Score"].tolist(), read.positive, read.totals.missing
    ([1, 0, 1], [0.9, 0.2, 0.4], 1, 1)
    """
    if column_count(actual) > 1:
        raise ValueError(
            f"actual has {column_count(actual)} columns, but must be one class for each case. "
            "If it is your frame, name the columns first and pass it as data=. "
            "If it is one-hot, use numpy.argmax(actual, axis=1)."
        )
    counted, lazy = data if isinstance(data, Table) else None, is_lazy(data)
    if counted is not None:
        if weights is not None and weights is not False:
            raise ValueError("A Table is counts already, so it takes no weights. Leave out weights=.")
        weights = unused_name("Freq", counted.names)
        data = _frequency_form(counted, weights)
    elif lazy:
        data = _collected(data, names_in(actual, predicted, weights, scores, by))
    source = GivenColumns(data)

    same_name = column_name(actual, "actual") == column_name(predicted, "predicted")
    labels = [source.take(actual, "Actual", keep_name=not same_name)]
    if predicted is not None:
        if column_count(predicted) > 1:
            refuse_scores("predicted", f"{column_count(predicted)} columns")
        labels.append(source.take(predicted, "Predicted", keep_name=not same_name))
    score_names, features = source.take_several(scores, "Score"), source.take_several(by, "Stratum")
    frequencies = source.frequencies(weights, guard=isinstance(actual, str))
    source.require_aligned()

    values = {name: numbers(source.columns[name], f"The score {name!r}") for name in score_names}
    encoded = [encode_labels(source.columns[name], name, name == labels[0]) for name in labels]
    for column in encoded:
        if not column.variable.levels:
            raise ValueError(f"Every value of {column.variable.name!r} is missing. Check how it was made.")
    for score in values.values():
        if np.isnan(score.min()):
            encoded[0] = encoded[0]._replace(codes=np.where(np.isnan(score), -1, encoded[0].codes))
    totals = tally(encoded, frequencies, "drop", {})
    if not totals.total:
        raise ValueError("No cases are left: every row has a missing value or a weight of zero.")
    totals, encoded = _on_classes(totals, encoded, order)

    wanted = wanted_bins(bins, features)
    read = {name: read_feature(source.columns[name], name, wanted[name], frequencies) for name in features}
    edges = {name: cuts for name, (_, cuts) in read.items() if cuts}
    require_binned(bins, edges)
    remarks = binning_notes([name for name in edges if wanted[name] is None])

    gaps = [column.codes < 0 for column in encoded if column.codes.min() < 0]
    positions = np.flatnonzero(~np.logical_or.reduce(gaps)) if gaps else None
    kept = slice(None) if positions is None else positions
    columns = [
        Encoded(codes[kept], variable) for codes, variable in (*encoded, *(e for e, _ in read.values()))
    ]
    return Predictions(
        columns[0],
        None if predicted is None else columns[1],
        {name: score[kept] for name, score in values.items()},
        tuple(columns[len(labels) :]),
        None if frequencies is None else frequencies[kept],
        positive_position(totals.variables[0], positive),
        noted(totals, 0 if counted is None else counted.missing, remarks),
        positions,
        edges,
        source.columns if source.frame is None else source.frame.native,
        lazy,
    )


def _frequency_form(table: Table, weights: str) -> pd.DataFrame:
    """A row per cell, in which numbers are numbers again and missing values are gaps."""
    frame = table.to_frame(**{weights: table.counts})
    for variable in table.variables:
        known = [level for level in variable.levels if level != MISSING]
        if len(known) < len(variable):
            frame[variable.name] = frame[variable.name].cat.remove_categories([MISSING])
        if all(map(is_number, known)):
            frame[variable.name] = pd.to_numeric(frame[variable.name].astype(object))
    return frame


def _collected(lazy: Any, given: list[str]) -> Any:
    frame = nw.from_native(lazy)
    names = tuple(frame.collect_schema().names())
    for name in given:
        require_column(name, names)
    return frame.select(*dict.fromkeys(given)).collect().to_native()


def _on_classes(totals: Table, labels: list[Encoded], order: Order) -> tuple[Table, list[Encoded]]:
    if len(labels) == 1:
        if order is not None:
            totals = totals.reorder({totals.names[0]: order})
    else:
        totals = on_shared_classes(totals, order)
    moved = []
    for (codes, old), new in zip(labels, totals.variables, strict=True):
        lookup = [
            at if at >= 0 or level not in new.levels else new.levels.index(level)  # True for 1
            for level, at in zip(old.levels, old.lookup_in(new), strict=True)
        ]
        moved.append(Encoded(recode(codes, lookup), replace(new, name=old.name)))
    return totals, moved
