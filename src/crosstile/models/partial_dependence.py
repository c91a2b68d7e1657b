"""Partial dependence: a model's average prediction as one or two columns are set to each value in turn."""

from math import prod
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import checked_whole, name_list, require_choice, spread_names
from crosstile.models.inspection import Fitted, is_continuous, require_predictable
from crosstile.progress import progress
from crosstile.stats.simulation import SEED
from crosstile.tables.encoding import encode
from crosstile.tables.variable import Level, Variable, require_distinct, unused_name
from crosstile.views import Result, View

_CELLS_AT_A_TIME = 1_000_000


class PartialDependence(Result):
    """`values` has an axis for each of the `variables`, and a last one for the `classes` shown.

    `deciles` are those of each numeric variable, and None for a categorical one.
    """

    model: str
    quantity: str
    variables: tuple[Variable, ...]
    deciles: tuple[Array | None, ...]
    classes: Variable | None
    values: Array
    notes: tuple[str, ...]

    _report = View("reports.explanations:report_partial_dependence")
    plot = View("plots.partial_dependence:plot_partial_dependence")

    def to_frame(self) -> pd.DataFrame:
        """A row per point of the grid and class: the variables, `class` if there is one, and `estimate`."""
        names = [variable.name for variable in self.variables]
        axes = [variable.pandas_index for variable in self.variables]
        if self.classes is not None:
            axes.append(self.classes.pandas_index.rename(unused_name("class", names)))
        frame = pd.MultiIndex.from_product(axes).to_frame(index=False)
        frame[unused_name("estimate", names)] = self.values.ravel()
        return frame


def partial_dependence(
    model: Any,
    X: Any,
    *names: str,
    positive: Level | None = None,
    points: int = 20,
    sample: int | None = 1000,
    seed: int = SEED,
) -> PartialDependence:
    """The mean prediction over the rows of `X`, with one or two columns set to each value (Friedman, 2001).

    A categorical column, or one with at most `points` values, takes each of them. Any other takes `points`
    even steps from its 5th to its 95th percentile. A classifier gives the probability of `positive`: by
    default the second of two classes, or each of three or more. At most `sample` rows are averaged.

    >>> import crosstile as ct
    >>> from sklearn.linear_model import LinearRegression
    >>> rows = pd.DataFrame({"dose": [0, 1, 2, 2], "age": [1, 3, 1, 3]})
    >>> model = LinearRegression().fit(rows, 2 * rows["dose"] + rows["age"])
    >>> ct.partial_dependence(model, rows, "dose").to_frame()["estimate"].round(6).tolist()
    [2.0, 4.0, 6.0]
    """
    names = name_list(spread_names(names))
    if not 1 <= len(names) <= 2:
        raise ValueError("Name one or two columns, as in ct.partial_dependence(model, X, 'age', 'sex').")
    require_distinct(names, "the columns")
    checked_whole("points", points, 2)
    fitted = Fitted(model, X)
    rows, position, notes = fitted.rows(X), fitted.position(positive), []
    for name in names:
        require_choice("column of the model", name, fitted.columns)
        if gaps := int(rows[name].isna().sum()):
            notes.append(f"{name} is missing in {phrasing.counted(gaps, 'row')}; it is set there too.")
    variables, grids, deciles = zip(*(_grid(rows[name], points) for name in names), strict=True)
    if sample is not None:
        checked_whole("sample", sample)
        if len(rows) > sample:
            notes.append(f"Averaged over a random {sample:,} of the {len(rows):,} rows.")
            rows = rows.sample(sample, random_state=seed)
    shape = tuple(map(len, grids))
    require_predictable(prod(shape) * len(rows), "Lower points= or sample=.")

    step, means = max(_CELLS_AT_A_TIME // rows.size, 1), []
    for start in progress(range(0, prod(shape), step), "Predicting"):
        cells = np.arange(start, min(start + step, prod(shape)))
        block = rows.take(np.tile(np.arange(len(rows)), len(cells))).reset_index(drop=True)
        for name, grid, at in zip(names, grids, np.unravel_index(cells, shape), strict=True):
            block[name] = grid.take(np.repeat(at, len(rows))).reset_index(drop=True)
        means.append(fitted.scores(block).reshape(len(cells), len(rows), -1).mean(axis=1))
    values, classes = np.concatenate(means).reshape(*shape, -1), fitted.classes
    if position is not None:
        values = values[..., [position]]
        classes = classes and Variable(classes.name, (classes.levels[position],))
    return PartialDependence(
        fitted.name, fitted.quantity(position), variables, deciles, classes, values, tuple(notes)
    )


def _grid(column: "pd.Series[Any]", points: int) -> tuple[Variable, "pd.Series[Any]", Array | None]:
    """The values to try, as levels and in the column's own type; and the column's deciles."""
    column, name = column.dropna(), str(column.name)
    if column.empty:
        raise ValueError(f"{name!r} has no values in these rows.")
    if not is_continuous(column):
        codes, variable = encode(column)
        present, examples = np.unique(codes, return_index=True)
        levels = tuple(variable.levels[code] for code in present if code >= 0)
        return Variable(name, levels, variable.ordered), column.iloc[examples[present >= 0]], None
    values = column.to_numpy(float)
    grid = np.unique(values)
    if len(grid) > points:
        low, high = np.quantile(values, [0.05, 0.95])
        grid = np.linspace(low, high, points) if low < high else np.linspace(grid[0], grid[-1], points)
        if (values == values.round()).all():
            grid = np.unique(grid.round())
    typed = pd.Series(grid).astype(column.dtype)
    return Variable(name, tuple(typed.tolist())), typed, np.quantile(values, np.arange(1, 10) / 10)
