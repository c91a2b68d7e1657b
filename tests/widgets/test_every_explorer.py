"""What all explorers have in common."""

import pytest

import crosstile as ct
from tests.widgets.page import shown_text

# Site b has no cases.
RATINGS = ct.Table(
    [[[9, 0], [3, 0], [1, 0]], [[2, 0], [8, 0], [3, 0]], [[1, 0], [2, 0], [7, 0]]],
    {"first": [0, 1, 2], "second": [0, 1, 2], "site": ["a", "b"]},
)
STRATIFIED = {
    "table": lambda: RATINGS,
    "odds ratios": lambda: ct.odds_ratios(RATINGS),
    "agreement": lambda: ct.agreement(RATINGS),
    "counts": lambda: ct.goodfit("first", data=RATINGS, by="site"),
    "ca": lambda: ct.ca(RATINGS, rows="first", columns="second"),
    "mca": lambda: ct.mca(RATINGS),
    "confusion": lambda: ct.confusion(RATINGS),
}


@pytest.mark.parametrize("name", STRATIFIED)
def test_strata_work_alike(name):
    w = STRATIFIED[name]().explore(by="site", stratum="a")
    (slider,) = (control for control in w._frame["controls"] if control["name"] == "Stratum")
    assert (slider["text"], slider["max"]) == ("site: a", 2)
    assert len(w.result.to_frame())
    w.stratum = "b"
    assert w.result is None
    assert shown_text(w).strip() == "There are no cases with site = b. Move on to another stratum."
