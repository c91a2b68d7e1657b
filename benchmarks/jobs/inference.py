"""Loglinear fits and the max test, beside R."""

from functools import partial

import numpy as np

import crosstile as ct
from benchmarks.harness import Row, r_table, timed, timed_in_r
from tests.support import make_table, skewed_table

SHAPE = (6,) * 6
TOLERANCE = 1e-10


def run():
    tables = {
        "even": make_table(np.random.default_rng(0).poisson(20, SHAPE)),
        "skewed": skewed_table(*SHAPE),
        "sparse": skewed_table(*SHAPE, mean=0.02),
    }
    for name, table in tables.items():
        fit = partial(ct.loglinear, table, "all pairs", tolerance=TOLERANCE)
        # R's tolerance is in counts. Ours on the largest margin is the loosest that matches.
        eps = TOLERANCE * max(table.margin(*term).counts.max() for term in fit().terms)
        work = f"loglin(t, combn(6, 2, simplify=FALSE), eps={eps}, iter=200, fit=TRUE, print=FALSE)"
        theirs = timed_in_r(f"t <- {r_table(table)}", work)
        yield Row(f"All pairs of 6 variables of 6 levels, {name}", timed(fit), "R loglin", theirs, faster=2)

    table = ct.datasets.hair_eye().margin("Hair", "Eye")
    ours = timed(lambda: ct.max_test(table, draws=5000).pvalue)
    theirs = timed_in_r(f"library(vcd); t <- {r_table(table)}", "coindep_test(t, n=5000)")
    yield Row("max_test, 4 × 4, 5,000 draws", ours, "R coindep_test", theirs, faster=2)
