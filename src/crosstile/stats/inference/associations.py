"""Every pair of categorical columns, ranked by the strength of their association."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array, ratio
from crosstile.phrasing import counted, listing
from crosstile.progress import progress
from crosstile.stats.hypothesis import chi_squared_test
from crosstile.stats.loglinear.design import margin
from crosstile.tables.counting import read_request
from crosstile.tables.encoding import distinct, encode
from crosstile.tables.frames import Column, Frame, is_numeric
from crosstile.tables.levels import has_own_order, is_missing, plain
from crosstile.tables.table import Table
from crosstile.tables.variable import require_distinct
from crosstile.tables.weights import read_weights, refuse_unused_counts, weights_name
from crosstile.views import Result, View

MOST_NUMBERS = 20
"""A column of numbers or dates with more distinct values than this is taken as continuous."""
MOST_LEVELS = 1000

_GLANCE = 2000
ONE_VALUE = "fewer than two values"
_FIGURES = ["corrected_v", "cramers_v", "statistic", "df", "pvalue", "cases", "missing", "sparse"]


class Associations(Result):
    """`pairs` has a row per pair, the strongest first. `skipped` says why each other column was left out."""

    names: tuple[str, ...]
    pairs: pd.DataFrame
    skipped: dict[str, str]
    notes: tuple[str, ...]

    _report = View("reports.association:report_associations")
    plot = View("plots.rankings:plot_associations")

    @property
    def matrix(self) -> pd.DataFrame:
        """The corrected V of each pair, as a square frame."""
        upper = self.pairs.pivot(index="first", columns="second", values="corrected_v")
        upper = upper.reindex(index=list(self.names), columns=list(self.names)).rename_axis(None)
        return upper.fillna(upper.T).mask(np.eye(len(upper), dtype=bool), 1.0).rename_axis(columns=None)

    @property
    def missing_note(self) -> str:
        if not (most := float(self.pairs["missing"].max())):
            return ""
        varies = "up to " * bool(self.pairs["missing"].min() < most)
        return f"Left out for missing values: {varies}{counted(most, 'case')} in each pair."

    def to_frame(self) -> pd.DataFrame:
        return self.pairs.copy()


class _Pair(NamedTuple):
    """The occupied cells of a two-way table."""

    rows: Array
    columns: Array
    counts: Array
    missing: float


def associations(data: Any, *names: str, weights: Any = None, missing: str = "drop") -> Associations:
    """Rank all pairs of a frame's categorical columns, or of a Table's variables, by their association.

    Pairs are counted one at a time, so the full table is never built. They are ranked by Cramér's V
    with Bergsma's (2013) correction, which takes out what many levels would give by chance.

    Without `names`, columns that look continuous or like identifiers are skipped, and the report
    lists them. Named columns are always used. `weights` and `missing` are as in `ct.table`, except
    that a missing value drops a row only from the pairs that it touches.

    >>> import crosstile as ct
    >>> result = ct.associations(ct.datasets.arthritis())
    >>> result.pairs.loc[0, ["first", "second"]].tolist(), list(result.skipped)
    (['Treatment', 'Improved'], ['Age'])
    """
    names = read_request(names, weights, missing, None).names
    require_distinct(names, "the names")
    skipped: dict[str, str] = {}
    if isinstance(data, Table):
        if weights is not None:
            raise ValueError("A Table is counts already, so it takes no weights. Leave out weights=.")
        table = data.margin(*names or data.names)
        skipped = {name: ONE_VALUE for name in table.names if np.count_nonzero(table.margin(name)) < 2}
        kept = [name for name in table.names if name not in skipped]
        counts: Iterator[_Pair] = (
            _occupied(margin(table.counts, axes).squeeze(), table.missing)
            for axes in combinations(map(table.axis, kept), 2)
        )
        notes = tuple(note for note in table.notes if note != table.missing_note)
    else:
        frame = Frame(data)
        offered = names or [name for name in frame.names if name != weights_name(weights)]
        if weights is None:
            refuse_unused_counts(n for n in frame.names if n not in names and is_numeric(frame[n]))
        codes = {}
        for name in progress(offered, "Reading columns"):
            if reason := _why_skip(frame[name], bool(names), missing):
                skipped[name] = reason
            else:
                codes[name] = encode(frame[name], name, missing=missing).codes
        kept, counts, notes = list(codes), _counted(list(codes.values()), read_weights(frame, weights)), ()
    if len(kept) < 2:
        reasons = listing(f"{name!r} ({reason})" for name, reason in skipped.items())
        raise ValueError(
            f"associations needs at least 2 categorical columns, and found {len(kept)}. "
            + (f"It skipped {reasons}. Name the columns to use, or bin them first." if skipped else "")
        )
    if len(kept) > limits.ASSOCIATED_COLUMNS:
        raise ValueError(
            f"There are {len(kept):,} categorical columns, and associations takes at most "
            f"{limits.ASSOCIATED_COLUMNS:,}, as it counts every pair. Name the ones to compare."
        )
    figures = [_figures(pair) for pair in progress(counts, "Counting pairs", math.comb(len(kept), 2))]
    pairs = pd.DataFrame(combinations(kept, 2), columns=["first", "second"])
    pairs = pairs.join(pd.DataFrame(figures, columns=_FIGURES))
    pairs.insert(7, "adjusted_pvalue", _holm(pairs["pvalue"].to_numpy()))
    ranked = pairs.sort_values(["corrected_v", "pvalue"], ascending=[False, True], ignore_index=True)
    return Associations(tuple(kept), ranked, skipped, notes)


def _why_skip(column: Column, named: bool, missing: str) -> str:
    """Why a column is not taken as categorical; empty if it is."""
    numeric = is_numeric(column)
    continuous = f"continuous, with more than {MOST_NUMBERS} values"
    if numeric and not named and len(distinct(column[:_GLANCE]).values) > MOST_NUMBERS + 2:
        return continuous  # Known without hashing every row.
    try:
        found = distinct(column)
    except (TypeError, NotImplementedError):
        if named:
            return ""
        return "not plain values"
    sizes = np.bincount(found.codes[found.codes >= 0], minlength=len(found.values))
    if not named and np.count_nonzero(sizes) > MOST_LEVELS:
        return f"like an identifier, with {np.count_nonzero(sizes):,} values"
    used = [(plain(value), size) for value, size in zip(found.values, sizes, strict=True) if size]
    levels = [value for value, _ in used if not is_missing(value)]
    rows = sum(size for value, size in used if not is_missing(value))
    if len(levels) + (missing == "level" and rows < len(column)) < 2:
        return ONE_VALUE
    if named:
        return ""
    if len(levels) > MOST_NUMBERS and not found.declared and has_own_order(tuple(levels)):
        return continuous
    if len(levels) == rows > 2 or len(levels) > max(rows / 2, MOST_NUMBERS):
        return f"like an identifier, with {len(levels):,} values"
    return ""


def _counted(codes: list[Array], weights: Array | None) -> Iterator[_Pair]:
    # Position 0 stands for a missing value, so that no pair needs a mask.
    sizes = [int(column.max(initial=0)) + 2 for column in codes]
    for i, j in combinations(range(len(codes)), 2):
        size = sizes[i] * sizes[j]
        cells = codes[i].astype(np.min_scalar_type(-size - 1))
        cells *= sizes[j]
        cells += codes[j]
        cells += sizes[j] + 1
        if size <= max(len(cells), 10_000):
            counts = np.bincount(cells, weights, size).reshape(sizes[i], sizes[j])
            yield _occupied(counts[1:, 1:], counts[0].sum() + counts[1:, 0].sum())
        else:
            position, occupied = pd.factorize(cells)
            counts, (rows, columns) = np.bincount(position, weights), np.divmod(occupied, sizes[j])
            known = (rows > 0) & (columns > 0) & (counts > 0)
            yield _Pair(rows[known], columns[known], counts[known], counts[~known].sum())


def _occupied(counts: Array, missing: float) -> _Pair:
    rows, columns = np.nonzero(counts)
    return _Pair(rows, columns, counts[rows, columns], missing)


def _figures(pair: _Pair) -> tuple[Any, ...]:
    """A pair's `_FIGURES`, from its occupied cells alone."""
    counts, n = pair.counts, pair.counts.sum()
    rows, columns = np.bincount(pair.rows, counts), np.bincount(pair.columns, counts)
    r, c = np.count_nonzero(rows), np.count_nonzero(columns)
    if min(r, c) < 2:
        return math.nan, math.nan, math.nan, 0, math.nan, n, pair.missing, False
    phi2 = max((counts / rows[pair.rows] * counts / columns[pair.columns]).sum() - 1, 0)
    test = chi_squared_test("Pearson", n * phi2, int((r - 1) * (c - 1)))
    corrected = math.nan
    if n > max(r, c):
        side = min(k - (k - 1) ** 2 / (n - 1) for k in (r, c))
        corrected = math.sqrt(min(max(phi2 - (r - 1) * (c - 1) / (n - 1), 0) / (side - 1), 1))
    rows, columns = rows[rows > 0], np.sort(columns[columns > 0])
    small = np.searchsorted(columns, ratio(5 * n, rows)).sum()
    sparse = bool(rows.min() * columns[0] < n or small > 0.2 * r * c)
    plain_v = math.sqrt(min(phi2 / (min(r, c) - 1), 1))
    return corrected, plain_v, test.statistic, test.df, test.pvalue, n, pair.missing, sparse


def _holm(pvalues: Array) -> Array:
    """Holm's adjustment for having made every one of the tests that are defined."""
    order = np.argsort(pvalues)
    remaining = np.count_nonzero(~np.isnan(pvalues)) - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(pvalues[order] * remaining), 1)
    return adjusted
