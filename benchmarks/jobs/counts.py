"""Count distributions: a large fit against vcd, and the explorer's sliders."""

import numpy as np

import crosstile as ct
from benchmarks.harness import Row, timed, timed_in_r
from benchmarks.sliders import bench

KICKS = "ct.goodfit('deaths', {!r}, data=ct.datasets.horse_kicks(), by='corps').explore()"


def run():
    counts = np.random.default_rng(0).negative_binomial(2, 0.3, 1_000_000)
    setup = "library(vcd); set.seed(0); x <- rnbinom(1e6, size = 2, prob = 0.3)"
    yield Row(
        "Negative binomial on 1,000,000 counts",
        timed(lambda: ct.goodfit(counts, "nbinom").pvalue),
        "vcd::goodfit",
        timed_in_r(setup, 'goodfit(x, "nbinomial")', repeats=3),
        faster=200,
    )
    with bench() as sliders:
        yield from sliders.rows(
            "Poisson", KICKS.format("poisson"), ["Rate", "Stratum", "Shading"], 2, drag="Rate"
        )
        yield from sliders.rows("Negative binomial", KICKS.format("nbinom"), ["Size", "Prob", "Stratum"], 2)
