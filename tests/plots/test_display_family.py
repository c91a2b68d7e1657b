import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crosstile as ct
from crosstile.drawing.marks import Paths
from crosstile.stats.loglinear.terms import brackets, read_terms, with_pair_toggled
from tests.plots.test_displays import DISPLAYS, assert_proportional
from tests.support import assert_readable, long_labelled_table, make_table, skewed_table, tables, words


@given(tables(), st.sampled_from(DISPLAYS))
def test_degenerate_tables_are_drawn_readably(table, display):
    assert_readable(display(table))


@given(tables(least=2, most=3), st.sampled_from([ct.mosaic, ct.tile, ct.doubledecker, ct.bars]))
def test_panels_share_one_scale(table, display):
    figure = display(table, by="A")
    assert_proportional(figure.cells)
    assert_readable(figure)


def test_free_scales_fill_each_panel():
    cells = ct.mosaic(ct.datasets.titanic(), by="Age", scale="free").cells
    areas = (cells.width * cells.height).groupby(cells.Age, observed=True).sum()
    assert areas["Child"] == pytest.approx(areas["Adult"])


def test_panels_are_fitted_within_each_stratum():
    table = ct.datasets.ucb_admissions()
    figure = ct.mosaic(table, by="Dept")
    in_a = figure.cells.query("Dept == 'A'").expected
    np.testing.assert_allclose(in_a, np.ravel(ct.loglinear(table.select(Dept="A")).expected))
    assert "G² = 21.74, df = 6" in words(figure)


@pytest.mark.parametrize("display", DISPLAYS)
def test_thirty_panels_and_long_labels_are_readable(display):
    for figure in (
        display(skewed_table(3, 2, 6, 5, mean=3), by=["C", "D"]),
        display(long_labelled_table(5, 3, 2), by="Answer to the long question number 1"),
    ):
        assert_readable(figure)
        assert figure.picture.width <= 930


def test_too_many_panels():
    with pytest.raises(ValueError, match="101 panels"):
        ct.mosaic(make_table(np.ones((2, 101))), by="B")


def test_sieve_has_expected_areas_and_a_box_per_case():
    figure = ct.sieve(make_table([[36, 4], [4, 36]]), width=500, height=440, values=False)
    assert_proportional(figure.cells, "expected")
    upright, flat = [mark for mark in figure.picture.marks if isinstance(mark, Paths)][:2]
    assert len(upright) == len(flat) == 5 + 1 + 1 + 5


def test_association_bars_have_the_area_of_the_difference():
    cells = ct.association_plot(ct.datasets.hair_eye()).cells
    assert_proportional(cells.assign(gap=(cells.observed - cells.expected).abs()), "gap")


def test_doubledecker_heights_are_shares_of_the_outcome():
    cells = ct.doubledecker(ct.datasets.ucb_admissions().margin("Gender", "Admit"), height=100).cells
    assert cells.height[::2].round(3).tolist() == [44.519, 30.354]


def test_spine_names_the_shape_it_needs():
    with pytest.raises(ValueError, match=r"2 variables.*t\.margin"):
        ct.spine(ct.datasets.titanic())


@pytest.mark.parametrize("table", [ct.datasets.titanic(), long_labelled_table(5, 3, 2), make_table([[1, 0]])])
def test_mosaic_matrix_and_graph_are_readable(table):
    assert_readable(ct.mosaic_matrix(table))
    assert_readable(ct.association_graph(ct.loglinear(table, "markov")))


def test_graph_joins_the_pairs_in_a_term():
    figure = ct.association_graph(ct.loglinear(ct.datasets.titanic(), "[Class Sex Age][Survived Sex]"))
    assert len(next(mark for mark in figure.picture.marks if isinstance(mark, Paths))) == 4


@pytest.mark.parametrize(
    ("before", "after"), [("[A][B][C]", "[C][A B]"), ("[A B C]", "[A C][B C]"), ("[A B][C]", "[A][B][C]")]
)
def test_toggling_a_pair(before, after):
    assert brackets(with_pair_toggled(read_terms(before, "ABC"), "A", "B")) == after
