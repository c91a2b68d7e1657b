"""Scored rows: which class each column of scores is for, and the labels that scores lead to."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.phrasing import counted, listing
from crosstile.stats.classifiers.predictions import Predictions
from crosstile.tables.encoding import Encoded
from crosstile.tables.frames import Frame
from crosstile.tables.rebuilding import noted, with_notes_of
from crosstile.tables.tally import tally
from crosstile.tables.variable import Level, Variable, checked_variable, unused_name
from crosstile.tables.weights import as_counts

_SAY_WHICH = "Say which class each column is for with classes=, such as classes=model.classes_."

SHARED_ROWS = (
    "A row that was tested several times is shared among its predictions, so that it counts once. "
    "Counts need not be whole."
)
"""The note on a validation's repeated predictions, whose weights are not the user's."""


def weighted_by_user(weights: Array | None, notes: tuple[str, ...]) -> bool:
    """Whether these weights or counts are fractions of the user's own, which might be sampling weights."""
    return weights is not None and weights.dtype.kind == "f" and SHARED_ROWS not in notes


def noted_rows(source: Predictions, missing: float, remarks: tuple[str, ...]) -> Predictions:
    return replace(source, totals=noted(source.totals, missing, remarks))


def owned(source: Predictions) -> Predictions:
    """The rows in memory of their own, so that later edits to the user's arrays change nothing."""
    for name, values in source.scores.items():
        if np.isinf(values).any():
            raise ValueError(
                f"The score {name!r} has infinite values. Use numpy.clip to give them a finite score "
                "beyond all others: the curve depends only on the order."
            )
    actual, *by = (Encoded(codes.copy(), variable) for codes, variable in (source.actual, *source.by))
    scores = {name: values.copy() for name, values in source.scores.items()}
    weights = None if source.weights is None else as_counts(source.weights)
    return replace(source, actual=actual, by=tuple(by), scores=scores, weights=weights)


def without_data(source: Predictions) -> Predictions:
    """The rows without the user's frame, of which only the length is kept."""
    return replace(source, data=pd.DataFrame(index=pd.RangeIndex(len(Frame(source.data)))))


def recounted(source: Predictions, **changes: Any) -> Predictions:
    """The rows with `changes` made to their labels, and totals to match."""
    new = replace(source, **changes)
    labels = [column for column in (new.actual, new.predicted) if column is not None]
    return replace(new, totals=with_notes_of(tally(labels, new.weights, "drop", {}), source.totals))


def predicted_variable(source: Predictions) -> Variable:
    taken = [column.variable.name for column in (source.actual, *source.by)]
    return replace(source.classes, name=unused_name("Predicted", taken))


def with_predicted(source: Predictions, codes: Array) -> Predictions:
    return recounted(source, predicted=Encoded(codes, predicted_variable(source)))


def against_rest(source: Predictions, position: int, score: str) -> Predictions:
    """One score, and two classes: that at `position`, which is positive, and the rest."""
    classes, scores = source.classes, {score: source.scores[score]}
    if len(classes) == 2:
        return replace(source, scores=scores, positive=position)
    level, label = classes.levels[position], classes.labels[position]
    pair = Variable(classes.name, (f"not {label}", level))
    actual = Encoded((source.actual.codes == position).view(np.int8), pair)
    return recounted(source, actual=actual, scores=scores, positive=1)


def with_classes(source: Predictions, levels: Iterable[Level]) -> Predictions:
    """With those of `levels` that no case has added to the classes."""
    classes = source.classes
    absent = [level for level in levels if _position(classes, level) is None]
    if not absent:
        return source
    wider = Variable(classes.name, (*classes.levels, *absent), ordered=False)
    return recounted(source, actual=Encoded(source.actual.codes, wider))


def column_classes(source: Predictions, classes: Iterable[Level] | None, named: bool) -> list[Level]:
    """The class of each column of scores: as given, or by name, or in scikit-learn's sorted order."""
    names, known = list(source.scores), source.classes
    seen = [level for level, count in zip(known.levels, source.totals.counts, strict=True) if count]
    if classes is not None:
        levels = list(checked_variable("classes", classes).levels)
    elif named and names != [str(i) for i in range(len(names))]:
        levels = list(names)
    else:
        listed = seen if len(seen) == len(names) else known.levels
        levels = sorted(listed, key=lambda level: (type(level) is str, level))
    if len(levels) != len(names):
        raise ValueError(
            f"There are {len(names)} columns of scores for {counted(len(levels), 'class', 'classes')} "
            f"({listing(map(repr, levels), most=8)}). {_SAY_WHICH}"
        )
    covered = {_position(known, level) for level in levels}
    if lacking := [level for level in seen if known.index(level) not in covered]:
        raise ValueError(
            f"Several scores are read as one for each class, but {listing(map(repr, levels), most=8)} leave "
            f"none for {listing(map(repr, lacking), most=8)}. {_SAY_WHICH} "
            "For several models, call ct.roc on each, then first.compare(second)."
        )
    return levels


def _position(classes: Variable, level: Level) -> int | None:
    try:
        return classes.index(level)
    except ValueError:
        return None
