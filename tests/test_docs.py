import re
from pathlib import Path

import pytest

from crosstile.drawing.scene import Scene
from scripts import gallery, reference
from tests.support import assert_readable

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These show the source of the package, need a user's own large files, or are run below.
NOT_RUN = {"architecture", "big-data", "gallery"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere_and_examples_run(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    targets = re.findall(r"\]\((?!http)([\w./-]+)[)#]", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in [] if page.stem in NOT_RUN else re.findall(r"(?ms)^```python\n(.*?)^```", text):
        exec(example, names)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_the_api_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run python -m scripts.reference"


def test_the_gallery_is_readable():
    page = (ROOT / "docs" / "gallery.md").read_text("utf-8")
    for _, _, code, figure in gallery.figures():
        assert code in page, "Run python -m scripts.gallery"
        assert figure.to_svg().startswith("<svg")
        if isinstance(figure.picture, Scene):
            assert_readable(figure)
