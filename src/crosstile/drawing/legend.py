"""The pieces of a legend. `scene.flow` lays them out."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from crosstile.drawing.marks import SMALL_TEXT, Mark, Paint, Paints, points, rects, segments, texts
from crosstile.drawing.scene import Scene, flow, paragraph, stack
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import INK, MUTED

_ROW = 16


def swatch(label: str, paint: Paint, shape: str = "tile", widest: float = 220) -> Scene:
    """A sample beside its label. `shape` is "tile", "line", "tick" or a shape of point."""
    sample: Mark
    if shape == "tile":
        sample = rects(1, 2, 16, _ROW - 4, paint)
    elif shape == "line":
        sample = segments(0, _ROW / 2, 18, _ROW / 2, paint)
    elif shape == "tick":
        sample = segments(12, 1, 12, _ROW - 1, paint)
    else:
        sample = points(10, _ROW / 2, paint, 4, shape)
    label = shorten(label, widest, SMALL_TEXT)
    text = texts(22, _ROW / 2, [label], INK, SMALL_TEXT, "start")
    return Scene(22 + width_of(label, SMALL_TEXT), _ROW, [sample, text])


def swatches(title: str, entries: Sequence[Scene], width: float) -> Scene:
    heading = [paragraph(title, width, size=SMALL_TEXT, bold=True, most=2)] if title else []
    return flow([*heading, *entries], width, gap=12)


def colour_bar(
    paints: Sequence[Paint], ticks: Mapping[float, str], ends: tuple[str, str], width: float
) -> Scene:
    """A strip of `paints` between two words, at most `width` wide. `ticks` are at shares of the strip."""
    left, right = (width_of(word, SMALL_TEXT) + 7 for word in ends)
    length = min(width - left - right, 210)
    step = length / len(paints)
    index = np.arange(len(paints))
    gap = 3 if paints[0].stroke else 0
    marks = [
        rects(left + index * step + gap / 2, 1, step - gap, _ROW - 2, Paints(paints, index)),
        texts([0, left + length + 7], _ROW / 2, ends, INK, SMALL_TEXT, "start"),
        texts(left + np.array(list(ticks)) * length, _ROW + 9, list(ticks.values()), MUTED, SMALL_TEXT),
    ]
    return Scene(left + length + right, _ROW + 16, marks)


def small_print(remarks: Iterable[str], width: float) -> Scene:
    return stack([paragraph(remark, width, MUTED, SMALL_TEXT) for remark in remarks], gap=3)


def key_and_notes(keys: Iterable[Scene], remarks: Iterable[str], width: float) -> Scene:
    return stack(
        [flow([key for key in keys if key.height], width, gap=14), small_print(remarks, width)], gap=3
    )
