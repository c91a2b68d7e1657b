"""A loglinear model's association graph."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.marks import Anchor, Buttons, Mark, Paint, Paints, points, segments, texts
from crosstile.drawing.scene import Scene
from crosstile.drawing.text import shorten, width_of
from crosstile.drawing.theme import BLUE, EDGE, INK, PAPER
from crosstile.plots.finishing import finished, plot_size
from crosstile.plots.shaded import model_lines
from crosstile.stats.loglinear.fit import LoglinearFit
from crosstile.stats.loglinear.terms import Terms, joins

_EDGES = (Paint(stroke=EDGE, width=1.6, dashed=True), Paint(stroke=BLUE, width=4))
_NODE = 9


def association_graph(
    fit: LoglinearFit, *, title: str | None = None, width: float = 440, height: float = 240
) -> Figure:
    """A point per variable, joined where the model lets two be associated given all the others.

    Variables with no path between them are independent; a variable that lies on every path between
    two others makes them conditionally independent.

    >>> import crosstile as ct
    >>> ct.association_graph(ct.loglinear(ct.datasets.ucb_admissions(), "conditional"))
    <Figure: Association graph of the model [Admit Dept][Gender Dept]>
    """
    if not isinstance(fit, LoglinearFit):
        raise TypeError(
            "association_graph takes a fitted model: ct.association_graph(ct.loglinear(t, model))."
        )
    size = plot_size(width, height)
    notes = [*model_lines(fit, size.width), fit.table.missing_note]
    scene = finished(graph_layout(fit.table.names, fit.terms, size), title, small_print(notes, size.width))
    return Figure(scene, f"Association graph of the model {fit.model}")


def graph_layout(names: Sequence[str], terms: Terms, size: Size, action: str = "") -> Scene:
    """With an `action`, every pair is a button, numbered as `itertools.combinations` gives them."""
    labels = [shorten(name, size.width * 0.26, bold=True) for name in names]
    beside = max(width_of(label, bold=True) for label in labels) + _NODE + 8
    # Half a step from the top, so that no label has to sit between two others.
    angles = np.pi / 2 + 2 * np.pi * (np.arange(len(names)) + 0.5) / len(names)
    half_height = size.height / 2 - _NODE - 18
    x = size.width / 2 + np.cos(angles) * min(size.width / 2 - beside, half_height * 1.3)
    y = size.height / 2 - np.sin(angles) * half_height

    first, second = np.array([*combinations(range(len(names)), 2)], dtype=int).reshape(-1, 2).T
    joined = np.array(
        [joins(terms, names[a], names[b]) for a, b in zip(first, second, strict=True)], dtype=bool
    )
    shown = np.ones_like(joined) if action else joined
    a, b = first[shown], second[shown]
    marks: list[Mark] = [
        segments(x[a], y[a], x[b], y[b], Paints(_EDGES, joined[shown].astype(int))),
        points(x, y, Paint(INK, PAPER, 2), _NODE),
    ]
    for label, across, down, side in zip(labels, x, y, np.cos(angles).round(6), strict=True):
        if side:
            anchor: Anchor = "start" if side > 0 else "end"
            marks.append(texts(across + np.sign(side) * (_NODE + 5), down, [label], anchor=anchor, bold=True))
        else:
            marks.append(texts(across, down + _NODE + 10, [label], bold=True))
    if action:
        verbs = np.where(joined, "Drop", "Add")
        hints = [f"{verb} the term {names[i]} × {names[j]}" for verb, i, j in zip(verbs, a, b, strict=True)]
        marks.append(Buttons(x[a], y[a], x[b] - x[a], y[b] - y[a], action, hints))
    return Scene(size.width, size.height, marks)
