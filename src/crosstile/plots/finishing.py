"""What every plot does first and last: checking its size, and adding its title."""

from numbers import Real

from crosstile import limits
from crosstile.drawing.axes import PlotArea, Size
from crosstile.drawing.figure import MARGIN
from crosstile.drawing.marks import Paint, Rects, rects, texts
from crosstile.drawing.scene import Scene, paragraph, stack
from crosstile.drawing.theme import MUTED, WASH

_NARROWEST, _LOWEST, _LARGEST = 240, 60, 10_000


def plot_size(width: float, height: float | None = None, usual: float = 0, *, aspect: float = 0) -> Size:
    """The room inside a figure of the size that a user asked for.

    Without a `height`, it is the `usual` one, or else `aspect` times the width.
    """
    _require_pixels("width", width, _NARROWEST)
    if height is not None:
        _require_pixels("height", height, _LOWEST)
    return Size(width - 2 * MARGIN, height or min(max(usual or aspect * width, _LOWEST), _LARGEST))


def _require_pixels(name: str, given: object, least: int) -> None:
    if not (isinstance(given, Real) and least <= float(given) <= _LARGEST):
        raise ValueError(f"Sizes are in pixels: {name} runs from {least} to {_LARGEST:,}, but is {given!r}.")


def require_few(count: int, things: str, advice: str) -> None:
    if count > (most := limits.PLOT_CELLS):
        raise ValueError(f"There are {count:,} {things}, and a plot shows at most {most:,}. {advice}")


def finished(plot: Scene, title: str | None, *below: Scene) -> Scene:
    """A plot under its title, over its legend and notes."""
    heading = paragraph("" if title is None else str(title), plot.width, size=16, bold=True, most=3)
    return stack([heading, plot, *below], gap=10)


def no_cases(size: Size, *marks: Rects) -> Scene:
    """What stands in for the plot of an empty stratum."""
    frame = PlotArea(size)
    note = texts(frame.width / 2, frame.height / 2, ["no cases"], MUTED)
    return frame.scene([rects(0, 0, frame.width, frame.height, Paint(WASH)), note, *marks])
