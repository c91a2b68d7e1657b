import datetime
import json
import math
from itertools import pairwise

import numpy as np
import pytest
import traitlets

import crosstile as ct
from crosstile.drawing.theme import BLUE
from crosstile.widgets.pivots import nth_order, order_number
from crosstile.widgets.table_panels import DISPLAYS
from tests.support import HOSTILE, make_table
from tests.widgets.page import move, panels, shown_text


@pytest.fixture
def w():
    return ct.datasets.ucb_admissions().explore()


@pytest.mark.parametrize("items", ["a", "ab", "abc", "abcde"])
def test_pivot_steps_swap_neighbours_and_reach_every_order(items):
    orders = [nth_order(items, i) for i in range(math.factorial(len(items)))]
    assert [order_number(items, order) for order in orders] == list(range(len(orders)))
    for before, after in pairwise(orders):
        first, second = np.flatnonzero(np.array(before) != after)
        assert second == first + 1


def test_starting_state(w):
    assert (w.order, w.by, w.stratum, w.cutoff, w.selection) == (
        ["Admit", "Gender", "Dept"],
        "Dept",
        None,
        2,
        [],
    )
    assert {"mosaic", "tile", "rootogram", "table", "result"} <= set(panels(w))
    assert ct.datasets.job_satisfaction().explore().by is None


def test_a_stratum_slices_and_refits(w):
    move(w, "Stratum", 2)
    table = ct.datasets.ucb_admissions().select(Dept="B")
    assert w.stratum == "B" and w.table == table and w.fit.g2 == pytest.approx(ct.loglinear(table).g2)
    w.by = "Gender"
    assert w.stratum is None
    w.update(by="Dept", stratum="C")
    assert w.stratum == "C"


def test_pivoting_in_a_stratum_moves_only_what_is_shown(w):
    w.stratum = "A"
    move(w, "Pivot order", 1)
    assert w.order == ["Gender", "Admit", "Dept"]


def test_the_model_is_kept_and_projected(w):
    w.update(model="[Dept Gender][Dept Admit]", order=["Gender", "Admit"])
    assert (w.model, w.fit.model, w.table.total) == ("[Dept Gender][Dept Admit]", "[Gender][Admit]", 4526)
    assert "[Gender][Admit]" in panels(w)["legend"]
    w.update(model="joint", order=["Dept", "Gender", "Admit"])
    assert w.fit.model == "[Dept Gender][Admit]"


def test_teaching_sliders(w):
    move(w, "Splits", 1)
    assert w.table.names == ("Admit", "Gender")
    observed = panels(w)["mosaic"]
    move(w, "Areas", 0)
    assert w.areas == "expected" and panels(w)["mosaic"] != observed


@pytest.mark.parametrize(
    "changes",
    [
        {"order": ["Admit", "Admit"]},
        {"order": []},
        {"order": None},
        {"order": ["Dept"], "stratum": "A"},
        {"by": "Year"},
        {"stratum": "Z"},
        {"by": None, "stratum": "A"},
        {"model": "[Admit Year]"},
        {"shading": "pink"},
        {"cutoff": float("nan")},
        {"cutoff": "2"},
        {"selection": [{"Dept": "Z"}]},
        {"selection": "A"},
        {"splits": 0},
        {"stratum_": "A"},
    ],
)
def test_an_invalid_setting_raises_and_changes_nothing(w, changes):
    frame = w._frame
    with pytest.raises(ValueError):
        w.update(**{"residual": "deviance", **changes})
    assert w._frame is frame and w.residual == "pearson"


def test_state_can_be_observed_and_linked_but_not_changed_in_place(w):
    seen, other = [], ct.datasets.ucb_admissions().explore()
    w.observe(lambda change: seen.append((change.old, change.new, w.table.total)), "stratum")
    traitlets.link((w, "stratum"), (other, "stratum"))
    move(w, "Stratum", 1)
    assert seen == [(None, "A", 933)] and other.stratum == "A"
    w.order.clear()
    assert len(w.order) == 3


def test_clicks_select_and_give_rows():
    frame = ct.datasets.arthritis()
    w = ct.table(frame, "Treatment", "Improved").explore()
    treated = {"Treatment": "Treated", "Improved": "Marked"}
    move(w, "select", {"cells": [treated], "add": False})
    w.order = ["Improved", "Treatment"]
    assert w.selection == [treated] and len(w.rows(frame)) == 21
    move(w, "select", {"cells": [{"Treatment": "Placebo", "Improved": "Marked"}], "add": True})
    move(w, "select", {"cells": [treated], "add": True})
    assert len(w.rows(frame)) == 7


def test_an_empty_stratum_gives_its_reason_and_the_explorer_goes_on():
    w = ct.datasets.titanic().select(Class="Crew").explore(by="Age", stratum="Child")
    assert "no cases with Age = Child" in shown_text(w) and w.fit is None
    move(w, "Stratum", 2)
    assert "mosaic" in panels(w)


def test_too_many_cells_can_be_reduced_in_the_explorer():
    w = make_table(np.ones((40, 40, 40))).explore()
    assert "Switch off a variable" in shown_text(w)
    move(w, "Variables", [0, 1])
    assert "mosaic" in panels(w)


def test_a_bad_request_is_answered_with_its_reason(w):
    move(w, "Variables", [])
    assert "No variable" in w._frame["complaint"] and len(w.order) == 3


def test_code_reproduces_the_view():
    days = [datetime.date(2020, 1, day) for day in (1, 2)]
    table = ct.Table(
        np.arange(8).reshape(2, 2, 2), {HOSTILE: [HOSTILE, "\n"], "y": [1, 2.5], "day": days}, missing=2
    )
    w = table.explore(
        stratum=days[1], order=["y", HOSTILE], cutoff=1, selection=[{HOSTILE: HOSTILE, "day": days[1]}]
    )
    again = eval(w.code, {"ct": ct})
    assert panels(again) == panels(w) and again._frame["selection"] == w._frame["selection"]
    assert "<b " not in "".join(panels(w).values())
    json.dumps(w._frame, allow_nan=False)


def test_a_fit_explores_its_own_model():
    table = ct.datasets.visual_acuity()
    fit = ct.loglinear(table, structural_zeros=np.broadcast_to(np.eye(4)[..., None], table.shape))
    w = fit.explore()
    assert w.fit.g2 == pytest.approx(fit.g2)
    w.stratum = "female"
    assert (w.fit.g2, w.fit.df) == pytest.approx((199.106187, 5))
    assert eval(w.code, {"ct": ct}).fit.df == 5


def test_any_displays_can_be_shown_and_are_linked(w):
    move(w, "Displays", list(range(len(DISPLAYS))))
    assert all('data-link="0"' in panels(w)[view] for view in DISPLAYS)
    w.displays = []
    assert set(panels(w)) == {"legend", "result"}


def test_a_click_on_the_graph_adds_or_drops_a_term(w):
    w.displays = ["graph"]
    move(w, "term", 1)
    move(w, "term", 2)
    assert (w.model, round(w.fit.g2, 2)) == ("[Admit Dept][Gender Dept]", 21.74)
    assert "Drop the term Admit × Dept" in shown_text(w)
    move(w, "term", 1)
    assert w.fit.model == "[Admit][Gender Dept]"


def test_hiding_leaves_no_colour_test_or_residual_on_the_page(w):
    move(w, "Hide result", None)
    assert (
        "G²" not in shown_text(w) and BLUE not in panels(w)["mosaic"] and not w._frame["links"][0]["values"]
    )
    move(w, "Hide result", None)
    assert "G²" in shown_text(w) and BLUE in panels(w)["mosaic"]


def test_bookmarks(w):
    w.bookmark("Pooled", order=["Gender", "Admit"])
    w.bookmark("Department B", stratum="B")
    assert w.stratum is None and w.bookmarks == ["Pooled", "Department B"]
    w.presenting = True
    move(w, "Bookmark", 1)
    assert (w.stratum, w.presenting) == ("B", True)
    w.go_to("Pooled")
    assert (w.stratum, w.order) == (None, ["Gender", "Admit"])


def test_edited_counts_move_the_test_and_leave_the_original():
    table = ct.datasets.ucb_admissions()
    w = table.explore(order=["Gender", "Admit"])
    move(w, "count", {"cell": {"Gender": "Female", "Admit": "Admitted"}, "count": 1025})
    assert w.table.counts.tolist() == [[1198, 1493], [1025, 1278]] and w.fit.pvalue > 0.9
    assert table.total == 4526 and "What if" in shown_text(w)
    assert eval(w.code, {"ct": ct}).table == w.table
    move(w, "count", {"cell": {"Gender": "Male", "Admit": "Admitted"}, "count": -1})
    assert "zero or more" in w._frame["complaint"]
    move(w, "Undo edits", None)
    assert w.table.total == 4526


def test_a_handout_that_would_be_too_large_is_refused(tmp_path):
    with pytest.raises(ValueError, match="fewer variables"):
        make_table(np.ones([2] * 7)).explore().save(tmp_path / "handout.html")
    assert not list(tmp_path.iterdir())


def test_a_count_variable_is_refitted_in_each_stratum():
    kicks = ct.datasets.horse_kicks()
    w = ct.table(kicks, "deaths", "corps").explore(by="corps", displays=["mosaic", "distribution"])
    for corps in ["G", "XIV"]:
        w.stratum = corps
        rate = kicks.deaths[kicks.corps == corps].mean()
        assert f"rate = {rate:g}" in shown_text(w)
    assert w._frame["links"][1]["names"] == ["deaths"]


def test_a_display_that_does_not_fit_the_view_says_why(w):
    w.update(displays=["fourfold", "mosaic"], order=["Dept"])
    assert "2×2" in shown_text(w) and "<svg" in panels(w)["mosaic"]


def test_rows_are_those_of_the_stratum_shown():
    frame = ct.datasets.arthritis()
    w = ct.table(frame, "Treatment", "Improved", "Sex").explore(stratum="Male")
    w.selection = [{"Improved": "Marked"}]
    assert len(w.rows(frame)) == 6


def test_a_misspelt_setting_is_refused(w):
    with pytest.raises(AttributeError, match="Did you mean 'stratum'"):
        w.stratm = "A"


def test_a_model_that_a_stratum_saturates_says_so(w):
    w.update(model="joint", stratum="A")
    assert w.fit.df == 0 and "nothing left to test" in shown_text(w)


def test_percentages_are_doubted_once():
    shares = {"A": list("aabb"), "B": list("xyxy"), "share": [10.5, 39.5, 30, 20]}
    explorer = ct.table(shares, "A", "B", weights="share").explore()
    assert shown_text(explorer).count("look like percentages") == 1
