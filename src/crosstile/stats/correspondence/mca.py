"""Multiple correspondence analysis, of a table or of a frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import ratio
from crosstile.checks import Names, checked_whole, name_list, require_choice
from crosstile.phrasing import listing, missing_note
from crosstile.stats.correspondence.burt import Burt, burt_of_cases, burt_of_table
from crosstile.stats.correspondence.clouds import (
    Cloud,
    Correspondence,
    dimension_names,
)
from crosstile.stats.correspondence.decomposition import project
from crosstile.stats.correspondence.mca_kinds import KINDS, solve
from crosstile.stats.correspondence.transforming import features, scores
from crosstile.stats.shapes import require_table
from crosstile.tables import counting
from crosstile.tables.binning import Bins, Edges
from crosstile.tables.frames import Frame, is_lazy
from crosstile.tables.layout import is_wide
from crosstile.tables.memory import read_frame
from crosstile.tables.table import Table
from crosstile.tables.tally import countable, tally
from crosstile.views import View


class MCA(Correspondence):
    """A multiple correspondence analysis. `table` is None for a frame whose full table was never built.

    Joint axes are fitted together, so their `explained` is undefined and `explained_jointly` has their share.
    """

    kind: str
    burt: Burt
    supplementary: tuple[str, ...]
    explained_jointly: float
    converged: bool
    table: Table | None = None
    edges: Mapping[str, Edges] | None = None

    _report = View("reports.correspondence:report_mca")
    explore = View("widgets.mca:MCAExplorer")

    @property
    def active(self) -> tuple[Cloud, ...]:
        return tuple(cloud for cloud in self.clouds if cloud.name not in self.supplementary)

    def transform(
        self, frame: Any, *, dimensions: int | None = None, unseen: str = "average"
    ) -> pd.DataFrame:
        """Each case's coordinates: the mean of the standard coordinates of its levels.

        A level that has no point counts as 0, the average of its variable, or with `unseen="error"` is
        refused. So does a missing value, unless the analysis had a level for those.

        >>> import crosstile as ct
        >>> crew = {"Class": ["Crew"], "Sex": ["Male"], "Age": ["Adult"], "Survived": ["No"]}
        >>> ct.mca(ct.datasets.titanic()).transform(crew, dimensions=1).round(3)
            dim1
        0 -0.653
        """
        kept = self._kept(dimensions)
        source, scale = Frame(frame), np.sqrt(self.inertia[:kept]) * len(self.active)
        total = np.zeros((len(source), kept))
        for cloud in self.active:
            total += scores(
                source, cloud, ratio(cloud.principal[:, :kept], scale, otherwise=0), unseen, self.edges or {}
            )
        return features(source, total, dimension_names(kept))


def mca(
    table: Any,
    *names: str,
    kind: str = "adjusted",
    supplementary: Names | None = None,
    dimensions: int | None = None,
    weights: Any = None,
    missing: str = "drop",
    bins: Mapping[str, Bins] | None = None,
    wide: bool | str | None = None,
    max_cycles: int = 2000,
) -> MCA:
    """Place the levels of several variables as points, on the axes that show most of their pairwise ties.

    Args:
        table: A table, or a frame, which is counted two columns at a time and so may have many.
        names: The variables; by default all but the weights and the supplementary ones.
        kind: "adjusted" rescales the axes to fit the tables between different variables, and "joint" refits
            them to those. "indicator" and "burt" are the plain analyses of those matrices.
        supplementary: Variables to place on the axes without letting them shape the axes.
        dimensions: The most dimensions to keep; by default all. "joint" fits this many, by default 2.
        weights, missing, bins, wide: As for `ct.table`.
        max_cycles: The joint fit gives up after this many rounds, and the result says so.

    The formulas are in Nenadić and Greenacre (2007), Journal of Statistical Software 20(3). The level that
    contributes most to an axis is on its positive side.

    >>> import crosstile as ct
    >>> ct.mca(ct.datasets.titanic()).explained[:2].round(3).tolist()
    [0.768, 0.061]
    """
    require_choice("kind", kind, KINDS)
    if isinstance(supplementary, Mapping):
        raise TypeError("In mca, supplementary names whole variables, as in supplementary=['Survived'].")
    extra = name_list(supplementary)
    request = counting.read_request(names, weights, missing, bins)
    if request.names:
        request = replace(request, names=request.names + tuple(n for n in extra if n not in request.names))

    counts, edges = None, None
    frame = None if isinstance(table, Table | pd.Series) or is_lazy(table) else Frame(table)
    if (
        frame is None
        or wide
        or (wide is None and weights is None and not bins and is_wide(frame, request.names))
    ):
        counts = counting.table(table, *request.names, weights=weights, missing=missing, bins=bins, wide=wide)
    else:
        rows = read_frame(frame, request)
        edges = rows.edges
        if math.prod(len(column.variable) for column in rows.columns) <= limits.PLOT_CELLS:
            counts = tally(*rows)  # Small enough for the explorer to slice and draw.
        else:
            columns, amounts, _, remarks = countable(rows.columns, rows.weights, missing, rows.marks)
            burt = burt_of_cases(columns, amounts)
            read = (missing_note(burt.missing), *remarks)
            burt = replace(
                burt, notes=tuple(filter(None, [*read, *(v.lookalike_note for v in burt.variables)]))
            )
    if counts is not None:
        burt = burt_of_table(
            counts if counts.missing and counts.ndim else require_table(counts, "mca", least=2)
        )
    return replace(analyse(burt, kind, extra, dimensions, max_cycles), table=counts, edges=edges)


def analyse(
    burt: Burt, kind: str, supplementary: Sequence[str], dimensions: int | None, max_cycles: int = 2000
) -> MCA:
    """The analysis of a Burt matrix."""
    for name in supplementary:
        require_choice("variable", name, burt.names)
    wanted = None if dimensions is None else checked_whole("dimensions", dimensions)
    checked_whole("max_cycles", max_cycles)
    totals, spans = burt.counts.diagonal(), burt.spans
    used = {name: span[totals[span] > 0] for name, span in spans.items()}
    constant = [name for name in burt.names if len(used[name]) < 2 and name not in supplementary]
    active = [name for name in burt.names if name not in constant and name not in supplementary]
    _require_variation(burt, active, constant)

    kept = np.concatenate([used[name] for name in active])
    owners = np.repeat(np.arange(len(active)), [len(used[name]) for name in active])
    cases, masses = float(totals[kept].sum()) / len(active), totals[kept] / totals[kept].sum()
    found = solve(burt.counts[np.ix_(kept, kept)], masses, owners, kind, wanted, max_cycles)
    clouds = []
    for variable in burt.variables:
        rows = used[variable.name]
        keys = rows - spans[variable.name][0]
        if variable.name in active:
            mine = owners == active.index(variable.name)
            principal = found.standard[mine] * np.sqrt(found.inertia)
            clouds.append(Cloud((variable,), keys, masses[mine], principal, found.squared_distances[mine]))
        elif variable.name in supplementary:
            principal, distances = project(burt.counts[np.ix_(rows, kept)], masses, found.standard)
            if kind == "indicator":  # There, a level is the average of its cases' standard coordinates.
                principal, distances = (
                    ratio(principal, np.sqrt(found.inertia), otherwise=0),
                    cases / totals[rows] - 1,
                )
            clouds.append(Cloud((variable,), keys, np.full(len(rows), np.nan), principal, distances))

    return MCA(
        tuple(clouds),
        found.inertia,
        ratio(found.inertia, np.nan if kind == "joint" else found.total),
        found.total,
        cases,
        burt.missing,
        (*[f"Left out for having only one level: {listing(constant)}."] * bool(constant), *burt.notes),
        kind,
        burt,
        tuple(supplementary),
        found.explained,
        found.converged,
    )


def _require_variation(burt: Burt, active: Sequence[str], constant: Sequence[str]) -> None:
    if not burt.counts.any():
        advice = " Every row has a missing value: use fewer columns, or pass missing='level'."
        raise ValueError(f"There are no cases, so mca has nothing to work on.{advice * bool(burt.missing)}")
    if len(active) < 2:
        raise ValueError(
            "mca needs two variables that vary, besides any supplementary ones, but has "
            f"{f'only {active[0]!r}' if active else 'none'}."
            + f" All cases have the same level of {listing(map(repr, constant))}."
            * bool(constant)
        )
