"""A classifier's cases, ready to be counted again and again in subgroups and at any cut."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import name_list
from crosstile.stats.classifiers import scored
from crosstile.stats.classifiers.confusion import Confusion
from crosstile.stats.classifiers.features import read_feature
from crosstile.stats.classifiers.predictions import Predictions
from crosstile.stats.classifiers.roc import Roc
from crosstile.stats.classifiers.roc_arithmetic import SortedScores
from crosstile.tables.encoding import Encoded
from crosstile.tables.frames import Frame
from crosstile.tables.rebuilding import recast
from crosstile.tables.table import Table
from crosstile.tables.weights import as_counts

Where = tuple[tuple[str, tuple[int, ...]], ...]
"""A subgroup: features, each with the positions of some levels. With none, it is all the cases."""

_REMEMBERED = 64


class Subgroups:
    """A subgroup costs one pass over the rows when it is first asked for, and a search per cut after that."""

    def __init__(self, result: Roc | Confusion, features: Mapping[str, Encoded] | None = None) -> None:
        self.roc = result if isinstance(result, Roc) else None
        self.source = result.source or _cells_as_rows(result.table)  # type: ignore[union-attr]
        self.features = {column.variable.name: column for column in self.source.by} | dict(features or {})
        if isinstance(result, Roc):
            totals, predicted = self.source.totals, scored.predicted_variable(self.source)
            empty = recast(totals, np.zeros((2, 2), int), [self.source.classes, predicted])
            result = Confusion(empty, result.positive_at, confidence=result.confidence)
        self.template = replace(result, table=result.matrix, source=None)
        self.sorted_scores = lru_cache(_REMEMBERED)(self._sorted_scores)
        self.cheapest = lru_cache(_REMEMBERED)(self._cheapest)
        self._label_counts = lru_cache(_REMEMBERED)(self._count_labels)

    def mask(self, where: Where) -> Array:
        inside = np.ones(len(self.source.actual.codes), bool)
        for name, positions in where:
            codes, variable = self.features[name]
            inside &= np.isin(np.arange(len(variable)), positions)[codes]
        return inside

    def _sorted_scores(self, where: Where) -> SortedScores:
        assert self.roc is not None
        return self.roc.among(np.flatnonzero(self.mask(where))) if where else self.roc.sorted_scores

    def _cheapest(self, where: Where, cost_ratio: float) -> float:
        return self.sorted_scores(where).cheapest(cost_ratio)

    def _count_labels(self, where: Where) -> Array:
        rows, source = np.flatnonzero(self.mask(where)), self.source
        assert source.predicted is not None
        size = len(source.classes)
        cells = source.actual.codes[rows].astype(np.intp) * size + source.predicted.codes[rows]
        counts = np.bincount(cells, None if source.weights is None else source.weights[rows], size * size)
        return as_counts(counts).reshape(size, size)

    def counts(self, where: Where, cut: float | None) -> Array:
        """The confusion matrix of a subgroup. `cut` is None for labels."""
        if self.roc is None or cut is None:
            return self._label_counts(where)
        counts = self.sorted_scores(where).counts(cut)
        return counts if self.roc.positive_at else counts[::-1, ::-1]

    def labelled(self, cut: float | None) -> Predictions:
        return self.source if self.roc is None or cut is None else self.roc.predictions(cut)

    def rows(self, frame: Any, mask: Array) -> Any:
        """The rows of `frame`, which has the rows that were given, where `mask` is true."""
        if frame is None:
            if not Frame(self.source.data).names:
                raise ValueError("This result does not hold the data. Pass the frame: w.rows(frame).")
            return self.source.rows(mask)
        return replace(self.source, data=aligned(self.source, frame, "The frame").native).rows(mask)


def read_features(source: Predictions, features: Any) -> dict[str, Encoded]:
    """Codes for the evaluated rows, from a frame or from names in their data. The outcome is no feature."""
    if isinstance(features, str | list | tuple | pd.Index):
        frame, names = Frame(source.data), list(name_list(features))
        if source.collected and (absent := [name for name in names if name not in frame.names]):
            raise ValueError(
                f"Only the columns that were named were fetched from the lazy frame, and {absent[0]!r} was "
                "not. Name it in by=, or collect the frame first."
            )
    else:
        frame = aligned(source, features, "features")
        predicted = source.predicted.variable if source.predicted else scored.predicted_variable(source)
        names = [n for n in frame.names if n not in (source.classes.name, predicted.name, *source.scores)]
    kept = slice(None) if source.positions is None else source.positions
    weights = None
    if source.weights is not None:
        weights = np.zeros(len(frame))
        weights[kept] = source.weights
    known = {column.variable.name: column for column in source.by}
    for name in names:
        if name not in known:
            (codes, variable), _ = read_feature(frame[name], name, None, weights)
            known[name] = Encoded(codes[kept].copy(), variable)
    if not names:
        raise ValueError("features= is empty. Give a frame of features, or their names in data=.")
    return {name: known[name] for name in names}


def aligned(source: Predictions, given: Any, what: str) -> Frame:
    """`given` as a frame, if its rows are those from which `source` was read."""
    frame, original = Frame(given), Frame(source.data)
    if len(frame) != len(original):
        raise ValueError(
            f"{what} has {len(frame):,} rows, but {len(original):,} were evaluated. "
            "Give the same rows in the same order, with any that had missing values."
        )
    if isinstance(frame.native, pd.DataFrame):
        numbered = pd.RangeIndex(len(frame))
        if isinstance(source.data, dict):  # A plain array has no index of its own to compare.
            series = (column for column in source.data.values() if isinstance(column, pd.Series))
            known = [column.index for column in series if not column.index.equals(numbered)]
        else:
            known = [source.data.index] if isinstance(source.data, pd.DataFrame) and original.names else []
        if known and not frame.native.index.equals(known[0]) and not frame.native.index.equals(numbered):
            raise ValueError(
                f"{what} has another pandas index than the rows that were evaluated. Match them by label "
                "with .loc[...], or by position with .reset_index(drop=True)."
            )
    return frame


def _cells_as_rows(table: Table) -> Predictions:
    """A weighted row for each filled cell, for a result that has only counts."""
    at = np.nonzero(table.counts)
    actual, predicted, *by = map(Encoded, at, table.variables)
    totals = table.margin(*table.names[:2])
    return Predictions(actual, predicted, {}, tuple(by), table.counts[at], None, totals, None, {}, None)
