"""The cross-table: counts with their percentages, expected counts and residuals."""

import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import Names, name_list, require_choice
from crosstile.stats.inference.chisq import Chisq, chisq
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.views import Result, View

FIGURES = {
    "count": "Count",
    "row": "Row %",
    "column": "Column %",
    "total": "Total %",
    "expected": "Expected",
    "residual": "Pearson residual",
    "adjusted": "Adjusted residual",
}


class CrossTable(Result):
    """A table laid out as `rows` by `columns`, with the figures in `show` for each cell."""

    table: Table
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    show: tuple[str, ...]
    chisq: Chisq

    _report = View("reports.table:report_crosstable")

    def figure(self, name: str) -> Array:
        """One figure for every cell. Percentages are given as shares of one."""
        require_choice("figure", name, FIGURES)
        if name in ("row", "column", "total"):
            within = {"row": self.rows, "column": self.columns, "total": ()}[name]
            return self.table.proportions(*within).values
        if name in ("residual", "adjusted"):
            return self.chisq.residuals_of("pearson" if name == "residual" else name).values
        return (self.table if name == "count" else self.chisq.expected).counts

    def to_frame(self) -> pd.DataFrame:
        return self.table.to_frame(**{name: self.figure(name) for name in self.show})


def crosstable(
    table: Table,
    rows: Names | None = None,
    columns: Names | None = None,
    *,
    show: Names = ("count", "row", "column", "total", "expected", "residual"),
) -> CrossTable:
    """Show each cell's count beside its percentages, expected count and residual.

    `show` picks among "count", "row", "column", "total", "expected", "residual" and "adjusted".
    Expected counts and the test are for independence of the rows, taken together, and the columns.

    >>> import crosstile as ct
    >>> cross = ct.crosstable(ct.datasets.ucb_admissions().margin("Gender", "Admit"))
    >>> cross.figure("row").round(5).tolist()
    [[0.44519, 0.55481], [0.30354, 0.69646]]
    """
    row_names, column_names = require_table(table, "crosstable", 2).split_axes(rows, columns)
    shown = name_list(show)
    for name in shown or [None]:
        require_choice("figure", name, FIGURES)
    table = table.margin(*row_names, *column_names)
    return CrossTable(
        table, tuple(row_names), tuple(column_names), shown, chisq(table, [row_names, column_names])
    )
