"""ct.table: from data to a Table."""

from typing import Any

import numpy as np
import pandas as pd

from crosstile.tables.table import Table


def table(data: Any, *names: str, weights: Any = None, missing: str = "drop") -> Table:
    """Count the rows of `data` by the named columns."""
    if isinstance(data, Table):
        return data.margin(*names or data.names)
    columns = {name: pd.Categorical(data[name]) for name in names or data.columns if name != weights}
    shape = [len(column.categories) for column in columns.values()]
    codes = np.array([column.codes for column in columns.values()])
    amounts = np.ones(len(data), int) if weights is None else data[weights].to_numpy()
    known = (codes >= 0).all(axis=0)
    counts = np.zeros(shape, amounts.dtype)
    np.add.at(counts, tuple(codes[:, known]), amounts[known])
    levels = {name: column.categories.tolist() for name, column in columns.items()}
    return Table(counts, levels, missing=amounts[~known].sum().item())
