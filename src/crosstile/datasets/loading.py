"""Reading the bundled files."""

import json
from importlib.resources import files

import pandas as pd

from crosstile.tables.counting import table
from crosstile.tables.table import Table

_DATA = files("crosstile.datasets") / "data"


def read_frame(name: str) -> pd.DataFrame:
    """A bundled file, with its categorical columns in their published order."""
    levels = json.loads((_DATA / "levels.json").read_text(encoding="utf-8")).get(name, {})
    with (_DATA / f"{name}.csv.gz").open("rb") as file:
        # Nothing is missing from these files, and "None" is a level in one of them.
        frame = pd.read_csv(file, compression="gzip", na_filter=False)
    return frame.astype(
        {column: pd.CategoricalDtype(order, ordered=True) for column, order in levels.items()}
    )


def read_table(name: str) -> Table:
    return table(read_frame(name), weights="Freq")
