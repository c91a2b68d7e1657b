"""The label fitter: names along one side of a plot, each by its own span, none overlapping.

Labels lie flat where they fit, wrapped and nudged apart if need be. Otherwise they stand at right
angles to the side, and where even that fails only those of the widest spans are kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crosstile.arrays import Array
from crosstile.drawing.marks import SMALL_TEXT, TEXT_SIZE, Anchor, Mark, Paint, segments, texts
from crosstile.drawing.text import LINE_SPACING, longest_word, width_of, wrap
from crosstile.drawing.theme import EDGE, INK

Side = Literal["left", "top", "right", "bottom"]

_GAP = 6
_LEADER = 8
_SHORT = 32
_FURTHEST_NUDGE = 36


@dataclass(frozen=True)
class Band:
    """Marks beside an edge. They are placed as if the edge began at (0, 0)."""

    thickness: float
    marks: Sequence[Mark]
    complete: bool = True


@dataclass(frozen=True)
class _Arrangement:
    kept: Array
    lines: list[tuple[str, ...]]
    positions: Array
    size: float
    along: bool
    """Whether the text runs along the side rather than away from it."""


def spread(centres: Array, sizes: Array, length: float) -> Array | None:
    """Move sorted `centres` as little as possible so that boxes of `sizes` lie apart within `length`."""
    slack = length - sizes.sum()
    if slack < 0:
        return None
    packed = np.cumsum(sizes) - sizes / 2
    wanted = centres - packed
    shift = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    return np.asarray(packed + np.clip(shift, 0, slack))


def _settle(start: Array, end: Array, sizes: Array, length: float) -> Array | None:
    positions = spread((start + end) / 2, sizes, length)
    # Leaders can be followed further where there are few of them.
    furthest = _FURTHEST_NUDGE * (2 if len(start) <= 5 else 1)
    if positions is None or np.maximum(start - positions, positions - end).max() > furthest:
        return None
    return positions


def _flat(names: Sequence[str], start: Array, end: Array, length: float) -> _Arrangement | None:
    if len(names) * 10 > length:
        return None
    for size in (TEXT_SIZE, SMALL_TEXT):
        lines = [
            wrap(name, int(max(span - 6, longest_word(name, size), width_of(name, size) / 2.2)) + 1, 3, size)
            for name, span in zip(names, (end - start).tolist(), strict=True)
        ]
        widths = np.array([max(width_of(line, size) for line in label) + 7 for label in lines])
        if (positions := _settle(start, end, widths, length)) is not None:
            return _Arrangement(np.arange(len(names)), lines, positions, size, along=True)
    return None


def _outward(
    names: Sequence[str], start: Array, end: Array, length: float, room: float
) -> _Arrangement | None:
    for size in (TEXT_SIZE, SMALL_TEXT - 1):
        step = size * LINE_SPACING
        if len(names) * step <= length:
            most = np.clip((end - start) // step, 1, 3).astype(int).tolist()
            lines = [wrap(name, int(room), n, size) for name, n in zip(names, most, strict=True)]
            heights = np.array([len(label) * step for label in lines])
            if (positions := _settle(start, end, heights, length)) is not None:
                return _Arrangement(np.arange(len(names)), lines, positions, size, along=False)
    return None


def _thinned(
    names: Sequence[str], start: Array, end: Array, length: float, room: float, horizontal: bool
) -> _Arrangement:
    widest = max(width_of(name, SMALL_TEXT) for name in set(names)) if horizontal else np.inf
    along = widest <= _SHORT
    needed = widest + 4 if along else SMALL_TEXT * LINE_SPACING
    centres = np.clip((start + end) / 2, needed / 2, length - needed / 2)
    kept = _widest_apart(centres, end - start, needed + 2)
    lines = [wrap(names[i], int(room), 1, SMALL_TEXT) for i in kept]
    return _Arrangement(kept, lines, centres[kept], SMALL_TEXT, along)


def _widest_apart(centres: Array, spans: Array, distance: float) -> Array:
    """Keep the widest spans whose centres are `distance` apart."""
    waiting, kept = np.argsort(-spans.round(3), kind="stable"), []
    while len(waiting):
        kept.append(waiting[0])
        waiting = waiting[np.abs(centres[waiting] - centres[waiting[0]]) >= distance]
    return np.sort(kept)


def fit_labels(
    names: Sequence[str],
    start: Array,
    end: Array,
    side: Side,
    length: float,
    room: float,
    *,
    thin: bool = True,
    bracket: bool = False,
) -> Band:
    """Label the sorted pixel spans from `start` to `end`, reaching at most about `room` from the edge.

    With `thin` off, labels that cannot all be shown are all left out. `bracket` underlines each span.
    """
    horizontal = side in ("top", "bottom")
    fitted = _flat(names, start, end, length) if horizontal else None
    fitted = fitted or _outward(names, start, end, length, room)
    if fitted is None and not thin:
        return Band(0, [], complete=False)
    fitted = fitted or _thinned(names, start, end, length, room, horizontal)
    start, end, at = start[fitted.kept], end[fitted.kept], fitted.positions
    complete = len(at) == len(names)
    outward = -1 if side in ("left", "top") else 1

    def line(along0: Array, out0: float, along1: Array, out1: float) -> Mark:
        if horizontal:
            return segments(along0, out0 * outward, along1, out1 * outward, Paint(stroke=EDGE))
        return segments(out0 * outward, along0, out1 * outward, along1, Paint(stroke=EDGE))

    marks: list[Mark] = []
    offset: float = _GAP
    if bracket:
        inset = np.minimum(2, (end - start) / 4)
        marks.append(line(start + inset, offset, end - inset, offset))
        offset += 4
    astray = (at < start - 3) | (at > end + 3) | (not complete)
    if astray.any():
        centres = ((start + end) / 2)[astray]
        leader = max(_LEADER, np.abs(centres - at[astray]).max() / 5)
        marks.append(line(centres, offset - 3, at[astray], offset + leader - 2))
        offset += leader

    step = fitted.size * LINE_SPACING
    counts = np.array([len(label) for label in fitted.lines])
    lines = [text for label in fitted.lines for text in label]
    within = np.concatenate([np.arange(n) for n in counts.tolist()])
    at, tall = np.repeat(at, counts), np.repeat(counts, counts)
    if fitted.along:
        y = (within + 0.5) * step + (offset - 2 if outward > 0 else 2 - offset - tall * step)
        return Band(
            offset - 2 + counts.max() * step, [*marks, texts(at, y, lines, INK, fitted.size)], complete
        )
    at = at + (within - (tall - 1) / 2) * step
    anchor: Anchor = "end" if side in ("left", "bottom") else "start"
    x, y = np.broadcast_arrays(at, offset * outward)[:: 1 if horizontal else -1]
    marks.append(texts(x, y, lines, INK, fitted.size, anchor, upright=horizontal))
    return Band(offset + max(width_of(text, fitted.size) for text in lines), marks, complete)
