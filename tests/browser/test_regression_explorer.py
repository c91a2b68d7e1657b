import pytest

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_the_confidence_slider_moves_the_bands(lab):
    notebook = lab.notebook(
        "import crosstile as ct, statsmodels.formula.api as smf\n"
        "w = ct.regression(smf.ols('lpsa ~ lcavol + age', ct.datasets.prostate()).fit()).explore()\nw",
        reduced_motion="reduce",
    )
    root = notebook.explorer()
    bands = root.locator('[data-plot="bands"]')
    before = bands.inner_html()
    with notebook.redraw(root):
        slider(root, "Confidence").press("Home")
    assert notebook.python("w.confidence") == 0.5 and bands.inner_html() != before
    assert not unreadable_labels(root) and not notebook.errors
    notebook.close()
