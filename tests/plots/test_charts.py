import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosstile.plots.charts import Shades


@given(st.lists(st.floats(-1e9, 1e9).map(lambda v: round(v, 9)), min_size=1), st.booleans())
def test_shades_cover_the_values_in_round_steps(values, signed):
    shades = Shades(values, signed=signed)
    slack = shades.step * 1e-5
    assert shades.low - slack <= min(values) and max(values) <= shades.high + slack
    assert f"{shades.step:.3e}"[:5] in ("1.000", "2.000", "5.000")
    assert len(set(shades.colours)) == pytest.approx((shades.high - shades.low) / shades.step, abs=0.01)


def test_signed_shades_change_hue_at_zero():
    shades = Shades([-0.1, 0.26], signed=True)
    assert shades.of(np.array([-0.01, 0.01])) == shades.colours[5:7] and shades.low == -shades.high
