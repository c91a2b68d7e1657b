"""Which of the user's columns each column that leaves a Pipeline's preprocessing was made from."""

import copy
import re
from typing import Any

import numpy as np
import pandas as pd

from crosstile.models.extra import models_extra
from crosstile.models.inspection import Fitted

Sources = list[tuple[int, ...]]
"""For each column, the positions of the user's columns behind it: one, or several for a product."""


class UntraceableError(ValueError):
    """A step's output cannot be put down to single columns."""


def sources(fitted: Fitted) -> Sources:
    """The sources, among `fitted.columns`, of each column that the learner sees."""
    found: Sources = [(i,) for i in range(len(fitted.columns))]
    for step in fitted.steps:
        found = _through(step, found)
    return found


def _through(step: Any, given: Sources) -> Sources:
    with models_extra():
        from sklearn.compose import ColumnTransformer
        from sklearn.pipeline import FeatureUnion, Pipeline

    if step == "drop":
        return []
    if step in (None, "passthrough") or _is_elementwise(step):
        return given
    if isinstance(step, Pipeline):
        for _, part in step.steps:
            given = _through(part, given)
        return given
    if isinstance(step, FeatureUnion):
        return [source for _, part in step.transformer_list for source in _through(part, given)]
    if isinstance(step, ColumnTransformer):
        return _through_columns(step, given)
    return _by_names(step, given)


def _is_elementwise(step: Any) -> bool:
    function = getattr(step, "func", "none at all")
    return function is None or isinstance(function, np.ufunc)


def _through_columns(step: Any, given: Sources) -> Sources:
    positions = pd.Series(range(len(given)), getattr(step, "feature_names_in_", None))
    found: Sources = []
    for name, part, columns in step.transformers_:
        span = step.output_indices_[name]
        if span.stop == span.start:
            continue
        keys = [columns.start, columns.stop] if isinstance(columns, slice) else np.ravel(columns).tolist()
        indexer = positions.loc if any(isinstance(key, str) for key in keys) else positions.iloc
        taken = [given[i] for i in np.ravel(indexer[columns if isinstance(columns, slice) else keys])]
        found += taken * (span.stop - span.start) if len(taken) == 1 else _through(part, taken)
    return found


def _by_names(step: Any, given: Sources) -> Sources:
    """Hand the step marked names, and see where they come out. Real names could be parts of each other."""
    marked = [f"\ue000{i}\ue001" for i in range(len(given))]
    nameless = copy.copy(step)
    vars(nameless).pop("feature_names_in_", None)
    try:
        names = nameless.get_feature_names_out(marked)
    except (AttributeError, ValueError):
        names = [""]
    inputs = [re.findall("\ue000(\\d+)\ue001", name) for name in names]
    if not all(inputs):
        raise UntraceableError(
            f"The output of {type(step).__name__} cannot be traced to single columns of yours. "
            "Permutation importance, from ct.importance(model, X, y), works with any Pipeline."
        )
    return [tuple(sorted({source for i in found for source in given[int(i)]})) for found in inputs]
