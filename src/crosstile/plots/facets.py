"""Panels: a table cut into strata, and a grid with a small plot for each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, product

from crosstile import limits, phrasing
from crosstile.checks import name_list
from crosstile.drawing.axes import Size
from crosstile.drawing.scene import Scene, grid, place, titled
from crosstile.stats.two_way import By, apart_from
from crosstile.tables.table import Table

_GAP = 14
_MOST_COLUMNS = 6


@dataclass(frozen=True)
class Stratum:
    labels: dict[str, str]
    table: Table

    @property
    def title(self) -> str:
        return ", ".join(f"{name}: {label}" for name, label in self.labels.items())

    @property
    def counted_title(self) -> str:
        return f"{self.title} (n\u00a0=\u00a0{phrasing.count(self.table.total)})"


def require_panels(count: int) -> None:
    if count > limits.PANELS:
        raise ValueError(
            f"That would be {count:,} panels, and a figure has at most {limits.PANELS}. "
            "Merge levels with .collapse() or .bin(), or keep some with .select()."
        )


def split_by(table: Table, by: By) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The variables left to draw in each panel, and those of `by`, which make the panels."""
    inner, outer = apart_from(table, by)
    if not inner:
        raise ValueError("by= takes every variable, which leaves nothing to draw in the panels.")
    return inner, outer


def strata(table: Table, by: By) -> list[Stratum]:
    """A slice for each combination of the levels of `by`; the whole table if there is none."""
    variables = [table.variable(name) for name in name_list(by)]
    require_panels(math.prod(map(len, variables)))
    return [
        Stratum(
            {v.name: v.labels[i] for v, i in zip(variables, at, strict=True)},
            table.select({v.name: v.levels[i] for v, i in zip(variables, at, strict=True)}),
        )
        for at in product(*(range(len(variable)) for variable in variables))
    ]


def facets(
    titles: Sequence[str],
    draw: Callable[[int, Size], Scene],
    width: float,
    aspect: float = 0.8,
    narrowest: float = 120,
    run: int = 1,
) -> Scene:
    """A titled grid, about `width` wide, in which `draw(position, size)` gets plotting areas of one size.

    Areas are at least `narrowest` wide and `aspect` times as high. Rows hold whole runs of `run` panels.
    """
    require_panels(len(titles))
    probe = draw(0, Size(narrowest * 1.5, narrowest * 1.5 * aspect, inner=True))
    labels = probe.width - narrowest * 1.5
    fitting = int(min(max((width + _GAP) // (narrowest + labels + _GAP), 1), _MOST_COLUMNS))
    if 1 < run <= fitting:
        columns = min(fitting // run * run if len(titles) > run * run else run, len(titles))
    else:
        columns = math.ceil(len(titles) / math.ceil(len(titles) / fitting))
    area = max((width + _GAP) / columns - _GAP - labels, 60)
    for _ in range(2):  # Labels take other room at another size, so correct the first try.
        size = Size(area, min(area, 420) * aspect, inner=True)
        scenes = _evenly_wide([draw(position, size) for position in range(len(titles))], columns)
        clearance = max(scene.origin[1] for scene in scenes)
        whole = grid([titled(*pair, clearance) for pair in zip(scenes, titles, strict=True)], columns, _GAP)
        if whole.width <= width + 1:
            break
        area = max(area - (whole.width - width) / columns, 60)
    return whole


def _evenly_wide(scenes: Sequence[Scene], columns: int) -> list[Scene]:
    """Each scene with the widest margins in its column, so that the strips above them line up."""
    lanes = [scenes[column::columns] for column in range(min(columns, len(scenes)))]
    lefts = [max(scene.origin[0] for scene in lane) for lane in lanes]
    rights = [max(scene.width - scene.origin[0] for scene in lane) for lane in lanes]
    return [
        replace(place([(scene, left - scene.origin[0], 0)]), width=left + right)
        for scene, left, right in zip(scenes, cycle(lefts), cycle(rights))
    ]
