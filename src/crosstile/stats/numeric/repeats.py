"""The error of predictions for repeated measurements: what a model could explain, and what none could."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.tables.encoding import encode
from crosstile.tables.frames import Frame, as_column, column_name, numbers, require_same_order
from crosstile.views import Result, View


class RepeatError(Result):
    """Sums of squares: `whole` = `explainable` + `unexplainable`. `codes` are positions in `ids`."""

    target: str
    ids: "pd.Index[Any]"
    codes: Array
    actual: Array
    predicted: Array
    missing: int

    _report = View("reports.repeats:report_repeats")
    plot = View("plots.repeats:plot_repeats")

    @property
    def sizes(self) -> Array:
        return np.bincount(self.codes)

    @property
    def means(self) -> "pd.Series[float]":
        """Each id's mean outcome: the best prediction that is the same for all its repeats."""
        return pd.Series(np.bincount(self.codes, self.actual) / self.sizes, self.ids, name=self.target)

    @property
    def whole(self) -> float:
        return float(np.square(self.actual - self.predicted).sum())

    @property
    def explainable(self) -> float:
        """Lack of fit: predictions against their id's mean."""
        return float(np.square(self.means.to_numpy()[self.codes] - self.predicted).sum())

    @property
    def unexplainable(self) -> float:
        """Pure error: outcomes against their id's mean."""
        return float(self._scatter.sum())

    @property
    def repeat_sd(self) -> float:
        """The standard deviation among repeats, which estimates the least RMSE possible on new ones."""
        return float(np.sqrt(self.unexplainable / (len(self.codes) - len(self.ids))))

    @property
    def pair_rmse(self) -> float:
        """The RMSE of using one repeat to predict another, over all pairs of distinct repeats."""
        sizes = self.sizes
        return float(np.sqrt(2 * (sizes[self.codes] @ self._scatter) / (sizes @ (sizes - 1))))

    @property
    def notes(self) -> tuple[str, ...]:
        once = int((self.sizes == 1).sum())
        remarks = (
            phrasing.missing_note(self.missing, "row"),
            f"Measured once, so all their error counts as explainable: {once:,} of {len(self.ids):,} ids."
            * bool(once),
        )
        return tuple(filter(None, remarks))

    def to_frame(self) -> pd.DataFrame:
        sums = np.array([self.whole, self.explainable, self.unexplainable])
        mse = sums / len(self.codes)
        columns = {"sum_of_squares": sums, "mse": mse, "rmse": np.sqrt(mse), "share": ratio(sums, sums[0])}
        return pd.DataFrame(columns, pd.Index(["whole", "explainable", "unexplainable"], name="part"))

    def pairs(self, most: int = 2_000) -> pd.DataFrame:
        """The outcomes of distinct repeats, each pair both ways round. Past `most`, a random sample."""
        order, sizes = np.argsort(self.codes, kind="stable"), self.sizes
        counts = sizes * (sizes - 1)
        ends = counts.cumsum()
        chosen = np.sort(np.random.default_rng(0).choice(ends[-1], min(most, ends[-1]), replace=False))
        group = ends.searchsorted(chosen, side="right")
        first, second = np.divmod(chosen - (ends - counts)[group], sizes[group] - 1)
        start, outcomes = (sizes.cumsum() - sizes)[group], self.actual[order]
        columns = {"first": outcomes[start + first], "second": outcomes[start + second + (second >= first)]}
        return pd.DataFrame(columns, self.ids[group])

    @property
    def _scatter(self) -> Array:
        return np.asarray(np.square(self.actual - self.means.to_numpy()[self.codes]))


def repeat_error(actual: Any, predicted: Any, by: Any, *, data: Any = None) -> RepeatError:
    """Split the squared error into lack of fit, which a model could explain, and pure error.

    Args:
        actual, predicted: Columns of numbers, or their names in `data`.
        by: The id of what was measured: a column, its name, or a list of names that together identify it.
            The repeats of an id must share one prediction.

    >>> import crosstile as ct
    >>> result = ct.repeat_error([17, 5, 6, 10, 13, 7], [13, 10, 5, 13, 10, 5], by=[1, 2, 3, 1, 2, 3])
    >>> result.whole, result.explainable, result.unexplainable
    (64.0, 7.0, 57.0)
    """
    frame = None if data is None else Frame(data)
    several = frame is not None and isinstance(by, list) and by and all(key in frame.names for key in by)
    given = [actual, predicted, *(by if several else [by])]
    columns = [_column(values, frame) for values in given]
    if len({len(column) for column in columns}) > 1:
        lengths = phrasing.listing(f"{len(column):,}" for column in columns)
        raise ValueError(f"actual, predicted and by must be equally long, but have {lengths} values.")
    for earlier, later in combinations(given, 2):
        require_same_order(repr(column_name(later, "A column")), later, earlier)
    outcomes, guesses = numbers(columns[0], "actual").astype(float), numbers(columns[1], "predicted")
    keys = [encode(column, column_name(column, "id")) for column in columns[2:]]
    kept = np.isfinite(outcomes) & np.isfinite(guesses) & np.all([key.codes >= 0 for key in keys], axis=0)
    labelled = pd.MultiIndex(
        [list(key.variable.levels) for key in keys],
        [key.codes[kept] for key in keys],
        names=[key.variable.name for key in keys],
    )
    codes = pd.DataFrame(dict(enumerate(labelled.codes))).groupby(list(range(len(keys)))).ngroup().to_numpy()
    first = np.unique(codes, return_index=True)[1]
    if len(first) == len(codes):
        raise ValueError("No id was measured more than once, so the error cannot be split. Check by=.")
    ids = labelled[first] if len(keys) > 1 else labelled[first].get_level_values(0)
    guesses = guesses[kept].astype(float)
    shared = guesses[first][codes]
    if (differs := np.abs(guesses - shared) > 1e-6 * np.ptp(guesses) + 1e-12 * np.abs(shared)).any():
        raise ValueError(
            f"The repeats of id {ids[codes[differs.argmax()]]} have different predictions, so to the model "
            "they are not repeats. Add the columns that differ to by=, or average each id's predictions."
        )
    return RepeatError(
        column_name(columns[0], "outcome"), ids, codes, outcomes[kept], shared, int((~kept).sum())
    )


def _column(values: Any, frame: Frame | None) -> Any:
    if not isinstance(values, str):
        return as_column(values)
    if frame is None:
        raise TypeError(f"{values!r} is a name, so it needs data=. Or give the column itself.")
    return frame[values]
