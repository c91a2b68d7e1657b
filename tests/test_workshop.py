import json
from importlib.metadata import Distribution

import pytest

from crosstile import workshop


@pytest.fixture(autouse=True)
def installation(tmp_path, monkeypatch):
    """The files of an installed wheel, and a JupyterLab that only records its arguments."""
    shared = tmp_path / "env/share/crosstile/notebooks"
    (shared / "more").mkdir(parents=True)
    (shared / "tour.ipynb").write_text("tour")
    (shared / "more/models.ipynb").write_text("models")
    info = tmp_path / "env/lib/crosstile-1.dist-info"
    info.mkdir(parents=True)
    listed = [f"../share/crosstile/notebooks/{name}" for name in ("tour.ipynb", "more/models.ipynb")]
    (info / "RECORD").write_text("".join(f"{path},,\n" for path in [*listed, f"{info.name}/RECORD"]))
    monkeypatch.setattr(workshop, "files", lambda name: Distribution.at(info).files)
    (tmp_path / "jupyterlab.py").write_text(
        "import json, pathlib, sys\n"
        "pathlib.Path('arguments').write_text(json.dumps(sys.argv[1:])); sys.exit(3)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_copies_to_the_default_folder(tmp_path, capsys):
    workshop.main(["workshop", "--copy-only"])
    assert (tmp_path / "crosstile-workshop/more/models.ipynb").read_text() == "models"
    assert "Copied 2 files" in capsys.readouterr().out
    assert not (tmp_path / "arguments").exists()


def test_never_overwrites_edits(tmp_path, capsys):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/tour.ipynb").write_text("my edits")
    workshop.main(["workshop", "mine", "--copy-only"])
    assert (tmp_path / "mine/tour.ipynb").read_text() == "my edits"
    assert capsys.readouterr().out.splitlines() == [
        "Copied 1 file to mine: more/models.ipynb.",
        "Kept 1 file already in mine: tour.ipynb.",
    ]


def test_other_options_go_to_jupyterlab_and_its_status_comes_back(tmp_path):
    with pytest.raises(SystemExit, match="3"):
        workshop.main(["workshop", "--port", "8890", "--no-browser"])
    assert json.loads((tmp_path / "arguments").read_text()) == [
        "--allow-root",
        f"--notebook-dir={tmp_path.resolve() / 'crosstile-workshop'}",
        *["--port", "8890", "--no-browser"],
    ]


def test_says_how_to_install_jupyterlab(monkeypatch):
    monkeypatch.setattr(workshop, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match="pip install jupyterlab scikit-learn statsmodels"):
        workshop.main(["workshop"])


def test_a_file_in_the_folders_place_is_explained(tmp_path):
    (tmp_path / "taken").write_text("")
    with pytest.raises(SystemExit, match="Choose another folder"):
        workshop.main(["workshop", "taken"])
