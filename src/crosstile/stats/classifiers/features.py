"""Features as strata: numeric ones are binned, and a missing value is a level of its own."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.phrasing import listing
from crosstile.tables.binning import Bins, Edges, choose_edges, cut, read_bins
from crosstile.tables.encoding import Encoded, encode, with_missing_level
from crosstile.tables.frames import Column, is_numeric, numbers

FeatureBins = Bins | bool | Mapping[str, Bins | bool] | None
"""A number of bins, their edges, or False for none: for all numeric features, or by name."""

BINS = 4
MOST_UNBINNED = 10
"""A numeric feature with more distinct values than this is cut into BINS bins of about equal count."""


def wanted_bins(bins: FeatureBins, names: Iterable[str]) -> dict[str, Any]:
    """What the user asked for each feature; None where the default holds."""
    names = list(names)
    if not isinstance(bins, Mapping):
        if not names and bins is not None and bins is not False:
            raise ValueError("bins= groups the numeric features in by=, but there are none. Give by= too.")
        return dict.fromkeys(names, bins)
    for name in bins:
        require_choice("feature in bins=", str(name), names)
    return dict.fromkeys(names) | {str(name): wanted for name, wanted in bins.items()}


def bins_for(name: str, wanted: Any, distinct: int) -> int | Edges | None:
    """How to bin a numeric feature that has so many distinct values; None to leave it as it is."""
    if wanted is None or wanted is True:
        return BINS if distinct > MOST_UNBINNED else None
    return None if wanted is False or not distinct else read_bins(name, wanted)


def require_binned(bins: FeatureBins, binned: Container[str]) -> None:
    """Stop if bins were asked for by name, for a feature that could not take them."""
    for name, wanted in bins.items() if isinstance(bins, Mapping) else ():
        if not isinstance(wanted, bool | None) and str(name) not in binned:
            raise ValueError(f"bins= names {name!r}, which holds no numbers. Convert it, or leave it out.")


def binning_notes(names: list[str]) -> tuple[str, ...]:
    """What a report says of the features that were binned unasked."""
    note = (
        f"Cut into bins of about equal count: {listing(names, most=8)}. "
        "Choose other bins with bins=, or keep every value with bins=False."
    )
    return (note,) if names else ()


def read_feature(
    column: Column, name: str, wanted: Any = None, weights: Array | None = None
) -> tuple[Encoded, Edges | None]:
    """A feature's codes, none of them negative, and its edges if it was binned.

    >>> read_feature(pd.Series([*range(12), None]), "age")[0].variable.labels
    ('[0, 2]', '(2, 5]', '(5, 8]', '(8, 11]', '(missing)')
    """
    if wanted is not False and is_numeric(column.dropna() if isinstance(column, pd.Series) else column):
        values = numbers(column, name)
        if bins := bins_for(name, wanted, _distinct(values)):
            edges = choose_edges(name, bins, values, weights)
            return with_missing_level(cut(name, values, edges)), edges
    return encode(column, name, missing="level"), None


def _distinct(values: Array) -> int:
    """The number of distinct values, exact only up to MOST_UNBINNED."""
    for part in (values[:1000], values):
        if (found := int(np.count_nonzero(~np.isnan(pd.unique(part))))) > MOST_UNBINNED:
            break
    return found
