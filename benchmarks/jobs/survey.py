"""Every function, display, export and explorer, at a small size, a large one and ten times that.

Each case runs in a forked process, so that its peak memory is its own and a hang ends only that case.
"""

import ctypes
import gc
import multiprocessing
import tempfile
from pathlib import Path
from time import perf_counter

import crosstile as ct
from benchmarks.harness import milliseconds, peak_megabytes
from benchmarks.survey_cases import CASES
from crosstile.widgets.explorer import Explorer
from tests.widgets.page import move

HEADER = "| Case | Small | Large | Ten times that | Growth | Peak extra memory |\n|---|--:|--:|--:|--:|--:|"

_PATIENCE = 120


def steps(source, names):
    """Run a case and then show what it gives, yielding the name of each step once that is done."""
    result = eval(source, {"ct": ct, **names})
    yield f"`{source}`"
    if isinstance(result, Explorer):
        name, value = _first_move(result._frame["controls"])
        move(result, name, value)
        yield f"… one move of {name}"
    elif hasattr(result, "_repr_html_"):
        result._repr_html_()
        yield "… displayed"


def _first_move(controls):
    """A step of the first slider that has room, or else a press of the button that all explorers have."""
    for control in controls:
        if control["kind"] == "slider" and control["min"] < control["max"]:
            value = control["value"] + control["step"]
            return control["name"], value if value <= control["max"] else control["min"]
    return "Present", None


def _measured(source, names):
    """The time of each step, and the process's peak memory after it."""
    found, start = {}, perf_counter()
    for step in steps(source, names):
        found[step], start = (1000 * (perf_counter() - start), peak_megabytes()), perf_counter()
    return found


def _rows(source, inputs):
    gc.freeze()  # Or one collection would copy the parent's objects, in the time of some step.
    with tempfile.TemporaryDirectory() as folder:
        inputs = [{**names, "folder": Path(folder)} for names in inputs]
        _measured(source, inputs[0])  # Warms up.
        before = peak_megabytes()
        small, large, larger = (_measured(source, names) for names in inputs)
    rows = []
    for step, (first, _), (second, _), (third, peak) in zip(
        larger, small.values(), large.values(), larger.values(), strict=True
    ):
        times = " | ".join(map(milliseconds, (first, second, third)))
        rows.append(f"| {step} | {times} | {third / second:.1f}× | {peak - before:,.0f} MB |")
    return rows


def rows_of(source, inputs):
    ctypes.CDLL(None).malloc_trim(0)  # Or the child would reuse freed memory, and its peak would miss that.
    forking = multiprocessing.get_context("fork")
    receiver, sender = forking.Pipe(duplex=False)
    child = forking.Process(target=lambda: sender.send(_rows(source, inputs)))
    child.start()
    child.join(_PATIENCE)
    child.kill()
    return receiver.recv() if receiver.poll() else [f"| `{source}` | **failed or timed out** | | | | |"]


def run():
    import altair  # noqa: F401  Loaded here, so that no case loads it anew.

    for name in ct.__all__:
        getattr(ct, name)
    for data, sources in CASES.items():
        yield f"| **{data}** | | | | | |"
        inputs = [data.build(size) for size in data.sizes]
        for source in sources:
            yield from rows_of(source, inputs)
