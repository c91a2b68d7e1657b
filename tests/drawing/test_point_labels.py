import numpy as np
import pytest

from crosstile.drawing.figure import Figure
from crosstile.drawing.point_labels import point_labels
from crosstile.drawing.scene import Scene
from tests.support import LONG, assert_readable, text_boxes


@pytest.mark.parametrize("n", [0, 1, 20, 200, 5000])
def test_labels_touch_no_label_and_no_point(n):
    x, y = np.random.default_rng(n).normal([[300], [200]], 70, (2, n))
    placed = point_labels(x, y, [f"{i} {LONG[i % 5]}"[: 3 + i % 40] for i in range(n)], 600, 400)
    figure = Figure(Scene(600, 400, placed.marks), "")
    assert_readable(figure)
    for _, *box in text_boxes(figure):
        left, top, right, bottom = np.array(box) - 6
        assert not ((x > left - 5) & (x < right + 5) & (y > top - 5) & (y < bottom + 5)).any()
    assert bool(placed.note) == (n >= 200)


def test_points_in_one_place_get_leader_lines_and_the_important_ones_win():
    placed = point_labels([150] * 40, [100] * 40, ["a label"] * 40, 300, 200, importance=range(40))
    assert len(placed.marks[0]) > 0 and 6 <= len(placed.shown) < 40
    assert placed.shown[0] == 39 and placed.omitted == 40 - len(placed.shown)


def test_blank_labels_and_undefined_points_are_not_counted():
    placed = point_labels([10, np.nan, 80], [10, 10, 30], ["", "b", "c"], 200, 100)
    assert placed.shown.tolist() == [2] and not placed.omitted


@pytest.mark.parametrize("seed", range(5))
def test_leader_lines_pass_through_no_other_point(seed):
    spots = np.random.default_rng(seed).normal([[150], [120]], 25, (2, 25))
    leaders = point_labels(*spots, ["a label"] * 25, 300, 240).marks[0]
    start, end = np.array([leaders.x, leaders.y]).reshape(2, -1, 2).transpose(2, 0, 1)
    along = start[..., None] + (end - start)[..., None] * np.linspace(0.2, 1, 50)
    assert len(leaders) > 0
    assert np.hypot(*(along[..., None] - spots[:, None, None])).min() > 1.5
