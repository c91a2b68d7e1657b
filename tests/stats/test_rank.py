import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crosstile as ct
from crosstile.stats.loglinear.design import Design
from crosstile.stats.loglinear.rank import rank_by_strata
from tests.support import skewed_table

TERMS = st.lists(st.sets(st.integers(0, 3), min_size=1, max_size=3).map(tuple), min_size=1, max_size=5)


@pytest.mark.parametrize("share", [0.03, 0.2, 0.5, 0.9])
@given(TERMS, st.integers(0, 1000))
def test_rank_by_strata_is_that_of_the_whole_matrix(share, terms, seed):
    live = np.random.default_rng(seed).random((3, 4, 2, 7)) < share
    live[0, 0, 0, 0] = True
    rank = np.linalg.matrix_rank(Design(live, terms).matrix.toarray())
    assert {rank_by_strata(live, terms, axis) for axis in set().union(*terms)} == {rank}


def test_a_common_odds_ratio_over_thousands_of_sparse_strata():
    t = skewed_table(2, 2, 4000, mean=2)
    informative = t.counts.sum(0).all(0) & t.counts.sum(1).all(0)
    assert ct.loglinear(t, "all pairs").df == informative.sum() - 1
