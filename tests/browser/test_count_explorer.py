import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_a_parameter_slider_and_the_way_back(lab):
    notebook = lab.notebook("import crosstile as ct\nw = ct.goodfit(ct.datasets.federalist()).explore()\nw")
    root = notebook.explorer()
    with notebook.redraw(root):
        slider(root, "Rate").fill("2")
    assert notebook.python("w.fit.params") == {"rate": 2}
    with notebook.redraw(root):
        root.get_by_role("button", name="Best fit").click()
    assert notebook.python("w.fit.params['rate']") == pytest.approx(172 / 262)
    assert not unreadable_labels(root)
    assert not notebook.errors
    notebook.close()


def test_a_bar_of_the_distribution_lights_its_tiles(lab):
    notebook = lab.notebook(
        "import crosstile as ct\nt = ct.table(ct.datasets.horse_kicks(), 'corps', 'deaths')\n"
        "w = t.explore(displays=['mosaic', 'tile', 'distribution'])\nw",
        reduced_motion="reduce",
    )
    root = notebook.explorer()
    bars = root.locator('[data-plot="distribution"] [data-keys]').first
    bars.scroll_into_view_if_needed()
    x, y = bars.evaluate("""path => {
        const [x, y] = path.getAttribute("d").slice(1).split(/[ h]/).map(Number);
        const spot = new DOMPoint(x + 5, y + 8).matrixTransform(path.getScreenCTM());
        return [spot.x, spot.y];
    }""")
    with notebook.redraw(root):
        notebook.page.mouse.click(x, y)
    assert notebook.python("w.selection") == [{"deaths": 1}]  # Bars are grouped by their shading.
    for plot in ("mosaic", "tile"):
        outline = root.locator(f'[data-plot="{plot}"] .crosstile-selected.crosstile-outline')
        expect(outline).to_have_count(1)
        assert outline.get_attribute("d").count("M") == 14
    assert not notebook.errors
    notebook.close()
