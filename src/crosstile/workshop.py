"""The `crosstile workshop` command: copy the notebooks to a folder, and open JupyterLab there."""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path

from crosstile.phrasing import counted, listing

_SHARED = "share/crosstile/notebooks/"
_LAB = ("jupyterlab", "scikit-learn", "statsmodels", "openpyxl")


def installed_notebooks() -> dict[str, Path]:
    """The installed notebooks and the files beside them, by their path within the workshop folder."""
    return {
        file.as_posix().partition(_SHARED)[2]: Path(file.locate())
        for file in files("crosstile") or []
        if _SHARED in file.as_posix()
    }


def copy_notebooks(folder: Path) -> None:
    """Copy the notebooks that `folder` does not have, and say which."""
    notebooks = installed_notebooks()
    if not notebooks:
        sys.exit("This installation of crosstile has no notebooks. Install the package again.")
    copied, kept = [], []
    for name, source in sorted(notebooks.items()):
        target = folder / name
        if os.path.lexists(target):
            kept.append(name)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            copied.append(name)
    if copied:
        print(f"Copied {counted(len(copied), 'file')} to {folder}: {listing(copied)}.")
    if kept:
        print(f"Kept {counted(len(kept), 'file')} already in {folder}: {listing(kept)}.")


def open_lab(folder: Path, options: Sequence[str]) -> None:
    if find_spec("jupyterlab") is None:
        install = shlex.join([sys.executable, "-m", "pip", "install", *_LAB])
        sys.exit(f"JupyterLab is not installed. Install what the lessons use, then retry:\n\n    {install}")
    command = [sys.executable, "-m", "jupyterlab", "--allow-root", f"--notebook-dir={folder.resolve()}"]
    sys.stdout.flush()
    with subprocess.Popen([*command, *options]) as lab:
        # Ctrl-C reaches JupyterLab by itself, and JupyterLab asks before it stops.
        interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        terminate = signal.signal(signal.SIGTERM, lambda *_: lab.terminate())
        status = lab.wait()
        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, terminate)
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="crosstile", description="See categorical data in a notebook.")
    workshop = parser.add_subparsers(required=True, dest="command").add_parser(
        "workshop",
        help="copy the notebooks to a folder and open JupyterLab there",
        description="Copy the notebooks to a folder, never over a file that is there, and open JupyterLab.",
        usage="%(prog)s [folder] [--copy-only] [JupyterLab options]",
        epilog="Other options, such as --no-browser or --port 8890, go to JupyterLab. Put the folder first.",
        allow_abbrev=False,
    )
    workshop.add_argument("folder", nargs="?", type=Path, help="default: %(default)s")
    workshop.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    workshop.set_defaults(folder=Path("crosstile-workshop"))

    # Split at the first option that is not ours, or the 8890 of `--port 8890` would be the folder.
    words = list(sys.argv[1:] if arguments is None else arguments)
    ours = ("--copy-only", "--help", "-h")
    split = next((at for at, word in enumerate(words) if word[:1] == "-" and word not in ours), len(words))
    lab_options = [word for word in words[split:] if word not in ours]
    chosen = parser.parse_args(words[:split] + [word for word in words[split:] if word in ours])
    try:
        copy_notebooks(chosen.folder)
    except OSError as error:
        sys.exit(f"Could not copy the notebooks to {chosen.folder}: {error}. Choose another folder.")
    if not chosen.copy_only:
        open_lab(chosen.folder, lab_options)
