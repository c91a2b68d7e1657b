"""A real JupyterLab in a real Chromium, for the browser tests, the benchmarks and screenshots."""

import ast
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

_PATIENCE = 120_000
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
_CURRENT = "window.jupyterapp.shell.currentWidget"

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    """The Chromium on PATH, or else the one that `playwright install` fetched."""
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-quic"])


@contextmanager
def server(folder, *command):
    """Run `python -m command` in `folder` on a free local port, and give its address once it listens."""
    home = folder / ".jupyter"
    for name, values in _SETTINGS.items():
        file = home / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    places = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "XDG_CONFIG_HOME"]
    environment = {**os.environ, **dict.fromkeys(places, str(home)), "MARIMO_SKIP_UPDATE_CHECK": "1"}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    with (folder / "server.log").open("w") as log:
        line = [sys.executable, "-m", *command, f"--port={address[1]}"]
        process = subprocess.Popen(line, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + _PATIENCE / 1000
        while not _listening(address):
            assert process.poll() is None and time.monotonic() < deadline, (folder / "server.log").read_text()
            time.sleep(0.1)
        yield "http://{}:{}/".format(*address)
    finally:
        process.terminate()
        process.wait()


def _listening(address):
    with socket.socket() as caller:
        return caller.connect_ex(address) == 0


def jupyter_options(token):
    return ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"]


def offline_page(browser, width=1200, height=1400, **options):
    """A page that can reach only this machine."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    context.set_default_timeout(_PATIENCE)
    return context.new_page()


def write_notebook(path, cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)], metadata=kernel), path
    )


@contextmanager
def jupyterlab():
    token = secrets.token_hex()
    options = [*jupyter_options(token), "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (
        tempfile.TemporaryDirectory() as folder,
        server(Path(folder), "jupyterlab", *options) as url,
        chromium() as browser,
    ):
        yield Lab(browser, Path(folder), url, token)


class Lab:
    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token

    def notebook(self, *cells, **options):
        """Write a notebook of these code cells, open it and run it."""
        name = f"{secrets.token_hex(4)}.ipynb"
        write_notebook(self.folder / name, cells)
        notebook = self.open(name, **options)
        notebook.run_all()
        return notebook

    def open(self, name, **options):
        url = f"{self.url}lab/tree/{name}?token={self.token}&reset"
        return Notebook(offline_page(self.browser, **options), name, url)


class Notebook:
    def __init__(self, page, name, url):
        self.page, self.name, self.errors = page, name, []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.goto(url)
        page.wait_for_function(
            f"window.jupyterapp && {_CURRENT}?.sessionContext?.session?.kernel?.status == 'idle'"
        )
        page.evaluate("window.jupyterapp.restored.then(() => window.jupyterapp.shell.collapseLeft?.())")

    def command(self, name, **arguments):
        self.page.evaluate("async a => { await window.jupyterapp.commands.execute(...a) }", [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        errors = self.page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').all_inner_texts()
        assert not errors, errors

    def python(self, expression="None", run=""):
        """Run statements in the kernel, then give the value of an expression that has a literal repr."""
        reply = self.page.evaluate(
            f"""async ([code, value]) => (await {_CURRENT}.sessionContext.session.kernel
                .requestExecute({{code, user_expressions: {{value}}, store_history: false}}).done).content""",
            [run, f"repr(({expression}))"],
        )
        result = reply["user_expressions"]["value"] if reply["status"] == "ok" else reply
        assert result["status"] == "ok", "\n".join(result["traceback"])
        return ast.literal_eval(ast.literal_eval(result["data"]["text/plain"]))

    def explorer(self, position=0):
        root = self.page.locator(".crosstile").nth(position)
        # The first redraw answers the page's report of its width.
        expect(root).not_to_have_attribute("data-revision", "1")
        root.wait_for()
        return root

    @contextmanager
    def redraw(self, root):
        """Wait, after the gestures in the block, until the explorer has drawn anew."""
        before = root.get_attribute("data-revision")
        yield
        expect(root).not_to_have_attribute("data-revision", before)

    def set_theme(self, dark):
        self.command("apputils:change-theme", theme="JupyterLab Dark" if dark else "JupyterLab Light")
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", str(not dark).lower())
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def close(self):
        self.page.evaluate(f"{_CURRENT}.sessionContext.shutdown()")
        self.page.context.close()


def slider(root, name):
    return root.locator(f'input[type=range][aria-label="{name}"]')


def unreadable_labels(root):
    """Text that leaves its picture or runs into other text, as the browser lays it out."""
    return root.evaluate("""root => [...root.querySelectorAll("svg")].flatMap(svg => {
        const frame = svg.getBoundingClientRect();
        const boxes = [...svg.querySelectorAll("text")].map(t => [t.textContent, t.getBoundingClientRect()]);
        const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
        const overlap = (a, b) => Math.min(shared(a, b, "left", "right"), shared(a, b, "top", "bottom"));
        const clipped = a =>
            a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom;
        return boxes.flatMap(([text, a], i) => [
            ...(clipped(a) ? [text] : []),
            ...boxes.slice(i + 1).filter(([, b]) => overlap(a, b) > 2).map(([other]) => `${text} / ${other}`),
        ]);
    })""")
