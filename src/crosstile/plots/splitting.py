"""Splitting the unit square into tiles, one variable at a time, and spacing them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crosstile.arrays import Array, ratio

X, Y = 0, 1

_MOST_GIVEN_TO_GAPS = 0.24


@dataclass(frozen=True)
class Blocks:
    """The boxes after one split. `start` and `extent` have x and y on their first axis."""

    start: Array
    extent: Array
    totals: Array


def spacing(shape: Sequence[int], directions: Sequence[int], pixels: tuple[float, float]) -> Array:
    """Each split's gap, as a share of its side: wide for the first split, narrow for the last."""
    gaps: Array = np.minimum(3.0 * 1.6 ** np.arange(len(shape))[::-1], 14) / np.take(pixels, directions)
    for direction in (X, Y):
        along = np.flatnonzero(np.equal(directions, direction))
        blocks = np.cumprod([1, *np.take(shape, along)])
        used = float(np.diff(blocks) @ gaps[along])
        if used > _MOST_GIVEN_TO_GAPS:
            gaps[along] *= _MOST_GIVEN_TO_GAPS / used
    return gaps


def split(sizes: Array, directions: Sequence[int], gaps: Array) -> list[Blocks]:
    """The blocks after each split; the last are the tiles, whose areas are proportional to `sizes`.

    Tiles are laid out without gaps, then shifted, so that gaps take no area from any of them.
    """
    # inside[k]: the room that gaps take, each way, within a block that k splits have made.
    inside = np.zeros((sizes.ndim + 1, 2))
    for depth in reversed(range(sizes.ndim)):
        inside[depth] = inside[depth + 1]
        way, n = directions[depth], sizes.shape[depth]
        inside[depth, way] = n * inside[depth + 1, way] + (n - 1) * gaps[depth]

    start, solid, parent = np.zeros(2), 1 - inside[0], sizes.sum()
    steps = []
    for depth, (way, n) in enumerate(zip(directions, sizes.shape, strict=True)):
        totals = sizes.sum(axis=tuple(range(depth + 1, sizes.ndim)))
        shares = ratio(totals, np.expand_dims(parent, -1), otherwise=1 / n)
        start, solid = (np.repeat(part[..., None], n, axis=-1) for part in (start, solid))
        solid[way] *= shares
        start[way] += np.cumsum(solid[way], axis=-1) - solid[way]
        start[way] += np.arange(n) * (gaps[depth] + inside[depth + 1, way])
        steps.append(Blocks(start, solid + inside[depth + 1].reshape(2, *[1] * (depth + 1)), totals))
        parent = totals
    return steps


def edge_blocks(steps: Sequence[Blocks], directions: Sequence[int], depth: int, far: bool) -> Array:
    """Flat positions of the blocks of split `depth` that lie along one edge, for labels to sit by.

    The edge is the top or left, or with `far` the bottom or right. Empty blocks are looked past.
    """
    blocks = np.zeros(1, dtype=int)
    for step, way in zip(steps[: depth + 1], directions, strict=False):
        n = step.totals.shape[-1]
        children = blocks[:, None] * n + np.arange(n)
        if way == directions[depth]:
            blocks = children.ravel()
        else:
            children = children[:, ::-1] if far else children
            blocks = children[np.arange(len(blocks)), (step.totals.ravel()[children] > 0).argmax(axis=1)]
    return blocks


def thinned(steps: Sequence[Blocks], way: int, share: float) -> list[Blocks]:
    """Narrow each block of the first split, which runs `way`, to `share` of its width, about its middle."""
    middles = steps[0].start[way] + steps[0].extent[way] / 2
    thinner = []
    for depth, step in enumerate(steps):
        start, extent, middle = step.start.copy(), step.extent.copy(), middles.reshape(-1, *[1] * depth)
        start[way] = middle + (start[way] - middle) * share
        extent[way] *= share
        thinner.append(Blocks(start, extent, step.totals))
    return thinner
