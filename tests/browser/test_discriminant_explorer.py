import pytest

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_the_prior_slider_moves_the_boundary_and_the_matrix(lab):
    notebook = lab.notebook(
        "import crosstile as ct\n"
        "w = ct.discriminant(ct.datasets.pima(), 'type', ['glu', 'bmi'], priors='equal').explore()\nw",
        reduced_motion="reduce",
    )
    root = notebook.explorer()
    views = [root.locator(f'[data-plot="{name}"]') for name in ("boundary", "confusion")]
    before = [view.inner_html() for view in views]
    with notebook.redraw(root):
        slider(root, "Prior").press("End")
    assert notebook.python("w.priors") == {"No": 0.99, "Yes": 0.01}
    assert all(view.inner_html() != old for view, old in zip(views, before, strict=True))
    assert not unreadable_labels(root) and not notebook.errors
    notebook.close()
