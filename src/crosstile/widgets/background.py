"""Slow work on a thread of its own, which tells how far it is and can be stopped.

JupyterLab hands the page's requests to a thread that the kernel's interrupt does not reach. That
thread must stay free, or it would not hear the Stop button either.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from time import monotonic
from typing import Generic, TypeVar

from crosstile.progress import watcher

Outcome = TypeVar("Outcome")

_QUICK_SECONDS = 0.1


class _Stopped(BaseException):
    """Like KeyboardInterrupt, it passes through `except Exception`."""


class Job(Generic[Outcome]):
    """Nearly all work is quick, and a thread would slow it, so only what proves slow starts again on one."""

    def __init__(self, work: Callable[[], Outcome]) -> None:
        self._step, self._started, self._stopping = "Working", monotonic(), False
        self._future: Future[Outcome] = Future()
        before = watcher.set(self._watch_the_clock)
        try:
            self._future.set_result(work())
        except _Stopped:
            thread = ThreadPoolExecutor(1, "crosstile", watcher.set, (self._watch,))
            self._future = thread.submit(work)
            thread.shutdown(wait=False)
        except BaseException as error:
            self._future.set_exception(error)
        finally:
            watcher.reset(before)

    @property
    def news(self) -> str:
        return f"{self._step} ({monotonic() - self._started:.0f} s)"

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self._future], seconds).done)

    def outcome(self) -> Outcome:
        return self._future.result()

    def stop(self) -> None:
        """Return once the work has ended, which it does at its next step of progress."""
        self._stopping = True
        wait([self._future])

    def _watch_the_clock(self, step: str) -> None:
        if monotonic() - self._started > _QUICK_SECONDS:
            raise _Stopped

    def _watch(self, step: str) -> None:
        if self._stopping:
            raise _Stopped
        self._step = step
