"""Long fits can be stopped, and long use leaves nothing behind in the kernel or the page."""

from functools import partial

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider

pytestmark = pytest.mark.browser

# No machine can finish this fit: its tolerance is below the rounding error, and its cycles have no end.
ENDLESS = """
import functools, numpy as np, crosstile as ct
from crosstile.widgets import table
go = False
table.loglinear = functools.partial(ct.loglinear, tolerance=1e-300, max_cycles=10**12)
levels = {name: range(23) for name in "ABC"}
t = ct.Table(np.random.default_rng(0).poisson(9, (23, 23, 23)), levels)
w = t.explore(displays=["graph"])
w
"""

WATCHED = '''
import gc, tracemalloc, weakref
import anywidget, ipywidgets, traitlets, crosstile as ct

def held():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]

def registered():
    return sum(isinstance(thing, ipywidgets.Widget) for thing in gc.get_objects())

t = ct.datasets.ucb_admissions()
sample = t.explore()

class Bare(anywidget.AnyWidget):
    """JupyterLab keeps the code and the state of a closed widget, so this has as much of both."""

    _esm = sample._esm[: sample._esm.rindex("export")] + """
        export default { render({ el }) { el.innerHTML = '<p class="bare">Bare</p>'; } }"""
    _css = sample._css
    frame = traitlets.Any(sample._frame).tag(sync=True)
'''

MOVES = """async (input, moves) => {
    const root = input.closest("[data-revision]");
    for (let move = 0; move < moves; move++) await new Promise(done => {
        const observer = new MutationObserver(() => { observer.disconnect(); done(); });
        observer.observe(root, { attributeFilter: ["data-revision"] });
        input.value = (input.valueAsNumber + 1) % (Number(input.max) + 1);
        input.dispatchEvent(new Event("input", { bubbles: true }));
    });
}"""


@pytest.fixture
def endless(lab):
    notebook = lab.notebook(ENDLESS, "if go: w.model = 'all pairs'")
    yield notebook
    notebook.close()


def assert_alive(notebook, root):
    assert notebook.python("w.model") == "mutual"
    with notebook.redraw(root):
        slider(root, "Stratum").fill("2")
    assert notebook.python("w.stratum") == 1
    assert not notebook.errors


def test_a_fit_in_a_cell_shows_progress_and_can_be_interrupted(endless):
    root, page = endless.explorer(), endless.page
    endless.python(run="go = True")
    page.evaluate("window.jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    page.evaluate("void window.jupyterapp.commands.execute('notebook:run-cell')")
    output = page.locator(".jp-Cell").nth(1).locator(".jp-OutputArea")
    expect(output).to_contain_text("Fitting")
    endless.command("notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt")
    assert_alive(endless, root)


def test_a_fit_that_a_control_starts_shows_progress_and_can_be_stopped(endless):
    root = endless.explorer()
    model, busy = root.get_by_label("Model", exact=True), root.locator(".crosstile-busy")
    before = model.input_value()
    choice = next(text for text in model.locator("option").all_inner_texts() if "pairs" in text.lower())
    model.select_option(choice)
    expect(busy).to_contain_text("Fitting: step")
    expect(busy).not_to_have_text(busy.text_content())
    busy.get_by_role("button", name="Stop").click()
    expect(root.get_by_role("alert")).to_contain_text("Stopped")
    expect(busy).to_be_hidden()
    expect(model).to_have_value(before)
    assert_alive(endless, root)


def page_holds(notebook):
    """DOM nodes, event listeners and bytes of heap, once the page is at rest and garbage is collected."""
    notebook.page.wait_for_timeout(1000)  # Until tiles have glided and the saved picture is refreshed.
    tools = notebook.page.context.new_cdp_session(notebook.page)
    for _ in range(2):
        tools.send("HeapProfiler.collectGarbage")
    counters, heap = tools.send("Memory.getDOMCounters"), tools.send("Runtime.getHeapUsage")
    tools.detach()
    return counters["nodes"], counters["jsEventListeners"], heap["usedSize"]


def growth_per_round(notebook, work, rounds=5):
    """The median growth of what the page holds, over rounds of `work`.

    A leak grows in every round. JupyterLab's own nodes and listeners grow now and then, by hundreds.
    """
    held = [page_holds(notebook)]
    for _ in range(rounds):
        work()
        held.append(page_holds(notebook))
    return np.median(np.diff(held, axis=0), axis=0)


def test_a_thousand_moves_leak_nothing(lab):
    notebook = lab.notebook(WATCHED, "w = t.explore(); w")
    pivot = slider(notebook.explorer(), "Pivot order")
    pivot.evaluate(MOVES, 60)  # The slider has six places, so each run ends where it began.
    objects = notebook.python("len(gc.get_objects())", "gc.collect()")
    nodes, listeners, heap = growth_per_round(notebook, lambda: pivot.evaluate(MOVES, 180))
    # Tracing is slow, so it covers only the last moves.
    notebook.python(run="tracemalloc.start()")
    pivot.evaluate(MOVES, 12)
    memory = notebook.python("held()")
    pivot.evaluate(MOVES, 90)
    assert notebook.python("held()") - memory < 90 * 1000
    assert notebook.python("len(gc.get_objects())") - objects < 1000
    assert nodes < 90
    assert listeners < 10
    assert heap < 180 * 2000
    notebook.close()


def test_a_hundred_explorers_opened_and_closed_leak_nothing(lab):
    notebook = lab.notebook(WATCHED, "stage = ipywidgets.Box(); stage")

    def open_and_close_twenty(source, drawn):
        for _ in range(2):
            notebook.python(run=f"stage.children = [{source} for _ in range(10)]")
            expect(notebook.page.locator(drawn)).to_have_count(10)
            notebook.python(run="close_all()")
            expect(notebook.page.locator(drawn)).to_have_count(0)

    notebook.python(
        run="""
closed = []
def close_all():
    shown, stage.children = stage.children, []
    for widget in shown:
        closed.append(weakref.ref(widget))
        widget.close()
"""
    )
    ours = partial(open_and_close_twenty, "t.explore()", '.crosstile:not([data-revision="1"])')
    bare = partial(open_and_close_twenty, "Bare()", ".bare")
    ours()
    widgets = notebook.python("registered()", "gc.collect()")
    growth = growth_per_round(notebook, ours)
    assert notebook.python("[w() for w in closed if w()] == []", "gc.collect()")
    assert notebook.python("registered()") == widgets
    nodes, listeners, heap = growth - growth_per_round(notebook, bare)
    assert nodes < 20
    assert listeners < 20
    assert heap < 20 * 40_000
    notebook.close()
