"""Photograph the outputs of a notebook, or of a script with `# %%` between cells, in real JupyterLab.

python -m scripts.screenshot cells.py pictures/ --looks light dark narrow
"""

import argparse
from pathlib import Path

import nbformat

from tests.browser.lab import jupyterlab

# The window's width, and whether the theme is dark.
LOOKS = {
    "light": (1150, False),
    "dark": (1150, True),
    "narrow": (560, False),
    "projector": (1920, False),
    "dark-projector": (1920, True),
}


def read_cells(path):
    if path.suffix == ".ipynb":
        return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [cell.strip() for cell in path.read_text().split("# %%") if cell.strip()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--looks", nargs="+", choices=LOOKS, default=["light"])
    arguments = parser.parse_args()
    with jupyterlab() as lab:
        notebook = lab.notebook(*read_cells(arguments.source), reduced_motion="reduce")
        for look in arguments.looks:
            width, dark = LOOKS[look]
            notebook.page.set_viewport_size({"width": width, "height": 2600})
            notebook.set_theme(dark)
            notebook.python()
            notebook.page.wait_for_timeout(1000)  # Explorers redraw for the new width.
            for number, cell in enumerate(notebook.page.locator(".jp-CodeCell .jp-Cell-outputArea").all()):
                if cell.locator(".jp-OutputArea-child").count():
                    height = max(int(cell.bounding_box()["height"]) + 400, 2600)
                    notebook.page.set_viewport_size({"width": width, "height": height})
                    cell.screenshot(path=(file := arguments.folder / f"{number:02}-{look}.png"))
                    print(file)
        print(*notebook.errors, sep="\n")


if __name__ == "__main__":
    main()
