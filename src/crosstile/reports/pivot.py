"""The pivot table: nested headers on both sides, totals, and one or more figures per cell."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, product

import numpy as np

from crosstile import limits
from crosstile.arrays import Array
from crosstile.drawing.marks import Link
from crosstile.drawing.svg import escape, link_attribute
from crosstile.phrasing import counted, listing
from crosstile.reports.blocks import MOST_ROWS, Grid, Text, aligned, notes
from crosstile.reports.markup import Markup
from crosstile.tables.cells import Cells

MOST_COLUMNS = 32


@dataclass(frozen=True)
class Layer:
    """One figure for each cell. `totals` says whether its sums mean anything."""

    name: str
    values: Array
    write: Callable[[float], str]
    totals: bool = False


class _Side:
    """The first `most` combinations of the variables on one side of the table."""

    def __init__(self, cells: Cells, names: Sequence[str], most: int) -> None:
        self.names = list(names)
        self.axes = [cells.axis(name) for name in names]
        variables = [cells.variable(name) for name in names]
        self.size = math.prod(map(len, variables))
        self.positions = list(islice(product(*(range(min(len(v), most)) for v in variables)), most))
        self.labels = [[v.labels[i] for v, i in zip(variables, at, strict=True)] for at in self.positions]
        strides = [math.prod(cells.shape[axis + 1 :]) for axis in self.axes]
        self.offsets = np.array(self.positions, dtype=int).reshape(len(self.positions), -1) @ np.array(
            strides, int
        )

    def spans(self, depth: int) -> dict[int, int]:
        """Where each header at `depth` starts, and how many rows or columns it covers."""
        runs = [
            list(run) for _, run in groupby(range(len(self.labels)), lambda i: self.positions[i][: depth + 1])
        ]
        return {run[0]: len(run) for run in runs}

    def totals(self, values: Array) -> list[float]:
        sums = np.einsum(values, list(range(values.ndim)), self.axes)
        return [sums[position] for position in self.positions]


class Pivot:
    """A block that shows `layers` of `cells`, cut short past `most` rows and columns."""

    def __init__(
        self,
        cells: Cells,
        layers: Sequence[Layer],
        rows: Sequence[str] | None = None,
        columns: Sequence[str] | None = None,
        link: Link | None = None,
        most: tuple[int, int] = (MOST_ROWS, MOST_COLUMNS),
        editable: bool = False,
    ) -> None:
        rows, columns = cells.split_axes(rows, columns)
        self.rows, self.columns = _Side(cells, rows, most[0]), _Side(cells, columns, most[1])
        self.cells, self.layers, self.link, self.editable = cells, layers, link, editable
        self.keys = self.rows.offsets[:, None] + self.columns.offsets
        self.total_column = layers[0].totals and bool(columns)
        self.total_row = layers[0].totals and bool(rows)

    def _figures(self, layer: Layer) -> list[list[str]]:
        """A layer's text for every row and column shown, totals included."""
        body = [[*map(layer.write, row)] for row in layer.values.flat[self.keys].tolist()]

        def sums(side: _Side) -> list[str]:
            return [*map(layer.write, side.totals(layer.values))] if layer.totals else [""] * len(side.labels)

        if self.total_row:
            body.append(sums(self.columns))
        if self.total_column:
            grand = layer.write(layer.values.sum()) if layer.totals else ""
            body = [[*row, total] for row, total in zip(body, [*sums(self.rows), grand], strict=False)]
        return body

    def _notes(self) -> list[Text]:
        sides = {"row": self.rows, "column": self.columns}
        cut = [
            f"{len(s.labels)} of {counted(s.size, word)}"
            for word, s in sides.items()
            if len(s.labels) < s.size
        ]
        whole = " Totals count them all." if self.layers[0].totals else ""
        return notes(f"Showing {listing(cut)}; .flat() has the rest.{whole}" if cut else "")

    def html(self, markup: Markup) -> str:
        linked = link_attribute(self.link, markup.links) if self.link and markup.links is not None else ""
        table = markup.table(self._head(markup), self._body(markup, bool(linked)), linked)
        return table + "".join(note.html(markup) for note in self._notes())

    def _head(self, markup: Markup) -> list[str]:
        columns, several = self.columns, len(self.layers) > 1
        corner = max(len(self.rows.names), 1) + several
        blank = f'<td colspan="{corner}"></td>'
        names = (
            "".join(markup.text("th", "name", name, ' scope="col"') for name in self.rows.names)
            or "<td></td>"
        )
        names += "<td></td>" * several
        if not columns.names:
            return [
                markup.tag(
                    "tr", "row", names + markup.text("th", "head", self.layers[0].name, ' scope="col"')
                )
            ]
        title = markup.text("th", "over", " / ".join(columns.names), f' colspan="{len(columns.labels)}"')
        lines = [blank + title + "<td></td>" * self.total_column]
        for depth in range(len(columns.names)):
            last = depth == len(columns.names) - 1
            labels = "".join(
                markup.text(
                    "th",
                    "column" if last else "span",
                    columns.labels[i][depth],
                    f' scope="col" colspan="{n}"',
                )
                for i, n in columns.spans(depth).items()
            )
            total = markup.text("th", "head", "Total", ' scope="col"') if last else "<td></td>"
            lines.append((names if last else blank) + labels + total * self.total_column)
        return [markup.tag("tr", "row", line) for line in lines]

    def _body(self, markup: Markup, keyed: bool) -> list[str]:
        rows, depth = self.rows, len(self.layers)
        spans = [rows.spans(level) for level in range(len(rows.names))]
        figures, keys, lines = [self._figures(layer) for layer in self.layers], self.keys.tolist(), []
        for i in range(len(figures[0])):
            if i < len(keys):
                heads = (
                    "".join(
                        markup.text(
                            "th", "label", rows.labels[i][level], f' scope="row" rowspan="{span[i] * depth}"'
                        )
                        for level, span in enumerate(spans)
                        if i in span
                    )
                    or f'<td rowspan="{depth}"></td>'
                )
                row_keys, shown = keys[i], list(zip(self.layers, figures, strict=True))
            else:
                row_keys, shown = (
                    [],
                    [pair for pair in zip(self.layers, figures, strict=True) if pair[0].totals],
                )
                heads = markup.text(
                    "th", "name", "Total", f' scope="row" colspan="{len(spans)}" rowspan="{len(shown)}"'
                )
            rule = "section" if i in (0, len(keys)) else "group" if depth > 1 or i in spans[0] else "row"
            for k, (layer, text) in enumerate(shown):
                figures_here = self._fields(i) if keyed and self.editable and row_keys else text[i]
                cells = [
                    markup.tag("td", "minor" if k else "value", figure, f' data-key="{key}"' if keyed else "")
                    for figure, key in zip(figures_here, row_keys, strict=False)
                ]
                cells += [
                    markup.tag("td", "minor" if k else "total", figure) for figure in text[i][len(row_keys) :]
                ]
                name = markup.text("th", "aside", layer.name, ' scope="row"') if depth > 1 else ""
                lines.append(
                    markup.tag("tr", "row" if k else rule, ("" if k else heads) + name + "".join(cells))
                )
        return lines

    def _fields(self, row: int) -> list[str]:
        counts = self.layers[0].values.flat[self.keys[row]].tolist()
        names = [escape(", ".join([*self.rows.labels[row], *labels])) for labels in self.columns.labels]
        return [
            f'<input type="number" min="0" step="any" value="{count:.15g}" aria-label="Count of {name}">'
            for count, name in zip(counts, names, strict=True)
        ]

    def text(self) -> str:
        head, body, corner = self._lines()
        return "\n".join([aligned([*head, *body], corner), *(note.text() for note in self._notes())])

    def whole(self) -> Grid:
        """With every row and column, under a header of one line, for export."""
        if self.cells.size > limits.EXPORT_CELLS:
            raise ValueError(
                f"This table has {self.cells.size:,} cells, and a document takes {limits.EXPORT_CELLS:,}. "
                "Shrink it with .margin() or .select(), or save .to_frame() as data."
            )
        full = Pivot(
            self.cells, self.layers, self.rows.names, self.columns.names, most=(self.cells.size,) * 2
        )
        head, body, corner = full._lines()
        columns = [
            ", ".join(f"{name}: {label}" for name, label in zip(full.columns.names, labels, strict=True))
            for labels in full.columns.labels
        ]
        names = [name or self.layers[0].name for name in columns] + ["Total"] * full.total_column
        return Grid([*head[-1][:corner], *names], body, corner)

    def _lines(self) -> tuple[list[list[str]], list[list[str]], int]:
        """The header and the body as rows of text, and how many columns hold labels."""
        rows, columns, several = self.rows, self.columns, len(self.layers) > 1
        corner, total = max(len(rows.names), 1) + several, [""] * self.total_column
        lines = []
        for depth, name in enumerate(columns.names):
            starts = columns.spans(depth)
            labels = [labels[depth] if i in starts else "" for i, labels in enumerate(columns.labels)]
            last = depth == len(columns.names) - 1
            lines.append([*[""] * (corner - 1), name, *labels, *(["Total"] if last and total else total)])
        over = [""] * len(columns.labels) if columns.names else [self.layers[0].name]
        lines.append([*rows.names, *[""] * (corner - len(rows.names)), *over, *total])
        body = []
        starts_at = [rows.spans(level) for level in range(len(rows.names))]
        heads = [
            [at[level] if i in span else "" for level, span in enumerate(starts_at)]
            for i, at in enumerate(rows.labels)
        ]
        figures = [self._figures(layer) for layer in self.layers]
        for i, head in enumerate([*heads, *[["Total"]] * self.total_row]):
            for k, (layer, text) in enumerate(zip(self.layers, figures, strict=True)):
                if any(text[i]):
                    stub = [*([] if k else head), *[""] * corner][: corner - several]
                    body.append([*stub, *[layer.name] * several, *text[i]])
        return lines, body, corner
