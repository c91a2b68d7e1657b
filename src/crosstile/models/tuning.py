"""A fitted grid or random search, read as a table with its best and its simplest good setting."""

from collections.abc import Mapping
from math import inf, nan
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import require_choice
from crosstile.models.extra import models_extra
from crosstile.models.inspection import model_name, require_fitted
from crosstile.tables.variable import unused_name
from crosstile.views import Result, View

# The end at which each of scikit-learn's parameters gives the simpler model. Earlier ones decide first.
SIMPLER = {
    "max_depth": "low", "max_leaf_nodes": "low", "ccp_alpha": "high", "min_samples_leaf": "high",
    "min_samples_split": "high", "min_impurity_decrease": "high", "n_estimators": "low",
    "max_features": "low", "n_neighbors": "high", "hidden_layer_sizes": "low", "n_components": "low",
    "k": "low", "degree": "low", "n_knots": "low", "C": "low", "alpha": "high", "l1_ratio": "high",
    "l2_regularization": "high", "gamma": "low", "learning_rate": "low",
}  # fmt: skip
_UNLIMITED_BY_NONE = ("max_depth", "max_leaf_nodes", "max_features", "n_components")


class Tuning(Result):
    """`settings` has a row per setting tried and a column per parameter, and `scores` the same rows.

    `best` and `simplest` are ready for `set_params`. `bound` is the worst score that `rule` accepts.
    Where there is no simplest setting it is None, and `reason` says why.
    """

    model: str
    metric: str
    lower_is_better: bool
    settings: pd.DataFrame
    scores: pd.DataFrame
    names: Mapping[str, str]
    """The short name of each parameter that varies, and its name in the search."""
    best_row: int
    simplest_row: int | None
    best: dict[str, Any]
    simplest: dict[str, Any] | None
    rule: str
    bound: float
    reason: str
    notes: tuple[str, ...]

    _report = View("reports.tuning:report_tuning")
    plot = View("plots.tuning:plot_tuning")

    def to_frame(self) -> pd.DataFrame:
        """The parameters, then `estimate`, `sd`, `se`, `failed` (splits), `within`, `best` and `simplest`."""
        apart = {name: unused_name(name, self.scores.columns) for name in self.names}
        return pd.concat([self.settings.rename(columns=apart), self.scores], axis=1)


def tuning(
    search: Any,
    *,
    metric: str | None = None,
    tolerance: float | None = None,
    simpler: Mapping[str, str] | None = None,
) -> Tuning:
    """Read a fitted `GridSearchCV` or `RandomizedSearchCV`, and find the simplest setting that will do.

    That is the simplest within one standard error of the best (Breiman, Friedman, Olshen and Stone, 1984),
    or within `tolerance`, a share of the best score such as 0.02. `simpler` says which end of a parameter
    is simple, as in `{"C": "low"}`, the first named deciding first; scikit-learn's usual parameters are
    known. `metric` picks one of several scorers.

    >>> import crosstile as ct
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> pima = ct.datasets.pima()
    >>> search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": [1, 2, 4, None]})
    >>> ct.tuning(search.fit(pima[["glu", "bmi", "age"]], pima["type"]), tolerance=0.1).simplest
    {'max_depth': 1}
    """
    with models_extra():
        from sklearn.base import is_classifier

    if hasattr(search, "cv") and hasattr(search, "refit") and hasattr(search, "estimator"):
        require_fitted(search)
    if not hasattr(search, "cv_results_"):
        raise TypeError(f"Expected a fitted GridSearchCV or RandomizedSearchCV, not {type(search).__name__}.")
    if tolerance is not None and not 0 <= tolerance < 1:
        raise ValueError(f"tolerance is a share of the best score, such as 0.02, not {tolerance!r}.")
    results, notes = search.cv_results_, []
    key, name = _metric(search, metric, "accuracy" if is_classifier(search.estimator) else "r2")
    # Earlier rounds of a halving search used fewer rows, so their scores are not comparable.
    rounds = np.asarray(results.get("iter", np.zeros(len(results["params"]))))
    rows = np.flatnonzero(rounds == rounds.max())
    if rounds.max():
        notes.append("Only the last round of the halving search is shown.")
    tried = [results["params"][row] for row in rows]
    splits = np.column_stack([results[f"split{i}_test_{key}"] for i in range(search.n_splits_)])[rows]
    means = np.asarray(results[f"mean_test_{key}"])[rows]
    if np.isnan(means).all():
        raise ValueError("Every setting failed in some split. Search again with error_score='raise'.")
    sd = splits.std(axis=1, ddof=1) if search.n_splits_ > 1 else np.full(len(rows), nan)
    # Repeats score the same rows again, so they do not shrink the error.
    se = sd / np.sqrt(search.n_splits_ / getattr(search.cv, "n_repeats", 1))
    best = int(np.nanargmax(means))
    bound = means[best] - (se[best] if tolerance is None else tolerance * abs(means[best]))
    within = means >= bound - 1e-12 * abs(bound)

    settings, names = _settings(tried)
    order = _simplicity(settings, names, simpler, search.estimator)
    simplest, reason = None, ""
    if np.isnan(bound):
        reason = "one split gives no standard error. Give tolerance="
    elif not order:
        example = {next(iter(names), "C"): "low"}
        reason = f"it is not known which settings are simpler. Say so, as in simpler={example}"
    else:
        simplest = int(
            min(np.flatnonzero(within), key=lambda i: (*(o[i] for o in order.values()), -means[i]))
        )
        if unranked := [name for name in names if name not in order]:
            notes.append(f"Simplicity takes no account of {phrasing.listing(unranked)}; see simpler=.")
    failed = np.isnan(splits).sum(axis=1)
    if failed.any():
        settings_failed = phrasing.counted(int(np.count_nonzero(failed)), "setting")
        notes.append(f"No score for {settings_failed}, where a fit or its scoring failed.")

    sign = -1 if name.startswith("neg_") else 1
    position = np.arange(len(rows))
    scores = {"estimate": sign * means, "sd": sd, "se": se, "failed": failed, "within": within}
    return Tuning(
        model_name(search.estimator),
        metric_name(name),
        sign < 0,
        settings,
        pd.DataFrame(scores | {"best": position == best, "simplest": position == simplest}),
        names,
        best,
        simplest,
        dict(tried[best]),
        None if simplest is None else dict(tried[simplest]),
        "one standard error" if tolerance is None else phrasing.exact_percent(tolerance),
        float(sign * bound),
        reason,
        tuple(notes),
    )


def setting_label(value: Any) -> str:
    """A parameter's value in short. NaN stands for a parameter that this part of the grid does not set."""
    if isinstance(value, float):
        return "not set" if np.isnan(value) else phrasing.significant(value)
    return " ".join(str(value).split())


def metric_name(scorer: str) -> str:
    """scikit-learn's name for a scorer, in words, without the "neg_" that turns an error into a score."""
    bare = scorer.removeprefix("neg_")
    known = {"roc_auc": "AUC", "r2": "R²", "root_mean_squared_error": "RMSE", "mean_absolute_error": "MAE"}
    return known.get(bare, bare.replace("_", " "))


def _metric(search: Any, chosen: str | None, usual: str) -> tuple[str, str]:
    """The metric's key in the results, and its scorer's name. `usual` is the estimator's own scorer."""
    keys = [key.removeprefix("mean_test_") for key in search.cv_results_ if key.startswith("mean_test_")]
    if keys != ["score"]:
        key = chosen or (search.refit if search.refit in keys else keys[0])
        require_choice("metric", key, keys)
        scorer = search.scoring.get(key) if isinstance(search.scoring, Mapping) else key
        return key, scorer if isinstance(scorer, str) else key
    name = search.scoring or usual
    name = name if isinstance(name, str) else "score"
    require_choice("metric", chosen or name, [name])
    return "score", name


def _settings(tried: list[dict[str, Any]]) -> tuple[pd.DataFrame, dict[str, str]]:
    """The parameters that vary, without their Pipeline prefixes where that leaves them distinct."""
    every = list(dict.fromkeys(name for setting in tried for name in setting))
    varied = [name for name in every if len({repr(setting.get(name, nan)) for setting in tried}) > 1] or every
    ends = [name.rpartition("__")[2] for name in varied]
    names = {end if ends.count(end) == 1 else name: name for name, end in zip(varied, ends, strict=True)}
    columns = {}
    for short, name in names.items():
        values = [setting.get(name, nan) for setting in tried]
        # Left to itself, pandas would read None, which is a setting, as a gap.
        columns[short] = pd.Series(values, dtype=None if all(isinstance(v, Real) for v in values) else object)
    return pd.DataFrame(columns, range(len(tried))), names


def _simplicity(
    settings: pd.DataFrame, names: Mapping[str, str], simpler: Mapping[str, str] | None, estimator: Any
) -> dict[str, Array]:
    """For each parameter that can be ranked, a number per setting that is lowest for the simplest."""
    ends = {}
    if simpler is None:
        parts = estimator.get_params()
        for known, end in SIMPLER.items():
            for short, name in names.items():
                prefix, _, last = name.rpartition("__")
                # In boosting libraries gamma is a penalty, and runs the other way.
                foreign = last == "gamma" and not hasattr(parts.get(prefix, estimator), "kernel")
                if last == known and not foreign:
                    ends[short] = end
    else:
        shorts = {name: short for short, name in names.items()}
        for name, end in simpler.items():
            require_choice("parameter", shorts.get(name, name), names)
            require_choice(f"simpler end of {name!r}", end, ["low", "high"])
            ends[shorts.get(name, name)] = end
    order = {}
    for name, end in ends.items():
        unlimited = simpler is not None or name.endswith(_UNLIMITED_BY_NONE)
        sizes = np.array([_size(value, unlimited) for value in settings[name]])
        unranked = np.isnan(sizes) & [not isinstance(value, float) for value in settings[name]]
        if not unranked.any():
            order[name] = np.nan_to_num(
                sizes * (1 if end == "low" else -1), nan=-inf, posinf=inf, neginf=-inf
            )
        elif simpler is not None:
            raise ValueError(f"{name!r} takes values that are not numbers, so it has no low or high end.")
    return order


def _size(value: Any, none_is_unlimited: bool) -> float:
    if isinstance(value, tuple | list) and all(isinstance(part, Real) for part in value):
        return float(sum(value))  # Layers of a neural net.
    if value is None and none_is_unlimited:
        return inf
    return float(value) if isinstance(value, Real) else nan
