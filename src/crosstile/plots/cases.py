"""Cases as points, with a colour and a shape for each class, thinned for drawing if there are many."""

from collections.abc import Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.legend import swatch, swatches
from crosstile.drawing.marks import ROWS, SHAPES, Link, Paint, Points, points
from crosstile.drawing.scene import Scene
from crosstile.drawing.theme import category
from crosstile.stats.numeric.measurements import Measurements
from crosstile.stats.numeric.samples import rows_by_code

CROWDED = 400
"""More points than this are drawn smaller and fainter."""

_FEWEST_OF_A_CLASS = 40
_MOST_OF_A_MODEL = 1_500


def shape(position: int) -> str:
    return list(SHAPES)[position % len(SHAPES)]


def scattered(count: int) -> Array:
    """Jitter from 0 to 1. Multiples of the golden ratio part neighbours evenly, the same way each time."""
    return np.asarray((np.arange(count) * 0.6180339887 + 0.5) % 1)


def thinned(values: Array, codes: Array, most: int) -> Array:
    """The positions of about `most` rows to draw: each class's share at random, and each column's ends."""
    if len(codes) <= most:
        return np.arange(len(codes))
    random = np.random.default_rng(0)
    chosen = [
        random.choice(rows, min(max(most * len(rows) // len(codes), _FEWEST_OF_A_CLASS), len(rows)), False)
        for rows in rows_by_code(codes, int(codes.max()) + 1)[1:]
    ]
    return np.unique(np.concatenate([*chosen, values.argmin(axis=0), values.argmax(axis=0)]))


def drawn_rows(*columns: Array, classes: Array | None = None) -> Array:
    """`thinned`, for a plot of a model's cases. `classes` are the outcomes of a logistic model."""
    values = np.nan_to_num(np.column_stack(columns))
    codes = np.zeros(len(values)) if classes is None else classes.round()
    return thinned(values, codes.astype(np.intp), _MOST_OF_A_MODEL)


def thinning_remark(drawn: int, cases: int) -> str:
    if drawn == cases:
        return ""
    return (
        f"Points show {drawn:,} of {cases:,} cases: a random sample, with the extremes and more of any rare "
        "class. Everything else uses them all."
    )


def case_points(
    x: Array,
    y: Array,
    codes: Array,
    radius: float | None = None,
    link: Link | None = None,
    keys: Array | None = None,
) -> list[Points]:
    """The largest class first, so that it hides no other. A case on top of another class's is smaller."""
    many = len(codes) > CROWDED
    radius, opacity = radius or (2.7 if many else 3.8), 0.75 if many else 1
    places, drawn = x + 1j * y, np.zeros(len(codes), bool)
    marks: list[Points] = []
    for k in np.argsort(-np.bincount(codes), kind="stable").tolist():
        own, paint = codes == k, Paint(category(k), opacity=opacity)
        on_top = own & (False if many else np.isin(places, places[drawn]))
        for rows, size in ((own & ~on_top, radius), (on_top, 0.55 * radius)):
            if rows.any():
                marks.append(
                    points(
                        x[rows],
                        y[rows],
                        paint,
                        size,
                        shape(k),
                        link,
                        None if keys is None else keys[rows],
                        ROWS,
                    )
                )
        drawn |= own
    return marks


def overlap_remark(dots: Sequence[Points]) -> str:
    """What the smaller of `case_points` mean, if there are any."""
    return "A point of two colours has cases of both classes." * (len({dot.radius for dot in dots}) > 1)


def class_legend(cases: Measurements, width: float, extras: Sequence[Scene] = ()) -> Scene:
    sizes = np.bincount(cases.codes, minlength=len(cases.classes))
    entries = [
        swatch(f"{label} (n = {phrasing.count(size)})", Paint(category(k)), shape(k), min(width - 24, 300))
        for k, (label, size) in enumerate(zip(cases.classes.labels, sizes.tolist(), strict=True))
    ]
    return swatches(cases.classes.name, [*entries, *extras], width)
