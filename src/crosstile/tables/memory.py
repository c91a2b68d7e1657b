"""Counting rows that are in memory."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from crosstile.arrays import Array
from crosstile.tables.binning import Edges, choose_edges, cut
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.frames import Column, Frame, as_pandas, holds_text, reads_as_numbers
from crosstile.tables.request import NO_ROWS, Request
from crosstile.tables.totals import total_marks
from crosstile.tables.weights import read_weights

_WORTH_THREADS = 200_000


class Rows(NamedTuple):
    """Rows ready to count: the arguments of `tally`."""

    columns: list[Encoded]
    weights: Array | None
    missing: str
    edges: Mapping[str, Edges]
    marks: list[Encoded] | None


def read_frame(frame: Frame, request: Request) -> Rows:
    names = request.columns(
        frame.names, lambda name: reads_as_numbers(as_pandas(frame[name]).iloc[:1000]), frame.index_names
    )
    if not len(frame):
        raise ValueError(NO_ROWS)
    weights = read_weights(frame, request.weights)
    others = [name for name in frame.names + frame.index_names if name not in names]
    return read_rows(frame, names, weights, others, request)


def read_rows(
    frame: Frame, names: tuple[str, ...], weights: Array | None, others: Iterable[str], request: Request
) -> Rows:
    """Encode `names`. In frequency form, the `others` are searched for words that mark totals."""
    measured = {name: frame.numbers(name) for name in request.bins}
    edges = {name: choose_edges(name, bins, measured[name], weights) for name, bins in request.bins.items()}

    def read(name: str, column: Column) -> Encoded:
        return cut(name, measured[name], edges[name]) if name in edges else encode(column, name)

    raw = [frame[name] for name in names]
    if len(frame) < _WORTH_THREADS:
        columns = list(map(read, names, raw))
    else:
        with ThreadPoolExecutor(4) as pool:  # Hashing a column releases the GIL.
            columns = list(pool.map(read, names, raw))
    marks = None
    if request.weighted:
        unique = (name for name in others if frame.names.count(name) <= 1)
        found = (total_marks(frame[name], name) for name in unique if holds_text(frame[name]))
        marks = [column for column in found if column is not None]
    return Rows(columns, weights, request.missing, edges, marks)
