"""The traffic between kernel and page: moves in, frames out, and news while an answer is slow."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from itertools import count
from threading import RLock
from typing import Any
from zlib import crc32

import anywidget
import traitlets

from crosstile.drawing import theme
from crosstile.reports.markup import style_sheet
from crosstile.widgets.background import Job

Move = tuple[str, Any]
"""A control's name, and the value that it was given."""

_STATIC = files("crosstile") / "static"
_BUNDLE = (_STATIC / "explorer.js").read_text("utf-8")
_FIRST_WIDTH = 900
_SECONDS_BETWEEN_NEWS = 0.5


class Wired(anywidget.AnyWidget):
    """The page appends [number, control, value] to `_requests`, and each `_frame` says which it has answered.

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
    _job: Job[Callable[[], None]] | None = None
    _width: float = _FIRST_WIDTH
    _asked = _answered = _revision = 0

    def __init__(self, frame: dict[str, Any]) -> None:
        # JupyterLab delivers the page's requests on another thread than the one that runs cells.
        self._lock, self._turns = RLock(), count()
        super().__init__(_frame=self._numbered(frame))
        self.observe(self._answer, "_requests")
        self.on_msg(self._hear)

    def _prepare(self, moves: Sequence[Move]) -> Callable[[], None]:
        """Do the work that `moves` call for, changing nothing. The function returned shows the outcome."""
        raise NotImplementedError

    def _keep(self, complaint: str) -> None:
        """Show the view as it was."""
        raise NotImplementedError

    def _settle(self) -> None:
        """A drag has ended."""
        raise NotImplementedError

    def close(self) -> None:
        """Remove the live view, and free what the kernel holds for it."""
        if self.comm is not None:
            self._stop_job()
            self.layout.close()  # A widget of its own, which ipywidgets would keep for ever.
        super().close()

    def _numbered(self, frame: dict[str, Any]) -> dict[str, Any]:
        self._revision += 1
        return {**frame, "revision": self._revision, "answered": self._answered}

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
            self._job = Job(lambda: self._prepare(moves))
            self._await(self._job)

    def _await(self, job: Job[Callable[[], None]]) -> None:
        try:
            if not job.ends_within(_SECONDS_BETWEEN_NEWS):
                self._busy = [next(self._turns), job.news]
                return
            self._drop_moves()
            job.outcome()()
        except KeyboardInterrupt:
            self._give_up()

    def _hear(self, _: object, message: object, buffers: object) -> None:
        with self._lock:
            if message == "settled":
                self._settle()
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
        self._keep(complaint)
