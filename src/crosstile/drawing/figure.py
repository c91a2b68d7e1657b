"""Figure: a finished picture, to show, save or hand to Altair."""

import math
import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from crosstile import limits
from crosstile.checks import checked_number, require_choice
from crosstile.drawing import svg
from crosstile.drawing.marks import Link
from crosstile.drawing.scene import Scene, padded

MARGIN = 6

_LEAST_SCALE = 0.75


class Figure:
    """A picture. It shows itself in a notebook, following the light or dark theme.

    `picture` is a scene of marks or an Altair chart, and `description` is read by screen readers.

    >>> import crosstile as ct
    >>> ct.mosaic(ct.datasets.titanic()).to_svg(theme="dark")[:4]
    '<svg'
    """

    def __init__(
        self, picture: Scene | Any, description: str, cells: Callable[[Scene], pd.DataFrame] | None = None
    ) -> None:
        self.picture = padded(picture, MARGIN) if isinstance(picture, Scene) else picture
        self.description = description
        self._tabulate = cells

    def __repr__(self) -> str:
        return f"<Figure: {self.description}>"

    def _repr_html_(self) -> str:
        # An image survives in untrusted and exported notebooks, which strip inline SVG.
        data = b64encode(self.to_svg("auto").encode()).decode()
        description = svg.escape(self.description)
        # In a narrow window it shrinks only as far as its text can be read, and then scrolls.
        style = f"max-width:100%;min-width:{_sides(self._svg)[0] * _LEAST_SCALE:.0f}px"
        image = f'<img src="data:image/svg+xml;base64,{data}" alt="{description}" style="{style}">'
        return f'<div style="overflow-x:auto">{image}</div>'

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row per cell: its levels, observed and expected counts, residual and tile, in pixels."""
        if self._tabulate is None:
            raise AttributeError("Only displays with a tile per cell, such as mosaic and tile, have .cells.")
        return self._tabulate(self.picture)

    @cached_property
    def _svg(self) -> str:
        if isinstance(self.picture, Scene):
            return svg.to_svg(self.picture, self.description)
        from crosstile.drawing import vega

        return vega.chart_to_svg(self.picture)

    def to_svg(self, theme: str = "light") -> str:
        """The picture as SVG text. `theme` is "light", "dark", or "auto" to follow the page."""
        require_choice("theme", theme, svg.THEMES)
        return svg.themed(self._svg, theme)

    def live_svg(self, links: list[Link]) -> str:
        """SVG for an explorer, whose shapes point into `links`."""
        return (
            svg.to_svg(self.picture, self.description, links)
            if isinstance(self.picture, Scene)
            else self._svg
        )

    def without(self, name: str) -> "Figure":
        """A copy that lacks the marks of this name."""
        if not isinstance(self.picture, Scene):
            return self
        other = Figure(None, self.description)
        other.picture = replace(
            self.picture, marks=[mark for mark in self.picture.marks if mark.name != name]
        )
        return other

    def to_altair(self) -> Any:
        """The picture as an Altair chart, to layer or concatenate with others."""
        from crosstile.drawing import vega

        return vega.to_chart(self.picture) if isinstance(self.picture, Scene) else self.picture.copy()

    def save(self, path: str | PathLike[str], *, theme: str = "light", scale: float = 2) -> None:
        """Write an .svg, .png or .pdf file. `scale` multiplies a PNG's pixels."""
        import vl_convert

        file = Path(path).expanduser()
        writers: dict[str, Callable[[str], bytes]] = {
            ".svg": str.encode,
            ".png": lambda text: vl_convert.svg_to_png(text, _checked_scale(text, scale)),
            ".pdf": vl_convert.svg_to_pdf,
        }
        require_choice("file type", file.suffix.lower(), writers)
        file.write_bytes(writers[file.suffix.lower()](self.to_svg(theme)))


def _sides(picture: str) -> list[float]:
    """An SVG's width and height."""
    return [*map(float, re.findall(r' (?:width|height)="([\d.]+)"', picture[: picture.index(">")]))]


def _checked_scale(picture: str, scale: float) -> float:
    """The renderer would end the process rather than refuse too many pixels."""
    checked_number("scale", scale, "positive, such as 2")
    if (pixels := math.prod(side * scale for side in _sides(picture))) > limits.PNG_PIXELS:
        raise ValueError(
            f"That would be {pixels:,.0f} pixels, and a PNG has at most {limits.PNG_PIXELS:,}. "
            "Lower scale=, or save .svg or .pdf."
        )
    return scale
