import datetime as dt
import enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import crosstile as ct
from crosstile.tables.encoding import encode


def labels(values):
    return encode(values).variable.labels


@pytest.mark.parametrize(
    "expected",
    [
        ["2", "10", "item2", "Item3", "item10"],
        ["-10", "-2", "0.25 mg", "0.5 mg", "1"],
        [False, True],
        [-1.5, 2, dt.date(2020, 1, 1), "a"],
        [pd.Interval(2, 10), pd.Interval(10, 11)],
        [pd.Period("2024-02"), pd.Period("2024-10")],
        [dt.timedelta(2), dt.timedelta(10)],
        list(enum.Enum("Size", "small large huge")),
    ],
)
def test_natural_order(expected):
    assert list(encode(expected[::-1]).variable.levels) == expected


def test_levels_that_python_or_the_eye_would_confuse_stay_apart():
    t = ct.table([1, "1", True, 1.0, np.True_, None, "a", "a "])
    assert t.variable("value").labels == ("1", "True", "'1'", "'a'", "'a '")
    assert t.counts.tolist() == [2, 2, 1, 1, 1]
    assert float(t.select(value=True)) == 2
    assert len(t.to_frame()) == 5
    assert len(set(labels([0.1 + 0.2, 0.3]))) == 2


def test_labels_read_well():
    assert labels(pd.to_datetime(["2024-01-02", None])) == ("2024-01-02",)
    assert labels([pd.Interval(0.1 + 0.2, 1.0)]) == ("(0.3, 1]",)
    assert labels(np.array([0.1, 1], np.float32)) == ("0.1", "1")


@pytest.mark.parametrize("column", [list, pl.Series, pa.array, lambda values: pd.array(values, "Int64")])
def test_large_integers_survive_a_gap(column):
    values = [2**60 + 1, None, 2**60]
    codes, variable = encode(column(values), "id")
    assert (codes.tolist(), variable.levels) == ([1, -1, 0], (2**60, 2**60 + 1))
    assert ct.table({"id": column(values)}).levels == {"id": [2**60, 2**60 + 1]}


def test_every_spelling_of_missing():
    t = ct.table(["a", None, np.nan, pd.NA, pd.NaT, "", "\t"] * 3)
    assert (t.total, t.missing) == (3, 18)
    assert t.notes == ("Left out for missing values: 18 cases.",)


def test_an_order_that_pandas_guessed_is_not_called_given():
    words = pd.Series(["low", "high", "mid"])
    assert ct.table(words.astype("category")).ordered == ()
    assert ct.table(pd.Categorical(words, ["low", "mid", "high"])).ordered == ("value",)


@pytest.mark.parametrize("shape", [(127,), (128,), (128, 1), (1, 128), (2, 64), (200, 200), (300, 300)])
def test_sizes_at_the_edge_of_narrow_integers(shape):
    cases = dict(enumerate(np.indices(shape).reshape(len(shape), -1)))
    gappy = {name: [*values, None] for name, values in cases.items()}
    t = ct.table(gappy, *gappy)
    assert (np.array_equal(t.counts, np.ones(shape)), t.missing) == (True, 1)
    assert ct.table(gappy, *gappy, missing="level").counts.flat[-1] == 1


def test_integer_column_names():
    df = pd.DataFrame([["a", 3, "x"], ["a", 4, "y"]])
    t = ct.table(df, 0, 2, weights=1)
    assert (t.names, t.margin(2).counts.tolist()) == (("0", "2"), [3, 4])


def test_a_table_gives_its_margin():
    t = ct.datasets.titanic()
    assert ct.table(t) == t
    assert ct.table(t, "Sex") == t.margin("Sex")


def test_the_frame_is_not_changed_or_shared():
    df = ct.datasets.titanic().to_frame()
    t = ct.table(df, weights="Freq", missing="level")
    pd.testing.assert_frame_equal(df, ct.datasets.titanic().to_frame())
    df.loc[0, "Freq"] = 99
    assert t.total == 2201


def test_weights_as_an_array():
    df = pd.DataFrame({"a": ["x", "y"]}, index=[1, 0])
    assert ct.table(df, weights=[2, 0.5]).counts.tolist() == [2, 0.5]
    assert ct.table(df, weights=np.array([2**24, 1], np.float32)).total == 2**24 + 1
    with pytest.raises(ValueError, match="3 weights for 2 rows"):
        ct.table(df, weights=[1, 2, 3])
    with pytest.raises(ValueError, match="different orders"):
        ct.table(df, weights=pd.Series([1, 2]))


@pytest.mark.parametrize("name", ["Freq", "COUNT", "n", " N "])
@pytest.mark.parametrize("counts", [[3, 4], ["1,200", "4"]])
def test_a_column_of_counts_is_never_ignored_in_silence(name, counts):
    df = pd.DataFrame({"a": ["x", "y"], name: counts})
    for names in [(), ("a",)]:
        with pytest.raises(ValueError, match="weights=False"):
            ct.table(df, *names)
    assert ct.table(df, "a", name).total == 2


def test_the_call_that_merges_lookalikes_runs_as_printed():
    t = ct.table({"it's sex": ["Male", "male ", " Male", "Female"]})
    (note,) = t.notes
    merged = eval(note[note.index("t.collapse") :], {"t": t})
    assert (merged.levels, merged.counts.tolist()) == ({"it's sex": ["Female", "Male"]}, [1, 3])
    assert merged.notes == ()


def test_bins_agree_with_pandas():
    x = pd.Series(np.random.default_rng(1).normal(size=1000), name="x")
    edges = [-4, -1, 0.5, 4]
    expected = pd.cut(x, edges, include_lowest=True).value_counts(sort=False)
    assert ct.table(x, bins={"x": edges}).counts.tolist() == expected.tolist()
    assert ct.table(x, bins={"x": 4}).counts.tolist() == [250] * 4
    assert ct.table(x, bins={"x": 4}) == ct.table(x).bin(x=4)


@pytest.mark.parametrize(
    ("values", "expected"),
    [([0] * 8 + [1, 5], ("0", "(0, 5]")), ([0, 1, 1, 1], ("0", "(0, 1]")), ([3, 3], ("3",))],
)
def test_ties_make_fewer_bins(values, expected):
    assert ct.table({"x": values}, bins={"x": 3}).variable("x").labels == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ct.table({"a": [None, ""]}), "Every value of 'a' is missing"),
        (lambda: ct.table({"a": [1], "b": [1, 2]}), "equally long"),
        (lambda: ct.table({"a": [1]}, "a", "a"), "more than once"),
        (lambda: ct.table({"a": [1]}, missing="keep"), "'drop' or 'level'"),
        (lambda: ct.table({"a": [1]}, bins={"a": [2, 1]}), "rising edges"),
        (lambda: ct.table({"a": ["x"]}, bins={"a": 2}), "must hold numbers"),
        (lambda: ct.table({"a": [[1], [2]]}), "one plain value"),
        (lambda: ct.table(pd.Series([1]), pd.Series([2])), "as a dict"),
        (lambda: ct.table(np.eye(2)), r"ct\.Table"),
        (lambda: ct.table("data.csv"), "read it first"),
        (lambda: ct.table([]), "no rows"),
        (lambda: ct.table([[10, 5], [3, 12]]), r"ct\.Table"),
        (lambda: ct.table(pd.DataFrame({"a": [1, 2]}).groupby("a")), "group-by"),
        (lambda: ct.table({"a": [1]}, bins=4), "bins={'Age': 4}"),
        (lambda: ct.table({"Report": [1], "Unnamed: 1": [2]}, "a"), "skiprows="),
        (lambda: ct.table(pd.DataFrame([[1, 2]], columns=["a", "a"]), "a"), "2 columns named 'a'"),
    ],
)
def test_errors_say_what_to_do(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize("twin", ["Jose\u0301", "Ｊｏｓé", "Jo\u200bsé"])
def test_spellings_that_differ_only_in_encoding_are_pointed_out(twin):
    t = ct.table(["José", twin])
    assert "t.collapse" in t.notes[0]


def test_the_empty_rows_of_a_spreadsheet_weigh_nothing(make_eager):
    t = ct.table(make_eager({"a": ["x", None, "y"], "n": [2, None, 3]}), weights="n")
    assert (t.counts.tolist(), t.missing) == ([2, 3], 0)


def test_series_with_one_index_in_two_orders_are_not_paired_by_position():
    ratings = pd.Series([1, 2, 3, 1])
    with pytest.raises(ValueError, match="indexes of 'a' and 'b' don't match"):
        ct.table({"a": ratings, "b": ratings.sort_values()})
    with pytest.raises(ValueError, match="don't match"):
        ct.kappa(ratings, ratings.sort_values())


@pytest.mark.parametrize(
    ("name", "grouped"),
    [
        ("size", lambda cases: pd.DataFrame(cases).groupby("a", as_index=False).size()),
        ("0", lambda cases: pd.DataFrame(cases).groupby("a").size().reset_index()),
        ("len", lambda cases: pl.DataFrame(cases).group_by("a").len()),
        ("count_all", lambda cases: pa.table(cases).group_by("a").aggregate([([], "count_all")])),
    ],
)
def test_the_result_of_a_group_by_is_not_counted_as_all_ones(name, grouped):
    frame = grouped({"a": ["x", "x", "y"]})
    with pytest.raises(ValueError, match=f"weights='{name}'"):
        ct.table(frame, "a")
    assert ct.table(frame, "a", weights=name).counts.tolist() == [2, 1]
    assert ct.table(frame, "a", weights=False).counts.tolist() == [1, 1]


def test_a_measurement_called_size_is_not_taken_for_counts():
    assert ct.table({"a": ["x", "x", "y"], "size": [2, 4, 2]}, "a").counts.tolist() == [2, 1]
