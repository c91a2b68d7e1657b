"""The ways to split rows into training and test sets, by name. scikit-learn's splitters do the work."""

import copy
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from crosstile import limits, phrasing
from crosstile.arrays import Array
from crosstile.checks import checked_number, checked_whole, require_choice
from crosstile.models.extra import models_extra
from crosstile.tables.encoding import Encoded
from crosstile.tables.levels import is_number

Split = tuple[Array, Array]

SCHEMES: dict[str, dict[str, Any]] = {
    "hold-out": {"test_size": 0.25, "repeats": 1},
    "k-fold": {"folds": 10, "repeats": 1},
    "repeated k-fold": {"folds": 10, "repeats": 5},
    "leave-one-out": {},
    "bootstrap": {"repeats": 25},
}
"""Each scheme with the options that it takes, and their defaults."""


@dataclass(frozen=True)
class Splits:
    """`count` pairs of training and test positions, made one at a time."""

    name: str
    count: int
    pairs: Iterable[Split]

    def __post_init__(self) -> None:
        if self.count > limits.SPLITS:
            raise ValueError(
                f"That is {self.count:,} splits, and the limit is {limits.SPLITS:,}. "
                "Use cv='k-fold', or fewer repeats."
            )
        if not self.count:
            raise ValueError("cv gave no splits. If it is a generator, it may have been used up.")


def scheme_options(cv: Any, **given: Any) -> dict[str, Any]:
    """The options of a scheme, with defaults filled in. One that it would ignore is an error."""
    if isinstance(cv, str):
        require_choice("cv", cv, SCHEMES)
    defaults = SCHEMES[cv] if isinstance(cv, str) else {}
    given = {name: value for name, value in given.items() if value is not None}
    if unused := [f"{name}=" for name in given if name not in defaults]:
        scheme = f"cv={cv!r}" if isinstance(cv, str) else "A splitter of your own"
        raise ValueError(f"{scheme} has no use for {phrasing.listing(unused, 'or')}. Leave it out.")
    options = defaults | given
    checked_whole("folds", options.get("folds", 2), 2)
    checked_whole("repeats", options.get("repeats", 1))
    checked_number("test_size", options.get("test_size", 0.5), "a share of the rows, such as 0.25", below=1)
    return options


def named_splits(
    scheme: str,
    options: dict[str, Any],
    kept: Array,
    classes: Encoded | None,
    groups: Array | None,
    seed: int,
) -> Splits:
    """Split the `kept` rows, stratified by any `classes`; or split their `groups`, each kept whole."""
    if groups is None:
        strata = None if classes is None else Encoded(classes.codes[kept], classes.variable)
        units = _split_units(scheme, options, len(kept), "row", strata, seed)
        return Splits(units.name, units.count, ((kept[train], kept[test]) for train, test in units.pairs))
    distinct, group = np.unique(groups[kept], return_inverse=True)
    units = _split_units(scheme, options, len(distinct), "group", None, seed)

    def members(chosen: Array) -> Array:
        return np.repeat(kept, np.bincount(chosen, minlength=len(distinct))[group])

    pairs = ((members(train), members(test)) for train, test in units.pairs)
    return Splits(f"{units.name}, of whole groups", units.count, pairs)


def _split_units(
    scheme: str, options: dict[str, Any], size: int, unit: str, strata: Encoded | None, seed: int
) -> Splits:
    with models_extra():
        from sklearn import model_selection as select

    repeats, folds = options.get("repeats", 1), options.get("folds", 2)
    if size < folds:
        raise ValueError(f"{phrasing.counted(size, unit)} cannot be split into {folds} parts.")
    codes = None if strata is None else strata.codes
    if scheme == "bootstrap":
        name = f"bootstrap ({phrasing.counted(repeats, 'draw')}, scored out of bag)"
        return Splits(name, repeats, _bootstrap(size, codes, repeats, seed))
    if scheme == "leave-one-out":
        return Splits(scheme, size, select.LeaveOneOut().split(np.arange(size)))
    if strata is not None:
        _require_class_sizes(strata, folds, scheme)
    if scheme == "hold-out":
        name = f"hold-out of {phrasing.percent(options['test_size'], 0)}"
        tested = math.ceil(size * options["test_size"])
        if min(tested, size - tested) < (least := 1 if strata is None else len(strata.variable)):
            raise ValueError(
                f"test_size={options['test_size']} parts {size:,} {unit}s into {size - tested:,} and "
                f"{tested:,}, but each part needs at least {least}. Move it towards 0.5."
            )
        kind = select.ShuffleSplit if strata is None else select.StratifiedShuffleSplit
        splitter = kind(repeats, test_size=options["test_size"], random_state=seed)
    else:
        name = f"{folds}-fold cross-validation"
        kind = select.RepeatedKFold if strata is None else select.RepeatedStratifiedKFold
        splitter = kind(n_splits=folds, n_repeats=repeats, random_state=seed)
    name = "stratified " * (strata is not None) + name + f" (repeated {repeats} times)" * (repeats > 1)
    return Splits(name, splitter.get_n_splits(), splitter.split(np.arange(size), codes))


def _require_class_sizes(strata: Encoded, least: int, scheme: str) -> None:
    sizes = np.bincount(strata.codes, minlength=len(strata.variable))
    small = [
        f"{level!r} has {phrasing.counted(size, 'row')}"
        for level, size in zip(strata.variable.levels, sizes.tolist(), strict=True)
        if size < least
    ]
    if small:
        fewer = f"use folds={sizes.min()}, or " if sizes.min() > 1 else ""
        need = "the two parts of a hold-out" if scheme == "hold-out" else f"{least} folds"
        raise ValueError(
            f"Too few rows in a class for {need}: {phrasing.listing(small, most=5)}. "
            f"To go on, {fewer}drop or merge the rare classes."
            + " If the outcome is an amount, use a regressor."
            * all(map(is_number, strata.variable.levels))
        )


def _bootstrap(size: int, strata: Array | None, draws: int, seed: int) -> Iterator[Split]:
    with models_extra():
        from sklearn.utils import resample

    if strata is not None and len(np.unique(strata)) == size:
        raise ValueError("Every class has one row, so a bootstrap sample leaves none to test on.")
    random = np.random.RandomState(seed)
    while draws:
        train = resample(np.arange(size), stratify=strata, random_state=random)
        test = np.flatnonzero(np.bincount(train, minlength=size) == 0)
        if len(test):
            draws -= 1
            yield train, test


def own_splits(cv: Any, features: Any, outcome: Array, groups: Array | None, known: Array) -> Splits:
    """A splitter or pairs from the user. Positions count all rows; those not `known` are then left out."""
    if hasattr(cv, "split"):
        splitter = copy.deepcopy(cv)  # Splitting would move on a random state that it holds.
        name, count = type(cv).__name__, splitter.get_n_splits(features, outcome, groups)
        pairs = splitter.split(features, outcome, groups)
    elif isinstance(cv, Iterable):
        pairs = list(cv)
        name, count = "your own splits", len(pairs)
    else:
        raise TypeError(f"cv must be a scheme's name, a splitter or (train, test) pairs, not {cv!r}.")

    positions = np.arange(len(known))

    def checked(train: Any, test: Any) -> Split:
        train, test = (part[known[part]] for part in (positions[train], positions[test]))
        if not len(train) or not len(test):
            raise ValueError("A split has no training rows or no test rows with a known outcome.")
        return train, test

    return Splits(name, count, (checked(train, test) for train, test in pairs))
