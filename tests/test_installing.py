import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_builds_without_node_and_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={tmp_path}"]
    (nothing := tmp_path / "empty").mkdir()
    assert not shutil.which("node", path=nothing)
    subprocess.run(build, cwd=ROOT, env={**os.environ, "PATH": str(nothing)}, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert any(name.endswith("notebooks/00-tour.ipynb") for name in wheel.namelist())
        wheel.extractall(tmp_path)
    program = "import crosstile as ct; print(ct.__file__, ct.datasets.titanic().explore().fit.df)"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.split() == [str(tmp_path / "crosstile" / "__init__.py"), "25"]
