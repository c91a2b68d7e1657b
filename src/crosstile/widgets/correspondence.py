"""What the explorers of simple and multiple correspondence analysis share: axes, signs, map and mosaic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from crosstile.checks import checked_whole
from crosstile.drawing.figure import Figure
from crosstile.phrasing import counted, percent
from crosstile.plots.correspondence_map import describe, map_layout, read_axes
from crosstile.plots.mosaic import mosaic_layout
from crosstile.plots.shaded import Shaded, legend, require_drawable
from crosstile.reports.blocks import Report, notes
from crosstile.reports.correspondence import summary
from crosstile.stats.correspondence.clouds import Correspondence, opposed_dimensions
from crosstile.stats.loglinear.fit import LoglinearFit
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control, button, stepper
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page, Panel, columns, plot_height, room
from crosstile.widgets.strata import Strata, StratifiedState, sliced

_MOST_AXES = 6
_REMEMBERED = 8


@dataclass(frozen=True, kw_only=True)
class MapState(StratifiedState):
    axes: list[int] = field(default_factory=lambda: [1, 2])
    flip: list[int] | None = None
    lines: bool = True
    rays: bool = False


S = TypeVar("S", bound=MapState)
R = TypeVar("R", bound=Correspondence)


class MapExplorer(Explorer[S, R]):
    """A subclass says what is analysed: `_checked_choice`, `_choice_controls`, `_analyse` and `_fit`."""

    def __init__(self, result: R, table: Table, start: S, settings: Changes) -> None:
        self._first, self._whole, self._strata = result, table, Strata(table.variables)
        self._analyses: dict[str, R] = {}
        self._last_mosaic: tuple[object, list[Panel]] = None, []
        super().__init__(result, table, start, settings)

    def _checked_choice(self, state: S, before: S, changes: Changes) -> S:
        raise NotImplementedError

    def _choice_controls(self, state: S) -> tuple[Sequence[Control], Sequence[Control]]:
        """The sliders, and the lesser controls."""
        raise NotImplementedError

    def _analyse(self, state: S, table: Table) -> R:
        """The analysis of `table`, which the stratum has sliced."""
        raise NotImplementedError

    def _fit(self, result: R, table: Table) -> LoglinearFit:
        """The model whose residuals the map shows."""
        raise NotImplementedError

    def _style(self, result: R, position: int) -> int:
        return position

    def _subject(self, state: S) -> str:
        """The settings that the analysis depends on."""
        views = ("axes", "flip", "lines", "rays", "selection", "presenting", "hidden")
        return repr([value for name, value in vars(state).items() if name not in views])

    def _result(self, state: S) -> R:
        if (key := self._subject(state)) not in self._analyses:
            table = self._strata.require_cases(state, sliced(state, self._whole))
            recent = list(self._analyses.items())[-_REMEMBERED:]
            self._analyses = dict([*recent, (key, self._analyse(state, table))])
        result = self._analyses[key]
        flips = [number for number in state.flip or () if number <= result.dimensions]
        return result.flipped(*flips) if flips else result

    def _checked(self, state: S, before: S, changes: Changes) -> S:
        state = self._strata.checked(state, before, changes)
        state = replace(
            self._checked_choice(state, before, changes), axes=list(read_axes(state.axes, math.inf))
        )
        if state.flip is not None and ("flip" in changes or self._subject(state) == self._subject(before)):
            given = state.flip if isinstance(state.flip, list | tuple) else [state.flip]
            return replace(state, flip=sorted({checked_whole("A dimension", number) for number in given}))
        # Each analysis has signs of its own, which are turned to agree with the map that it replaces.
        result = self._result_or_none(replace(state, flip=None))
        reference = (self._result_or_none(before) if before.flip is not None else None) or self._first
        return replace(state, flip=opposed_dimensions(result, reference) if result else [])

    def _controls(self, state: S) -> Sequence[Control]:
        result = self._result_or_none(state)
        shown, most = _available(state, result), max(min(result.rank if result else 1, _MOST_AXES), 1)
        offered = [[i, j] for j in range(2, most + 1) for i in range(1, j)] + [
            [i] for i in range(1, most + 1)
        ]
        offered += [shown] * (shown not in offered)
        share = sum(result.explained[number - 1] for number in shown) if result else math.nan
        text = " and ".join(map(str, shown)) + (
            "" if math.isnan(share) or state.hidden else f" ({percent(share)})"
        )
        sliders, others = self._choice_controls(state)
        flips = [
            button(f"Flip {way}", {"flip": sorted({number}.symmetric_difference(state.flip or ()))})
            for number, way in zip(shown, ("across", "up"), strict=False)
        ]
        return [
            *sliders,
            stepper("Axes", offered.index(shown), len(offered), text, lambda i: {"axes": offered[i]}),
            *others,
            *(self._strata.controls(state) if self._whole.ndim > 2 else []),
            button("Lines", {"lines": not state.lines}, state.lines),
            button("Rays", {"rays": not state.rays}, state.rays),
            *flips,
        ]

    def _page(self, state: S, width: float) -> Page:
        result = self._result(state)
        wide, narrow = columns(width, 0.55, 0.45)
        height = plot_height(width * wide, 0.72, 460)
        if self._last_mosaic[0] != (key := (self._subject(state), width, state.hidden)):
            self._last_mosaic = key, self._mosaic(state, result, width, narrow, height)
        beside, below = self._last_mosaic[1][:1], self._last_mosaic[1][1:]
        if not below:
            wide, height, beside, below = 1, plot_height(width, 0.6, 560), [], beside

        shown = _available(state, result)
        styles = [self._style(result, position) for position in range(len(result.clouds))]
        size = room(width, wide, height)
        scene = map_layout(result, size, shown, state.lines, state.rays, styles=styles, snug=len(shown) == 1)
        remarks = [f"{self._strata.scope(state, result.cases)}.", *result.notes]
        if shown != state.axes and result.rank:
            remarks.append(f"This analysis has only {counted(result.rank, 'dimension')}.")
        words = Report("", [summary(result), *notes(" ".join(remarks))])
        panels = [Panel("map", Figure(scene, describe(result)), wide, "Map", answer=True), *beside]
        rest = (
            [*below, Panel("result", words, answer=True)]
            if wide == 1
            else [Panel("result", words, wide, answer=True), *below]
        )
        return Page(panels + rest, self._strata.context(state))

    def _mosaic(self, state: S, result: R, width: float, share: float, height: float) -> list[Panel]:
        """The mosaic and its legend, or the reason that there is none."""
        names = [name for cloud in result.clouds for name in cloud.names]
        if not self._whole.ndim:
            reason = "The full table is too large to slice or draw. Analyse fewer variables to get a mosaic."
            return [Panel("no mosaic", Report("", notes(reason)))]
        table = sliced(state, self._whole).margin(*names)
        try:
            require_drawable(table, "Switch off a variable, choose a stratum")
        except ValueError as refusal:
            return [Panel("no mosaic", Report("", notes(f"No mosaic. {refusal}")))]
        shaded = Shaded(self._fit(result, table), scheme="none" if state.hidden else "friendly")
        size = room(width, share, height)
        return [
            Panel(
                "mosaic",
                Figure(mosaic_layout(shaded, size), f"Mosaic plot of {' by '.join(names)}"),
                share,
                "Mosaic plot",
            ),
            Panel(
                "legend",
                Figure(legend(shaded, size.width), f"Legend for the model {shaded.fit.model}"),
                share,
                answer=True,
            ),
        ]


def _available(state: MapState, result: Correspondence | None) -> list[int]:
    """The axes asked for, or the first ones if this analysis lacks them."""
    if result is None or max(state.axes) <= result.rank:
        return state.axes
    return [1, 2][: max(min(len(state.axes), result.rank), 1)]
