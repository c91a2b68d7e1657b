import numpy as np
import pytest

import crosstile as ct
from crosstile.drawing.marks import Paths, Points
from crosstile.drawing.theme import category
from tests.support import HOSTILE, assert_readable, long_labelled_table, make_table, skewed_table, words

HAIR_EYE = ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye")
RESULTS = {
    "simple": HAIR_EYE,
    "stacked": ct.ca(ct.datasets.tv()),
    "multiple": ct.mca(ct.datasets.titanic(), supplementary="Survived"),
    "joint": ct.mca(ct.datasets.titanic(), kind="joint", max_cycles=50),
    "one dimension": ct.ca(ct.datasets.titanic(), columns="Survived"),
    "long": ct.mca(long_labelled_table(5, 4, 3)),
    "crowded": ct.ca(skewed_table(300, 12)),
    "independent": ct.ca(make_table(np.ones((3, 3)))),
}


def dots(figure):
    return [mark for mark in figure.picture.marks if isinstance(mark, Points) and mark.link]


def strokes(figure, position):
    paths = (mark for mark in figure.picture.marks if isinstance(mark, Paths))
    return [mark.lengths.tolist() for mark in paths if mark.paint.stroke == category(position)]


@pytest.mark.parametrize("width", [300, 720])
@pytest.mark.parametrize("name", RESULTS)
def test_is_readable(name, width):
    figure = RESULTS[name].plot(width=width, title="A map")
    assert_readable(figure)
    assert figure.picture.width <= width + 1


def test_both_axes_have_one_scale_and_their_shares():
    figure = HAIR_EYE.plot(height=200)
    hair = dots(figure)[0]
    across, up = np.ptp(HAIR_EYE.rows.to_numpy()[:, :2], axis=0)
    assert np.ptp(hair.x) / across == pytest.approx(np.ptp(hair.y) / up)
    assert "Dimension 1 (89.4%)" in words(figure) and "Dimension 2 (9.5%)" in words(figure)


def test_each_variable_has_its_own_look():
    frame = dict(enumerate(np.random.default_rng(0).integers(2, size=(30, 200))))
    assert len({(mark.shape, mark.paint.palette[0]) for mark in dots(ct.mca(frame).plot())}) == 30


def test_lines_follow_ordered_levels_and_rays_replace_them():
    tv = RESULTS["stacked"]
    assert strokes(tv.plot(), 0) == [[5] * 11] and strokes(tv.plot(lines="Time"), 0) == [[11] * 5]
    assert strokes(tv.plot(rays=True), 1) == [[2] * 3]
    guessed = ct.ca(ct.table(ct.datasets.hair_eye().to_cases().astype(str), "Hair", "Eye"))
    assert strokes(guessed.plot(), 0) == []


def test_what_is_left_out_is_said():
    assert "no room for" in words(RESULTS["crowded"].plot())
    result = ct.ca(ct.Table([[5, 1], [2, 7]], {HOSTILE: ["a", HOSTILE], "B": [1, 2]}, missing=3))
    for figure in (result.plot(), result.scree(title=HOSTILE)):
        assert "missing values: 3 cases" in words(figure) and HOSTILE in words(figure)
    assert "<b onclick" not in result._repr_html_()


def test_scree_shows_the_shares():
    assert "89.4% 9.5% 1.1%" in words(HAIR_EYE.scree())


@pytest.mark.parametrize("options", [{"axes": (1, 4)}, {"axes": (0, 1)}, {"axes": (2, 2)}, {"rays": "Sex"}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=r"axis|axes|Unknown variable"):
        HAIR_EYE.plot(**options)


def test_the_map_explains_its_lines_and_its_absent_points():
    assert "Lines join the levels of Hair and Eye in order." in words(HAIR_EYE.plot())
    assert "Lines join" not in HAIR_EYE.plot(lines=False).to_svg()
    assert "no cases: Crew:Male:Child" in RESULTS["one dimension"].plot().to_svg()
