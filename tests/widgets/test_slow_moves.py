"""A move that takes long tells how far it is, and gives way to Stop, a later move, or Python."""

import itertools
import threading

import pytest

import crosstile as ct
from crosstile.progress import progress
from crosstile.widgets import wire
from crosstile.widgets.background import Job
from crosstile.widgets.table import TableExplorer
from tests.widgets.page import move, tell


class Slow(TableExplorer):
    """Stratum A is not drawn until `_release` is set."""

    def _page(self, state, width):
        if state.stratum == "A":
            for _ in progress(itertools.count(), "Fitting"):
                self._started.set()
                if self._release.wait(0.001):
                    break
        return super()._page(state, width)


@pytest.fixture
def busy(monkeypatch):
    monkeypatch.setattr(wire, "_SECONDS_BETWEEN_NEWS", 0.01)
    w = Slow(ct.datasets.ucb_admissions(), by="Dept")
    w._started, w._release = threading.Event(), threading.Event()
    w.set_state({"_requests": [[1, "Stratum", 1]]})
    w._started.wait()
    yield w
    w.close()


def test_news_comes_once_a_turn_until_the_answer_does(busy):
    turn = busy._busy[0]
    for _ in range(2):  # As two views of one explorer would.
        tell(busy, turn)
    assert busy._busy[0] == turn + 1
    assert busy._busy[1].startswith("Fitting: step")
    busy._release.set()
    while busy._busy:
        tell(busy, busy._busy[0])
    assert (busy.stratum, busy._frame["answered"]) == ("A", 1)


def test_stop_keeps_the_view(busy):
    tell(busy, "stop")
    assert (busy.stratum, busy._busy, busy._frame["answered"]) == (None, [], 1)
    assert "Stopped" in busy._frame["complaint"]


def test_an_interrupt_does_the_same(busy, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Job, "ends_within", interrupted)
    tell(busy, busy._busy[0])
    assert (busy.stratum, busy._busy, busy._frame["answered"]) == (None, [], 1)


def test_a_later_move_takes_over(busy):
    move(busy, "Stratum", 2)
    assert (busy.stratum, busy._frame["complaint"]) == ("B", "")


def test_python_overrules_it(busy):
    busy.cutoff = 3
    assert (busy.stratum, busy.cutoff, busy._busy, busy._frame["answered"]) == (None, 3, [], 1)
