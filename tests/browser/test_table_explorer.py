import re

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser

PLOTS = ["mosaic", "tile", "rootogram"]


@pytest.fixture(scope="module")
def opened(lab):
    notebook = lab.notebook(
        "import crosstile as ct, ipywidgets\nucb = ct.datasets.ucb_admissions()\nw = ucb.explore()\nw",
        "other = ct.datasets.titanic().explore()\nipywidgets.VBox([other])",
        height=2400,
    )
    notebook.explorer(1)
    yield notebook
    assert not notebook.errors
    notebook.close()


@pytest.fixture
def notebook(opened):
    opened.page.mouse.move(0, 0)
    opened.page.emulate_media(reduced_motion="reduce")
    with opened.redraw(opened.explorer()):
        opened.python(run="w.update(**vars(w._start))")
    return opened


def drawings(root):
    return [root.locator(f'[data-plot="{plot}"]').inner_html() for plot in PLOTS]


def point_at_first_tile(notebook, root):
    box = root.locator('[data-plot="mosaic"] [data-link]').first.bounding_box()
    notebook.page.mouse.move(box["x"] + 12, box["y"] + 12)


@pytest.mark.parametrize(
    ("name", "expression", "value"),
    [
        ("Pivot order", "w.order", ["Admit", "Dept", "Gender"]),
        ("Stratum", "w.stratum, round(w.fit.g2, 2)", ("A", 19.05)),
        ("Shading", "w.cutoff", 6),
    ],
)
def test_each_slider_moves_the_kernel_and_all_three_plots(notebook, name, expression, value):
    root, other = notebook.explorer(), notebook.explorer(1)
    before, other_before = drawings(root), other.get_attribute("data-revision")
    with notebook.redraw(root):
        slider(root, name).press("End" if name == "Shading" else "ArrowRight")
    assert all(new != old for new, old in zip(drawings(root), before, strict=True))
    assert notebook.python(expression) == value
    assert other.get_attribute("data-revision") == other_before


def test_a_fast_drag_ends_where_the_pointer_did(notebook):
    root, mouse = notebook.explorer(), notebook.page.mouse
    box = slider(root, "Stratum").bounding_box()
    mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=40)
    mouse.up()
    expect(slider(root, "Stratum")).to_have_attribute("aria-valuetext", "Dept: F")
    assert notebook.python("w.stratum") == "F"


def test_python_moves_the_controls(notebook):
    root = notebook.explorer()
    notebook.python(run="w.update(stratum='C', model='[Admit Dept][Gender Dept]')")
    expect(slider(root, "Stratum")).to_have_value("3")
    expect(root.get_by_label("Model", exact=True)).to_have_value("[Admit Dept][Gender Dept]")
    with notebook.redraw(root):
        root.get_by_label("Residual", exact=True).select_option("Adjusted")
    assert notebook.python("w.residual") == "adjusted"


def test_chips_drag_switch_and_follow_the_keyboard(notebook):
    root = notebook.explorer()
    chip = {name: root.get_by_role("button", name=name, exact=True) for name in ["Admit", "Gender", "Dept"]}
    with notebook.redraw(root):
        chip["Dept"].drag_to(chip["Admit"])
    assert notebook.python("w.order") == ["Dept", "Admit", "Gender"]
    with notebook.redraw(root):
        chip["Gender"].press("ArrowLeft")
    expect(chip["Gender"]).to_be_focused()
    with notebook.redraw(root):
        chip["Dept"].click()
    assert notebook.python("w.order") == ["Gender", "Admit"]


def test_hover_lights_every_view_without_the_kernel_and_a_click_selects(notebook):
    root = notebook.explorer()
    revision = root.get_attribute("data-revision")
    point_at_first_tile(notebook, root)
    expect(root.get_by_role("status")).to_have_text(
        "Admit Admitted Gender Male Dept A Observed 512 Expected 215.1 Pearson residual 20.24"
    )
    for plot in [*PLOTS, "table"]:
        assert root.locator(f'[data-plot="{plot}"] .crosstile-lit').count()
    assert root.get_attribute("data-revision") == revision
    assert not notebook.explorer(1).locator(".crosstile-lit").count()
    with notebook.redraw(root):
        notebook.page.mouse.down()
        notebook.page.mouse.up()
    assert notebook.python("w.selection") == [{"Admit": "Admitted", "Gender": "Male", "Dept": "A"}]
    with notebook.redraw(root):
        slider(root, "Pivot order").press("End")
    expect(root.locator("td.crosstile-selected")).to_have_text("512")


def test_cells_can_be_visited_and_selected_by_keyboard(notebook):
    root = notebook.explorer()
    with notebook.redraw(root):
        for key in ["ArrowRight", "ArrowRight", "Enter"]:
            root.locator('[data-plot="tile"]').press(key)
    assert notebook.python("w.selection") == [{"Admit": "Admitted", "Gender": "Male", "Dept": "B"}]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_tiles_glide_unless_motion_is_reduced(notebook, motion):
    root = notebook.explorer()
    notebook.page.emulate_media(reduced_motion=motion)
    root.evaluate("""root => {
        root.steps = 0;
        root.watcher?.disconnect();
        root.watcher = new MutationObserver(() => root.steps++);
        root.watcher.observe(root, {subtree: true, attributeFilter: ["d"]});
    }""")
    with notebook.redraw(root):
        slider(root, "Pivot order").press("ArrowRight")
    final = re.search(' d="(.*?)"', notebook.python("w._frame['panels'][0]['html']"))[1]
    notebook.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    expect(root.locator('[data-plot="mosaic"] path').first).to_have_attribute("d", final)
    assert (root.evaluate("root => root.steps") > 1) == (motion != "reduce")


def test_copy_code(notebook):
    root = notebook.explorer()
    with notebook.redraw(root):
        slider(root, "Stratum").press("ArrowRight")
    root.get_by_role("button", name="Copy code").click()
    assert notebook.page.evaluate("navigator.clipboard.readText()") == "ucb.explore(stratum='A')"


def test_dark_theme(notebook):
    paper = notebook.explorer().locator('[data-plot="mosaic"] rect').first
    for dark, colour in [(True, "rgb(17, 17, 17)"), (False, "rgb(255, 255, 255)")]:
        notebook.set_theme(dark)
        expect(paper).to_have_css("fill", colour)


def test_labels_stay_apart_when_wide_narrow_and_presenting(notebook):
    root = notebook.explorer(1)
    assert unreadable_labels(root) == []
    for change in [
        lambda: notebook.page.set_viewport_size({"width": 520, "height": 2400}),
        lambda: notebook.page.set_viewport_size({"width": 1200, "height": 2400}),
        root.get_by_role("button", name="Present").click,
    ]:
        with notebook.redraw(root):
            change()
        assert unreadable_labels(root) == [] and root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_saved_notebook_shows_the_last_view_even_untrusted(lab):
    notebook = lab.notebook("import crosstile as ct\nct.datasets.ucb_admissions().explore()")
    still = notebook.page.locator('img[alt^="Mosaic plot"]')
    slider(notebook.explorer(), "Stratum").press("ArrowRight")
    expect(still).to_have_attribute("alt", "Mosaic plot of Admit by Gender, 933 cases")
    expect(still).to_be_hidden()
    notebook.command("docmanager:save")
    notebook.close()

    saved = nbformat.read(lab.folder / notebook.name, 4)
    saved.cells[0].source += "\n# An edit made elsewhere, which ends the notebook's trust."
    nbformat.write(saved, lab.folder / "untrusted.ipynb")
    for name in [notebook.name, "untrusted.ipynb"]:
        reopened = lab.open(name)
        still = reopened.page.locator('img[alt$="933 cases"]').first
        expect(still).to_be_visible()
        assert still.evaluate("image => image.decode().then(() => image.naturalWidth)") > 200
        reopened.close()
