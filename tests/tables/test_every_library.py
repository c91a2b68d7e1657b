import datetime as dt
from math import inf, nan

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import crosstile as ct
from crosstile.tables import engines


def test_cases(make):
    cases = ct.datasets.arthritis().astype(str).to_dict("list")
    t = ct.table(make(cases), "Treatment", "Improved")
    assert t.levels == {"Treatment": ["Placebo", "Treated"], "Improved": ["Marked", "None", "Some"]}
    assert t.counts.tolist() == [[7, 29, 7], [21, 13, 7]]
    assert (t.counts.dtype, t.ordered, t.notes) == (np.int64, (), ())


def test_missing_values(make):
    data = make({"a": ["x", None, " ", "", "x", "y"], "b": [1.0, 1.0, 2.0, nan, None, 10.0]})
    dropped = ct.table(data, "a", "b")
    assert dropped.variable("b").labels == ("1", "2", "10")
    assert (dropped.counts.tolist(), dropped.missing) == ([[1, 0, 0], [0, 0, 1]], 4)
    kept = ct.table(data, "a", "b", missing="level")
    assert kept.levels == {"a": ["x", "y", "(missing)"], "b": [1, 2, 10, "(missing)"]}
    assert kept.counts.tolist() == [[1, 0, 0, 1], [0, 0, 1, 0], [1, 1, 0, 1]]
    assert (kept.missing, kept.ordered) == (0, ("b",))


def test_types_of_level_and_odd_names(make):
    columns = {
        "is it": [True, False, None],
        "día.1": [dt.date(2024, 10, 1), dt.date(2024, 2, 1), None],
        "rows": ["item10", "item2", None],
        "weight": pa.array([0.2, 0.1, None], pa.float32()),
    }
    t = ct.table(make(columns), *columns)
    assert [variable.labels for variable in t.variables] == [
        ("False", "True"),
        ("2024-02-01", "2024-10-01"),
        ("item2", "item10"),
        ("0.1", "0.2"),
    ]
    assert (t.total, t.missing, t.ordered) == (2, 1, ("is it", "día.1", "weight"))


def test_weights(make):
    data = make({"a": ["x", "y", "x", None], "Freq": [1.5, 2.0, 0.25, 4.0]})
    t = ct.table(data, weights="Freq")
    assert (t.counts.tolist(), t.missing) == ([1.75, 2], 4)
    assert ct.table(data, weights=False).counts.tolist() == [2, 1]
    with pytest.raises(ValueError, match=r"weights='Freq'.*weights=False"):
        ct.table(data, "a")


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([3, -1], "negative"),
        ([1, inf], "finite"),
        ([1, nan], "missing"),
        ([1, None], "missing"),
        (["1", "x"], "numbers"),
    ],
)
def test_bad_weights(make, weights, message):
    with pytest.raises(ValueError, match=message):
        ct.table(make({"a": ["x", "x"], "w": weights}), "a", weights="w")


def test_totals_are_not_counted_even_in_a_column_that_is_left_out(make):
    data = make({"a": ["p", "p", "q", "Total", "Total"], "b": list("xyxxy"), "n": [1, 2, 3, 4, 2]})
    assert ct.table(data, weights="n").counts.tolist() == [[1, 2], [3, 0]]
    assert ct.table(data, "b", weights="n").counts.tolist() == [4, 2]


def test_bins(make):
    data = make({"x": [-5.0, 0.0, 0.1, 0.15, 2.0, 7.0, nan, None]})
    t = ct.table(data, "x", bins={"x": [0, 0.1, 2]})
    assert t.variable("x").labels == ("< 0", "[0, 0.1]", "(0.1, 2]", "> 2")
    assert (t.counts.tolist(), t.missing) == ([1, 2, 2, 1], 2)
    assert ct.table(data, "x", bins={"x": 3}).counts.tolist() == [2, 2, 2]
    narrow = make({"x": pa.array([0.1, 0.3], pa.float32()), "k": [1, 9]})
    t = ct.table(narrow, bins={"x": [0, 0.1, 0.3], "k": [1, 5, inf]})
    assert t.counts.tolist() == [[1, 0], [0, 1]]


def test_unknown_column_and_no_rows(make):
    with pytest.raises(ValueError, match=r"Unknown column: 'sex'.*'Sex' or 'Age'"):
        ct.table(make({"Sex": ["f"], "Age": [1]}), "sex")
    with pytest.raises(ValueError, match="no rows"):
        ct.table(make({"a": pa.array([], pa.string())}), "a")


def test_too_many_levels_or_cells_are_refused_before_grouping(make, monkeypatch):
    if not isinstance(make({"a": [1]}), pl.DataFrame):  # In memory, Polars groups first.
        monkeypatch.delattr(engines, "_collect_groups")
    ids = np.arange(100_010)
    with pytest.raises(ValueError, match=r"'id' has at least 100,0\d\d levels"):
        ct.table(make({"id": ids}), "id")
    with pytest.raises(ValueError, match=r"50,000,000.*'zip' has the most levels"):
        ct.table(make({"a": ids[:9000] % 8000, "zip": ids[:9000]}), "a", "zip")


def test_an_id_that_starts_late_is_refused_too():
    data = duckdb.sql("select greatest(range, 250000) as id from range(400000)")
    with pytest.raises(ValueError, match="'id' has at least 149,999 levels"):
        ct.table(data, "id")


def test_more_groups_than_the_first_fetch_holds():
    data = duckdb.sql("select range % 400 as a, range // 400 as b from range(160000)")
    assert np.array_equal(ct.table(data).counts, np.ones((400, 400)))


ORDER = ["low", "mid", "high"]
DECLARED = pd.DataFrame({"a": pd.Categorical(["high", "low", None, "high"], ORDER, ordered=True)})


@pytest.mark.parametrize(
    "convert",
    [
        lambda df: df,
        pa.table,
        lambda df: pl.from_pandas(df).cast(pl.Enum(ORDER)),
        lambda df: pl.from_pandas(df).cast(pl.Enum(ORDER)).lazy(),
        duckdb.from_df,
        lambda df: dd.from_pandas(df, npartitions=2),
        lambda df: dd.from_pandas(df.assign(a=df.a.cat.as_unordered()), npartitions=2),
    ],
)
def test_declared_levels_keep_their_order_and_stay_when_unused(convert):
    t = ct.table(convert(DECLARED), "a")
    assert (t.levels, t.counts.tolist(), t.missing, t.ordered) == ({"a": ORDER}, [1, 0, 2], 1, ("a",))


def test_a_large_frame_agrees_with_pandas(make_eager):
    rng = np.random.default_rng(0)
    columns = {"a": rng.choice(["x", "y", "z"], 250_000), "b": rng.integers(0, 200, 250_000)}
    expected = pd.crosstab(columns["a"], columns["b"])
    assert np.array_equal(ct.table(make_eager(columns), "a", "b").counts, expected)


def test_a_parquet_scan(tmp_path):
    ct.datasets.titanic().to_cases().to_parquet(tmp_path / "titanic.parquet")
    t = ct.table(pl.scan_parquet(tmp_path / "titanic.parquet"), "Class")
    assert t == ct.datasets.titanic().margin("Class")


def test_a_confusion_matrix(make):
    columns = {
        "actual": ["bad", "bad", "good", "good", "good", None, "bad"],
        "predicted": ["bad", "good", "good", "good", "bad", "bad", " "],
        "site": ["n", "s", "n", None, "s", "s", "n"],
        "age": [20.0, 30.0, 50.0, 60.0, 35.0, 70.0, 25.0],
    }
    result = ct.confusion("actual", "predicted", data=make(columns), positive="bad")
    assert (result.table.counts.tolist(), result.table.missing) == ([[1, 1], [1, 2]], 2)
    assert result.metrics.recall == 0.5
    for strata in [{"by": "site"}, {"by": "age", "bins": {"age": [20, 40, 70]}}]:
        found, expected = (
            ct.confusion("actual", "predicted", data=data, positive="bad", **strata)
            for data in (make(columns), pd.DataFrame(columns))
        )
        pd.testing.assert_frame_equal(found.by_stratum, expected.by_stratum)


@pytest.mark.parametrize("first", ["common", None])
def test_text_in_many_groups_with_levels_that_come_late(make_eager, first):
    rng = np.random.default_rng(0)
    columns = {name: rng.integers(0, 60, 120_000).astype(str).tolist() for name in "ab"}
    columns["c"] = [first] * 119_996 + ["late", None, " ", "later"]
    expected = ct.table(pd.DataFrame(columns, dtype=object), "a", "b", "c")
    found = ct.table(make_eager(columns), "a", "b", "c")
    assert (found, found.missing, found.ordered) == (expected, expected.missing, ())
