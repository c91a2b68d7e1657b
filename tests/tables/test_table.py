import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import crosstile as ct

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)
tables = arrays(int, array_shapes(min_dims=2, max_dims=4, max_side=3), elements=st.integers(0, 5)).map(
    lambda counts: ct.Table(counts, {f"v {i}": list("zyx"[:n]) for i, n in enumerate(counts.shape)})
)
BERKELEY = ct.datasets.ucb_admissions()


@pytest.mark.parametrize(
    ("counts", "levels", "message"),
    [
        ([1, 2, 3], {"a": [1, 2]}, r"shape \(3,\).*\(2,\)"),
        ([1, -2], {"a": [1, 2]}, "negative"),
        ([1, np.nan], {"a": [1, 2]}, "NaN"),
        ([1, np.inf], {"a": [1, 2]}, "finite"),
        (["1", "x"], {"a": [1, 2]}, "numbers"),
        ([1, 2], {"a": [1, 1.0]}, "more than once"),
        ([1, 2], {"a": "xy"}, "must be a list"),
        ([], {"a": []}, "no levels"),
        ([[1]], {1: ["x"], "1": ["x"]}, "more than once"),
    ],
)
def test_construction_is_checked(counts, levels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ct.Table(counts, levels)


def test_construction_copies_and_converts():
    counts = np.array([1.0, 2.0])
    t = ct.Table(counts, {"a": np.arange(2)})
    counts[0] = 9
    assert (t.counts.tolist(), t.counts.dtype, type(t.levels["a"][0])) == ([1, 2], np.int64, int)
    assert ct.Table([1e19, 1e19], {"a": [1, 2]}).total == 2e19


def test_immutable_also_after_pickling():
    t = pickle.loads(pickle.dumps(BERKELEY))
    assert (t, hash(t)) == (BERKELEY, hash(BERKELEY))
    assert t != t.pivot("Dept")
    with pytest.raises(AttributeError, match="immutable"):
        t.missing = 3
    with pytest.raises(ValueError, match="read-only"):
        t.counts[0, 0, 0] = 1


@quick
@given(tables)
def test_round_trips(t):
    assert ct.table(t.to_frame(), weights="Freq") == t
    assert ct.table(t.flat()) == t
    assert t.pivot(*t.names[::-1]).pivot(*t.names) == t
    if t.total:
        assert ct.table(t.to_cases(), *t.names) == t


@quick
@given(tables)
def test_identities(t):
    first, *rest = t.names
    strata = [t.select({first: level}) for level in t.levels[first]]
    assert sum(strata) == t.margin(*rest)
    assert t.collapse({first: lambda level: "any"}).select({first: "any"}) == t.margin(*rest)
    assert t + t.pivot(*rest).reorder({first: t.levels[first][::-1]}) == t.with_counts(2 * t.counts)
    joint = t.combine(rest[-1], first, name="both")
    assert joint.margin("both").counts.tolist() == t.margin(rest[-1], first).counts.ravel().tolist()


def test_selecting_every_variable_leaves_a_number():
    cell = BERKELEY.select(Admit="Admitted", Gender="Male", Dept="A")
    assert (float(cell), cell.names, cell.total, float(cell + cell)) == (512, (), 512, 1024)
    assert cell.to_frame().to_dict("list") == {"Freq": [512]}
    assert (cell.flat().shape, len(cell.to_cases())) == ((1, 1), 512)
    assert float(BERKELEY.margin()) == 4526


def test_proportions():
    shares = BERKELEY.margin("Gender", "Admit").proportions("Gender")
    assert float(shares.select(Gender="Male", Admit="Admitted")) == pytest.approx(1198 / 2691)
    empty_row = ct.Table([[0, 0], [1, 3]], {"a": [1, 2], "b": [1, 2]})
    np.testing.assert_array_equal(empty_row.proportions("a"), [[np.nan, np.nan], [0.25, 0.75]])


def test_to_frame_keeps_a_variable_whose_name_is_taken():
    t = ct.Table([[1, 2]], {"x": ["a"], "x_": ["b", "c"]})
    frame = t.to_frame(x=t.counts * 2)
    assert frame.to_dict("list") == {"x__": ["a", "a"], "x_": ["b", "c"], "x": [2, 4]}


def test_round_trip_keeps_which_orders_were_guessed():
    t = ct.table({"a": ["item10", "item2", None], "b": [1, 2, 2]}, "a", "b", missing="level")
    back = ct.table(t.to_frame(), weights="Freq")
    assert (back, back.ordered) == (t, ("b",))
    assert t.reorder(a=["item10"]).ordered == ("a", "b")


def test_chunks_add_up_to_the_whole():
    df = pd.DataFrame({"a": ["x10", None, "x2", "x1", "x2", "x1"], "b": [10, 2, 2, None, 1, 1]})
    for missing in ("drop", "level"):
        whole = ct.table(df, "a", "b", missing=missing)
        summed = sum(ct.table(df[i : i + 2], "a", "b", missing=missing) for i in (0, 2, 4))
        assert (summed, summed.missing, summed.ordered) == (whole, whole.missing, whole.ordered)


def test_drop_empty_keeps_the_cases():
    t = ct.Table([[0, 0, 0], [1, 0, 2]], {"a": [1, 2], "b": [1, 2, 3]})
    assert t.drop_empty() == ct.Table([[1, 2]], {"a": [2], "b": [1, 3]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.margin("dept"), "Did you mean 'Dept'"),
        (lambda t: t.margin("Dept", "Dept"), "more than once"),
        (lambda t: t.select(Dept="Z"), "Unknown level of 'Dept'"),
        (lambda t: t.select(Dept=["A", "A"]), "more than once"),
        (lambda t: t.rename(Dept="Admit"), "another name"),
        (lambda t: t.rename(Dept={"A": "B"}), "collapse"),
        (lambda t: t.collapse(Dept={"p": ["A"], "q": ["A"]}), "more than once"),
        (lambda t: t.bin(Dept=2), "must hold numbers"),
        (lambda t: t.combine("Dept"), "two or more"),
        (lambda t: t.flat("Dept", "Admit"), "'Gender'"),
        (lambda t: t + t.margin("Dept"), "same variables"),
        (lambda t: t.with_counts(t.counts / 3).to_cases(), "Fractional"),
        (lambda t: t.with_counts(t.counts * 0).drop_empty(), "no cases"),
        (float, "24 cells"),
    ],
)
def test_errors_say_what_to_do(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call(BERKELEY)


@pytest.mark.parametrize("method", ["margin", "pivot", "proportions", "combine"])
def test_names_may_come_as_a_list(method):
    reshape = getattr(ct.datasets.titanic(), method)
    assert reshape(["Age", "Sex"]) == reshape("Age", "Sex")
