import numpy as np
import pytest

import crosstile as ct
from tests.support import make_table
from tests.widgets.page import move, panels, shown_text

MS = ct.datasets.ms_patients()


def test_the_slider_walks_the_odds_ratios():
    berkeley = ct.odds_ratios(ct.datasets.ucb_admissions())
    w = berkeley.explore()
    before = panels(w)
    assert "Simpson" in shown_text(w)
    move(w, "Stratum", 1)
    assert (w.stratum, w.table.total) == ("A", 933)
    assert "0.349 times" in shown_text(w)
    assert all(html != before[name] for name, html in panels(w).items())
    assert eval(w.code, {"result": berkeley}).stratum == "A"


def test_a_second_stratifier_is_still_adjusted_for():
    table = ct.datasets.titanic().pivot("Sex", "Survived")
    w = ct.odds_ratios(table).explore(by="Age", stratum="Adult", standardise="rows")
    assert w.result.common == ct.odds_ratios(table.select(Age="Adult")).common
    assert "summed over Class" in w._frame["panels"][1]["title"]


def test_local_ratios_are_listed_and_light_their_cells():
    w = ct.odds_ratios(ct.datasets.hair_eye()).explore(stratum="Male")
    assert "Black : Brown" in panels(w)["result"]
    assert "data-cells" in panels(w)["result"]


def test_an_empty_stratum_gives_a_reason():
    w = ct.odds_ratios(make_table(np.dstack([np.ones((2, 2)), np.zeros((2, 2))]))).explore(stratum="c1")
    assert "no cases with C = c1" in shown_text(w)


def test_agreement_by_stratum_and_weights():
    w = ct.kappa(MS, weights="quadratic").explore()
    assert "0.589" in shown_text(w)
    move(w, "Stratum", 1)
    move(w, "Weights", 0)
    assert (w.stratum, w.weights, round(w.result.estimate, 4)) == ("Winnipeg", "plain", 0.2079)
    assert w.agreement.bangdiwala == ct.agreement(MS.select(Patients="Winnipeg")).bangdiwala


def test_weights_need_an_order_in_the_explorer_too():
    w = ct.agreement(list("abca"), list("abcc")).explore()
    with pytest.raises(ValueError, match="order="):
        w.weights = "linear"
    assert w.weights == "plain"


def test_hiding_the_result_leaves_no_figure_to_read_off():
    assert "0.25" not in shown_text(ct.agreement(MS).explore(hidden=True))
    assert "1.84" not in shown_text(ct.odds_ratios(ct.datasets.ucb_admissions()).explore(hidden=True))
