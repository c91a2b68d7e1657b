"""Counting 10 million rows by four columns in memory, and importing."""

import statistics
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl

import crosstile as ct
from benchmarks.harness import Row, in_fresh_python, timed
from benchmarks.survey_data import uneven_codes

_ROWS = 10_000_000
_NAMES = ["a", "b", "c", "d"]
_MOST_EXTRA_MEGABYTES = 50
_TINY_FRAME = "import pandas as pd; df = pd.DataFrame({'a': ['x', 'y'], 'b': ['u', 'v']})"


def run():
    random = np.random.default_rng(0)
    yield from _counting("even", {n: random.integers(n, size=_ROWS) for n in (4, 6, 3, 10)})
    yield from _counting("skewed", {n: uneven_codes(random, n, _ROWS) for n in (2, 7, 30, 200)})
    yield _starting("`import crosstile`", "import crosstile", "`import pandas`", "import pandas", within=1.3)
    yield _starting(
        "Import and a first `ct.table`",
        f"import crosstile as ct; {_TINY_FRAME}; ct.table(df, 'a', 'b')",
        "import and a first `pd.crosstab`",
        f"{_TINY_FRAME}; pd.crosstab(df.a, df.b)",
    )


def _counting(kind, codes):
    categoricals = pd.DataFrame(
        {
            name: pd.Categorical.from_codes(column, [f"{name} level {i}" for i in range(levels)])
            for name, (levels, column) in zip(_NAMES, codes.items(), strict=True)
        }
    )
    enums = pl.from_pandas(categoricals).cast({n: pl.Enum(categoricals[n].cat.categories) for n in _NAMES})
    peers = {"`groupby().size()`": _in_pandas(categoricals), "Polars `group_by`": _in_polars(enums)}
    fastest = min(peers, key=peers.get)
    yield Row(f"pandas categoricals, {kind}", _ours(categoricals), fastest, peers[fastest], faster=5)
    extra = _extra_megabytes(categoricals)
    verdict = "" if extra < _MOST_EXTRA_MEGABYTES else ", **missed**"
    yield f"| … its extra memory | {extra:.1f} MB | | | | < {_MOST_EXTRA_MEGABYTES} MB{verdict} |"

    strings = categoricals.astype("str")
    yield Row(f"pandas strings, {kind}", _ours(strings), "`groupby().size()`", _in_pandas(strings), faster=2)
    for dtype, frame in {"Enum": enums, "String": enums.cast(pl.String)}.items():
        yield Row(f"Polars {dtype}, {kind}", _ours(frame), "Polars `group_by`", _in_polars(frame), faster=1)


def _ours(frame):
    return timed(lambda: ct.table(frame, *_NAMES))


def _in_pandas(frame):
    return timed(lambda: frame.groupby(_NAMES, observed=True).size())


def _in_polars(frame):
    return timed(lambda: frame.group_by(_NAMES).len())


def _extra_megabytes(frame):
    tracemalloc.start()
    ct.table(frame, *_NAMES)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def _starting(job, ours, peer, theirs, within=None):
    def once(source):
        clocked = f"from time import perf_counter as now; start = now(); {source}; print(now() - start)"
        return 1000 * float(in_fresh_python(clocked))

    our_times, their_times = zip(*((once(ours), once(theirs)) for _ in range(5)), strict=True)
    return Row(job, statistics.median(our_times), peer, statistics.median(their_times), within=within)
