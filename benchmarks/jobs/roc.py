"""The ROC curve with its AUC and interval on a million rows, and the classifier explorer's sliders."""

import numpy as np
from sklearn.metrics import roc_auc_score

import crosstile as ct
from benchmarks.harness import Row, timed
from benchmarks.sliders import bench

EXPLORER = (
    "from benchmarks.jobs.roc import scored\ny, p, group = scored({})\nct.roc(y, p, by=group).explore()"
)


def scored(n):
    random = np.random.default_rng(0)
    probability = 1 / (1 + np.exp(-random.normal(0, 1.5, n)))
    return (random.random(n) < probability).astype(int), probability, random.integers(0, 10, n)


def run():
    y, probability, _ = scored(1_000_000)
    for name, score in (("distinct scores", probability), ("scores to two decimals", probability.round(2))):
        ours = timed(lambda score=score: ct.roc(y, score).auc_ci)
        theirs = timed(lambda score=score: roc_auc_score(y, score))
        yield Row(
            f"ROC with AUC and interval, 1,000,000 rows, {name}", ours, "roc_auc_score", theirs, faster=3
        )
    with bench() as sliders:
        for n in (1_000, 1_000_000):
            job = f"Classifier explorer, {n:,} rows"
            yield from sliders.rows(job, EXPLORER.format(n), ["Threshold"], 2, drag="Threshold")
