"""The confusion report against scikit-learn, and figures by stratum against fairlearn."""

from importlib.util import find_spec

import numpy as np
from sklearn import metrics

import crosstile as ct
from benchmarks.harness import Row, timed

ROWS = 1_000_000


def predictions(classes=2, rows=ROWS):
    random = np.random.default_rng(0)
    actual = random.integers(0, classes, rows)
    return actual, np.where(random.random(rows) < 0.7, actual, random.integers(0, classes, rows))


def timed_in_fairlearn(actual, predicted, strata):
    if not find_spec("fairlearn"):
        return None
    from fairlearn.metrics import MetricFrame

    wanted = {name: getattr(metrics, f"{name}_score") for name in ("accuracy", "recall", "precision")}
    given = {"y_true": actual, "y_pred": predicted, "sensitive_features": strata}
    return timed(lambda: MetricFrame(metrics=wanted, **given).by_group)


def report(job, actual, predicted, faster=None):
    ours = timed(lambda: repr(ct.confusion(actual, predicted)))
    return Row(
        job, ours, "confusion_matrix", timed(lambda: metrics.confusion_matrix(actual, predicted)), faster
    )


def run():
    actual, predicted = predictions()
    yield report("Full confusion report, 1,000,000 rows", actual, predicted, 10)
    yield report("The same with 10 classes", *predictions(10))
    strata = np.random.default_rng(1).integers(0, 100, ROWS)
    yield Row(
        "Every figure with its interval, 1,000,000 rows in 100 strata",
        timed(lambda: ct.confusion(actual, predicted, by=strata, bins=False).by_stratum),
        "MetricFrame, 3 figures",
        timed_in_fairlearn(actual, predicted, strata),
        200,
    )
