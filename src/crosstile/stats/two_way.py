"""Tables read as two compared variables within strata."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import Names, name_list
from crosstile.phrasing import counted, listing
from crosstile.stats.shapes import require_table
from crosstile.tables.cells import Cells
from crosstile.tables.table import Table
from crosstile.tables.variable import Variable

By = Names | None


def apart_from(table: Table, by: By) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The variables that `by` does not name, and those that it does."""
    strata = name_list(by)
    return table.pivot(*strata).names[len(strata) :], strata


def compared_first(table: object, method: str, by: By = None) -> Table:
    """The table with the two compared variables first. The strata are `by`, or else all but the first two."""
    table = require_table(table, method, least=2)
    if by is None:
        return table
    compared, strata = apart_from(table, by)
    if len(compared) != 2:
        kept = ", ".join(map(repr, [*compared[:2], *strata]))
        fix = f"Add some to by=, or sum over them with t.margin({kept})."
        raise ValueError(
            f"{method} compares two variables, but by= leaves {counted(len(compared), 'variable')}"
            + (f": {listing(compared)}. {fix}" if len(compared) > 2 else ". Name fewer in by=.")
        )
    return table.pivot(*compared, *strata)


def named_strata(table: Table, by: object) -> tuple[str, ...]:
    """The strata if the caller asked for them with `by`, in which case plots get a panel for each."""
    return () if by is None else table.names[2:]


def layers(table: Table) -> Array:
    """The counts with the strata on the leading axes and the compared variables last."""
    return np.moveaxis(table.counts, (0, 1), (-2, -1))


def pooled(table: Table) -> Table:
    """The compared variables, summed over the strata."""
    return table.margin(*table.names[:2])


def frame_by(variables: Sequence[Variable], **columns: Array) -> pd.DataFrame:
    """A row for each combination of levels, which are the index. Without variables, one row named "All"."""
    if not variables:
        return pd.DataFrame({name: np.ravel(values) for name, values in columns.items()}, ["All"])
    frame = Cells(np.zeros([len(v) for v in variables]), variables, "").to_frame(**columns)
    return frame.set_index(list(frame.columns[: len(variables)]))
