"""Correspondence analysis of a two-way table, whose sides may stack several variables."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.checks import Names, name_list
from crosstile.phrasing import counted, listing
from crosstile.stats.correspondence.clouds import (
    Cloud,
    Correspondence,
    dimension_names,
)
from crosstile.stats.correspondence.decomposition import decompose, project, standardized
from crosstile.stats.correspondence.transforming import features, scores
from crosstile.stats.hypothesis import HypothesisTest, Tested, chi_squared_test
from crosstile.stats.shapes import require_table
from crosstile.tables.frames import Frame
from crosstile.tables.table import Table
from crosstile.tables.variable import Level, Variable
from crosstile.views import View


class CA(Correspondence, Tested):
    """A correspondence analysis. `table` is the table as given; `test` is Pearson's, on the active points."""

    table: Table
    test: HypothesisTest
    held_out: Mapping[str, Sequence[Level]]
    """The supplementary levels of the variables in the rows and columns."""

    _report = View("reports.correspondence:report_ca")
    explore = View("widgets.ca:CAExplorer")

    @property
    def rows(self) -> pd.DataFrame:
        """The rows' principal coordinates."""
        return self._side(self.clouds[0])

    @property
    def columns(self) -> pd.DataFrame:
        """The columns' principal coordinates."""
        return self._side(self.clouds[1])

    def _side(self, cloud: Cloud) -> pd.DataFrame:
        return pd.DataFrame(cloud.principal, cloud.index, dimension_names(self.dimensions), copy=True)

    def transform(
        self, frame: Any, *, dimensions: int | None = None, unseen: str = "average"
    ) -> pd.DataFrame:
        """For each case, the principal coordinates of its row and of its column, as far as `frame` has them.

        A level that has no point gets 0, the average, or with `unseen="error"` is refused.

        >>> import crosstile as ct
        >>> result = ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye")
        >>> result.transform({"Hair": ["Blond", "Grey"]}, dimensions=1).round(3)
           Hair_dim1
        0      0.835
        1      0.000
        """
        kept = self._kept(dimensions)
        source, sides = Frame(frame), self.clouds[:2]
        present = [cloud for cloud in sides if set(cloud.names) <= {*source.names, *source.index_names}]
        if not present:
            wanted = ", or else ".join(listing(map(repr, cloud.names)) for cloud in sides)
            raise ValueError(f"The frame needs {wanted}, but has {listing(map(repr, source.names))}.")
        values = [scores(source, cloud, cloud.principal[:, :kept], unseen, {}) for cloud in present]
        names = [f"{cloud.name}_{name}" for cloud in present for name in dimension_names(kept)]
        return features(source, np.hstack(values), names)


def ca(
    table: Table,
    *,
    rows: Names | None = None,
    columns: Names | None = None,
    supplementary: Names | Mapping[str, Any] | None = None,
) -> CA:
    """Place the rows and the columns of a table as points, on the axes that show most of their association.

    Args:
        table: Counts on two or more variables.
        rows, columns: A variable each, or several to stack: a point for each combination of their levels.
            Give one side, and the other takes the rest; give both, and the rest are summed over.
            By default the rows take the first half of the variables, rounded up.
        supplementary: Points to place on the axes without letting them shape the axes. Either
            `{variable: levels}` among the rows and columns, or further variables, whose levels become rows.

    The axes are the singular vectors of the Pearson residuals over √n (Greenacre, Correspondence Analysis
    in Practice, appendix A). The column that contributes most to an axis is on its positive side.

    >>> import crosstile as ct
    >>> result = ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye")
    >>> result.explained.round(3).tolist()
    [0.894, 0.095, 0.011]
    """
    require_table(table, "ca", least=2)
    held_out = _held_out(table, supplementary) if isinstance(supplementary, Mapping) else {}
    extra = () if isinstance(supplementary, Mapping) else name_list(supplementary)
    down, across = _sides(table, rows, columns, extra)
    if stray := [name for name in held_out if name not in down + across]:
        raise ValueError(
            f"{stray[0]!r} is in neither the rows nor the columns, so none of its levels can be held out."
        )

    left, top = (tuple(map(table.variable, side)) for side in (down, across))
    counts = _matrix(table, down, across)
    in_rows, in_columns = _unheld(left, held_out), _unheld(top, held_out)
    in_rows, in_columns = (
        in_rows & counts[:, in_columns].any(axis=1),
        in_columns & counts[in_rows].any(axis=0),
    )
    active = counts[in_rows][:, in_columns]
    _require_size(active.shape, down, across)

    cases, dimensions = float(active.sum()), min(active.shape) - 1
    row_masses, column_masses = active.sum(axis=1) / cases, active.sum(axis=0) / cases
    values, standard = (part[..., :dimensions] for part in decompose(standardized(active), column_masses))
    row_cloud = _cloud(left, counts[:, in_columns], in_rows, column_masses, standard)
    row_standard = ratio(row_cloud.principal[~row_cloud.supplementary], values, otherwise=0)
    clouds = [row_cloud, _cloud(top, counts[in_rows].T, in_columns, row_masses, row_standard)]
    for variable in map(table.variable, extra):
        profiles = _matrix(table, [variable.name], across)[:, in_columns]
        clouds.append(_cloud((variable,), profiles, np.zeros(len(variable), bool), column_masses, standard))

    total = float(np.sum(values**2))
    summed = [name for name in table.names if name not in down + across + extra]
    return CA(
        tuple(clouds),
        values**2,
        ratio(values**2, total),
        total,
        cases,
        table.missing,
        (*[f"Summed over {listing(summed)}."] * bool(summed), *table.notes),
        table,
        chi_squared_test("Pearson", cases * total, math.prod(n - 1 for n in active.shape)),
        held_out,
    )


def _sides(
    table: Table, rows: Names | None, columns: Names | None, extra: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    named = name_list(rows) + name_list(columns)
    if both := [name for name in extra if name in named]:
        raise ValueError(
            f"{both[0]!r} is both supplementary and a side of the table. "
            f"To hold out some of its levels, pass supplementary={{{both[0]!r}: [levels]}}."
        )
    rest = table.pivot(*named, *extra).names[len(named + extra) :]
    if rows is not None and columns is not None:
        down, across = name_list(rows), name_list(columns)
    else:
        given = (None if side is None else name_list(side) for side in (rows, columns))
        down, across = table.margin(*named, *rest).split_axes(*given)
    if not (down and across):
        raise ValueError(
            f"ca needs a variable in the rows and one in the columns; got {list(down)} and {list(across)}."
        )
    return down, across


def _held_out(table: Table, given: Mapping[str, Any]) -> dict[str, list[Level]]:
    held = {}
    for name, levels in given.items():
        variable = table.variable(name)
        several = pd.api.types.is_list_like(levels) and not (
            isinstance(levels, tuple) and levels in variable.levels
        )
        held[variable.name] = [
            variable.levels[variable.index(level)] for level in (levels if several else [levels])
        ]
    return held


def _unheld(variables: Sequence[Variable], held_out: Mapping[str, Sequence[Level]]) -> Array:
    free = np.ones([len(variable) for variable in variables], bool)
    for axis, variable in enumerate(variables):
        for level in held_out.get(variable.name, ()):
            free.swapaxes(0, axis)[variable.index(level)] = False
    return free.ravel()


def _matrix(table: Table, down: Sequence[str], across: Sequence[str]) -> Array:
    margin = table.margin(*down, *across)
    return margin.counts.reshape(math.prod(margin.shape[: len(down)]), -1).astype(float)


def _require_size(shape: tuple[int, ...], down: Sequence[str], across: Sequence[str]) -> None:
    seen = f"{counted(shape[0], 'row')} of {':'.join(down)}"
    seen += f" and {counted(shape[1], 'column')} of {':'.join(across)}"
    if min(shape) < 2:
        raise ValueError(
            f"A correspondence analysis needs cases in two rows and two columns, besides any supplementary "
            f"ones. There are cases in {seen}."
        )
    if min(shape) > limits.CORRESPONDENCE_LEVELS:
        raise ValueError(
            f"There are {seen}, and one side must have at most {limits.CORRESPONDENCE_LEVELS:,}. "
            "Stack fewer variables, or merge levels with .collapse()."
        )


def _cloud(
    variables: tuple[Variable, ...], counts: Array, active: Array, masses: Array, standard: Array
) -> Cloud:
    """The rows of `counts` as points, given the masses and standard coordinates of its columns."""
    totals = counts.sum(axis=1)
    keys = np.flatnonzero(totals)
    own_masses = np.where(active, ratio(totals, totals[active].sum()), np.nan)
    return Cloud(variables, keys, own_masses[keys], *project(counts[keys], masses, standard))
