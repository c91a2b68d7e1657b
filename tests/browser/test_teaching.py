import pytest
from playwright.sync_api import expect

import crosstile as ct
from tests.browser.lab import slider

pytestmark = pytest.mark.browser


def test_bookmarks_follow_the_arrow_keys_and_counts_can_be_typed(lab):
    notebook = lab.notebook(
        "import crosstile as ct\nw = ct.datasets.ucb_admissions().explore(order=['Gender', 'Admit'])\n"
        "w.bookmark('Guess', hidden=True)\nw.bookmark('Pooled')\n"
        "w.bookmark('A', stratum='A')\nw.go_to('Guess')\nw"
    )
    root, keyboard = notebook.explorer(), notebook.page.keyboard
    root.locator('[data-plot="result"]').click()
    for key, name in [
        ("ArrowRight", "2 of 3: Pooled"),
        ("PageDown", "3 of 3: A"),
        ("ArrowLeft", "2 of 3: Pooled"),
    ]:
        keyboard.press(key)
        expect(slider(root, "Bookmark")).to_have_attribute("aria-valuetext", name)

    root.get_by_role("button", name="Edit counts").click()
    root.get_by_label("Count of Female, Admitted").fill("1025")
    keyboard.press("Tab")
    expect(root.locator('[data-plot="result"]')).to_contain_text("no clear evidence")
    expect(root.get_by_label("Count of Female, Rejected")).to_be_focused()
    assert notebook.python("w.table.total") == 4994 and not notebook.errors
    notebook.close()


def test_a_handout_works_with_no_kernel_and_no_network(lab, tmp_path):
    ct.datasets.ucb_admissions().explore().save(tmp_path / "handout.html", title="</script> Berkeley")
    page = lab.browser.new_context(offline=True).new_page()
    page.goto((tmp_path / "handout.html").as_uri())
    expect(page.get_by_role("heading")).to_have_text("</script> Berkeley")
    for name, key, text in [
        ("Stratum", "ArrowRight", "Dept: A"),
        ("Pivot order", "ArrowRight", "Gender › Admit"),
        ("Shading", "End", "|residual| ≥ 6 and 12"),
    ]:
        slider(page, name).press(key)
        expect(slider(page, name)).to_have_attribute("aria-valuetext", text)
    expect(page.locator('[data-plot="result"]')).to_contain_text(
        "Gender and Admit are independent (G² = 19.05"
    )
    page.get_by_role("cell", name="512").hover()
    expect(page.get_by_role("status")).to_contain_text("Expected 531.43")
    page.context.close()
