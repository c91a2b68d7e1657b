"""100 million rows of Parquet, counted and explored in a fresh process."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from benchmarks.harness import in_fresh_python, milliseconds
from benchmarks.survey_data import uneven_codes

HEADER = (
    "| Engine | Counting | Its own group-by | Opening the explorer | One move | Peak memory | Target |\n"
    "|---|--:|--:|--:|--:|--:|---|"
)

_FILES, _ROWS_PER_FILE = 100, 1_000_000
_LEVELS = {"vendor": 5, "payment": 7, "borough": 11, "tipped": 2}
_MOST_MEGABYTES = 1000
_ENGINES = {
    "polars": ("scan_parquet", "source.group_by(names).len().collect(engine='streaming')"),
    "duckdb": ("read_parquet", "source.aggregate(', '.join([*names, 'count(*)'])).fetchall()"),
}
_PROGRAM = """
import json, time, {engine}, crosstile as ct
from benchmarks.harness import peak_megabytes
from tests.widgets.page import move, panels

def clocked(work):
    start = time.perf_counter()
    result = work()
    times.append(1000 * (time.perf_counter() - start))
    return result

source, names, times, table = {engine}.{reader}({files!r}), {names!r}, [], ct.table
t = clocked(lambda: table(source, *names))
w = clocked(t.explore)
clocked(lambda: move(w, "Stratum", 1))
assert t.total == {rows} and "mosaic" in panels(w)
peak = peak_megabytes()
clocked(lambda: {group_by})
print(json.dumps([*times, peak]))
"""


def run():
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder))
        data = {"files": f"{folder}/*.parquet", "names": list(_LEVELS), "rows": _FILES * _ROWS_PER_FILE}
        for engine, (reader, group_by) in _ENGINES.items():
            program = _PROGRAM.format(engine=engine, reader=reader, group_by=group_by, **data)
            said = in_fresh_python(program).splitlines()[-1]  # DuckDB prints its progress first.
            counting, opening, moving, theirs, peak = json.loads(said)
            times = " | ".join(map(milliseconds, (counting, theirs, opening, moving)))
            verdict = "" if peak <= _MOST_MEGABYTES else ", **missed**"
            yield f"| `{engine}.{reader}` | {times} | {peak:,.0f} MB | ≤ 1 GB{verdict} |"


def _write(folder):
    random = np.random.default_rng(0)
    for part in range(_FILES):
        columns = {
            name: pa.array([f"{name} {i}" for i in range(n)]).take(uneven_codes(random, n, _ROWS_PER_FILE))
            for name, n in _LEVELS.items()
        }
        parquet.write_table(pa.table(columns), folder / f"{part}.parquet")
