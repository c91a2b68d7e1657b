"""The blocks that every report is made of. Each writes itself as HTML and as plain text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from textwrap import fill
from typing import Any, Protocol, Self
from unicodedata import east_asian_width

import pandas as pd

from crosstile import phrasing
from crosstile.drawing.figure import Figure
from crosstile.reports.markup import NO_MATHS, Markup
from crosstile.stats.estimates import Estimate
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.tables.variable import label

MOST_ROWS = 64
_LONG_TEXT = 32

Columns = dict[str, tuple[str, Callable[[Any], str]]]
"""Columns of a frame, each with its heading and the function that writes its values."""


class Block(Protocol):
    def html(self, markup: Markup) -> str: ...

    def text(self) -> str: ...


@dataclass(frozen=True)
class Text:
    """A paragraph. `role` is "title", "heading", "sentence" or "note"."""

    words: str
    role: str = "sentence"

    def html(self, markup: Markup) -> str:
        return markup.sentence(self.role, self.words)

    def text(self) -> str:
        return self.words if self.role == "note" else fill(self.words, 100)


def notes(*remarks: str) -> list[Text]:
    return [Text(remark, "note") for remark in remarks if remark]


@dataclass(frozen=True)
class Grid:
    """Rows of text under an optional `header`. The first `labels` columns name the row.

    In an explorer, hovering a row lights its `lights` cells, and a click sends `action` with its position.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    lights: Sequence[Sequence[Mapping[str, str]]] = ()
    action: str = ""
    omitted: int = 0
    unshortened: Callable[[], "Grid"] | None = None

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        columns: Columns,
        most: int = MOST_ROWS,
    ) -> Self:
        """The start of a frame: its index, then `columns`, each given with its heading and its format."""
        shown = frame.head(most)
        index = shown.index.to_frame(index=False)
        parts = [[label(level) for level in index.iloc[:, i]] for i in range(index.shape[1])]
        parts += [[write(value) for value in shown[name]] for name, (_, write) in columns.items()]
        header = [str(name or "") for name in shown.index.names] + [
            heading for heading, _ in columns.values()
        ]
        rows, everything = list(zip(*parts, strict=True)), lambda: cls.of(frame, columns, len(frame))
        return cls(header, rows, index.shape[1], omitted=len(frame) - len(shown), unshortened=everything)

    def whole(self) -> "Grid":
        """With every row, for export."""
        return self.unshortened() if self.unshortened else self

    def html(self, markup: Markup) -> str:
        heads = [
            markup.text("th", "name" if i < self.labels else "head", text, ' scope="col"')
            if text
            else "<td></td>"
            for i, text in enumerate(self.header)
        ]
        body = []
        for position, row in enumerate(self.rows):
            cells = [markup.text("th", _role("label", t), t, ' scope="row"') for t in row[: self.labels]]
            cells += [markup.text("td", _role("value", text), text) for text in row[self.labels :]]
            attributes = markup.lights(self.lights[position]) if self.lights else ""
            if self.action and markup.live:
                attributes += f' tabindex="0" data-action="{self.action}" data-value="{position}"'
            body.append(markup.tag("tr", "group" if position else "section", "".join(cells), attributes))
        table = markup.table([markup.tag("tr", "row", "".join(heads))] if heads else [], body)
        return table + "".join(note.html(markup) for note in self._notes())

    def text(self) -> str:
        rows = [self.header, *self.rows] if self.header else self.rows
        return "\n".join([aligned(rows, self.labels), *(note.text() for note in self._notes())])

    def _notes(self) -> list[Text]:
        return notes(f"And {self.omitted:,} more rows; .to_frame() has them all." if self.omitted else "")


def _role(plain: str, text: str) -> str:
    """A long text wraps, but never to a word a line."""
    return f"long-{plain}" if len(text) > _LONG_TEXT else plain


def facts(figures: Mapping[str, str]) -> Grid:
    """Figures beside their names."""
    return Grid((), list(figures.items()))


def hypotheses_grid(tests: Sequence[HypothesisTest]) -> list[Block]:
    """A row for each test that is defined, and the reason for each that is not."""
    rows = [
        (
            f"{test.name} {test.symbol}".strip(),
            phrasing.number(test.statistic) if test.symbol else "",
            "" if test.df is None else f"{test.df:,}",
            phrasing.pvalue(test.pvalue),
        )
        for test in tests
        if test.defined
    ]
    reasons = notes(*(f"{test.name}: undefined, as {test.reason}." for test in tests if not test.defined))
    header = ("Test", "Statistic", "df", "p")
    filled = [column for column in range(len(header)) if any(row[column] for row in rows)]
    grid = Grid([header[i] for i in filled], [[row[i] for i in filled] for row in rows])
    return [grid, *reasons] if rows else [*reasons]


def estimates_grid(estimates: Sequence[Estimate], digits: int = 3) -> list[Block]:
    """A row for each estimate, and the reason for each that is undefined."""
    header = ("", "Estimate", f"{phrasing.exact_percent(estimates[0].confidence)} interval")
    rows = [
        (
            e.name,
            phrasing.number(e.estimate, digits),
            "" if isnan(e.low) else phrasing.interval(e.low, e.high, digits),
        )
        for e in estimates
    ]
    return [Grid(header, rows), *notes(*(f"{e.name} is {e.text}." for e in estimates if isnan(e.estimate)))]


def evidence(p: float) -> str:
    """How strongly a p-value speaks against a hypothesis, in the words that all reports use."""
    bands = ((0.001, "very strong"), (0.01, "strong"), (0.05, "some"), (0.1, "only weak"))
    return f"{next((words for bound, words in bands if p < bound), 'no clear')} evidence"


def verdict(test: HypothesisTest, claim: str) -> Text:
    """One sentence on a test of the hypothesis that `claim`, a clause."""
    if not test.defined:
        return Text(f"The hypothesis that {claim} cannot be tested: {test.reason}.")
    return Text(f"There is {evidence(test.pvalue)} against the hypothesis that {claim} ({test.text}).")


@dataclass(frozen=True)
class Picture:
    """A figure, drawn only when HTML is asked for. If it cannot be drawn, the reason takes its place."""

    draw: Callable[[], Figure]

    def html(self, markup: Markup) -> str:
        try:
            return self.draw()._repr_html_()
        except ValueError as refusal:
            return Text(f"No picture. {refusal}", "note").html(markup)

    def text(self) -> str:
        return ""


@dataclass(frozen=True)
class Beside:
    """Columns of blocks, side by side where there is room."""

    columns: Sequence[Sequence[Block]]

    def html(self, markup: Markup) -> str:
        columns = ("".join(block.html(markup) for block in column) for column in self.columns)
        return f"<div>{''.join(markup.tag('div', 'beside', column) for column in columns)}</div>"

    def text(self) -> str:
        return _joined(block for column in self.columns for block in column)


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block] = field(default_factory=list)

    def html(self, markup: Markup) -> str:
        heading = markup.text("div", "title", self.title) if self.title else ""
        return markup.tag("div", "report", heading + "".join(block.html(markup) for block in self.blocks))

    def text(self) -> str:
        return _joined([Text(self.title), *self.blocks])

    def to_html(self) -> str:
        return f'<div class="{NO_MATHS}">{self.html(Markup())}</div>'


def report_line(result: HypothesisTest | Estimate) -> Report:
    return Report("", [Text(f"{result.name}: {result.text}")])


def _joined(blocks: Iterable[Block]) -> str:
    return "\n".join(filter(None, (block.text() for block in blocks)))


def aligned(rows: Sequence[Sequence[str]], labels: int) -> str:
    """Columns of plain text: the first `labels` flush left, the rest flush right."""

    def span(text: str) -> int:
        return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))

    widths = [max(map(span, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = [(text, " " * (width - span(text))) for text, width in zip(row, widths, strict=True)]
        lines.append(
            "  ".join(text + pad if i < labels else pad + text for i, (text, pad) in enumerate(padded))
        )
    return "\n".join(line.rstrip() for line in lines)
