import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import crosstile as ct
from tests.support import HOSTILE
from tests.widgets.page import move, panels, shown_text


def cases(n=1500):
    """A score that points the wrong way for older people in the north."""
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "y": random.choice(["bad", "good"], n),
            "site": random.choice(["north", "south", HOSTILE], n),
            "age": random.integers(20, 80, n),
        },
        index=random.permutation(n) + 100,
    )
    high = (frame.y == "bad") ^ ((frame.site == "north") & (frame.age > 49))
    frame["p"] = random.beta(2 + 3 * high, 5 - 3 * high)
    frame["guess"] = np.where(frame.p >= 0.5, "bad", "good")
    frame.iloc[:7, [3, 4]] = None
    return frame


FRAME = cases()
SCORES = ct.roc("y", "p", data=FRAME, positive="bad", by="site")
LABELS = ct.confusion("y", "guess", data=FRAME, positive="bad", by="site")


def sliders(w):
    return [control["name"] for control in w._frame["controls"] if control["kind"] == "slider"]


def assert_code_reproduces(w, result, **names):
    twin = eval(w.code, {"result": result, **names})
    assert twin._state == w._state and panels(twin) == panels(w)


def test_the_sliders_move_every_panel():
    w = SCORES.explore()
    assert sliders(w) == ["Threshold", "Cost ratio", "Stratum"]
    for control, value in (("Threshold", 0.3), ("Stratum", 2), ("Cost ratio", 3)):
        before = panels(w)
        move(w, control, value)
        assert all(before[name] != panels(w)[name] for name in ("roc", "histogram", "matrix", "figures"))
        assert_code_reproduces(w, SCORES)
    north = ct.roc("y", "p", data=FRAME[FRAME.site == "north"], positive="bad")
    assert w.result.metrics.expected_cost == pytest.approx(north.best_by_cost(w.cost_ratio).cost)
    move(w, "Best by Youden", None)
    assert w.table.counts.tolist() == north.confusion(north.best).table.counts.tolist()


def test_a_threshold_given_with_a_cost_ratio_stays():
    w = SCORES.explore(cost_ratio=5, threshold=0.5)
    assert w.threshold == 0.5
    assert_code_reproduces(w, SCORES)
    move(w, "Lowest cost", None)
    assert w.threshold == SCORES.best_by_cost(5).shown
    w.threshold = np.inf
    assert w.table.counts[:, 0].sum() == 0
    assert_code_reproduces(w, SCORES)


def test_a_click_gives_the_rows_at_this_threshold_and_stratum():
    w = SCORES.explore(threshold=0.4, stratum="south")
    move(w, "select", {"cells": [{"y": "bad", "Predicted": "good"}], "add": False})
    missed = FRAME[(FRAME.y == "bad") & (FRAME.p < 0.4) & (FRAME.site == "south")]
    assert w.rows().equals(missed) and w.rows(FRAME).equals(missed)
    assert w.rows(pl.DataFrame({"age": FRAME.age.to_numpy()}))["age"].to_list() == missed.age.tolist()
    assert pickle.loads(pickle.dumps(SCORES)).explore(**vars(w._state)).rows(FRAME).equals(missed)
    with pytest.raises(ValueError, match="1,500 were evaluated"):
        w.rows(FRAME.dropna())
    with pytest.raises(ValueError, match="another pandas index"):
        w.rows(FRAME.sort_index())


@pytest.mark.parametrize(
    ("result", "features"),
    [
        (SCORES, ["site", "age"]),
        (LABELS, FRAME[["age", "site", "y"]]),
        (ct.error_slices("y", "guess", ["site", "age"], data=FRAME), None),
    ],
)
def test_a_click_on_a_slice_sets_the_stratum(result, features):
    w = result.explore() if features is None else result.explore(features)
    assert 'data-action="slice"' in panels(w)["slices"]
    move(w, "slice", 0)
    first = w.slices.ranked[0]
    assert set(first.levels) == {"site", "age"} == {w.by, *w.within}
    assert (w.table.total, w.result.metrics.error_rate) == pytest.approx((first.n, first.rate))
    assert first.label in shown_text(w)
    assert_code_reproduces(w, result, features=features)
    move(w, "All cases", None)
    assert w.table.total == 1493


def test_the_ranking_says_which_threshold_it_is_for():
    w = SCORES.explore(["site", "age"], rate="recall")
    w.threshold = 0.7
    assert (w.rate, w.ranked_at) == ("fnr", 0.5) and "not for the one above" in shown_text(w)
    move(w, "Rank at this threshold", None)
    assert w.slices.overall.table.counts.tolist() == w.table.counts.tolist()


@pytest.mark.parametrize("result", [LABELS, pickle.loads(pickle.dumps(LABELS))])
def test_labels_alone_with_or_without_their_rows(result):
    w = result.explore(stratum="north", selection={"y": "bad", "guess": "good"})
    assert sliders(w) == ["Cost ratio", "Stratum"] and "tile" in panels(w)
    assert w.table.counts.tolist() == LABELS.select(site="north").table.counts.tolist()
    assert w.rows(FRAME).equals(FRAME.query("y == 'bad' and guess == 'good' and site == 'north'"))


def test_many_classes_and_a_score_for_each():
    result = ct.roc(list("abcabc"), np.eye(3)[[0, 1, 2, 0, 2, 2]])
    w = result.explore()
    assert sliders(w) == [] and w.table.shape == (3, 3)
    move(w, "Positive class", 2)
    assert w.result.metrics.recall == 0.5
    one = result.explore(positive="c")
    assert one.table.counts.tolist() == [[3, 1], [0, 2]]
    assert_code_reproduces(one, result)


def test_strata_that_are_empty_or_of_one_class():
    site = pd.Categorical(list("aabb"), list("abc"))
    w = ct.roc([0, 1, 0, 0], [0.1, 0.8, 0.3, 0.6], by=site).explore(stratum="b", cost_ratio=2)
    assert w.table.counts.shape == (2, 2) and "no case is actually 1" in shown_text(w)
    w.stratum = "c"
    assert "There are no cases" in shown_text(w)


def test_frames_stay_small_and_users_text_stays_text():
    big = ct.roc("y", "p", data=cases(100_000), positive="bad").explore(["site", "age"], stratum=HOSTILE)
    assert len(json.dumps(big._frame)) < 80_000
    assert HOSTILE not in "".join(panels(big).values()) and HOSTILE in shown_text(big)


@pytest.mark.parametrize(
    ("result", "changes", "message"),
    [
        (SCORES, {"threshold": "high"}, "threshold is a number"),
        (SCORES, {"cost_ratio": -1}, "above 0"),
        (SCORES, {"stratum": "east"}, "Unknown level"),
        (SCORES, {"within": {"sex": "f"}}, "Unknown feature"),
        (SCORES, {"positive": "good"}, "call ct.roc"),
        (LABELS, {"threshold": 0.5}, "no threshold"),
    ],
)
def test_bad_settings(result, changes, message):
    with pytest.raises(ValueError, match=message):
        result.explore(**changes)


def test_the_slider_goes_by_rank_where_scores_crowd_together():
    score = np.exp(8 * FRAME.p.fillna(0)) * np.where(np.arange(len(FRAME)) == 9, 1e6, 1)
    w = ct.roc(FRAME.y, score, positive="bad").explore()
    called = []
    for position in range(0, int(w._frame["controls"][0]["max"]), 10):
        move(w, "Threshold", position)
        called.append(w.result.metrics.detection_prevalence)
    assert called[0] == 1 and np.diff(called).min() > -0.15 and np.diff(called).max() < 0
    assert "scores beyond them" in shown_text(w)


@pytest.mark.parametrize("depth", [1, 2])
def test_another_rate_is_searched_to_the_same_depth(depth):
    features = {"a": [0, 1] * 200, "b": [0, 0, 1, 1] * 100}
    actual = [0] * 200 + [1] * 200
    options = {"features": features, "depth": depth}
    predicted = [1] * 400  # No false negatives, so the first ranking is empty.
    w = ct.error_slices(actual, predicted, rate="fnr", **options).explore(rate="fpr")
    assert w.slices.depth == depth
    assert w.slices.tested == ct.error_slices(actual, predicted, rate="fpr", **options).tested
