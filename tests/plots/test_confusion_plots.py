import numpy as np
import pytest

import crosstile as ct
from benchmarks.slice_simulation import search
from crosstile.plots.confusion import KINDS
from crosstile.plots.interval_rows import row_name
from crosstile.reports.confusion_blocks import figures_grid
from tests.stats.test_confusion import credit
from tests.support import LONG, assert_readable, words


@pytest.mark.parametrize("by", [True, False])
@pytest.mark.parametrize("kind", [*KINDS, "precision", "mcc"])
def test_every_kind_is_readable_and_states_missing_values(kind, by):
    table = credit(by="chk").table
    figure = credit(ct.Table(table.counts, table.levels, missing=3), by="chk").plot(kind, by=by)
    assert_readable(figure)
    assert "3 cases" in words(figure) and ("A14" in words(figure)) == by


def test_long_labels_and_two_features():
    random = np.random.default_rng(0)
    actual, predicted = random.choice(LONG[:3], (2, 900))
    by = {"answer": random.choice(LONG, 900), "<b>x</b>": random.random(900)}
    result = ct.confusion(actual, predicted, by=by, positive=LONG[0])
    for figure in result.plot(), result.plot("odds_ratios"), result.plot("tile", by=False):
        assert_readable(figure)
    assert "<b>" not in result._repr_html_()
    assert_readable(ct.error_slices(actual, predicted, by).plot(width=400))


def test_the_agreement_plot_needs_an_order_and_gives_weighted_kappa():
    table = ct.datasets.ms_patients()
    assert "Weighted kappa 0.59" in words(ct.confusion(*table.names[:2], data=table).plot("agreement"))
    with pytest.raises(ValueError, match="order="):
        ct.confusion(list("abc"), list("abb")).plot("agreement")


def test_slices_plot():
    figure = search(0, 3_000, 0.1, 0.4).plot()
    assert_readable(figure)
    assert "adjusted p < 0.05" in words(figure)


def test_figures_light_their_cells_and_name_them():
    assert figures_grid(credit(), ["sensitivity", "accuracy"]).lights == [
        [{"rating": "bad"}],
        [{"rating": "bad", "predicted": "bad"}, {"rating": "good", "predicted": "good"}],
    ]
    assert "TP / (TP + FN)" in credit()._repr_html_()


def test_a_slice_of_long_names_keeps_its_comparisons():
    first, second = np.divmod(np.arange(1600), 40)
    features = {"mean radius of the nuclei": first, "worst perimeter of the nuclei": second}
    wrong = (first >= 20) & (second >= 20)
    figure = ct.error_slices(np.zeros(1600, bool), wrong, features).plot(top=1)
    assert words(figure).count("> 19") == 2
    assert_readable(figure)


def test_a_long_slice_name_keeps_its_whole_range():
    assert " in (100, 115] and " in row_name([f"{LONG[0]} in (100, 115]", f"{LONG[1]} > 4"], " and ", 30)


@pytest.mark.parametrize(("by", "pictures"), [(None, 1), ("chk", 2)])
def test_two_classes_have_their_tiles_under_the_matrix(by, pictures):
    html = credit(by=by)._repr_html_()
    assert html.index("<img") < html.index("Made of") and html.count("<img") == pictures
