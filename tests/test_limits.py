"""Past each limit comes a refusal that says what to do, before much time or memory is spent."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from crosstile import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory.")

# Source that passes a limit, `n`, and the advice that the refusal must give.
ATTEMPTS = [
    (
        "TABLE_CELLS",
        "ct.table({'a': np.arange(10_000), 'b': np.arange(10_000) % (n // 10_000 + 1)}, 'a', 'b')",
        "fewer",
    ),
    ("TABLE_LEVELS", "ct.table({'id': np.arange(n + 1)})", "leave it out"),
    ("TABLE_LEVELS", "ones(n // 100 + 1, 100).combine('v0', 'v1')", ".collapse()"),
    ("TABLE_VARIABLES", "ct.table({f'c{i}': ['same'] for i in range(n + 1)})", "Name the columns"),
    ("CASE_VALUES", "ct.Table([n, 1], {'a': [0, 1]}).to_cases()", "to_frame()"),
    ("PLOT_CELLS", "ct.mosaic(ones(n // 2 + 1, 2))", ".margin("),
    ("PLOT_CELLS", "shown_text(ones(n // 2 + 1, 2).explore())", "Switch off a variable"),
    ("PANELS", "ct.mosaic(ones(2, 2, n + 1), by='v2')", ".select()"),
    ("MODEL_PARAMETERS", "ct.loglinear(ones(2, 2, n), 'all pairs').parameters()", "Drop a term"),
    ("SIMULATION_DRAWS", "ct.max_test(ones(2, 2), draws=n + 1)", "from 1 to"),
    ("SIMULATED_CELLS", "ct.max_test(ones(100, 100), draws=n // 10_000 + 1)", "Use draws="),
    ("SIMULATED_CELLS", "ct.chisq(ones(100, 100), draws=n // 10_000 + 1)", "Use draws="),
    ("EXPORT_CELLS", "ones(n // 1000 + 1, 1000).to_latex()", "to_frame()"),
    ("PNG_PIXELS", "ct.mosaic(ones(2, 2)).save('big.png', scale=(n / 10_000) ** 0.5)", "Lower scale="),
    ("EDITABLE_CELLS", "shown_text(ones(n + 1, 2).explore(editing=True))", "Switch off a variable"),
    ("HANDOUT_FRAMES", "ones(2, 2, n).explore(order=['v0', 'v1']).save('handout.html')", "fewer levels"),
    ("HANDOUT_BYTES", "ones(10, 10, 10, 20).explore().save('handout.html')", "Show fewer"),
    ("CORRESPONDENCE_LEVELS", "ct.ca(ones(n + 1, n + 1))", "merge levels"),
    ("CORRESPONDENCE_LEVELS", "ct.mca(pd.DataFrame({'a': np.arange(2 * n) // 2, 'b': [0, 1] * n}))", "bins"),
    ("LARGEST_COUNT", "ct.goodfit([0, 1, n + 1])", "larger units"),
    (
        "BOOTSTRAP_COUNTS",
        "ct.goodfit(np.arange(n // 1000 + 1) * 9, test='bootstrap').test.reason",
        "lower draws",
    ),
    ("ASSOCIATED_COLUMNS", "ct.associations(pd.DataFrame(np.eye(2)[[0, 1] * 2][:, [0] * (n + 1)]))", "Name"),
    (
        "SCORED_STRATA",
        "ct.roc([0, 1] * (n + 1), range(2 * n + 2), by=texts(n + 1) * 2)",
        "merge their levels",
    ),
    (
        "SLICES",
        "ct.error_slices([0, 1] * 100, [1] * 200, dict.fromkeys(texts(40), texts(100) * 2), min_size=1)",
        "depth=1",
    ),
    ("FEATURES", "ct.correlations(pd.DataFrame(np.eye(3, n + 1)))", "Name fewer"),
    ("PAIRED_FEATURES", "ct.pairs_plot(pd.DataFrame(np.eye(n + 1)))", "features="),
    (
        "DISCRIMINANT_CLASSES",
        "ct.discriminant({'x': range(3 * n + 3), 'y': texts(n + 1) * 3}, 'y')",
        "another target",
    ),
    ("DESIGN_CELLS", "ct.regression(*dummies(n // 1000 + 1, 1000))", "fit on a sample"),
    ("SPLITS", "ct.evaluate(LinearRegression(), *line(n + 1), cv='leave-one-out')", "k-fold"),
    (
        "PREDICTIONS",
        "ct.explain(LinearRegression().fit(*line(50)), line(50)[0], line(50)[0], draws=n // 49)",
        "draws",
    ),
]

_PROGRAM = """
import json, resource, sys
import numpy as np, pandas as pd, crosstile as ct
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from crosstile import limits
sys.path.append(sys.argv[1])
from tests.widgets.page import shown_text

def ones(*shape):
    return ct.Table(np.ones(shape, int), {f"v{axis}": range(size) for axis, size in enumerate(shape)})

def texts(count):
    return [f"level {i}" for i in range(count)]

def line(rows):
    return pd.DataFrame({"x": np.arange(rows) / 3}), np.arange(rows) / 7

def dummies(rows, levels):
    X, y = pd.DataFrame({"x": np.arange(rows) % levels}), np.arange(rows) / 7
    return make_pipeline(OneHotEncoder(), LinearRegression()).fit(X[:levels], y[:levels]), X, y

room = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize() + 10**9
resource.setrlimit(resource.RLIMIT_DATA, (room, room))
for name, source in json.load(sys.stdin):
    n = getattr(limits, name)
    try:
        said = eval(source)
        said = said if isinstance(said, str) else "Not refused"
    except ValueError as refusal:
        said = refusal
    except Exception as failure:
        said = f"Failed with {type(failure).__name__}"
    print(json.dumps(str(said)))
"""
_LONG_PIVOT = "ones(10_000, 100)._repr_html_()"


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    """What each attempt says, in one process that may take a gigabyte beyond its imports."""
    attempts = [*(attempt[:2] for attempt in ATTEMPTS), ("TABLE_CELLS", _LONG_PIVOT)]
    done = subprocess.run(
        [sys.executable, "-c", _PROGRAM, Path(__file__).parents[1]],
        input=json.dumps(attempts),
        cwd=tmp_path_factory.mktemp("limits"),
        stdout=subprocess.PIPE,
        text=True,
        timeout=300,
        check=True,
    )
    return dict(
        zip((source for _, source in attempts), map(json.loads, done.stdout.splitlines()), strict=True)
    )


@pytest.mark.parametrize(("name", "source", "advice"), ATTEMPTS, ids=[name for name, *_ in ATTEMPTS])
def test_the_refusal_gives_the_limit_and_advice(said, name, source, advice):
    assert advice in said[source]
    assert f"{getattr(limits, name):,}" in said[source] or name == "HANDOUT_BYTES"  # That is told in frames.


def test_a_long_pivot_table_is_shortened(said):
    assert 10 < said[_LONG_PIVOT].count("<tr") < 100
    assert "10,000 rows" in said[_LONG_PIVOT]


def test_every_limit_is_tried_and_documented():
    stated = {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}
    assert {name for name, *_ in ATTEMPTS} == set(stated)
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text("utf-8")
    assert dict(re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+) ", page, re.MULTILINE)) == stated
