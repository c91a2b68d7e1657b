import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from numpy.testing import assert_allclose

import crosstile as ct
from tests.support import make_table, tables

HAIR_EYE = ct.datasets.hair_eye().margin("Hair", "Eye")


def tv_by_hour():
    return ct.datasets.tv().collapse(Time=lambda time: int(time.split(":")[0]))


def test_the_figures_of_the_lesson():
    tv = tv_by_hour()
    assert int(tv.margin("Day", "Network").select(Day="Thursday", Network="NBC")) == 5886
    per_quarter = tv.margin("Time").counts / [4, 4, 3]
    assert tv.margin("Time").counts.argmin() == per_quarter.argmax() == 2
    result = ct.ca(tv, rows=["Time", "Day"])
    assert_allclose(abs(result.columns.loc[["ABC", "NBC"]]), [[0.2490, 0.1705], [0.3770, 0.0049]], atol=5e-5)
    assert_allclose(abs(result.rows.loc[10, "Thursday"]), [0.7442, 0.0285], atol=5e-5)


def test_masses_contributions_and_cos2_agree_with_r():
    result = ct.ca(HAIR_EYE)
    assert_allclose(result.masses["Hair"], [0.182, 0.483, 0.120, 0.215], atol=5e-4)
    assert_allclose(result.contributions.dim1["Eye"], [0.431, 0.521, 0.034, 0.014], atol=5e-4)
    assert_allclose(result.cos2.dim2["Hair"], [0.152, 0.042, 0.812, 0.007], atol=5e-4)


def test_supplementary_levels_agree_with_r():
    result = ct.ca(HAIR_EYE, supplementary={"Hair": "Red", "Eye": ["Green"]})
    assert_allclose(result.inertia, [0.25127936564, 0.00942528864])
    assert_allclose(abs(result.rows.loc["Red"]), [0.217458944, 0.1706388762])
    assert_allclose(abs(result.columns.loc["Green"]), [0.253138096, 0.1807554776])
    assert result.to_frame().query("supplementary").level.tolist() == ["Red", "Green"]


def test_a_supplementary_variable_lies_at_the_centre_of_its_cases():
    table = ct.datasets.hair_eye()
    result = ct.ca(table, supplementary="Sex")
    assert_allclose(result.rows, ct.ca(HAIR_EYE).rows)
    eyes = table.margin("Sex", "Eye").proportions("Sex").values
    assert_allclose(result.coordinates.loc["Sex"], eyes @ result.standard_coordinates.loc["Eye"].to_numpy())


def test_stacking_is_the_analysis_of_the_combined_variable():
    table = ct.datasets.hair_eye()
    stacked = ct.ca(table, columns="Eye")
    assert stacked.rows.index.names == ["Hair", "Sex"]
    assert_allclose(stacked.rows, ct.ca(table.combine("Hair", "Sex")).rows)
    assert "Summed over Sex." in ct.ca(table, rows="Hair", columns="Eye").notes


@given(tables(2, 2))
def test_identities(table):
    assume(min(table.drop_empty().shape) > 1)
    result = ct.ca(table)
    assert result.total_inertia * table.total == pytest.approx(ct.chisq(table).statistic, abs=1e-7)
    real = result.inertia > 1e-12
    for name in "AB":
        masses, principal = result.masses[name].to_numpy(), result.coordinates.loc[name].to_numpy()
        assert_allclose(masses @ principal, 0, atol=1e-9)
        assert_allclose(masses @ principal**2, result.inertia, atol=1e-9)
        assert_allclose(result.contributions.loc[name].sum()[real], 1, atol=1e-6)
    assert_allclose(result.cos2.dropna().sum(axis=1), 1, atol=1e-6)
    assert "nan" not in repr(result)


def test_signs_do_not_depend_on_the_order_of_levels():
    shuffled = HAIR_EYE.reorder(Hair=["Red", "Blond"], Eye=["Green", "Blue"])
    first = ct.ca(HAIR_EYE)
    assert_allclose(ct.ca(shuffled).rows.loc[first.rows.index], first.rows)
    leaders = first.contributions.loc["Eye"].idxmax()
    assert all(first.columns.loc[level, dimension] > 0 for dimension, level in leaders.items())


def test_an_empty_row_is_left_out_and_named():
    result = ct.ca(make_table([[5, 1, 2], [0, 0, 0], [1, 7, 3], [2, 2, 9]]))
    assert_allclose(result.rows, ct.ca(make_table([[5, 1, 2], [1, 7, 3], [2, 2, 9]])).rows)
    assert "Left out of A for having no cases: a1." in repr(result)


def test_exact_independence_has_no_shares():
    result = ct.ca(make_table(np.outer([1, 2, 3], [4, 5, 6])))
    assert result.rank == 0 and np.isnan(result.explained).all() and result.cos2.isna().all(axis=None)
    assert "exactly independent" in repr(result)


def test_transform_keeps_the_index_and_states_unseen_levels():
    result = ct.ca(ct.datasets.titanic(), rows=["Class", "Age"], columns="Survived")
    frame = pd.DataFrame({"Class": ["1st", "Crew", None], "Age": "Child"}, index=[7, 8, 9])
    found = result.transform(frame)["Class:Age_dim1"]
    assert found.to_dict() == {7: result.rows.dim1["1st", "Child"], 8: 0, 9: 0}
    with pytest.raises(ValueError, match="'Crew:Child'"):
        result.transform(frame, unseen="error")
    with pytest.raises(ValueError, match="needs 'Class' and 'Age', or else 'Survived'"):
        result.transform(frame[["Age"]])


def test_transform_warns_when_no_level_matches():
    with pytest.warns(UserWarning, match="No level of 'Time'"):
        ct.ca(tv_by_hour(), rows="Time", columns="Day").transform({"Time": ["8:00", "9:15"]})


def test_a_map_of_what_may_be_noise_says_so():
    assert "could be chance" in repr(ct.ca(ct.datasets.job_satisfaction()))
    assert "could be chance" not in repr(ct.ca(HAIR_EYE))


def test_pickles():
    result = ct.ca(HAIR_EYE)
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (make_table([[1, 2], [0, 0]]), {}, "1 row of A"),
        (HAIR_EYE, {"rows": "Hare"}, "Did you mean 'Hair'"),
        (HAIR_EYE, {"rows": "Hair", "columns": "Hair"}, "more than once"),
        (HAIR_EYE, {"rows": ["Hair", "Eye"]}, "one in the columns"),
        (HAIR_EYE, {"rows": "Hair", "supplementary": "Hair"}, "both supplementary"),
        (HAIR_EYE.margin("Hair"), {}, "at least 2"),
    ],
)
def test_bad_input(table, options, message):
    with pytest.raises(ValueError, match=message):
        ct.ca(table, **options)
