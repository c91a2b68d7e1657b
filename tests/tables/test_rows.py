import pickle
from itertools import product

import narwhals as nw
import numpy as np
import pandas as pd
import pytest

import crosstile as ct

rng = np.random.default_rng(0)
COLUMNS = {
    "a": rng.choice(np.array(["x", "y", "z", " ", None]), 120).tolist(),
    "b": rng.choice([1, 2, 3, 10, np.nan], 120),
    "c": rng.choice([0.05, 0.3, 0.5, 0.7, 0.95, np.nan], 120),
    "w": rng.integers(1, 5, 120),
}
RESHAPINGS = {
    "as counted": lambda t: t,
    "margin": lambda t: t.margin("c", "a"),
    "select": lambda t: t.select(a="x", b=[10, 1]),
    "swap names": lambda t: t.rename(a="b", b="a").rename(b={"x": "y", "y": "x"}).margin("a", "b"),
    "reuse a name": lambda t: t.select(a="y").rename(b="a").margin("a"),
    "collapse": lambda t: t.collapse(a={"xz": ["z", "x"]}).margin("a"),
    "bin": lambda t: t.bin(b=2).margin("b"),
    "combine": lambda t: t.combine("b", "a").collapse({"b:a": {"some": ["1:x", "10:z"]}}).margin("b:a"),
    "drop empty": lambda t: t.select(b=2).reorder(a=["z"]).drop_empty(),
    "add": lambda t: (t.select(a=["z"]) + t.select(a=["x"]).pivot("c")).margin("a", "b"),
    "pickle": lambda t: pickle.loads(pickle.dumps(t.select(b=1).margin("c"))),
}


@pytest.mark.parametrize("missing", ["drop", "level"])
@pytest.mark.parametrize("reshape", RESHAPINGS.values(), ids=RESHAPINGS)
def test_the_rows_of_each_cell_weigh_what_it_counts(reshape, missing):
    df = pd.DataFrame(COLUMNS)
    t = reshape(ct.table(df, weights="w", missing=missing, bins={"c": [0.1, 0.5, 0.9]}))
    cells = [dict(zip(t.names, levels, strict=True)) for levels in product(*t.levels.values())]
    assert [t.rows(df, [cell]).w.sum() for cell in cells] == t.counts.ravel().tolist()
    assert t.rows(df, cells).w.sum() == t.total


def test_partial_selections_give_each_row_once_in_the_frames_own_type(make_eager):
    frame = make_eager({"a": ["x", "x", "y", "y", None], "b": [1, 2, 1, 2, 1], "id": [0, 1, 2, 3, 4]})
    t = ct.table(frame, "a", "b")
    rows = t.rows(frame, [{"a": "x"}, {"b": 1}])
    assert type(rows) is type(frame)
    assert nw.from_native(rows)["id"].to_list() == [0, 1, 2]
    assert len(t.rows(frame, [])) == 0


def test_a_table_that_was_not_counted_from_the_frame_matches_by_name():
    cases = ct.datasets.titanic().to_cases()
    t = ct.table(pd.crosstab(cases.Class, cases.Sex, margins=True))
    assert len(t.rows(cases, [{"Class": "Crew", "Sex": "Female"}])) == 23
    assert len(ct.Table([0], {"Class": ["1st"]}).rows(cases, {"Class": "1st"})) == 325
