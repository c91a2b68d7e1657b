import pytest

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
