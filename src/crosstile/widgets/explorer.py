"""The base of every explorer: one immutable state, redrawn whole after each change."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar
from uuid import uuid4

import numpy as np
import traitlets
from IPython.display import display, publish_display_data, update_display

from crosstile import limits
from crosstile.checks import require_choice, unknown
from crosstile.drawing.marks import Link
from crosstile.reports.markup import NO_MATHS
from crosstile.tables.table import Table
from crosstile.widgets import code
from crosstile.widgets.bookmarks import Bookmarks
from crosstile.widgets.controls import Changes, Control, action, button
from crosstile.widgets.handout import handout
from crosstile.widgets.panels import Page, link_to_json, reason_panel
from crosstile.widgets.selection import cell_labels, checked_selection, labelled_cell, toggled
from crosstile.widgets.state import State, StateField, with_changes
from crosstile.widgets.wire import Move, Wired

_HANDOUT_WIDTH = 1090

S = TypeVar("S", bound=State)
R = TypeVar("R")


class Explorer(Wired, Generic[S, R]):
    """A subclass gives four pure functions of its state: `_checked`, `_controls`, `_result` and `_page`.

    `source` is the object explored, and `selectable` the table whose cells clicks select.
    """

    def __init__(self, source: object, selectable: Table, start: S, settings: Changes) -> None:
        self._source, self._selectable, self._start = source, selectable, start
        self._state = self._changed(start, settings)
        self._bookmarks, self._displayed = Bookmarks(), False
        self._still_id = f"crosstile-{uuid4().hex}"
        self._shown = self._page_or_reason(self._state, self._width)
        super().__init__(self._draw(self._state, self._shown))
        self.add_traits(**{entry.name: StateField() for entry in fields(start)})

    def _checked(self, state: S, before: S, changes: Changes) -> S:
        """`state`, which is `before` with `changes` made, in standard form. Raises if it is invalid."""
        raise NotImplementedError

    def _controls(self, state: S) -> Sequence[Control]:
        raise NotImplementedError

    def _result(self, state: S) -> R:
        """What the panels are about. Raises ValueError, with the reason, if there is nothing."""
        raise NotImplementedError

    def _page(self, state: S, width: float) -> Page:
        """What to show. The message of a ValueError is shown instead."""
        raise NotImplementedError

    def _source_code(self) -> str:
        return code.name_in_notebook(self._source) or "# result is the object that was explored.\nresult"

    def _fixed_arguments(self) -> Changes:
        """Arguments of `.explore()` that are not settings, for the code that reproduces a view."""
        return {}

    def update(self, **changes: Any) -> None:
        """Change several settings at once. If one is invalid, this raises and none changes."""
        with self._lock:
            self._show(self._changed(self._state, changes))
            self._settle()

    @property
    def result(self) -> R | None:
        """The result as shown; None where the explorer shows a reason instead."""
        return self._result_or_none(self._state)

    @property
    def code(self) -> str:
        """Python that opens an explorer on this view."""
        return self._code(self._state)

    def rows(self, frame: Any) -> Any:
        """The rows of `frame`, the data that were counted, that lie in the selected cells.

        A cell that does not name the stratum's variable is taken within the stratum shown.
        """
        stratum = labelled_cell(self._selectable, self._shown.context)
        return self._selectable.rows(frame, [{**stratum, **cell} for cell in self._state.selection])

    def bookmark(self, name: str, **changes: Any) -> None:
        """Name the current view, or what `changes` would make of it. Arrow keys step through bookmarks."""
        with self._lock:
            self._bookmarks.add(str(name), vars(self._changed(self._state, changes)))
            self._show(self._state)

    @property
    def bookmarks(self) -> list[str]:
        return list(self._bookmarks.views)

    def go_to(self, name: str) -> None:
        """Show a bookmarked view."""
        require_choice("bookmark", name, self._bookmarks.views)
        self.update(**self._bookmarks.visit(name))

    def save(self, path: str | PathLike[str], title: str = "Explorer") -> None:
        """Write one HTML file that needs no kernel and no network, in which the main sliders still work."""
        file = Path(path).expanduser()
        require_choice("file type", file.suffix.lower(), [".html", ".htm"])

        def sliders(state: S) -> list[Control]:
            return [
                control for control in self._controls(state) if control.kind == "slider" and not control.minor
            ]

        def draw(state: S) -> dict[str, Any]:
            page = self._page_or_reason(state, _HANDOUT_WIDTH)
            return self._as_frame(state, page.without_rows(), sliders(state))

        with self._lock:
            file.write_text(handout(self._state, sliders, self._changed, draw, title, self._css), "utf-8")

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):  # A misspelt setting would do nothing.
            raise AttributeError(*unknown("setting", name, vars(self._state)).args)
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell for the live view>"

    def _ipython_display_(self) -> None:
        # A reopened or exported notebook has no live widget, so a picture goes first; the widget hides it.
        self._displayed = True
        display(self._still(), raw=True, display_id=self._still_id)
        publish_display_data(*self._repr_mimebundle_() or ({}, {}))

    def _code(self, state: S) -> str:
        settings = {name: value for name, value in vars(state).items() if value != getattr(self._start, name)}
        return code.call(f"{self._source_code()}.explore", {**settings, **self._fixed_arguments()})

    def _changed(self, before: S, changes: Changes) -> S:
        state = with_changes(before, changes)
        if "selection" in changes:
            state = replace(state, selection=checked_selection(self._selectable, state.selection))
        return self._checked(state, before, changes)

    def _all_controls(self, state: S) -> list[Control]:
        def select(click: dict[str, Any]) -> Changes:
            return {"selection": toggled(self._selectable, state.selection, click["cells"], click["add"])}

        present = button("Present", {"presenting": not state.presenting}, state.presenting)
        hide = button("Hide result", {"hidden": not state.hidden}, state.hidden)
        return [
            *self._controls(state),
            *self._bookmarks.controls(vars(state)),
            action("select", select),
            hide,
            present,
        ]

    def _prepare(self, moves: Sequence[Move]) -> Callable[[], None]:
        state, complaint = self._state, ""
        for name, value in moves:
            try:
                for control in self._all_controls(state):
                    if control.name == name:
                        state = self._changed(state, control.change(value))
            except ValueError as error:
                complaint = str(error)
            except IndexError:
                pass  # The control's options changed while the request was on its way.
        return partial(self._commit, state, self._page_or_reason(state, self._width), complaint)

    def _keep(self, complaint: str) -> None:
        self._commit(self._state, self._shown, complaint)

    def _show(self, state: S) -> None:
        """A change from Python overrules a move that is still being answered."""
        if self._job:
            self._give_up("")
        self._commit(state, self._page_or_reason(state, self._width))

    def _commit(self, state: S, page: Page, complaint: str = "") -> None:
        frame = self._numbered(self._draw(state, page, complaint))
        before, self._state, self._shown, self._frame = self._state, state, page, frame
        for name, new in vars(state).items():
            if new != (old := getattr(before, name)):
                self.notify_change(
                    traitlets.Bunch(name=name, old=old, new=deepcopy(new), owner=self, type="change")
                )

    def _draw(self, state: S, page: Page, complaint: str = "") -> dict[str, Any]:
        frame = self._as_frame(state, page, self._all_controls(state))
        return {**frame, "complaint": complaint, "code": self._code(state)}

    def _result_or_none(self, state: S) -> R | None:
        try:
            return self._result(state)
        except ValueError:
            return None

    def _page_or_reason(self, state: S, width: float) -> Page:
        try:
            page = self._page(state, width)
        except ValueError as refusal:
            return Page([reason_panel(str(refusal))])
        return replace(page, panels=[panel.covered() for panel in page.panels]) if state.hidden else page

    def _as_frame(self, state: S, page: Page, controls: Sequence[Control]) -> dict[str, Any]:
        links: list[Link] = []
        return {
            "revision": 0,
            "answered": 0,
            "controls": [control.to_json() for control in controls if control.kind != "action"],
            "panels": [panel.live(links) for panel in page.panels],
            "links": [link_to_json(link, not state.hidden and _drawable(link)) for link in links],
            "context": dict(page.context),
            "selection": [cell_labels(self._selectable, cell) for cell in state.selection],
            "presenting": state.presenting,
            "complaint": "",
            "still": self._still_id,
        }

    def _still(self) -> dict[str, str]:
        panels = "".join(panel.still() for panel in self._shown.panels)
        html = f'<div class="{self._still_id} {NO_MATHS}">{panels}</div>'
        return {"text/html": html, "text/plain": repr(self)}

    def _settle(self) -> None:
        if self._displayed:
            update_display(self._still(), raw=True, display_id=self._still_id)


def _drawable(link: Link) -> bool:
    """A link with more cells is that of a shortened table, which shows its own numbers."""
    return all(np.size(values) <= limits.PLOT_CELLS for values in link.values.values())
