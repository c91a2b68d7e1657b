"""Validation: one model or several, fitted and scored on the same splits."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import name_list
from crosstile.models.evaluation import Evaluation, HeldOut
from crosstile.models.extra import models_extra
from crosstile.models.inspection import as_rows, column_of, model_name, require_model
from crosstile.models.scoring import Problem, row_identities
from crosstile.models.splits import Splits, named_splits, own_splits, scheme_options
from crosstile.progress import progress
from crosstile.stats.simulation import SEED
from crosstile.tables.encoding import Encoded, encode
from crosstile.tables.frames import numbers, require_column
from crosstile.tables.variable import Level, require_distinct


def evaluate(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = "k-fold",
    folds: int | None = None,
    repeats: int | None = None,
    test_size: float | None = None,
    groups: Any = None,
    features: Sequence[str] | None = None,
    positive: Level | None = None,
    seed: int = SEED,
    n_jobs: int | None = None,
) -> Evaluation:
    """Score a scikit-learn model, or a dict of them by name, on rows that it was not fitted on.

    `y` and `groups` are columns, or names of columns of `X`, which are then not features. `features` picks
    the columns to fit on; the others stay at hand for `.confusion(by=...)`.

    `cv` is "k-fold" (`folds=10`), "repeated k-fold" (`repeats=5`), "hold-out" (`test_size=0.25`),
    "leave-one-out", "bootstrap" (`repeats=25`, scored out of bag), a number of folds, a scikit-learn
    splitter, or (train, test) pairs of positions. Named schemes keep the shares of the classes, or else
    keep each of the `groups` whole. A copy of the whole Pipeline is fitted in each split. `seed` fixes the
    splits, and any `random_state` that the model leaves open.

    >>> import crosstile as ct
    >>> from sklearn.linear_model import LinearRegression
    >>> swiss = ct.datasets.swiss().drop(columns="Province")
    >>> result = ct.evaluate(LinearRegression(), swiss, "Fertility", cv="leave-one-out")
    >>> result.metrics["estimate"].round(3).to_dict()
    {'rmse': 7.739, 'mae': 6.116, 'r2': 0.608, 'squared_correlation': 0.613}
    """
    models, classifies = _copies(model, seed)
    if isinstance(cv, int | np.integer):
        cv, folds = "k-fold", int(cv) if folds is None else folds
    options = scheme_options(cv, folds=folds, repeats=repeats, test_size=test_size)
    data = _indexable(X)
    outcome = column_of(y, data, "y")
    problem, classes, known = _problem(_features(data, features, y, groups), outcome, classifies)
    if positive is not None:
        if classes is None:
            raise ValueError("These models predict numbers, so there is no class for positive=.")
        classes.variable.index(positive)
    group = None if groups is None else encode(column_of(groups, data, "groups")).codes
    if group is not None and (group[known] < 0).any():
        raise ValueError("Some rows have no group. Drop them, or give each a group of its own.")
    kept = np.flatnonzero(known)
    if isinstance(cv, str):
        splits = named_splits(cv, options, kept, classes, group, seed)
    else:
        splits = own_splits(cv, problem.features, problem.actual, group, known)

    tested, trials = _run(models, problem, splits, kept, n_jobs)
    if all(trial.error for trial in trials):
        raise ValueError(f"Every fit failed. {trials[0].error}{_advice(problem.features)}")
    return Evaluation(
        splits.name,
        str(outcome.name),
        None if classes is None else classes.variable,
        positive,
        int((~known).sum()),
        data,
        problem,
        tuple(tested),
        {name: tuple(trials[len(models) + i :: len(models)]) for i, name in enumerate(models)},
        dict(zip(models, trials, strict=False)),
    )


def _copies(given: Any, seed: int) -> tuple[dict[str, Any], bool]:
    """Unfitted, seeded copies by name, and whether they are classifiers."""
    with models_extra():
        from sklearn.base import clone, is_classifier

    if isinstance(given, list | tuple):
        raise TypeError("Give several models as a dict with their names, such as {'forest': forest}.")
    if not isinstance(given, Mapping):
        require_model(given)
        given = {model_name(given): given}
    if not given:
        raise ValueError("There are no models. Give at least one.")
    require_distinct(map(str, given), "the models' names")
    models = {}
    for name, model in given.items():
        require_model(model)
        settings = model.get_params().items()
        unseeded = [key for key, value in settings if key.endswith("random_state") and value is None]
        models[str(name)] = clone(model).set_params(**dict.fromkeys(unseeded, seed))
    classifiers = [name for name, model in models.items() if is_classifier(model)]
    if 0 < len(classifiers) < len(models):
        raise ValueError(
            f"Classifiers ({phrasing.listing(classifiers)}) and regressions cannot be compared. "
            "Evaluate them apart."
        )
    return models, bool(classifiers)


def _indexable(X: Any) -> Any:
    """A copy that the result can keep. Arrays, sparse matrices and columns of text keep their form."""
    if hasattr(X, "tocsr"):
        return X.tocsr(copy=True)
    if isinstance(X, list | tuple) and not (X and isinstance(X[0], Mapping)):
        return np.array(X, dtype=object if X and isinstance(X[0], str) else None)
    return (X if isinstance(X, np.ndarray | pd.Series) else as_rows(X)).copy()


def _features(data: Any, chosen: Sequence[str] | None, *others: Any) -> Any:
    if not isinstance(data, pd.DataFrame):
        if chosen is not None:
            raise TypeError("features= names columns, so X must be a frame.")
        return data
    names = tuple(map(str, data.columns))
    outcome = others[0] if isinstance(others[0], str) else None
    if chosen is None:
        column = others[0]
        if isinstance(column, pd.Series) and column.name in data and data[column.name].equals(column):
            outcome = str(column.name)  # As in evaluate(model, frame, frame["y"]).
        taken = {outcome, *(other for other in others if isinstance(other, str))}
        return data.loc[:, [name not in taken for name in names]]
    chosen = name_list(chosen)
    if not chosen:
        raise ValueError("features= is empty. Name at least one column.")
    for name in chosen:
        require_column(name, names)
    if outcome in chosen:
        raise ValueError(f"{outcome!r} is the outcome, so it cannot be a feature too.")
    return data.iloc[:, [names.index(name) for name in chosen]]


def _problem(
    features: Any, outcome: "pd.Series[Any]", classifies: bool
) -> tuple[Problem, Encoded | None, Array]:
    """The problem, its classes if it has any, and which rows have a known outcome."""
    if not classifies:
        values = numbers(outcome, f"For a regression, {outcome.name!r}").astype(float)
        if np.isinf(values).any():
            raise ValueError(f"{outcome.name!r} has infinite values. Drop those rows, or make them missing.")
        return Problem(features, values, values, None), None, ~np.isnan(values)
    if isinstance(outcome.dtype, pd.CategoricalDtype):
        outcome = outcome.cat.remove_unused_categories()
    classes = encode(outcome)
    known = classes.codes >= 0
    if len(classes.variable) < 2:
        found = phrasing.counted(len(classes.variable), "class", "classes")
        raise ValueError(f"{outcome.name!r} has {found}. A classifier needs at least two.")
    if any(isinstance(level, float) for level in classes.variable.levels):
        raise ValueError(f"{outcome.name!r} holds fractions, not classes. Use a regression, or bin it first.")
    levels = pd.Index(list(classes.variable.levels))
    return Problem(features, levels.to_numpy()[classes.codes], classes.codes, levels), classes, known


def _run(
    models: dict[str, Any], problem: Problem, splits: Splits, kept: Array, n_jobs: int | None
) -> tuple[list[HeldOut], list[Any]]:
    """Each split's test rows; and each model's trial on all rows, then on the first split, and so on."""
    with models_extra():
        from sklearn.utils.parallel import Parallel, delayed

    identities, tested = row_identities(problem.features), []

    def jobs() -> Iterator[Any]:
        yield from (delayed(problem.attempt)(model, kept, kept) for model in models.values())
        for train, test in splits.pairs:
            trained = np.zeros(len(identities), bool)
            trained[identities[train]] = True
            tested.append(HeldOut(test, trained[identities[test]], len(train)))
            yield from (delayed(problem.attempt)(model, train, test) for model in models.values())

    done = Parallel(n_jobs, return_as="generator")(jobs())
    return tested, list(progress(done, "Fitting", (splits.count + 1) * len(models)))


def _advice(features: Any) -> str:
    if not isinstance(features, pd.DataFrame):
        return ""
    text = [repr(name) for name, dtype in features.dtypes.items() if dtype.kind == "O"]
    gappy = [repr(name) for name, any_missing in features.isna().any().items() if any_missing]
    advice = ""
    if text:
        advice += (
            f"\nThese columns are not numbers: {phrasing.listing(text, most=8)}. Encode them in a Pipeline, "
            "as with OneHotEncoder, or leave them out with features=."
        )
    if gappy:
        advice += (
            f"\nThese columns have missing values: {phrasing.listing(gappy, most=8)}. "
            "Fill them in a Pipeline, as with SimpleImputer, or drop those rows."
        )
    return advice
