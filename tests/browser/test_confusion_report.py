import pytest

pytestmark = pytest.mark.browser

LIT = """cells => cells.filter(cell => getComputedStyle(cell).backgroundColor.includes("255, 176"))
    .map(cell => cell.textContent)"""


def test_hovering_a_figure_lights_its_cells_in_the_static_report(lab):
    notebook = lab.notebook(
        "import crosstile as ct\n"
        "t = ct.Table([[205, 18], [50, 59]], {'a': [0, 1], 'p': [0, 1]})\n"
        "ct.confusion('a', 'p', data=t)"
    )
    cells = notebook.page.locator(".crosstile-part-matrix td")
    for figure, lit in [
        ("Accuracy", ["205", "59"]),
        ("PPV (precision)", ["18", "59"]),
        ("NPV", ["205", "50"]),
    ]:
        notebook.page.get_by_role("rowheader", name=figure, exact=True).hover()
        assert cells.evaluate_all(LIT) == lit
    notebook.close()
