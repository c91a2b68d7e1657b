"""The one progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextvars import ContextVar
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

watcher: ContextVar[Callable[[str], None]] = ContextVar("watcher")
"""Where one is set, it is told of each step instead of the terminal. It may raise, to stop the work."""


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Go through `items`, with a line of progress once that has taken two seconds."""
    if tell := watcher.get(None):
        return _told(tell, items, doing, len(items) if isinstance(items, Sized) else total)
    # A notebook paints stderr as an error, and keeps the stripe when the bar has gone.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return iter(tqdm(items, doing, total, leave=False, file=stream, delay=2, mininterval=0.5))


def _told(
    tell: Callable[[str], None], items: Iterable[Item], doing: str, total: int | None
) -> Iterator[Item]:
    for done, item in enumerate(items):
        tell(f"{doing}: {done / total:.0%}" if total else f"{doing}: step {done + 1:,}")
        yield item
