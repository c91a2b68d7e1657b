"""Panels: the figures and reports that an explorer shows, and their form on the wire."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import MARGIN, Figure
from crosstile.drawing.marks import ROWS, Link
from crosstile.reports.blocks import Block, Report, Text
from crosstile.reports.markup import Markup
from crosstile.reports.pivot import Pivot
from crosstile.reports.table import count_layer
from crosstile.tables.table import Table

SHORTENED = (16, 10)
"""The rows and columns shown of a large table of counts."""

_NARROWEST_COLUMN = 330


@dataclass(frozen=True)
class Panel:
    """`share` is its part of the page's width. Panels fill rows in order.

    An `answer` gives the result away, so it is covered while the class guesses.
    """

    name: str
    content: Figure | Block
    share: float = 1
    title: str = ""
    answer: bool = False

    def covered(self) -> "Panel":
        return (
            Panel(self.name, Text("Hidden: guess first.", "note"), self.share, self.title)
            if self.answer
            else self
        )

    def live(self, links: list[Link]) -> dict[str, Any]:
        content = self.content
        html = content.live_svg(links) if isinstance(content, Figure) else content.html(Markup(links))
        return {"name": self.name, "title": self.title, "share": self.share, "html": html}

    def still(self) -> str:
        content, markup = self.content, Markup()
        html = content._repr_html_() if isinstance(content, Figure) else Report("", [content]).html(markup)
        title = markup.text("div", "heading", self.title) if self.title else ""
        style = f"display:inline-block;vertical-align:top;width:{int(self.share * 99)}%"
        return f'<div style="{style}">{title}{html}</div>'


@dataclass(frozen=True)
class Page:
    """All that is shown for one state. `context` has the labels that every cell shown shares."""

    panels: Sequence[Panel]
    context: Mapping[str, str] = field(default_factory=dict)

    def without_rows(self) -> "Page":
        """For a file that leaves the notebook: without the marks that show single rows of the data."""

        def cleared(content: Figure | Block) -> Figure | Block:
            return content.without(ROWS) if isinstance(content, Figure) else content

        return replace(self, panels=[replace(panel, content=cleared(panel.content)) for panel in self.panels])


def reason_panel(reason: str) -> Panel:
    return Panel("reason", Text(reason))


def counts_block(
    table: Table, link: Link, most: tuple[int, int] = SHORTENED, editable: bool = False
) -> Pivot:
    return Pivot(table, [count_layer(table)], link=link, most=most, editable=editable)


def columns(width: float, *shares: float) -> tuple[float, ...]:
    """The `shares` of the page for panels side by side, or all of it each if the page is too narrow."""
    return shares if min(shares) * width >= _NARROWEST_COLUMN else (1,) * len(shares)


def plot_height(width: float, aspect: float, most: float) -> float:
    """A height that grows with a panel's `width`, from what a narrow window needs up to `most`."""
    return min(max(width * aspect, 260), most)


def room(width: float, share: float, height: float) -> Size:
    """The size to lay out a plot at, for a panel with this `share` of a page so wide."""
    return Size(width * share - 2 * MARGIN - 8, height)


def link_to_json(link: Link, with_values: bool) -> dict[str, Any]:
    # Bytes, unlike JSON numbers, carry NaN, and cost no time per cell.
    values = {
        name: b64encode(np.asarray(v, dtype="<f8").tobytes()).decode() for name, v in link.values.items()
    }
    return {
        "names": list(link.labels),
        "labels": [list(labels) for labels in link.labels.values()],
        "values": values if with_values else {},
    }
