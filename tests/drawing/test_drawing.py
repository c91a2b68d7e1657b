from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosstile.drawing import theme
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.labels import spread
from crosstile.drawing.scales import Linear, round_ticks
from crosstile.drawing.text import width_of, wrap


@given(st.lists(st.tuples(st.floats(0, 300), st.floats(1, 40)), min_size=1, max_size=7))
def test_spread_boxes_lie_apart_and_inside(boxes):
    centres, sizes = np.array(sorted(boxes)).T
    at = spread(centres, sizes, 300)
    edges = np.column_stack([at - sizes / 2, at + sizes / 2]).ravel()
    assert (np.diff([0, *edges, 300]) > -1e-9).all()


def test_spread_leaves_alone_what_fits():
    assert spread(np.array([20.0, 80]), np.array([10.0, 10]), 100).tolist() == [20, 80]


@given(st.text(), st.integers(20, 200), st.integers(1, 3))
def test_wrapped_text_fits(text, width, most):
    lines = wrap(text, width, most)
    assert len(lines) <= most and all(width_of(line) <= width for line in lines)


def test_wrapping_loses_nothing_where_there_is_room():
    assert wrap("Very long_name 20-24 日本語", 60, 9) == ("Very", "long_", "name", "20-24 日", "本語")


def test_text_contrasts_with_every_fill_in_both_themes():
    fills = [*theme.POSITIVE, *theme.NEGATIVE, *theme.CATEGORIES, theme.NEUTRAL, theme.PAPER]
    for fill, swap in product(fills, [{}, theme.DARK]):
        low, high = sorted(theme.luminance(swap.get(c, c)) for c in (fill, theme.text_on(fill)))
        assert (high + 0.05) / (low + 0.05) >= 4.5


def test_ticks_are_round():
    assert list(round_ticks(-0.12, 0.33, 5).values()) == ["−0.1", "0.0", "0.1", "0.2", "0.3"]
    assert list(round_ticks(0, 2, 10, whole=True)) == [0, 1, 2]


def test_equal_axes_have_one_scale():
    axes = Axes(Size(500, 200), Linear("x", 0, 1), Linear("y", 0, 7), equal=True)
    assert axes.x(1) - axes.x(0) == pytest.approx(axes.y(0) - axes.y(1))
