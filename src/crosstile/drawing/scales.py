"""Scales: from data to a share of an axis, with the labels for that axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.labels import Band, Side, fit_labels
from crosstile.drawing.marks import SMALL_TEXT, texts
from crosstile.drawing.text import LINE_SPACING, width_of
from crosstile.drawing.theme import MUTED

_TICK_SPACING = 70


@dataclass(frozen=True)
class Categories:
    """Named spans of an axis, as shares of its length from the left or the top."""

    title: str
    names: Sequence[str]
    start: Array
    end: Array

    @classmethod
    def even(cls, title: str, names: Sequence[str]) -> Self:
        edges = np.linspace(0, 1, len(names) + 1)
        return cls(title, names, edges[:-1], edges[1:])

    def share(self, positions: ArrayLike) -> Array:
        """Whole positions fall on the middle of their span; fractions reach towards its neighbours."""
        at = np.asarray(positions, dtype=float)
        span = np.clip(np.rint(at), 0, len(self.names) - 1).astype(int)
        return np.asarray(self.start[span] + (at - span + 0.5) * (self.end - self.start)[span])

    def band(self, side: Side, length: float, room: float, outer: bool) -> Band:
        spans = tuple(self.start.tolist()), tuple(self.end.tolist())
        return _category_band(tuple(self.names), *spans, side, length, room, outer)

    def heading(self, complete: bool) -> str:
        levels = list(dict.fromkeys(self.names))
        if complete or len(levels) == len(self.names):
            return self.title
        return f"{self.title} ({', '.join(levels if len(levels) <= 4 else [*levels[:2], '…', levels[-1]])})"


@lru_cache(maxsize=48)  # Most moves of a slider leave most labels where they were.
def _category_band(
    names: tuple[str, ...],
    starts: tuple[float, ...],
    ends: tuple[float, ...],
    side: Side,
    length: float,
    room: float,
    outer: bool,
) -> Band:
    start, end = np.multiply(starts, length), np.multiply(ends, length)
    # A few names out of a repeating run would mislead; the side's title gives their order instead.
    even, crowded = np.ptp(end - start) < 1e-6, len(names) * 5 > length
    thin = len(set(names)) == len(names) or not (even or crowded)
    return fit_labels(names, start, end, side, length, room, thin=thin, bracket=outer)


@dataclass(frozen=True)
class Linear:
    """Numbers from `low` to `high`: left to right, or bottom to top.

    `ticks` maps positions to labels where round numbers will not do, as on a log or root scale.
    """

    title: str
    low: float
    high: float
    ticks: dict[float, str] | None = None
    whole: bool = False
    """Whether only whole numbers get a tick."""

    @classmethod
    def around(cls, title: str, *values: ArrayLike, pad: float = 0.05) -> Self:
        """A scale that covers every finite value, with `pad` of its range spare at each end."""
        every = np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in values])
        finite = every[np.isfinite(every)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        spare = (high - low) * pad if high > low else abs(high) / 10 or 1
        return cls(title, low - spare, high + spare)

    def widened(self, span: float) -> Self:
        middle = (self.low + self.high) / 2
        return replace(self, low=middle - span / 2, high=middle + span / 2)

    def share(self, values: ArrayLike) -> Array:
        return np.asarray(np.subtract(values, self.low) / (self.high - self.low))

    def labelled_ticks(self, length: float, horizontal: bool) -> tuple[Array, list[str]]:
        """The ticks that fit on an axis of `length` pixels: their shares, and their labels."""
        ticks = self.ticks
        if ticks is None:
            ticks = round_ticks(self.low, self.high, max(length / _TICK_SPACING, 3), self.whole)
        shares, labels, reached = [], [], -math.inf
        for value, label in sorted(ticks.items()):
            share = float(self.share(value))
            half = width_of(label, SMALL_TEXT) / 2 + 4 if horizontal else SMALL_TEXT * 0.65
            if -1e-9 <= share <= 1 + 1e-9 and share * length - half >= reached:
                shares.append(share)
                labels.append(label)
                reached = share * length + half
        return np.array(shares), labels

    def band(self, side: Side, length: float, room: float, outer: bool) -> Band:
        horizontal, outward = side in ("top", "bottom"), -1 if side in ("left", "top") else 1
        shares, labels = self.labelled_ticks(length, horizontal)
        widths = np.array([width_of(label, SMALL_TEXT) for label in labels])
        if horizontal:
            step = SMALL_TEXT * LINE_SPACING
            x = np.clip(shares * length, widths / 2 - 4, length - widths / 2 + 4)
            return Band(step + 4, [texts(x, outward * (4 + step / 2), labels, MUTED, SMALL_TEXT)])
        y = np.clip((1 - shares) * length, 3, length - 3)
        mark = texts(5 * outward, y, labels, MUTED, SMALL_TEXT, "end" if outward < 0 else "start")
        return Band(5 + widths.max(initial=0), [mark])

    def heading(self, complete: bool) -> str:
        return self.title


Scale = Categories | Linear


def round_ticks(low: float, high: float, about: float, whole: bool = False) -> dict[float, str]:
    """Multiples of 1, 2 or 5 times a power of ten, `about` that many, with their labels."""
    rough = (high - low) / max(about, 2)
    power = math.floor(math.log10(rough))
    step = min((factor * 10.0**power for factor in (1, 2, 5, 10)), key=lambda s: abs(math.log(s / rough)))
    step = max(step, 1) if whole else step
    digits = max(0, -math.floor(math.log10(step) + 1e-9))
    values = [i * step for i in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    plain = digits <= 5 and step < 1e9
    return {v: phrasing.number(v, digits) if plain else f"{v:.3g}".replace("-", "−") for v in values}


def root_scale(title: str, low: float, high: float, length: float) -> Linear:
    """A scale for square roots, from `low` to `high`, whose ticks show the squares."""
    roots = round_ticks(low, high, max(length / 45, 3))
    return Linear(title, low, high, {root: phrasing.count(round(root * abs(root), 10)) for root in roots})


def nested(levels: Sequence[tuple[str, Sequence[str]]]) -> list[Categories]:
    """Even spans for variables that nest, the first outermost, as a pivot table's headers do."""
    tiers, repeats = [], 1
    for title, names in levels:
        tiers.append(Categories.even(title, list(names) * repeats))
        repeats *= len(names)
    return tiers
