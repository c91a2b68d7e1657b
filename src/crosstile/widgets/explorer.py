"""The base of every explorer: one immutable state, redrawn whole after each change."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, fields, replace
from importlib.resources import files
from itertools import count
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, Generic, TypeVar
from uuid import uuid4
from zlib import crc32

import anywidget
import numpy as np
import traitlets
from IPython.display import display, publish_display_data, update_display

from crosstile import limits
from crosstile.drawing import theme
from crosstile.drawing.marks import Link
from crosstile.phrasing import require_choice
from crosstile.reports.markup import NO_MATHS, style_sheet
from crosstile.tables.table import Table
from crosstile.tables.variable import Level
from crosstile.widgets import code
from crosstile.widgets.background import Job
from crosstile.widgets.bookmarks import Bookmarks
from crosstile.widgets.controls import Changes, Control, action, button
from crosstile.widgets.handout import handout
from crosstile.widgets.panels import Page, link_to_json, reason_panel
from crosstile.widgets.selection import cell_labels, checked_selection, labelled_cell, toggled

_STATIC = files("crosstile") / "static"
_BUNDLE = (_STATIC / "explorer.js").read_text("utf-8")
_FIRST_WIDTH = 900
_HANDOUT_WIDTH = 1090
_SECONDS_BETWEEN_NEWS = 0.5


@dataclass(frozen=True, kw_only=True)
class State:
    selection: list[dict[str, Level]] = field(default_factory=list)
    presenting: bool = False
    hidden: bool = False


S = TypeVar("S", bound=State)


class _StateField(traitlets.TraitType[Any, Any]):
    """A field of the state as a trait, so that it can be set, observed and linked like any other."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        return deepcopy(getattr(obj._state, str(self.name)))

    def set(self, obj: Any, value: Any) -> None:
        obj.update(**{str(self.name): value})


class Explorer(anywidget.AnyWidget, Generic[S]):
    """A subclass gives three pure functions of its state: `_checked`, `_controls` and `_page`.

    `source` is the object explored, and `selectable` the table whose cells clicks select. The page
    appends [number, control, value] to `_requests`, and each `_frame` says which it has answered.
    While an answer is slow to come, `_busy` is [turn, news], and the page sends the turn back to hear more.
    """

    _esm = _BUNDLE.replace("CHECKSUM", str(crc32(_BUNDLE.encode())))
    _css = (
        (_STATIC / "explorer.css").read_text("utf-8")
        + style_sheet()
        + theme.dark_rules(theme.DARK, '.crosstile[data-theme="dark"] ')
    )
    _frame = traitlets.Any().tag(sync=True)
    _requests = traitlets.Any([]).tag(sync=True, echo_update=False)
    _busy = traitlets.Any([]).tag(sync=True)
    _job: Job[tuple[S, Page, str]] | None = None

    def __init__(self, source: object, selectable: Table, start: S, settings: Changes) -> None:
        self._source, self._selectable, self._start = source, selectable, start
        self._state = self._changed(start, settings)
        self._width, self._displayed = _FIRST_WIDTH, False
        self._asked = self._answered = self._revision = 0
        # JupyterLab delivers the page's requests on another thread than the one that runs cells.
        self._lock = RLock()
        self._bookmarks = Bookmarks()
        self._turns = count()
        self._still_id = f"crosstile-{uuid4().hex}"
        super().__init__(_frame=self._draw(self._state, self._page_or_reason(self._state, self._width)))
        self.add_traits(**{entry.name: _StateField() for entry in fields(start)})
        self.observe(self._answer, "_requests")
        self.on_msg(self._hear)

    def _checked(self, state: S, before: S, changes: Changes) -> S:
        """`state`, which is `before` with `changes` made, in standard form. Raises if it is invalid."""
        raise NotImplementedError

    def _controls(self, state: S) -> Sequence[Control]:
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
            self._refresh_still()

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

    def close(self) -> None:
        """Remove the live view, and free what the kernel holds for it."""
        if self.comm is not None:
            self._stop_job()
            self.layout.close()  # A widget of its own, which ipywidgets would keep for ever.
        super().close()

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
        for name in changes:
            require_choice("setting", name, vars(before))
        changes = deepcopy({name: _as_python(value) for name, value in changes.items()})
        state = replace(before, **changes)
        for switch in (entry.name for entry in fields(state) if entry.type is bool):
            require_choice(f"value for {switch}", getattr(state, switch), [True, False])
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

    def _answer(self, _: object = None) -> None:
        with self._lock:
            self._stop_job()  # What it was answering is still among the requests.
            moves = []
            for number, name, value in self._requests:
                if number > self._answered and name == "width":
                    self._width = min(max(value, 260), 2400)
                elif number > self._answered:
                    moves.append((name, value))
            self._asked = max([self._answered, *(number for number, *_ in self._requests)])
            self._job = Job(lambda: self._after(moves))
            self._await(self._job)

    def _after(self, moves: Sequence[tuple[str, Any]]) -> tuple[S, Page, str]:
        """The state that the moves lead to, its page, and why a move was refused, if one was."""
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
        return state, self._page_or_reason(state, self._width), complaint

    def _await(self, job: Job[tuple[S, Page, str]]) -> None:
        try:
            if not job.ends_within(_SECONDS_BETWEEN_NEWS):
                self._busy = [next(self._turns), job.news]
                return
            self._drop_moves()
            self._commit(*job.outcome())
        except KeyboardInterrupt:
            self._give_up()

    def _hear(self, _: object, message: object, buffers: object) -> None:
        with self._lock:
            if message == "settled":
                self._refresh_still()
            elif self._job and message == "stop":
                self._give_up()
            elif self._job and [message] == self._busy[:1]:
                self._await(self._job)

    def _stop_job(self) -> None:
        if self._job:
            self._job.stop()
            self._job = None

    def _drop_moves(self) -> None:
        self._stop_job()
        self._answered, self._busy = self._asked, []

    def _give_up(self, complaint: str = "Stopped. The view is as it was.") -> None:
        self._drop_moves()
        self._commit(self._state, self._shown, complaint)

    def _show(self, state: S) -> None:
        """A change from Python overrules a move that is still being answered."""
        if self._job:
            self._give_up("")
        self._commit(state, self._page_or_reason(state, self._width))

    def _commit(self, state: S, page: Page, complaint: str = "") -> None:
        frame = self._draw(state, page, complaint)
        before, self._state, self._frame = self._state, state, frame
        for name, new in vars(state).items():
            if new != (old := getattr(before, name)):
                self.notify_change(
                    traitlets.Bunch(name=name, old=old, new=deepcopy(new), owner=self, type="change")
                )

    def _draw(self, state: S, page: Page, complaint: str = "") -> dict[str, Any]:
        frame = self._as_frame(state, page, self._all_controls(state))
        self._shown = page
        self._revision += 1
        news = {"revision": self._revision, "answered": self._answered, "complaint": complaint}
        return {**frame, **news, "code": self._code(state)}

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

    def _refresh_still(self) -> None:
        if self._displayed:
            update_display(self._still(), raw=True, display_id=self._still_id)


def _drawable(link: Link) -> bool:
    """A link with more cells is that of a shortened table, which shows its own numbers."""
    return all(np.size(values) <= limits.PLOT_CELLS for values in link.values.values())


def _as_python(value: Any) -> Any:
    """numpy's and pandas' scalars and arrays as Python's own."""
    to_list: Callable[[], Any] | None = getattr(value, "tolist", None)
    return to_list() if to_list else value
