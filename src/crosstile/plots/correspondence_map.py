"""The map of a correspondence analysis."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import Names, checked_whole, name_list, require_choice
from crosstile.drawing.axes import Axes, Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import key_and_notes, small_print, swatch
from crosstile.drawing.marks import SHAPES, SMALL_TEXT, Link, Mark, Paint, Paints, Paths, points, segments
from crosstile.drawing.point_labels import point_labels
from crosstile.drawing.scales import Categories, Linear
from crosstile.drawing.scene import Scene, stack
from crosstile.drawing.text import width_of
from crosstile.drawing.theme import CATEGORIES, EDGE, PAPER, category
from crosstile.plots.finishing import finished, plot_size, require_few
from crosstile.plots.panelled import labels_of
from crosstile.stats.correspondence.clouds import Cloud, Correspondence
from crosstile.stats.correspondence.mca import MCA
from crosstile.tables.levels import MISSING

Which = bool | Names

_LONGEST_LINE = 30
_MOST_JOINED = 60
_ROOMY = 420
"""Pixels across. A narrower map has smaller points and fainter lines, which leaves more to the labels."""
_UNTELLING = {"yes", "no", "true", "false", "(missing)"}


def correspondence_map(
    result: Correspondence,
    *,
    axes: int | Sequence[int] | None = None,
    lines: Which = True,
    rays: Which = False,
    labels: bool = True,
    title: str | None = None,
    width: float = 720,
    height: float | None = None,
) -> Figure:
    """The points in principal coordinates, with the same scale across and up.

    Args:
        result: From `ct.ca` or `ct.mca`.
        axes: The dimensions to show, counted from 1: two, or one for a lane per variable. By default
            the first two, or the first if there is no other.
        lines: The variables whose levels are joined in order. True takes the ordered ones that have no
            rays, unless the map is crowded.
        rays: The variables that get rays from the origin. True takes the columns of a `ca`, and all in `mca`.
        labels: Whether points are named. On a crowded map, those that contribute least go without.
        title, width, height: A heading, and pixels. The height follows the points' spread by default.

    >>> import crosstile as ct
    >>> ct.ca(ct.datasets.hair_eye(), rows="Hair", columns="Eye").plot(rays="Eye")
    <Figure: Correspondence map of Hair and Eye, 592 cases>
    """
    size = plot_size(width, height, aspect=0.75)
    shown = read_axes(axes, result.dimensions) if axes is not None else (1, 2)[: max(result.rank, 1)]
    scene = map_layout(result, size, shown, lines, rays, labels, snug=height is None)
    absent = small_print((cloud.empty_note for cloud in result.clouds), size.width)
    return Figure(finished(stack([scene, absent], gap=3), title), describe(result))


def describe(result: Correspondence) -> str:
    names = phrasing.listing((cloud.name for cloud in result.clouds), most=8)
    return f"Correspondence map of {names}, {phrasing.counted(result.cases, 'case')}"


def read_axes(axes: int | Sequence[int], most: float) -> tuple[int, ...]:
    given = axes if isinstance(axes, list | tuple | range) else [axes]
    numbers = tuple(checked_whole("An axis", number, most=most) for number in given)
    if len(numbers) not in (1, 2) or len(set(numbers)) < len(numbers):
        raise ValueError(f"axes must be one dimension or two different ones, such as (1, 2), not {axes!r}.")
    return numbers


def map_layout(
    result: Correspondence,
    size: Size,
    shown: Sequence[int],
    lines: Which = True,
    rays: Which = False,
    labels: bool = True,
    *,
    snug: bool = False,
    styles: Sequence[int] | None = None,
) -> Scene:
    """The map over its legend. If `snug`, it is no higher than need be. `styles` picks each cloud's look."""
    clouds, dimensions = result.clouds, [number - 1 for number in shown]
    total = sum(map(len, clouds))
    require_few(total, "points", "Stack fewer variables, or merge levels with .collapse().")
    places = [cloud.principal[:, dimensions] for cloud in clouds]
    axes = _axes(result, size, dimensions, np.vstack(places), snug)
    planar, roomy = len(shown) == 2, total <= 100 and axes.width >= _ROOMY
    radius = 4.5 if roomy else 3.5 if total <= 1000 else 2
    spots = [
        (axes.x(place[:, 0]), axes.y(place[:, 1] if planar else lane + _stairs(place[:, 0])))
        for lane, place in enumerate(places)
    ]
    left, top = float(axes.x(0)), float(axes.y(0))
    ends = np.array([[left, 0, left, axes.height], [0, top, axes.width, top]])[: len(shown)].T
    cross = segments(ends[0], ends[1], ends[2], ends[3], Paint(stroke=EDGE))

    with_rays, along = _rays(result, rays), _lines(result, lines, _rays(result, rays), total)
    strokes: list[Paths] = []
    dots: list[Mark] = []
    keys = []
    for position, (cloud, (x, y)) in enumerate(zip(clouds, spots, strict=True)):
        colour, shape = _style(position if styles is None else styles[position])
        if not planar:
            floor = axes.y(position + 0.499)
            strokes.append(segments(0, floor, axes.width, floor, Paint(stroke=EDGE, opacity=0.4)))
        elif cloud in with_rays:
            strokes.append(
                segments(left, top, x, y, Paint(stroke=colour, width=1.2, opacity=0.8 if roomy else 0.5))
            )
        if planar and cloud in along:
            dashed = bool(cloud.supplementary.all())
            strokes.append(
                _joined(cloud, along[cloud], x, y, Paint(None, colour, 1.4, dashed, 0.6 if roomy else 0.35))
            )
        paints = Paints(
            [Paint(colour, PAPER, 0.6), Paint(PAPER, colour, 1.6)], cloud.supplementary.astype(int)
        )
        dots.append(points(x, y, paints, radius, shape, _link(result, cloud, dimensions), cloud.keys))
        keys.append(
            swatch(cloud.name, paints.palette[int(cloud.supplementary.all())], shape, size.width - 30)
        )

    notes = cautions(result)
    if planar and along:
        joined = dict.fromkeys(cloud.names[axis] for cloud, axis in along.items())
        notes.insert(0, f"Lines join the levels of {phrasing.listing(joined, most=4)} in order.")
    if labels:
        x, y = np.concatenate(spots, axis=1)
        placed = point_labels(
            x, y, _labels(clouds), axes.width, axes.height,
            importance=_importance(clouds, places), radius=radius + 0.5, lines=[cross, *strokes],
            widest=260 if total <= 12 else 160,
        )  # fmt: skip
        dots = [*placed.marks, *dots]
        notes.append(placed.note and f"{placed.note} The points that contribute most were labelled first.")
    if any(cloud.supplementary.any() for cloud in clouds):
        notes.insert(0, "Hollow points are supplementary: they did not shape the axes.")
    notes.append(result.missing_note)
    return stack([axes.scene([cross, *strokes, *dots]), key_and_notes(keys, notes, size.width)])


def cautions(result: Correspondence) -> list[str]:
    """What a reader must know about the axes."""
    if not result.rank:
        return ["There is no association to show, so every point lies at the origin."]
    if not isinstance(result, MCA) or result.kind != "joint":
        return []
    share = phrasing.percent(result.explained_jointly)
    unsettled = (
        "The joint fit did not converge, so this is an early step of it. "
        "Fit fewer dimensions, or use kind='adjusted'."
    )
    together = f"Joint dimensions have no shares of their own; in all they fit {share} of the association."
    return [together] if result.converged else [together, unsettled]


def _axes(result: Correspondence, size: Size, dimensions: Sequence[int], places: Array, snug: bool) -> Axes:
    def scale(dimension: int, values: Array) -> Linear:
        share = result.explained[dimension]
        title = f"Dimension {dimension + 1}" + (f" ({phrasing.percent(share)})" if np.isfinite(share) else "")
        return Linear.around(title, 0, values, pad=0.13)

    across = scale(dimensions[0], places[:, 0])
    if len(dimensions) == 1:
        edges = np.cumsum([0, *(min(14 + 22 * len(cloud), 480) for cloud in result.clouds)])
        names, shares = [cloud.name for cloud in result.clouds], edges / edges[-1]
        lanes = Categories("", names, shares[:-1], shares[1:])
        return Axes(replace(size, height=float(edges[-1])) if snug else size, across, lanes)
    up = scale(dimensions[1], places[:, 1])
    if not places[:, 1].any():
        up = up.widened((across.high - across.low) / 10)
    if snug:
        needed_height = (size.width - 64) * (up.high - up.low) / (across.high - across.low)
        size = replace(size, height=min(max(needed_height, 220 + 2 * len(places)), size.height))
    return Axes(size, across, up, equal=True)


def _stairs(values: Array) -> Array:
    """Heights within a lane, from −½ to ½ in order of value, so that each label has a line to itself."""
    ranks = np.argsort(np.argsort(-values, kind="stable"))
    return np.asarray((ranks + 0.8) / (len(values) + 0.6) - 0.5)


def _style(position: int) -> tuple[str, str]:
    # Colours and shapes come round together after 18, so the shapes then slip by one.
    return category(position), list(SHAPES)[(position + position // (2 * len(CATEGORIES))) % len(SHAPES)]


def _named(result: Correspondence, names: Names) -> list[tuple[Cloud, int]]:
    """Each named variable's cloud, and its place in that cloud's stack."""
    offered = {cloud.name: (cloud, len(cloud.names) - 1) for cloud in result.clouds}
    offered |= {name: (cloud, axis) for cloud in result.clouds for axis, name in enumerate(cloud.names)}
    for name in name_list(names):
        require_choice("variable on the map", name, offered)
    return [offered[name] for name in name_list(names)]


def _rays(result: Correspondence, rays: Which) -> Sequence[Cloud]:
    if rays is True:
        return result.clouds if isinstance(result, MCA) else result.clouds[1:2]
    return [cloud for cloud, _ in _named(result, rays or ())]


def _lines(result: Correspondence, lines: Which, with_rays: Sequence[Cloud], total: int) -> dict[Cloud, int]:
    """For each cloud that gets lines, the variable along which they run: by default, the shortest."""
    if lines is not True:
        return dict(_named(result, lines or ()))
    return {
        cloud: axis
        for cloud in result.clouds
        for axis, variable in sorted(enumerate(cloud.variables), key=lambda entry: -len(entry[1]))
        if variable.ordered
        and 1 < len(variable) <= _LONGEST_LINE
        and total <= _MOST_JOINED
        and cloud not in with_rays
    }


def _joined(cloud: Cloud, axis: int, x: Array, y: Array, paint: Paint) -> Paths:
    """A line along one variable for each combination of the others. Missing values are in no order."""
    levels, steps = cloud.variables[axis].levels, cloud.positions[axis]
    runs = cloud.keys - steps * int(np.prod(cloud.shape[axis + 1 :]))
    order = np.argsort(runs, kind="stable")
    order = order[np.array([level != MISSING for level in levels])[steps[order]]]
    lengths = np.bincount(runs[order])
    return Paths(x[order], y[order], lengths[lengths > 0], paint)


def _link(result: Correspondence, cloud: Cloud, dimensions: Sequence[int]) -> Link:
    part = replace(cloud, principal=cloud.principal[:, dimensions])
    values = {f"Dimension {d + 1}": part.principal[:, i] for i, d in enumerate(dimensions)}
    values["Shown here (cos², %)"] = 100 * part.cos2.sum(axis=1)
    if not cloud.supplementary.all():
        values["Mass (%)"] = 100 * cloud.masses
    spread = np.full((len(values), int(np.prod(cloud.shape))), np.nan)
    spread[:, cloud.keys] = list(values.values())
    return Link(labels_of(cloud.variables), dict(zip(values, spread, strict=True)))


def _labels(clouds: Sequence[Cloud]) -> list[str]:
    """Levels that say little alone, such as "Yes", "3" or one that comes twice, name their variable."""
    seen = Counter(label for cloud in clouds for label in cloud.labels)
    labels: list[str] = []
    for cloud in clouds:
        # A long name would crowd out the level, so it is left to the legend.
        prefix = f"{cloud.name}: " if width_of(cloud.name, SMALL_TEXT) <= 80 else ""
        bare = (
            len(cloud.names) == 1
            and not any(label[:1].isalpha() for label in cloud.labels)
            and len(clouds) > 2
        )
        labels += [
            prefix + label if bare or seen[label] > 1 or label.casefold() in _UNTELLING else label
            for label in cloud.labels
        ]
    return labels


def _importance(clouds: Sequence[Cloud], places: Sequence[Array]) -> Array:
    """A point's part in the inertia shown. Supplementary points were asked for, so they come first."""
    masses = np.concatenate([cloud.masses for cloud in clouds])
    return np.asarray(np.where(np.isnan(masses), np.inf, masses * np.sum(np.vstack(places) ** 2, axis=1)))
