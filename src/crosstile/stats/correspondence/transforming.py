"""From the categories in a frame to the coordinates of their points."""

import math
import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.stats.correspondence.clouds import Cloud
from crosstile.tables.binning import Edges, cut
from crosstile.tables.encoding import Encoded, encode, with_missing_level
from crosstile.tables.frames import Frame, is_numeric
from crosstile.tables.variable import Variable

UNSEEN_RULES = ("average", "error")


def scores(frame: Frame, cloud: Cloud, values: Array, unseen: str, edges: Mapping[str, Edges]) -> Array:
    """For each case, the row of `values` that belongs to its point in `cloud`; zeros if it has none."""
    require_choice("rule for unseen levels", unseen, UNSEEN_RULES)
    columns = [_read(frame, name, edges) for name in cloud.names]
    codes = [
        _lookup(found.variable, known)[found.codes]
        for found, known in zip(columns, cloud.variables, strict=True)
    ]
    points = np.full(math.prod(cloud.shape), -1)
    points[cloud.keys] = np.arange(len(cloud))
    rows = points[np.ravel_multi_index(codes, cloud.shape, mode="clip")]
    for column in codes:
        rows[column < 0] = -1
    if unseen == "error" and (strangers := np.flatnonzero(rows < 0)).size:
        level = ":".join(found.variable.labels[found.codes[strangers[0]]] for found in columns)
        raise ValueError(
            f"{cloud.name!r} has the level {level!r}, of which the analysis had no cases. "
            "Recode it, or pass unseen='average' to place it at the origin."
        )
    for found, column in zip(columns, codes, strict=True):
        if column.max(initial=-1) < 0 and len(column) and np.ptp(found.codes):
            warnings.warn(
                f"No level of {found.variable.name!r} in the frame was in the analysis, so all count as 0. "
                "If the table was binned, collapsed or renamed, do the same to the frame.",
                stacklevel=3,
            )
    return np.vstack([values, np.zeros(values.shape[1])]).take(rows, axis=0)


def _read(frame: Frame, name: str, edges: Mapping[str, Edges]) -> Encoded:
    binned = name in edges and is_numeric(frame[name])
    return with_missing_level(
        cut(name, frame.numbers(name), edges[name]) if binned else encode(frame[name], name)
    )


def _lookup(found: Variable, known: Variable) -> Array:
    """Match by value, or else by label, so that 8 finds "8"."""
    by_label = {label: position for position, label in enumerate(known.labels)}
    pairs = zip(found.lookup_in(known), found.labels, strict=True)
    return np.array([at if at >= 0 else by_label.get(label, -1) for at, label in pairs], dtype=np.intp)


def features(frame: Frame, values: Array, names: Sequence[str]) -> pd.DataFrame:
    index = frame.native.index if isinstance(frame.native, pd.DataFrame) else None
    return pd.DataFrame(values, index, list(names))
