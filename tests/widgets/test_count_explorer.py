import pytest
from pytest import approx

import crosstile as ct
from crosstile.drawing.axes import Size
from crosstile.stats.counts.families import FAMILIES
from crosstile.widgets.count_panel import count_variables, distribution_panel
from tests.support import assert_readable, words
from tests.widgets.page import move, panels, shown_text

KICKS = ct.datasets.horse_kicks()


def controls(explorer):
    return {control["name"]: control for control in explorer._frame["controls"]}


def test_a_slider_leaves_the_best_fit_and_the_button_returns():
    w = ct.goodfit(ct.datasets.federalist(), "nbinom").explore()
    best, picture = w.fit.params, panels(w)["rootogram"]
    move(w, "Prob", 0.5)
    assert w.fit.params == {"size": best["size"], "prob": 0.5}
    assert "below that of the best fit" in shown_text(w) and not w.fit.test.draws
    move(w, "Best fit", None)
    assert w.fit.params == best and panels(w)["rootogram"] == picture


@pytest.mark.parametrize("counts", [ct.datasets.federalist(), [2, 3, 3, 4], [0, 0, 0]], ids=range(3))
@pytest.mark.parametrize("family", FAMILIES)
def test_every_slider_reaches_both_ends(family, counts):
    w = ct.goodfit(counts).explore()
    move(w, "Family", list(FAMILIES).index(family))
    for name in FAMILIES[family].parameters:
        for end in ("min", "max"):
            move(w, name.capitalize(), controls(w)[name.capitalize()][end])
            assert not w._frame["complaint"] and "nan" not in panels(w)["rootogram"].replace("dominant", "")
            move(w, "Best fit", None)


def test_each_stratum_is_refitted():
    w = ct.goodfit("deaths", data=ct.table(KICKS, "corps", "year", "deaths")).explore()
    move(w, "Stratum", 1)
    assert w.fit.params == approx({"rate": 0.8}) and w.table.total == 20
    w.update(by="year", stratum=1875)
    assert w.fit.mean == approx(KICKS[KICKS.year == 1875].deaths.mean())
    assert "stratum=1875" in w.code


def test_an_empty_stratum_shows_the_reason():
    w = ct.goodfit(ct.Table([[3, 0], [2, 0], [1, 0]], {"x": range(3), "g": ["a", "b"]})).explore(stratum="b")
    assert w.fit is None and "no cases with g = b" in shown_text(w)


def test_a_given_binomial_size_survives_the_best_fit():
    w = ct.goodfit([1, 2, 2, 3], "binomial", params={"size": 10, "prob": 0.9}).explore()
    move(w, "Best fit", None)
    assert w.fit.params == approx({"size": 10, "prob": 0.2})


def test_an_invalid_setting_changes_nothing():
    w = ct.goodfit([0, 1, 2]).explore()
    with pytest.raises(ValueError, match="rate"):
        w.update(style="standing", params={"rate": -1})
    assert w.style == "hanging"


def test_the_table_explorers_panel_is_linked_by_level():
    table = ct.table(KICKS, "corps", "year", "deaths")
    assert count_variables(table) == ["deaths"]
    figure = distribution_panel(table.select(corps="G"), "deaths", "poisson", "corps", 2, Size(400, 200))
    links = []
    figure.live_svg(links)
    assert links[0].labels == {"deaths": ["0", "1", "2", "3", "4"]}
    assert "rate = 0.8" in words(figure)
    assert_readable(figure)
