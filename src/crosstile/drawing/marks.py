"""Marks: many shapes of one kind, held as arrays of pixel positions, with y pointing down."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from crosstile.arrays import Array
from crosstile.drawing.theme import INK

TEXT_SIZE = 13
SMALL_TEXT = 12

ROWS = "rows"
"""The name for a mark that shows single rows of the data, which handouts leave out."""

Anchor = Literal["start", "middle", "end"]


@dataclass(frozen=True)
class Paint:
    fill: str | None = None
    stroke: str | None = None
    width: float = 1
    dashed: bool = False
    opacity: float = 1


@dataclass(frozen=True)
class Paints:
    """A paint per shape, as positions in a small palette."""

    palette: Sequence[Paint]
    index: Array

    def __getitem__(self, which: Array) -> "Paints":
        return Paints(self.palette, self.index[which])


@dataclass(frozen=True, eq=False)
class Link:
    """What shapes stand for, which lets a page light them together and describe them.

    A key is a flat position in the grid of all combinations of `labels`, and in each of `values`.
    Shapes in different views match when one's labels include all of the other's.
    """

    labels: Mapping[str, Sequence[str]]
    values: Mapping[str, Array] = field(default_factory=dict)


@dataclass(eq=False)
class Mark:
    x: Array
    y: Array
    _: KW_ONLY
    link: Link | None = None
    keys: Array | None = None
    """Each shape's key in `link`; by default they count up from zero."""
    name: str = ""

    def __len__(self) -> int:
        return len(self.x)

    def moved(self, dx: float, dy: float) -> Self:
        other = object.__new__(type(self))  # Several times quicker than copy, and done for every mark.
        vars(other).update(vars(self), x=self.x + dx, y=self.y + dy)
        return other

    def link_keys(self) -> Array:
        return np.arange(len(self)) if self.keys is None else np.ravel(self.keys)


@dataclass(eq=False)
class Rects(Mark):
    width: Array
    height: Array
    paint: Paint | Paints


@dataclass(eq=False)
class Points(Mark):
    paint: Paint | Paints
    radius: float = 3.5
    shape: str = "circle"


@dataclass(eq=False)
class Paths(Mark):
    """Lines or polygons: `x` and `y` hold all their corners, `lengths` at a time."""

    lengths: Array
    paint: Paint | Paints
    closed: bool = False

    def __len__(self) -> int:
        return len(self.lengths)


@dataclass(eq=False)
class Texts(Mark):
    """Single lines, centred on `y`. Upright ones read from bottom to top, centred on `x`."""

    texts: Sequence[str]
    colour: str = INK
    size: float = TEXT_SIZE
    anchor: Anchor = "middle"
    bold: bool = False
    upright: bool = False


@dataclass(eq=False)
class Buttons(Mark):
    """Unseen thick lines that, in an explorer, send `action` with their position in the mark."""

    dx: Array
    dy: Array
    action: str
    labels: Sequence[str]
    thickness: float = 16


# Outlines of radius one, drawn from the centre in relative steps.
SHAPES = {
    "circle": "m-{1} 0a{1} {1} 0 1 0 {2} 0a{1} {1} 0 1 0-{2} 0z",
    "square": "m-{0.9}-{0.9}h{1.8}v{1.8}h-{1.8}z",
    "triangle": "m0-{1.3}l{1.2} {2.1}h-{2.4}z",
    "diamond": "m0-{1.3}l{1.3} {1.3}l-{1.3} {1.3}l-{1.3}-{1.3}z",
    "triangle-down": "m0 {1.3}l{1.2}-{2.1}h-{2.4}z",
    "plus": "m-{0.4}-{1.2}h{0.8}v{0.8}h{0.8}v{0.8}h-{0.8}v{0.8}h-{0.8}v-{0.8}h-{0.8}v-{0.8}h{0.8}z",
}


def _columns(*values: ArrayLike) -> Array:
    """The values broadcast together, each flattened into a row."""
    columns = np.empty((len(values), *np.broadcast(*values).shape))
    for row, value in enumerate(values):
        columns[row] = value
    return columns.reshape(len(values), columns.size // len(values))


def rects(
    x: ArrayLike,
    y: ArrayLike,
    width: ArrayLike,
    height: ArrayLike,
    paint: Paint | Paints,
    link: Link | None = None,
    keys: Array | None = None,
    name: str = "",
) -> Rects:
    left, top, across, down = _columns(x, y, width, height)
    return Rects(left, top, across, down, paint, link=link, keys=keys, name=name)


def points(
    x: ArrayLike,
    y: ArrayLike,
    paint: Paint | Paints,
    radius: float = 3.5,
    shape: str = "circle",
    link: Link | None = None,
    keys: Array | None = None,
    name: str = "",
) -> Points:
    across, down = _columns(x, y)
    return Points(across, down, paint, radius, shape, link=link, keys=keys, name=name)


def paths(
    x: ArrayLike,
    y: ArrayLike,
    paint: Paint | Paints,
    closed: bool = False,
    link: Link | None = None,
    keys: Array | None = None,
) -> Paths:
    """One path from vectors, or a path per row from matrices."""
    *rows, corners = np.broadcast_shapes(np.shape(x), np.shape(y))
    across, down = _columns(x, y)
    lengths = np.full(int(np.prod(rows)) if corners else 0, corners)
    return Paths(across, down, lengths, paint, closed, link=link, keys=keys)


def segments(
    x0: ArrayLike,
    y0: ArrayLike,
    x1: ArrayLike,
    y1: ArrayLike,
    paint: Paint | Paints,
    link: Link | None = None,
    keys: Array | None = None,
) -> Paths:
    ends = _columns(x0, x1, y0, y1).T
    return Paths(ends[:, :2].ravel(), ends[:, 2:].ravel(), np.full(len(ends), 2), paint, link=link, keys=keys)


def texts(
    x: ArrayLike,
    y: ArrayLike,
    lines: Sequence[str],
    colour: str = INK,
    size: float = TEXT_SIZE,
    anchor: Anchor = "middle",
    bold: bool = False,
    upright: bool = False,
) -> Texts:
    across, down, _ = _columns(x, y, np.empty(len(lines)))
    return Texts(across, down, lines, colour, size, anchor, bold, upright)
