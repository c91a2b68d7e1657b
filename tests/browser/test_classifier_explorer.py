import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_threshold_cell_figure_and_slice(lab):
    notebook = lab.notebook(
        "import crosstile as ct\ndf = ct.datasets.pima()\n"
        "w = ct.roc('type', 'glu', data=df, positive='Yes').explore(['age', 'bmi'])\nw"
    )
    root = notebook.explorer()
    with notebook.redraw(root):
        slider(root, "Threshold").fill("140")
    with notebook.redraw(root):
        root.locator('[data-plot="matrix"] [data-key="2"]').click()
    assert notebook.python("w.rows(df).equals(df.query('type == \"Yes\" and glu < 140'))")
    root.locator('[data-plot="figures"] tr', has_text="Specificity").hover()
    expect(root.locator('[data-plot="matrix"] .crosstile-lit')).to_have_text(["310", "45"])
    with notebook.redraw(root):
        root.locator('[data-action="slice"]').first.click()
    assert notebook.python("w.table.total == w.slices.ranked[0].n < len(df)")
    assert not unreadable_labels(root) and not notebook.errors
    notebook.close()
