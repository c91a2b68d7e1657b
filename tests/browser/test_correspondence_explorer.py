import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_a_click_on_a_point_lights_its_cells(lab):
    notebook = lab.notebook(
        "import crosstile as ct\nw = ct.ca(ct.datasets.hair_eye(), rows='Hair', columns='Eye').explore()\nw",
        reduced_motion="reduce",
    )
    root = notebook.explorer()
    x, y = root.locator('[data-plot="map"] [data-keys]').first.evaluate("""path => {
        const [x, y] = path.getAttribute("d").slice(1).split(/[ m]/).map(Number);
        const spot = new DOMPoint(x, y).matrixTransform(path.getScreenCTM());
        return [spot.x, spot.y];
    }""")
    with notebook.redraw(root):
        notebook.page.mouse.click(x, y)
    assert notebook.python("w.selection") == [{"Hair": "Black"}]
    outline = root.locator('[data-plot="mosaic"] .crosstile-selected.crosstile-outline')
    expect(outline).to_have_count(1)
    assert outline.get_attribute("d").count("M") == 4
    with notebook.redraw(root):
        slider(root, "Stratum").press("ArrowRight")
    assert notebook.python("w.result.cases") == 279
    assert not unreadable_labels(root) and not notebook.errors
    notebook.close()
