"""Tables to test with, and the check that a figure can be read."""

import math
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
from hypothesis import strategies as st

import crosstile as ct
from crosstile.drawing.marks import Texts
from crosstile.drawing.text import width_of

HOSTILE = """<b onclick="x()">&'$1-$2</b>"""
LONG = [
    "Strongly agree with the proposal as it was put to the committee",
    "Neither_agree_nor_disagree_with_anything_at_all",
    "とても強く反対する",
    "Категорически не согласен",
    "No",
]


def make_table(counts):
    """Variables A, B, C... with levels a0, a1..."""
    counts = np.asarray(counts)
    levels = {
        name: [f"{name.lower()}{i}" for i in range(n)]
        for name, n in zip("ABCDEFGH", counts.shape, strict=False)
    }
    return ct.Table(counts, levels)


def skewed_table(*shape, seed=0, mean=20):
    """Uneven margins, overdispersed cells and some zeros."""
    random = np.random.default_rng(seed)
    rates = mean * random.gamma(3, 1 / 3, shape)
    for axis, n in enumerate(shape):
        rates = rates * random.gamma(2, 1 / 2, n).reshape([-1] + [1] * (len(shape) - axis - 1))
    return make_table(random.poisson(rates))


def long_labelled_table(*shape):
    levels = {f"Answer to the long question number {k + 1}": LONG[:n] for k, n in enumerate(shape)}
    return ct.Table(skewed_table(*shape, mean=6).counts, levels)


@st.composite
def tables(draw, least=1, most=4, smallest=0):
    """Small tables with at least one case, often with empty cells and empty margins."""
    shape = draw(st.lists(st.integers(1, 4), min_size=least, max_size=most))
    cell = st.sampled_from([smallest, smallest, 1, 2, 5, 17, 240])
    counts = np.reshape(draw(st.lists(cell, min_size=math.prod(shape), max_size=math.prod(shape))), shape)
    counts.flat[draw(st.integers(0, counts.size - 1))] += 1
    return make_table(counts)


def text_boxes(figure):
    """Each text with its left, top, right and bottom."""
    for mark in figure.picture.marks:
        if isinstance(mark, Texts):
            for x, y, text in zip(mark.x, mark.y, mark.texts, strict=True):
                width, half = width_of(text, mark.size, mark.bold), mark.size / 2
                before = width * {"start": 0, "middle": 0.5, "end": 1}[mark.anchor]
                if mark.upright:
                    yield text, x - half, y + before - width, x + half, y + before
                else:
                    yield text, x - before, y - half, x - before + width, y + half


def words(figure):
    """All the text in a figure's SVG, which must be well formed."""
    texts = ElementTree.fromstring(figure.to_svg()).findall(".//{*}text")
    return " ".join("".join(text.itertext()) for text in texts)


def assert_readable(figure):
    """No text leaves the picture or touches other text."""
    assert not re.search(r"[\dML \"]-?(nan|inf)\b", figure.to_svg())
    boxes = list(text_boxes(figure))
    for text, left, top, right, bottom in boxes:
        assert min(left, top, figure.picture.width - right, figure.picture.height - bottom) >= 0, (
            f"{text} is clipped"
        )
    for a, b in combinations(boxes, 2):
        overlap = min(min(a[3], b[3]) - max(a[1], b[1]), min(a[4], b[4]) - max(a[2], b[2]))
        assert overlap <= 0.01, f"{a[0]} overlaps {b[0]}"
