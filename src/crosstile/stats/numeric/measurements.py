"""Numeric columns of a frame as one matrix, with each row's class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from crosstile import limits
from crosstile.arrays import Array
from crosstile.checks import Names, name_list
from crosstile.phrasing import counted, listing
from crosstile.stats.numeric.samples import Grouped, rows_by_code
from crosstile.tables.encoding import encode, recode
from crosstile.tables.frames import Frame, is_numeric
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable, require_distinct

Features = Names | None

_LEAST_EIGENVALUE = 1e-10


@dataclass(frozen=True, eq=False)
class Measurements:
    """`values` has a row per case and a column per name. `codes` are positions in `classes`, or -1.

    >>> frame = {"length": [4, 6, None], "sex": ["f", "m", "m"], "place": ["here"] * 3}
    >>> cases = Measurements.read(frame, None, "sex").complete()
    >>> cases.values.tolist(), cases.skipped, cases.missing
    ([[4.0], [6.0]], ('place',), 1)
    """

    names: tuple[str, ...]
    values: Array
    codes: Array
    classes: Variable
    index: "pd.Index[Any]"
    skipped: tuple[str, ...] = ()
    """Columns that were passed over, as they hold no numbers."""
    missing: int = 0
    gaps: tuple[str, ...] = ()
    """The columns whose gaps cost the `missing` rows."""

    @classmethod
    def read(cls, data: Any, features: Features, by: str | None = None, besides: str | None = None) -> Self:
        """A copy of the `features`, by default of every numeric column but `by` and `besides`."""
        if isinstance(data, Table):
            raise TypeError("This needs a frame with a row per case. Use table.to_cases() for one.")
        if not isinstance(by, str | int | None):
            raise TypeError(f"Give the classes as the name of a column, not as a {type(by).__name__}.")
        frame = Frame(data)
        if not len(frame):
            raise ValueError("There are no rows. Give at least one.")
        codes, classes = np.zeros(len(frame), np.int8), Variable("", ("All",))
        if by is not None:
            codes, classes = encode(frame[by], str(by))
        others = [name for name in frame.names if name != besides and (by is None or name != str(by))]
        if features is None:
            names = tuple(name for name in others if is_numeric(frame[name]))
        else:
            names = name_list(features)
        _require_features(names, others, by)
        values = np.array([frame.numbers(name) for name in names], dtype=float).T
        index = data.index if isinstance(data, pd.DataFrame) else pd.RangeIndex(len(frame))
        skipped = tuple(name for name in others if name not in names) if features is None else ()
        return cls(names, values, codes.astype(np.intp), classes, index, skipped)

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Array) -> Self:
        return replace(self, values=self.values[rows], codes=self.codes[rows], index=self.index[rows])

    def complete(self, keep_classes: bool = False) -> Self:
        """The rows that have a class and a finite value in every column, and the classes that they have."""
        finite, classed = np.isfinite(self.values), self.codes >= 0
        kept = finite.all(axis=1) & classed
        whole = np.append(finite.all(axis=0), classed.all())
        gaps = tuple(name for name, ok in zip((*self.names, self.classes.name), whole, strict=True) if not ok)
        if not kept.any():
            raise ValueError(
                f"Every row has a missing or infinite value in {listing(map(repr, gaps), 'or')}. "
                "Leave out the columns with most gaps, or fill them in."
            )
        cases = self if kept.all() else self.take(kept)
        used = np.bincount(cases.codes, minlength=len(self.classes)) >= (0 if keep_classes else 1)
        levels = tuple(level for level, seen in zip(self.classes.levels, used, strict=True) if seen)
        codes = recode(cases.codes, (used.cumsum() - 1).tolist()).astype(np.intp)
        classes = replace(self.classes, levels=levels)
        return replace(cases, codes=codes, classes=classes, missing=int((~kept).sum()), gaps=gaps)

    def grouped(self, column: int, weights: Array | None = None) -> Grouped:
        return Grouped.of(self.names[column], self.values[:, column], self.codes, self.classes, weights)

    def members(self) -> list[Array]:
        """The positions of each class's rows."""
        return rows_by_code(self.codes, len(self.classes))[1:]

    @property
    def notes(self) -> tuple[str, ...]:
        lost = f"Left out {counted(self.missing, 'row')} with a missing or infinite value in"
        remarks = (
            f"{lost} {listing(self.gaps, 'or', 8)}." if self.missing else "",
            f"Not numeric, so left out: {listing(self.skipped, most=8)}." if self.skipped else "",
        )
        return tuple(filter(None, remarks))


def _require_features(names: Sequence[str], others: Sequence[str], by: str | None) -> None:
    if not names:
        raise ValueError(
            f"Give at least one numeric column. There are {listing(map(repr, others)) or 'none'}."
        )
    if by is not None and str(by) in names:
        raise ValueError(f"{by!r} gives the classes, so it cannot be a feature too.")
    require_distinct(names, "the features")
    if len(names) > limits.FEATURES:
        raise ValueError(
            f"There are {len(names):,} features, and the most is {limits.FEATURES:,}. Name fewer."
        )


def centred(values: Array) -> Array:
    """Each column less its mean. Starting from the first row leaves exact zeros in a constant column."""
    shifted: Array = values - values[0]
    shifted -= shifted.mean(axis=0)
    return shifted


def inverse_root(correlation: Array) -> tuple[Array, Array]:
    """A matrix A for which AA' is the (pseudo-)inverse, and which columns the others determine exactly."""
    sizes, directions = np.linalg.eigh(correlation)
    flat = sizes < _LEAST_EIGENVALUE
    return directions[:, ~flat] / np.sqrt(sizes[~flat]), np.square(directions[:, flat]).sum(axis=1) > 1e-8
