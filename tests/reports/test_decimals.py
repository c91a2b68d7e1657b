import numpy as np
import pytest

from crosstile.reports.decimals import column_writer


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([2.038, 1.96, 0], ["2.038", "1.960", "0.000"]),
        ([52100, -30.4], ["52,100", "−30"]),
        ([0.5, np.nan], ["0.5000", "undefined"]),
        ([1234.5, 2e-9], ["1,234", "2e−09"]),
        ([0, np.inf], ["0", "∞"]),
    ],
)
def test_a_column_shares_its_decimals_unless_that_would_hide_a_value(values, written):
    assert list(map(column_writer(values), values)) == written
