"""The survey's inputs. Each kind comes at three sizes, as the names that its cases use."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from statsmodels.formula.api import ols

import crosstile as ct
from tests.measured import clouds
from tests.support import LONG, skewed_table


@dataclass(frozen=True)
class Data:
    """`build(size)` gives a dict of names. A size is a number of `unit`, or a table's shape."""

    title: str
    unit: str
    build: Callable
    sizes: tuple

    def __str__(self):
        small, large, larger = (f"{np.prod(size):,}" for size in self.sizes)
        return f"{self.title}: {small}, {large} and {larger} {self.unit}"


def uneven_codes(random, levels, rows):
    """Level k is 1/k as common as the first, as with words or towns."""
    shares = 1 / np.arange(1, levels + 1)
    return random.choice(levels, rows, p=shares / shares.sum())


def _skewed(shape):
    return {"t": skewed_table(*shape)}


def _sparse(shape):
    return {"t": skewed_table(*shape, mean=0.6)}


def _long_labels(shape):
    levels = {name: [f"{LONG[i % 4]} {i}" for i in range(n)] for name, n in zip("AB", shape, strict=True)}
    return {"t": ct.Table(skewed_table(*shape).counts, levels)}


def _many_variables(shape):
    counts = skewed_table(math.prod(shape), mean=5000 / math.prod(shape)).counts.reshape(shape)
    return {"t": ct.Table(counts, {chr(ord("A") + axis): range(n) for axis, n in enumerate(shape)})}


def _raters(shape):
    steps = np.arange(shape[0])
    counts = np.random.default_rng(0).poisson(0.2 + 40 * 0.5 ** np.abs(steps[:, None] - steps))
    return {"t": ct.Table(counts, {"A": steps, "B": steps})}


def _answers(rows):
    random = np.random.default_rng(0)
    levels = dict(zip("ABCDEFGH", [2, 3, 5, 12, 40, 4, 7, 2], strict=True))
    columns = {name: np.array([f"answer {i}" for i in range(n)], object) for name, n in levels.items()}
    df = pd.DataFrame(
        {name: texts[uneven_codes(random, len(texts), rows)] for name, texts in columns.items()}
    )
    df = df.assign(F=df.F.mask(random.random(rows) < 0.05))
    return {"df": df, "t": ct.table(df, "A", "B", "C", "D")}


def _counts(rows):
    random = np.random.default_rng(0)
    x, group = random.normal(size=rows), uneven_codes(random, 6, rows)
    n = random.negative_binomial(0.8, 1 / (1 + np.exp(1.5 + 0.4 * x + 0.1 * group)))
    return {"df": pd.DataFrame({"n": n, "x": x, "group": pd.Categorical(group)})}


def _predictions(rows):
    random = np.random.default_rng(0)
    actual, kind = (random.random(rows) < 0.15).astype(int), uneven_codes(random, 30, rows)
    score = 1 / (1 + np.exp(2 - 2.5 * actual - random.normal(size=rows)))
    columns = {
        "actual": actual,
        "score": score,
        "predicted": (score > 0.5).astype(int),
        "kind": kind,
        "guess": np.where(random.random(rows) < 0.7, kind, uneven_codes(random, 30, rows)),
        "site": pd.Categorical(uneven_codes(random, max(rows // 1000, 4), rows).astype(str)),
        "sex": pd.Categorical.from_codes(uneven_codes(random, 2, rows), ["female", "male"]),
        "age": random.gamma(9, 5, rows),
    }
    return {"df": pd.DataFrame(columns)}


def _measurements(rows):
    return {"df": clouds(rows, 8, 3)}


def _models(rows):
    df = clouds(rows, 8, 2)
    X, y = df.drop(columns="group"), df["group"]
    y = y.mask(np.arange(rows) % 7 == 0, "g0")
    return {
        "X": X,
        "y": y,
        "df": df.assign(group=y),
        "logistic": LogisticRegression().fit(X, y),
        "forest": RandomForestClassifier(20, max_samples=0.3, random_state=0).fit(X, y),
    }


def _regressions(rows):
    df = clouds(rows, 4, 2)
    linear, logistic = ols("x0 ~ x1 + x2 + x3 + group", df), LogisticRegression()
    return {"df": df, "linear": linear.fit(), "logistic": logistic.fit(df[["x0", "x1"]], df["group"])}


def _searches(shape):
    df = clouds(60, 2, 2)
    grid = {"max_depth": range(1, shape[0] + 1), "min_samples_leaf": range(1, shape[1] + 1)}
    search = GridSearchCV(DecisionTreeClassifier(random_state=0), grid, cv=2)
    return {"search": search.fit(df[["x0", "x1"]].to_numpy(), df["group"].to_numpy())}


_DRAWN = (4, 2, 2, 2), (10, 6, 6, 5), (20, 15, 12, 5)

SKEWED = Data("Skewed tables", "cells", _skewed, _DRAWN)
SPARSE = Data("Sparse tables", "cells", _sparse, _DRAWN)
HUGE = Data("Tables too large to draw", "cells", _skewed, (_DRAWN[0], (50, 20, 10, 10), (100, 50, 20, 10)))
LONG_LABELS = Data("Two-way tables with long labels", "cells", _long_labels, ((5, 4), (40, 30), (120, 100)))
VARIABLES = Data("4, 10 and 12 variables", "cells", _many_variables, ((2,) * 4, (2,) * 10, (2,) * 11 + (5,)))
STRATA = Data("Many strata of 2 × 2", "cells", _skewed, ((2, 2, 6), (2, 2, 400), (2, 2, 4000)))
PANELS = Data("2, 10 and 100 panels", "cells", _skewed, ((2, 2, 2), (2, 2, 10), (2, 2, 100)))
RATERS = Data("Square tables", "cells", _raters, ((4, 4), (40, 40), (126, 126)))
ANSWERS = Data("Eight columns of text", "rows", _answers, (500, 100_000, 1_000_000))
COUNTS = Data("Overdispersed counts", "rows", _counts, (200, 20_000, 200_000))
PREDICTIONS = Data("Predictions, with a site per 1,000", "rows", _predictions, (500, 100_000, 1_000_000))
MEASUREMENTS = Data("Eight measurements", "rows", _measurements, (200, 20_000, 200_000))
MODELS = Data("Fitted models of eight features", "rows", _models, (200, 2_000, 20_000))
REGRESSIONS = Data("Fitted regressions", "rows", _regressions, (200, 20_000, 200_000))
SEARCHES = Data("Grid searches", "candidates", _searches, ((2, 2), (10, 5), (25, 20)))
BUNDLED = Data("Bundled data", "times", lambda times: {"times": range(times)}, (1, 2, 20))
