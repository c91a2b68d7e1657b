"""Reports of tables themselves."""

import math
from collections.abc import Callable

from crosstile import phrasing
from crosstile.reports.blocks import Report, Text, notes, verdict
from crosstile.reports.decimals import column_writer
from crosstile.reports.pivot import Layer, Pivot
from crosstile.stats.inference.crosstable import FIGURES, CrossTable
from crosstile.tables.cells import Cells
from crosstile.tables.table import Table

_BLANK = "–"


def count_layer(table: Table) -> Layer:
    return Layer("Count", table.counts, phrasing.count, totals=True)


def _or_blank(write: Callable[[float], str]) -> Callable[[float], str]:
    return lambda value: _BLANK if math.isnan(value) else write(value)


def _blank_note(layers: list[Layer]) -> str:
    undefined = any(math.isnan(layer.values.sum()) for layer in layers)
    return f"{_BLANK} is undefined: its margin has no cases, or the model fixes it." if undefined else ""


def report(cells: Cells) -> Report:
    if isinstance(cells, Table):
        layer, about = count_layer(cells), phrasing.counted(cells.total, "case")
    else:
        layer, about = (
            Layer(cells.quantity, cells.values, _or_blank(column_writer(cells.values))),
            cells.quantity,
        )
    if not cells.ndim:
        return Report("", [Text(f"{layer.name}: {layer.write(cells.values.item())}"), *notes(*cells.notes)])
    summary = f"{' × '.join(cells.names)}: {about}."
    return Report("", [Pivot(cells, [layer]), *notes(summary, *cells.notes, _blank_note([layer]))])


def report_crosstable(cross: CrossTable) -> Report:
    def layer(name: str) -> Layer:
        if name == "count":
            return count_layer(cross.table)
        write = phrasing.percent if FIGURES[name].endswith("%") else phrasing.number
        return Layer(FIGURES[name], cross.figure(name), _or_blank(write), totals=name == "total")

    layers = [layer(name) for name in cross.show]
    return Report(
        "",
        [
            Pivot(cross.table, layers, cross.rows, cross.columns),
            verdict(cross.chisq.headline, cross.chisq.claim),
            *notes(*cross.table.notes, _blank_note(layers)),
        ],
    )
