"""Every explorer in every host that the docs name, with no network."""

import secrets
import subprocess
import sys

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.explorers import EXPLORERS, IMPORTS
from tests.browser.lab import (
    Notebook,
    jupyter_options,
    offline_page,
    server,
    slider,
    unreadable_labels,
    write_notebook,
)

pytestmark = pytest.mark.browser

CELLS = [IMPORTS, *EXPLORERS]


def assert_sliders_work(page):
    for position, name in enumerate(EXPLORERS.values()):
        root = page.locator(".crosstile").nth(position)
        root.scroll_into_view_if_needed()
        before = slider(root, name).get_attribute("aria-valuetext")
        slider(root, name).press("ArrowRight")
        expect(slider(root, name)).not_to_have_attribute("aria-valuetext", before)
        expect(root.locator("svg").first).to_be_visible()
    expect(page.locator(".crosstile")).to_have_count(len(EXPLORERS))
    expect(page.locator("img[alt^='Mosaic plot']:visible")).to_have_count(0)
    page.context.close()


def test_jupyterlab_passes_axe_in_both_themes(lab):
    notebook = lab.notebook(*CELLS)
    roots = [notebook.explorer(position) for position in range(len(EXPLORERS))]
    for dark in (True, False):
        notebook.set_theme(dark)
        results = Axe().run(notebook.page, context=".crosstile")
        assert not results.violations_count, results.generate_report()
    assert [label for root in roots for label in unreadable_labels(root)] == [] and not notebook.errors
    notebook.close()


def test_notebook_7(lab, tmp_path):
    write_notebook(tmp_path / "all.ipynb", CELLS)
    token = secrets.token_hex()
    with server(tmp_path, "notebook", *jupyter_options(token), "--expose-app-in-browser") as url:
        page = offline_page(lab.browser)
        notebook = Notebook(page, "all.ipynb", f"{url}notebooks/all.ipynb?token={token}")
        notebook.run_all()
        assert_sliders_work(page)


def test_voila(lab, tmp_path):
    write_notebook(tmp_path / "all.ipynb", CELLS)
    with server(tmp_path, "voila", "all.ipynb", "--no-browser", "--Voila.ip=127.0.0.1") as url:
        page = offline_page(lab.browser)
        page.goto(url)
        assert_sliders_work(page)


def test_marimo(lab, tmp_path):
    cells = [f"@app.cell\ndef _(ct, smf):\n    {source}\n    return\n" for source in EXPLORERS]
    imports = "import marimo\napp = marimo.App()\n"
    imports += f"@app.cell\ndef _():\n    {IMPORTS}\n    return ct, smf\n"
    (tmp_path / "app.py").write_text("\n".join([imports, *cells]))
    with server(tmp_path, "marimo", "run", "app.py", "--headless", "--host=127.0.0.1") as url:
        page = offline_page(lab.browser)
        page.goto(url)
        assert_sliders_work(page)


def test_exported_html_shows_every_picture(lab, tmp_path):
    write_notebook(tmp_path / "all.ipynb", [*CELLS, "ct.chisq(ct.datasets.job_satisfaction())"])
    export = [sys.executable, "-m", "nbconvert", "--execute", "--to=html", "all.ipynb"]
    subprocess.run(export, cwd=tmp_path, check=True, capture_output=True)
    page = offline_page(lab.browser)
    page.goto((tmp_path / "all.html").as_uri())
    for cell in page.locator(".jp-CodeCell").all()[1:]:
        expect(cell.locator("img").first).to_be_visible()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.context.close()
