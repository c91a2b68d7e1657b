"""A classifier's counts from a Table or a lazy frame, whose rows are never fetched."""

from dataclasses import replace
from typing import Any

import narwhals as nw

from crosstile.stats.classifiers.classes import on_shared_classes, refuse_scores
from crosstile.stats.classifiers.features import (
    FeatureBins,
    binning_notes,
    bins_for,
    require_binned,
    wanted_bins,
)
from crosstile.stats.raters.square import Order
from crosstile.stats.shapes import require_table
from crosstile.tables import counting
from crosstile.tables.frames import require_column
from crosstile.tables.levels import MISSING, is_number
from crosstile.tables.rebuilding import noted, widened
from crosstile.tables.table import Table

_MOST_FLOAT_CLASSES = 1_000


def count_predictions(
    data: Any, actual: Any, predicted: Any, *, by: Any, bins: FeatureBins, weights: Any, order: Order
) -> Table:
    """Counts of (actual, predicted, *by), by the same rules as `read_predictions`."""
    features = [] if by is None else list(by) if isinstance(by, list | tuple) else [by]
    labels = [actual, predicted]
    if not all(isinstance(name, str) for name in labels + features):
        raise TypeError("With a Table or a lazy frame as data, give actual, predicted and by as names in it.")
    wanted, distinct = wanted_bins(bins, features), _distinct_numbers(data, labels, features)
    for name in labels:
        if distinct.get(name, 0) > _MOST_FLOAT_CLASSES:
            refuse_scores(name, f"{distinct[name]:,} distinct values", name == actual)
    binned = {n: cuts for n in features if n in distinct and (cuts := bins_for(n, wanted[n], distinct[n]))}
    require_binned(bins, binned)
    table = counting.table(data, *labels, *features, weights=weights, missing="level", bins=binned)
    complete = table
    for name in labels:
        variable = table.variable(name)
        if variable.levels == (MISSING,):
            raise ValueError(f"Every value of {name!r} is missing. Check how it was made.")
        if MISSING in variable.levels:
            complete = complete.select({name: [level for level in variable.levels if level != MISSING]})
    # Leaving out a level does not make the order of the rest a chosen one.
    variables = [
        replace(new, ordered=old.ordered)
        for old, new in zip(table.variables, complete.variables, strict=True)
    ]
    remarks = binning_notes([name for name in binned if wanted[name] is None])
    complete = noted(widened(complete, variables), table.total - complete.total, remarks)
    return on_shared_classes(require_table(complete, "confusion"), order)


def _distinct_numbers(data: Any, labels: list[str], features: list[str]) -> dict[str, int]:
    """How many values each numeric feature has, and each column of labels that holds floats."""
    if isinstance(data, Table):
        known = {n: [level for level in data.variable(n).levels if level != MISSING] for n in features}
        return {name: len(levels) for name, levels in known.items() if all(map(is_number, levels))}
    frame = nw.from_native(data)
    schema = frame.collect_schema()
    for name in labels + features:
        require_column(name, tuple(schema))
    names = {n for n in labels if schema[n].is_float()} | {n for n in features if schema[n].is_numeric()}
    if not names:
        return {}
    sizes = (nw.col(n).n_unique() - nw.col(n).is_null().any().cast(nw.Int64) for n in names)
    return {name: int(values[0]) for name, values in frame.select(*sizes).collect().to_dict().items()}
