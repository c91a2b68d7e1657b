"""ct.table: from data of any kind to a Table."""

from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from crosstile.checks import require_choice, spread_names
from crosstile.tables.binning import Bins, read_bins
from crosstile.tables.doubts import total_row_notes, unused_counts_notes
from crosstile.tables.encoding import MISSING_RULES
from crosstile.tables.engines import count_in_engine
from crosstile.tables.frames import Frame, is_lazy, require_same_index
from crosstile.tables.layout import holds_counts, is_wide
from crosstile.tables.memory import read_frame
from crosstile.tables.rebuilding import noted
from crosstile.tables.request import Request
from crosstile.tables.table import Table
from crosstile.tables.tally import tally
from crosstile.tables.weights import refuse_group_sizes, weights_name
from crosstile.tables.wide import count_series, count_sheet

_FEW_GROUPS = 1_000


def table(
    data: Any,
    *names: str | int,
    weights: Any = None,
    missing: str = "drop",
    bins: Mapping[str, Bins] | None = None,
    wide: bool | str | None = None,
) -> Table:
    """Count data by the named columns, or by all but the weights.

    Args:
        data: Cases, frequency form or a wide table, in a pandas, Polars or Arrow frame. Also a lazy frame
            (Polars, DuckDB, Dask, PySpark, Ibis), a dict of columns, one column, a Series of counts, or
            a Table.
        weights: A column's name, or an array, with the frequency of each row. False counts each row once
            even if there is a column such as "Freq".
        missing: "drop" leaves out rows with a missing value, and the table says how many. "level" counts
            them under "(missing)".
        bins: For numeric columns, `{name: edges}` or `{name: number of bins of about equal count}`.
        wide: Whether the data are counts laid out by row and column labels. Needed only where that cannot
            be told from the data. Text means True, and names the variable that runs across the top.

    >>> import crosstile as ct
    >>> df = ct.datasets.arthritis()
    >>> ct.table(df, "Treatment", "Improved").counts.tolist()
    [[29, 7, 7], [13, 7, 21]]
    >>> ct.table(df, "Age", bins={"Age": [20, 50, 80]}).counts.tolist()
    [27, 57]
    >>> ct.table(pd.crosstab(df.Sex, df.Treatment, margins=True)).total
    84
    """
    request = read_request(names, weights, missing, bins)
    if request.weighted and (wide or isinstance(data, Table)):
        raise ValueError("These data are counts already, so they take no weights. Leave out weights=.")
    if isinstance(data, Table):
        return _reduced(data, request)
    if is_lazy(data):
        if wide:
            raise ValueError("A wide table must be in memory. Collect the lazy frame first.")
        return count_in_engine(data, request)

    undecided = wide is None and weights is None
    if isinstance(data, pd.Series) and (wide or (undecided and holds_counts(data))):
        return _reduced(count_series(data, missing), request)
    frame = Frame(data)
    if isinstance(data, Mapping):
        require_same_index({repr(name): x.index for name, x in data.items() if isinstance(x, pd.Series)})
    if wide or (undecided and (names or not bins) and is_wide(frame, request.names)):
        return _reduced(
            count_sheet(frame.to_pandas(), missing, wide if isinstance(wide, str) else None), request
        )
    if _groups_faster_itself(frame, request):
        return count_in_engine(frame.native, request)
    counted = tally(*read_frame(frame, request))
    if weights is not None:
        return counted
    refuse_group_sizes(frame, counted.names, counted.counts)
    unused = () if wide is False else unused_counts_notes(frame, request.names)
    return noted(counted, remarks=[*unused, *total_row_notes(frame)])


def read_request(
    names: tuple[Any, ...], weights: Any, missing: str, bins: Mapping[str, Bins] | None
) -> Request:
    require_choice("rule for missing values", missing, MISSING_RULES)
    if not isinstance(bins, Mapping | None):
        raise TypeError(f"bins must say which column to cut, as in bins={{'Age': {bins!r}}}.")
    checked_bins = {str(name): read_bins(str(name), wanted) for name, wanted in (bins or {}).items()}
    return Request(_column_names(names), weights, missing, checked_bins)


def _column_names(names: tuple[Any, ...]) -> tuple[str, ...]:
    names = spread_names(names)
    for name in names:
        if not np.isscalar(name):
            raise TypeError(
                f"After the data come column names, but one is a {type(name).__name__}. "
                "To cross separate columns, pass them as a dict: ct.table({'a': a, 'b': b})."
            )
    return tuple(map(str, names))


def _reduced(counts: Table, request: Request) -> Table:
    return counts.margin(*request.names or counts.names).bin(request.bins)


def _groups_faster_itself(frame: Frame, request: Request) -> bool:
    """Polars groups text faster than its columns can be encoded one at a time, if the groups are few."""
    if not nw.dependencies.is_polars_dataframe(frame.native) or request.bins:
        return False
    schema = nw.from_native(frame.native).schema
    names = request.names or frame.names
    types = [schema.get(name) for name in names]
    by_name = not request.weighted or weights_name(request.weights) is not None
    if not by_name or len(frame) <= 100_000 or all(dtype == nw.Enum for dtype in types):
        return False
    texts = {name for name in names if schema.get(name) == nw.String}
    return not texts or frame.native.head(10_000)[list(texts)].n_unique() <= _FEW_GROUPS
