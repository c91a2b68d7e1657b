"""Whether one model is a special case of another, and the test between the two."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import special

from crosstile.arrays import Array
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest, chi_squared_test, undefined_test
from crosstile.stats.inference.chisq import Chisq
from crosstile.stats.inference.max_test import MaxTest
from crosstile.stats.loglinear.fit import LoglinearFit
from crosstile.stats.loglinear.solver import rank_of
from crosstile.stats.loglinear.terms import Terms


def unwrapped(fit: CellFit) -> CellFit:
    """The model behind a test."""
    return fit.fit if isinstance(fit, Chisq | MaxTest) else fit


def contains(model: Terms, terms: Iterable[Sequence[str]]) -> bool:
    """Whether each of `terms` lies within a term of `model`."""
    return all(any(set(term) <= set(larger) for larger in model) for term in terms)


def is_nested(small: CellFit, large: CellFit) -> bool:
    """Whether `small` is a special case of `large`. A cell that is left out counts as fitted exactly."""
    if isinstance(small, LoglinearFit) and isinstance(large, LoglinearFit) and large.terms:
        within = contains(large.terms, small.terms)
        return within and not (small.structural_zeros & ~large.structural_zeros).any()
    # Models without terms are judged by their fits: G² splits exactly in two only if they are nested.
    between = 2 * special.kl_div(_completed(large), _completed(small)).sum()
    return small.df > large.df and bool(np.isclose(between, small.g2 - large.g2, rtol=1e-6, atol=1e-9))


def _completed(fit: CellFit) -> Array:
    return np.where(fit.expected.counts > 0, fit.expected.counts, fit.table.counts)


def nested_test(name: str, small: CellFit, large: CellFit) -> HypothesisTest:
    """The likelihood-ratio test of `small` within `large`. Its df is the number of parameters added."""
    df = small.df - large.df
    if isinstance(small, LoglinearFit) and isinstance(large, LoglinearFit):
        if not (small.converged and large.converged):
            return undefined_test(name, "a fit did not converge")
        # Cells that only the larger model expects to be empty lower its df, but are not parameters.
        live = (small.expected.counts > 0) & ~large.structural_zeros
        if np.count_nonzero(live) > np.count_nonzero(large.expected.counts) and large.terms:
            df = small.df - (int(live.sum()) - rank_of(live, large.axes))
    return chi_squared_test(name, max(small.g2 - large.g2, 0), df, "ΔG²")
