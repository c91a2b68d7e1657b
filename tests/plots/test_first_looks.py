import numpy as np
import pytest

import crosstile as ct
from crosstile.drawing.marks import ROWS
from crosstile.plots.cases import case_points, overlap_remark, thinned
from crosstile.stats.numeric.measurements import Measurements
from tests.measured import clouds, iris
from tests.support import HOSTILE, LONG, assert_readable, words


def awkward():
    data = clouds(60, 4, 3).assign(flat=1.0).rename(columns={"x0": LONG[0], "x1": LONG[1], "x2": HOSTILE})
    data.loc[0, "x3"] = np.nan
    return data.replace({"g0": LONG[0], "g1": LONG[2]})


@pytest.mark.parametrize("width", [360, 820])
@pytest.mark.parametrize("by", ["group", None])
@pytest.mark.parametrize("plot", [ct.pairs_plot, ct.features_plot])
def test_labels_are_readable_and_gaps_are_stated(plot, by, width):
    figure = plot(awkward(), by=by, width=width)
    assert_readable(figure)
    assert "Left out" in words(figure) and figure.picture.width <= width + 2


@pytest.mark.parametrize("kind", ["density", "histogram", "box"])
def test_each_feature_has_a_panel(kind):
    text = words(ct.features_plot(iris(), by="species", kind=kind))
    assert all(name in text for name in iris().columns)


def test_many_cases_are_thinned_for_drawing_only():
    data = clouds(50_000, 3, 2)
    figure = ct.pairs_plot(data, by="group")
    assert sum(len(mark) for mark in figure.picture.marks if mark.name == ROWS) < 6100
    assert "of 50,000 cases" in words(figure)
    assert f"{abs(data['x0'].corr(data['x1'])):.2f}" in words(figure)


def test_thinning_keeps_outliers_and_rare_classes():
    data = clouds(50_000, 2, 2)
    data.loc[:4, "group"], data.loc[777, "x0"] = "rare", 99
    cases = Measurements.read(data, None, "group")
    assert {0, 1, 2, 3, 4, 777} <= set(thinned(cases.values, cases.codes, 500))


def test_too_many_columns_for_pairs():
    with pytest.raises(ValueError, match="2 to 12 numeric columns, not 13"):
        ct.pairs_plot(clouds(20, 13, 2))


def test_the_correlation_map():
    text = words(ct.correlations(awkward()).plot())
    assert HOSTILE in text and "R² on the rest" in text and "undefined" in text
    assert "40 of 45 columns" in words(ct.correlations(clouds(90, 45, 2)).plot())


def test_a_case_does_not_hide_one_of_another_class():
    x, codes = np.array([1.0, 2, 1, 3]), np.array([0, 0, 1, 1])
    under, *others = case_points(x, x, codes)
    radii = {float(mark.x[0]): mark.radius for mark in others}
    assert radii[1] < under.radius == radii[3]
    assert overlap_remark([under, *others]) and not overlap_remark([under])


def test_the_row_titles_of_a_pairs_plot_are_in_line():
    data = clouds(60, 3, 2).assign(x1=lambda frame: 1000 * frame["x1"])
    titles = [mark for mark in ct.pairs_plot(data).picture.marks if getattr(mark, "upright", False)]
    assert len(titles) == 3 and np.ptp([mark.x[0] for mark in titles]) < 0.01


def test_a_long_group_name_keeps_its_count():
    assert words(ct.box_plot(awkward(), ["x3", "flat"], by="group")).count("(n\u00a0=") == 6
