"""Validation, against scikit-learn's own on the same splits and metrics, plus one fit on all rows."""

from functools import partial

from sklearn.base import clone, is_classifier
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import cohen_kappa_score, make_scorer
from sklearn.model_selection import KFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import crosstile as ct
from benchmarks.harness import Row, timed

OF_CLASSES = {"accuracy": "accuracy", "kappa": make_scorer(cohen_kappa_score), "auc": "roc_auc"}
OF_NUMBERS = ["neg_root_mean_squared_error", "neg_mean_absolute_error", "r2"]
SPLITS = KFold(10, shuffle=True, random_state=0)


def ours(model, X, y):
    return ct.evaluate(model, X, y, cv=SPLITS).to_frame()


def theirs(model, X, y):
    cross_validate(model, X, y, cv=SPLITS, scoring=OF_CLASSES if is_classifier(model) else OF_NUMBERS)
    clone(model).fit(X, y)


def run():
    swiss, wine = ct.datasets.swiss(), ct.datasets.wine_quality()
    wines = wine.drop(columns=["quality", "color"]), wine["quality"] >= 6
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    jobs = {
        "linear, 47 rows": (LinearRegression(), swiss.iloc[:, 2:], swiss["Fertility"]),
        "logistic, 6,497 rows": (logistic, *wines),
        "nearest neighbours, 6,497 rows": (make_pipeline(StandardScaler(), KNeighborsClassifier()), *wines),
        "forest, 6,497 rows": (RandomForestClassifier(10, random_state=0), *wines),
        "logistic, 200,000 rows": (logistic, *make_classification(200_000, random_state=0)),
    }
    for name, job in jobs.items():
        times = timed(partial(ours, *job)), timed(partial(theirs, *job))
        yield Row(f"10-fold `evaluate`, {name}", times[0], "`cross_validate` and a fit", times[1], within=1.1)
