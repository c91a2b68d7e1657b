import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from statsmodels.stats.contingency_tables import SquareTable
from statsmodels.stats.inter_rater import cohens_kappa

import crosstile as ct
from crosstile.stats.raters.square import square_table
from tests.support import tables

MS = ct.datasets.ms_patients()
METHODS = [ct.kappa, ct.agreement, ct.symmetry, ct.marginal_homogeneity]
SCALE = ["low", "mid", "high"]
FIRST = ["low", "low", "mid", "high", "high", "mid", None]
SECOND = ["low", "mid", "mid", "mid", "low", "mid", "low"]


def square(counts):
    return ct.Table(counts, {"A": range(len(counts)), "B": range(len(counts))})


def test_the_figures_of_the_lesson():
    result, plain, quadratic = ct.agreement(MS), ct.kappa(MS), ct.kappa(MS, weights="quadratic")
    found = [result.observed, result.baseline, plain.low, plain.high, quadratic.low, quadratic.high]
    assert np.round(found, 4).tolist() == [0.4450, 0.4358, 0.1728, 0.3411, 0.4987, 0.6786]
    assert np.round([result.bangdiwala, result.bangdiwala_weighted], 4).tolist() == [0.2473, 0.7503]
    assert "Winnipeg_Neurologist says “Certain” more often" in repr(result)


def test_tests_agree_with_statsmodels():
    counts = MS.counts.sum(2)
    peer = SquareTable(counts, shift_zeros=False)
    assert ct.kappa(MS).statistic == pytest.approx(cohens_kappa(counts).z_value)
    assert ct.symmetry(MS).pvalue == pytest.approx(peer.symmetry().pvalue)
    assert ct.marginal_homogeneity(MS).statistic == pytest.approx(peer.homogeneity().statistic)


@pytest.mark.parametrize("method", METHODS)
def test_levels_are_matched_by_name(method):
    shuffled = MS.reorder(Winnipeg_Neurologist=["Doubtful", "Possible", "Probable"])
    assert repr(method(shuffled)) == repr(method(MS))
    assert repr(pickle.loads(pickle.dumps(method(MS)))) == repr(method(MS))


@pytest.mark.parametrize("method", METHODS)
def test_each_stratum_gets_the_result_of_its_slice(method):
    row = method(MS).by_stratum.loc["Winnipeg"]
    alone = method(MS.select(Patients="Winnipeg")).to_frame().iloc[0]
    shared = row.index.intersection(alone.index)
    assert row[shared].tolist() == pytest.approx(alone[shared].tolist())


def test_columns_names_and_tables_give_one_square():
    frame = pd.DataFrame({"a": FIRST, "b": SECOND})
    squares = [
        square_table(frame.a, frame.b, order=SCALE),
        square_table("a", "b", data=frame, order=SCALE),
        square_table(ct.table(frame), order=SCALE),
        square_table(FIRST, SECOND, by=[1] * 7, order=SCALE).select(Stratum=1),
    ]
    for table in squares:
        assert (table.counts.tolist(), table.missing) == ([[1, 1, 0], [0, 2, 0], [1, 1, 0]], 1)
    assert squares[1].rows(frame, {"a": "high", "b": "low"}).index.tolist() == [4]
    assert square_table([1, 2], [1, 2], weights=[3, 4]).total == 7


def test_weights_never_guess_an_order():
    for weights in ("linear", "quadratic", np.eye(3)):
        with pytest.raises(ValueError, match="order="):
            ct.kappa(FIRST, SECOND, weights=weights)
    with pytest.raises(ValueError, match="order="):
        ct.kappa(MS.reorder(Winnipeg_Neurologist=["Possible"]), weights="linear")
    result = ct.agreement(FIRST, SECOND)
    assert math.isnan(result.bangdiwala_weighted)
    assert "order=" in result.reason
    assert ct.agreement(FIRST, SECOND, order=SCALE).bangdiwala == result.bangdiwala


def test_uneven_numeric_ratings_are_pointed_out():
    assert "equal steps" in repr(ct.kappa([1, 2, 5, 5], [1, 2, 2, 5], weights="linear"))


def test_custom_weights_as_credits_costs_or_labelled():
    costs = np.abs(np.subtract.outer(range(3), range(3)))
    linear = ct.kappa(FIRST, SECOND, weights="linear", order=SCALE).estimate
    for weights in (costs, 1 - costs / 2):
        assert ct.kappa(FIRST, SECOND, weights=weights, order=SCALE).estimate == pytest.approx(linear)
    assert ct.kappa(FIRST, SECOND, weights=pd.DataFrame(costs, SCALE, SCALE)).estimate == pytest.approx(
        linear
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ct.kappa(ct.datasets.ucb_admissions()), "matched by name"),
        (lambda: ct.kappa(FIRST, SECOND, order=["low", "mid"]), "leaves out 'high'"),
        (lambda: ct.kappa(FIRST, SECOND, weights=[1] * 7), "For frequencies"),
        (lambda: ct.kappa(MS, weights=np.full((4, 4), 2)), "diagonal"),
        (lambda: ct.kappa(*MS.names[:2], data=MS.to_frame(), weights="Freq"), "count first"),
        (lambda: ct.kappa(np.eye(2)), r"ct\.Table"),
        (lambda: ct.kappa("a", "b"), "data="),
        (lambda: ct.agreement(MS, credit=[2]), "from 0 to 1"),
    ],
)
def test_bad_input_says_what_to_do(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_bowker_leaves_out_an_empty_pair():
    result = ct.symmetry(square([[5, 6, 0], [2, 5, 1], [0, 3, 5]]))
    assert (result.statistic, result.df) == (3, 2)


def test_two_levels_get_the_continuity_correction():
    table = square([[205, 18], [50, 59]])
    assert ct.symmetry(table).pvalue == pytest.approx(0.0001704, rel=1e-3)
    assert ct.symmetry(table, correction=False).statistic == pytest.approx(32**2 / 68)
    assert ct.marginal_homogeneity(table).statistic == pytest.approx(32**2 / 68)
    assert ct.symmetry(square([[1, 3], [3, 1]])).statistic == 0


def test_a_level_that_is_never_confused_costs_a_degree_of_freedom():
    result = ct.marginal_homogeneity(square([[5, 6, 0], [2, 5, 0], [0, 0, 5]]))
    assert (result.statistic, result.df) == (pytest.approx(2), 1)


def test_what_is_undefined_has_a_reason():
    assert "only one level" in ct.kappa(["a"] * 3, ["a"] * 3).reason
    assert not ct.kappa([0, 1, 1], [1, 1, 1]).test.defined
    assert "never disagree" in ct.symmetry(square(np.eye(3))).test.reason


@given(tables(2, 3))
def test_swapping_the_raters_changes_nothing(counted):
    table = ct.Table(counted.counts, {v.name: range(len(v)) for v in counted.variables})
    for method in METHODS:
        result = method(table)
        pd.testing.assert_frame_equal(result.to_frame(), method(table.pivot("B")).to_frame(), atol=1e-7)
        assert " nan" not in repr(result)
