"""Expected values are from mjca in R's ca 0.71.1."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from numpy.testing import assert_allclose

import crosstile as ct
from tests.support import make_table, tables

TITANIC = ct.datasets.titanic()
CREDIT = ct.datasets.german_credit().select_dtypes(exclude="number")
KINDS = ["adjusted", "indicator", "burt", "joint"]


@pytest.mark.parametrize(
    ("kind", "inertia", "total", "principal", "cos2"),
    [
        (
            "adjusted",
            [0.067655113, 0.0053863333],
            0.088117772,
            [0.449119298, 0.163633106],
            [0.79769239, 0.105889858],
        ),
        ("indicator", [0.44507947, 0.30504373], 1.5, [1.15194087, 1.23141834], [0.2298851428, 0.2627010228]),
        (
            "burt",
            [0.198095737, 0.093051679],
            0.44108833,
            [0.768509024, 0.68012176],
            [0.361730232, 0.283308893],
        ),
    ],
)
def test_agrees_with_r(kind, inertia, total, principal, cos2):
    result, first = ct.mca(TITANIC, kind=kind), ("Class", "1st")
    assert_allclose([*result.inertia[:2], result.total_inertia], [*inertia, total])
    assert_allclose(abs(result.coordinates.loc[first][:2]), principal)
    assert_allclose(abs(result.standard_coordinates.loc[first][:2]), [1.7266782, 2.22958773])
    assert_allclose(result.contributions.loc[first][:2], [0.1100591462, 0.183506925])
    assert_allclose(result.cos2.loc[first][:2], cos2)
    assert result.masses[first] == pytest.approx(0.036915039)
    boy = {"Class": ["3rd"], "Sex": ["Male"], "Age": ["Child"], "Survived": ["No"]}
    assert_allclose(abs(result.transform(boy, dimensions=2)), [[0.18561881, 1.90134497]])


def test_joint_agrees_with_r():
    result = ct.mca(CREDIT, kind="joint")
    assert result.converged and np.isnan(result.explained).all()
    assert_allclose(result.inertia, [0.01877778697, 0.00783049128], rtol=1e-6)
    assert_allclose([result.total_inertia, result.explained_jointly], [0.0437674406, 0.5527434363], rtol=1e-6)
    assert_allclose(abs(result.coordinates.loc["chk", "A11"]), [0.0320163188, 0.19276896876], rtol=1e-6)


def test_a_joint_fit_that_runs_away_says_so_and_stays_in_bounds():
    result = ct.mca(TITANIC, kind="joint")
    assert not result.converged and "did not converge" in repr(result)
    assert result.inertia[0] < ct.mca(TITANIC, kind="burt").inertia[0]


@pytest.mark.parametrize("kind", ["adjusted", "burt"])
def test_supplementary_agrees_with_r(kind):
    result = ct.mca(TITANIC, "Class", "Sex", "Age", supplementary="Survived", kind=kind)
    assert_allclose(abs(result.coordinates.loc["Survived", "Yes"][:2]), [0.36923391, 0.22472835])
    assert_allclose(result.cos2.loc["Survived", "Yes"][:2], [0.64283768, 0.23812988])


@pytest.mark.parametrize("kind", ["indicator", "burt"])
def test_a_supplementary_copy_lies_on_its_original(kind):
    cases = TITANIC.to_cases()
    result = ct.mca(cases.assign(Copy=cases.Class), supplementary="Copy", kind=kind)
    for frame in (result.coordinates, result.cos2):
        assert_allclose(frame.loc["Copy"], frame.loc["Class"], atol=1e-10)


@pytest.mark.parametrize("kind", KINDS)
def test_two_binary_variables(kind):
    result = ct.mca(TITANIC, "Sex", "Survived", kind=kind)
    assert_allclose(abs(result.standard_coordinates.dim1), abs(ct.ca(result.table).standard_coordinates.dim1))
    assert "nan" not in repr(result)


@given(tables(2, 2))
def test_adjusted_analysis_of_two_variables_is_simple_analysis(table):
    assume(min(table.drop_empty().shape) > 1)
    multiple, simple = ct.mca(table), ct.ca(table)
    assert_allclose(multiple.inertia, simple.inertia[: multiple.dimensions], atol=1e-10)
    assert multiple.total_inertia == pytest.approx(simple.total_inertia, abs=1e-10)


@given(tables(2, 4))
def test_indicator_analysis_is_simple_analysis_of_the_indicator_matrix(table):
    table = table.drop_empty()
    assume(min(table.shape) > 1)
    cells = table.to_frame()
    indicators = pd.get_dummies(cells.drop(columns="Freq")).mul(cells.Freq, axis=0)
    simple, multiple = ct.ca(make_table(indicators)), ct.mca(table, kind="indicator")
    assert_allclose(multiple.inertia[: multiple.rank], simple.inertia[: multiple.rank], atol=1e-10)
    assert multiple.total_inertia == pytest.approx(simple.total_inertia)


@given(tables(3, 4))
def test_adjusted_shares_never_exceed_the_whole(table):
    assume(min(table.drop_empty().shape) > 1)
    result = ct.mca(table)
    assert max(result.cos2.sum(axis=1).max(), np.nansum(result.explained)) <= 1 + 1e-9


@pytest.mark.parametrize("missing", ["drop", "level"])
@pytest.mark.parametrize("library", [pd.DataFrame, pl.from_pandas])
def test_a_wide_frame_is_read_as_table_reads_it(missing, library):
    random = np.random.default_rng(0)
    frame = CREDIT.iloc[:, :8].astype(object).mask(random.random((1000, 8)) < 0.02)
    frame = library(frame.assign(w=random.random(1000)))
    direct = ct.mca(frame, weights="w", missing=missing)
    counted = ct.mca(ct.table(frame, weights="w", missing=missing))
    assert direct.table is None and direct.notes == counted.notes
    pd.testing.assert_frame_equal(direct.to_frame(), counted.to_frame())


@pytest.mark.parametrize("levels", [[3] * 40, [300, 2, 128, 2, 256, 16, 16]])
def test_the_burt_matrix_is_the_cross_product_of_the_indicators(levels):
    frame = pd.DataFrame(np.random.default_rng(0).integers(levels, size=(70_000, len(levels))))
    burt = ct.mca(frame).burt
    for i, j in [(0, 0), (0, 1), (2, 3), (4, 2), (6, 5), (0, 6)]:
        block = burt.counts[np.ix_(burt.spans[str(i)], burt.spans[str(j)])]
        assert_allclose(block, pd.crosstab(frame[i].to_numpy(), frame[j].to_numpy()))


def test_constant_variables_and_empty_levels_are_left_out():
    result = ct.mca(TITANIC.select(Class=["Crew"]))
    assert_allclose(result.inertia, ct.mca(TITANIC.select(Class="Crew"), "Sex", "Survived").inertia)
    assert "Left out for having only one level: Class and Age." in result.notes


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_factorial_design(kind):
    result = ct.mca(ct.datasets.car().drop(columns="rating"), kind=kind)
    assert ("exactly independent" if kind in ("adjusted", "joint") else "directions are arbitrary") in repr(
        result
    )


def test_transform_gives_features_with_the_indicator_inertias_as_variances():
    frame = ct.datasets.arthritis()[["Treatment", "Sex", "Age", "Improved"]]
    result = ct.mca(frame, kind="indicator", bins={"Age": 3})
    assert_allclose(pickle.loads(pickle.dumps(result)).transform(frame).var(ddof=0), result.inertia)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TITANIC, {"kind": "JCA"}, "Unknown kind"),
        (TITANIC, {"dimensions": 0}, "whole number"),
        (TITANIC, {"supplementary": "Fare"}, "Unknown variable"),
        (TITANIC.to_frame(), {}, "looks like counts"),
        ({"a": [1, 1], "b": [1, 2]}, {}, "same level of 'a'"),
        ({"a": ["x", None], "b": [None, "y"]}, {}, "missing='level'"),
        ({"id": range(4000), "b": [*range(10)] * 400}, {"wide": False}, "'id' has the most"),
    ],
)
def test_bad_input(data, options, message):
    with pytest.raises(ValueError, match=message):
        ct.mca(data, **options)
