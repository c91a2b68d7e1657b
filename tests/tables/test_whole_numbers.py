import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import crosstile as ct


@pytest.mark.parametrize("column", [pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize(
    "values", [[True, False], [-300, -297, -200], [2**62, 2**62 + 5], [1, 2, 900], [1, None, 3]]
)
def test_long_columns_of_whole_numbers_keep_a_late_rare_level(column, values):
    rows = [values[0], values[-1]] * 15_000 + values
    table = ct.table(column(rows))
    present = sorted(value for value in values if value is not None)
    assert table.variables[0].labels == tuple(map(str, present)) and table.missing == values.count(None)
    assert np.array_equal(table, [rows.count(value) for value in present])
