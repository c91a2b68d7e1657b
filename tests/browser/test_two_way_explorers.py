import pytest

from tests.browser.lab import slider, unreadable_labels

pytestmark = pytest.mark.browser


def test_the_stratum_slider_moves_odds_ratios_and_agreement(lab):
    notebook = lab.notebook(
        "import crosstile as ct\nodds = ct.odds_ratios(ct.datasets.ucb_admissions()).explore()\nodds",
        "raters = ct.agreement(ct.datasets.ms_patients()).explore()\nraters",
        height=2400,
    )
    for position in range(2):
        root = notebook.explorer(position)
        with notebook.redraw(root):
            slider(root, "Stratum").press("ArrowRight")
        assert not unreadable_labels(root)
    assert notebook.python("odds.stratum, raters.stratum") == ("A", "Winnipeg")
    assert not notebook.errors
    notebook.close()
