"""Cases as points, with a colour and a shape for each class, thinned for drawing if there are many."""

from collections.abc import Sequence

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.drawing.legend import swatch, swatches
from crosstile.drawing.marks import ROWS, SHAPES, SMALL_TEXT, Mark, Paint, points
from crosstile.drawing.scene import Scene, paragraph, stack
from crosstile.drawing.theme import MUTED, category
from crosstile.stats.measurements import Measurements

_FEWEST_OF_A_CLASS = 40


def shape(position: int) -> str:
    return list(SHAPES)[position % len(SHAPES)]


def thinned(cases: Measurements, most: int) -> Array:
    """The positions of about `most` cases to draw: each class's share at random, and each column's ends."""
    if len(cases) <= most:
        return np.arange(len(cases))
    random = np.random.default_rng(0)
    chosen = [
        random.choice(rows, min(max(most * len(rows) // len(cases), _FEWEST_OF_A_CLASS), len(rows)), False)
        for rows in cases.members()
    ]
    return np.unique(np.concatenate([*chosen, cases.values.argmin(axis=0), cases.values.argmax(axis=0)]))


def thinning_remark(drawn: int, cases: int) -> str:
    if drawn == cases:
        return ""
    return (
        f"Points show {drawn:,} of {cases:,} cases: a random sample, with the extremes and more of any rare "
        "class. Everything else uses them all."
    )


def case_points(x: Array, y: Array, codes: Array, radius: float | None = None) -> list[Mark]:
    """A mark per class, the largest class first so that it hides no other."""
    sizes, many = np.bincount(codes), len(codes) > 400
    radius = radius or (2.3 if many else 3.2)
    return [
        points(
            x[codes == k],
            y[codes == k],
            Paint(category(k), opacity=0.55 if many else 0.8),
            radius,
            shape(k),
            name=ROWS,
        )
        for k in np.argsort(-sizes, kind="stable").tolist()
    ]


def class_legend(cases: Measurements, width: float, extras: Sequence[Scene] = ()) -> Scene:
    sizes = np.bincount(cases.codes, minlength=len(cases.classes))
    entries = [
        swatch(f"{label} (n = {phrasing.count(size)})", Paint(category(k)), shape(k), min(width - 24, 300))
        for k, (label, size) in enumerate(zip(cases.classes.labels, sizes.tolist(), strict=True))
    ]
    return swatches(cases.classes.name, [*entries, *extras], width)


def small_print(remarks: Sequence[str], width: float) -> Scene:
    return stack([paragraph(remark, width, MUTED, SMALL_TEXT) for remark in remarks], gap=2)
