"""The one progress bar."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Go through `items`, with a line of progress once that has taken two seconds."""
    return iter(tqdm(items, doing, total, leave=False, delay=2, mininterval=0.5))
