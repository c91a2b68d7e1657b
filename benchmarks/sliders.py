"""Slider to paint in real JupyterLab, beside an empty round trip on the same page."""

import statistics
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import Row
from tests.browser.lab import jupyterlab, slider

_MOVES = 20

# The least that a widget can do: send a number, and show the number that comes back.
_EMPTY_WIDGET = '''
import anywidget, traitlets
class Empty(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.innerHTML = '<div data-revision="0"><input type="range" aria-label="Empty"><p></p></div>';
        const [root, input, text] = el.querySelectorAll("*");
        input.oninput = () => { model.set("asked", input.valueAsNumber); model.save_changes(); };
        model.on("change:answer", () => { text.textContent = root.dataset.revision = model.get("answer"); });
    } }"""
    asked = traitlets.Int().tag(sync=True)
    answer = traitlets.Int().tag(sync=True)
    @traitlets.observe("asked")
    def reply(self, change):
        self.answer += 1
Empty()
'''

_GESTURES = """
const root = input.closest("[data-revision]");
const rest = time => new Promise(done => setTimeout(done, time));
const painted = () => new Promise(done => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
}));
const onRedraw = listener => {
    const observer = new MutationObserver(listener);
    observer.observe(root, { attributeFilter: ["data-revision"] });
    return observer;
};
const step = () => {
    const before = input.value;
    input.up ? input.stepUp() : input.stepDown();
    if (input.value === before) { input.up = !input.up; return step(); }
    input.dispatchEvent(new Event("input", { bubbles: true }));
    return performance.now();
};
"""
# The random rest keeps moves from locking on to the screen's refresh.
_ONE_MOVE = f"""async input => {{ {_GESTURES}
    await rest(310 + 17 * Math.random());
    let observer;
    const drawn = new Promise(done => {{ observer = onRedraw(() => done(painted())); }});
    const start = step(), end = await drawn;
    observer.disconnect();
    return end - start;
}}"""
_DRAG = f"""async input => {{ {_GESTURES}
    let released, last;
    const observer = onRedraw(() => {{ last = painted(); }});
    for (let i = 0; i < 40; i++) {{ await rest(16); released = step(); }}
    await rest(1500);
    observer.disconnect();
    return await last - released;
}}"""


@contextmanager
def bench():
    with jupyterlab() as lab:
        yield Bench(lab)


class Bench:
    def __init__(self, lab):
        self.lab = lab

    def rows(self, job, code, sliders, within, drag=None):
        """A row for each of the `sliders` of the explorer that `code` shows, and one for a fast `drag`."""
        setup = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); import crosstile as ct"
        notebook = self.lab.notebook(setup, _EMPTY_WIDGET, code, width=1280, height=2200)
        root, empty = notebook.explorer(), slider(notebook.page, "Empty")
        for name in sliders:
            ours, least = [], []
            for move in range(_MOVES):
                ours.append(slider(root, name).evaluate(_ONE_MOVE))
                if move % 2:
                    notebook.page.wait_for_timeout(350)  # Until the saved picture has been refreshed.
                    least += [empty.evaluate(_ONE_MOVE) for _ in range(2)]
            medians = statistics.median(ours), "empty round trip", statistics.median(least)
            yield Row(f"{job}, {name} slider", *medians, within=within)
            notebook.run_all()
            root = notebook.explorer()
        if drag:
            settled = statistics.median(slider(root, drag).evaluate(_DRAG) for _ in range(5))
            yield Row(f"{job}, settling after a fast drag", settled, "the limit", 150, within=1)
        notebook.close()
