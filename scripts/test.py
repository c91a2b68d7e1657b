"""Set up .venv with all that the tests need, then run them. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"


def run(*command):
    if code := subprocess.call(command, cwd=ROOT):
        sys.exit(code)


if not (ROOT / ".venv").exists():
    venv.create(ROOT / ".venv", with_pip=True)
run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
if not any(map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])):
    if shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update")
        run("apt-get", "install", "--yes", "--no-install-recommends", "chromium", "fonts-liberation")
    else:
        run(PYTHON, "-m", "playwright", "install", "chromium")
run(PYTHON, "-m", "pytest", *sys.argv[1:])
