"""The controls of the table explorer."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from crosstile import limits
from crosstile.drawing.text import shorten
from crosstile.phrasing import percent
from crosstile.plots.mosaic import observed_share
from crosstile.plots.shaded import SCHEMES
from crosstile.stats.loglinear.terms import NAMED_MODELS, Model, brackets, model_name, with_pair_toggled
from crosstile.tables.table import Table
from crosstile.widgets.controls import (
    Changes,
    Control,
    action,
    button,
    chips,
    chooser,
    slider,
    stepper,
)
from crosstile.widgets.count_panel import family_chooser
from crosstile.widgets.pivots import nth_order, order_number
from crosstile.widgets.selection import labelled_cell
from crosstile.widgets.shading import shading_controls
from crosstile.widgets.strata import Strata
from crosstile.widgets.table_panels import suitable
from crosstile.widgets.table_state import TableState


def table_controls(state: TableState, table: Table, strata: Strata, counts: Sequence[str]) -> list[Control]:
    """`counts` names the variables whose levels are counts."""
    names = table.names
    displays = list(dict.fromkeys([*suitable(table, counts), *state.displays]))
    return [
        _pivot_slider(state, names),
        chips("Variables", "order", state.order, names, minor=True),
        *strata.controls(state),
        *_model_controls(state, names),
        *shading_controls(state, [*SCHEMES, *names]),
        chips("Displays", "displays", state.displays, displays, movable=False, minor=True),
        *_count_controls(state, counts),
        *_building_sliders(state),
        *_edit_controls(state, table),
    ]


def _pivot_slider(state: TableState, names: Sequence[str]) -> Control:
    free = state.free
    items = [name for name in names if name in free]

    def reorder(position: int) -> Changes:
        moved = iter(nth_order(items, position))
        return {"order": [next(moved) if name in free else name for name in state.order]}

    steps, text = math.factorial(len(free)), " › ".join(shorten(name, 100) for name in free)
    return stepper("Pivot order", order_number(items, free), steps, text, reorder)


def _model_controls(state: TableState, names: Sequence[str]) -> list[Control]:
    def toggle(edge: int) -> Changes:
        return {
            "model": brackets(with_pair_toggled(state.terms(names), *[*combinations(state.shown, 2)][edge]))
        }

    named = model_name(state.model)
    models: list[str | tuple[Model, str]] = [*NAMED_MODELS]
    models += [] if named else [(state.model, brackets(state.terms(names)))]
    return [chooser("Model", "model", named or state.model, models), action("term", toggle)]


def _count_controls(state: TableState, counts: Sequence[str]) -> list[Control]:
    if "distribution" not in state.displays or state.count is None:
        return []
    return [
        chooser("Count", "count", state.count, dict.fromkeys([*counts, state.count])),
        family_chooser(state.family),
    ]


def _building_sliders(state: TableState) -> list[Control]:
    shown, free, share = len(state.shown), len(state.free), observed_share(state.areas)
    ends = {0.0: "expected", 1.0: "observed"}

    def split(position: int) -> Changes:
        return {"splits": position + 1 if position + 1 < free else None}

    blend = ends.get(share, f"{percent(share, 0)} observed")
    return [
        stepper("Splits", shown - 1, free, f"{shown} of {free}", split, minor=True),
        slider("Areas", share, (0, 1, 0.05), blend, lambda at: {"areas": ends.get(at, at)}, minor=True),
    ]


def _edit_controls(state: TableState, table: Table) -> list[Control]:
    def typed(entry: dict[str, Any]) -> Changes:
        cell = labelled_cell(table, entry["cell"])
        return {"edits": [*(edit for edit in state.edits if edit[0] != cell), (cell, entry["count"])]}

    controls = [action("count", typed)]
    if math.prod(len(table.variable(name)) for name in state.shown) <= limits.EDITABLE_CELLS:
        displays = list(dict.fromkeys([*state.displays, "table"]))
        controls.append(
            button("Edit counts", {"editing": not state.editing, "displays": displays}, state.editing)
        )
    return [*controls, button("Undo edits", {"edits": []})] if state.edits else controls
