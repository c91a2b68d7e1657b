import numpy as np
import pytest

import crosstile as ct
from tests.support import skewed_table
from tests.widgets.page import move, panels, shown_text

TITANIC = ct.datasets.titanic()


def test_the_stacking_slider_visits_every_split():
    w, seen = ct.ca(TITANIC).explore(), set()
    for position in range(14):
        move(w, "Stacking", position)
        assert w._frame["controls"][0]["value"] == position and {"map", "mosaic"} <= set(panels(w))
        seen.add(tuple(w.column_variables))
    assert len(seen) == 14


def test_a_variable_put_on_one_side_leaves_the_other():
    w = ct.ca(TITANIC, rows=["Class", "Sex"], columns="Survived").explore()
    w.column_variables = ["Survived", "Sex"]
    assert w.row_variables == ["Class"]
    w.column_variables = ["Class"]
    assert w.row_variables == ["Survived", "Sex"]
    with pytest.raises(ValueError, match="Keep a variable"):
        w.row_variables = []


@pytest.mark.parametrize("method", [ct.ca, ct.mca])
def test_signs_are_steady_between_strata(method):
    w, flips = method(skewed_table(6, 5, 8)).explore(by="C"), []
    move(w, "Stratum", 1)
    for position in [2, 3, 4, 8, 5, 7, 6, 1]:
        before = w.result
        move(w, "Stratum", position)
        weighted = [r.coordinates.mul(np.sqrt(r.masses), axis=0).iloc[:, :2] for r in (before, w.result)]
        assert ((weighted[0] * weighted[1]).sum() >= 0).all()
        flips += w.flip
    assert flips


def test_signs_are_steady_when_sides_swap():
    w = ct.ca(skewed_table(6, 5, seed=3)).explore()
    before = w.result.rows
    move(w, "Stacking", 1)
    np.testing.assert_allclose(w.result.columns, before, atol=1e-10)


def test_code_gives_the_same_view():
    result = ct.ca(ct.datasets.tv())
    w = result.explore()
    for control, value in [("Stacking", 2), ("Flip across", None), ("Axes", 1), ("Rays", None)]:
        move(w, control, value)
    assert w.axes == [1, 3] and panels(eval(w.code, {"result": result})) == panels(w)


def test_a_click_on_a_point_selects_its_cases():
    cases = TITANIC.to_cases()
    w = ct.mca(cases).explore()
    move(w, "select", {"cells": [{"Class": "Crew"}], "add": False})
    assert len(w.rows(cases)) == 885


def test_strata_with_too_little_give_the_reason():
    w = ct.ca(TITANIC, rows="Age", columns="Survived").explore(by="Class", stratum="Crew")
    assert w.result is None and "1 row of Age" in shown_text(w)
    w.stratum = "3rd"
    assert "only 1 dimension" in shown_text(w)


def test_a_wide_frame_has_a_map_without_a_mosaic():
    frame = ct.datasets.german_credit().select_dtypes(exclude="number")
    w = ct.mca(frame).explore(order=["chk", "hous", "prop"], kind="burt")
    assert "map" in panels(w) and "too large" in shown_text(w)
    np.testing.assert_allclose(w.result.inertia, ct.mca(frame, *w.order, kind="burt").inertia)
