"""A test for dropping each term of a loglinear model."""

import pandas as pd

from crosstile.progress import progress
from crosstile.stats.cellfit import CellFit
from crosstile.stats.hypothesis import HypothesisTest
from crosstile.stats.loglinear.fit import LoglinearFit, loglinear
from crosstile.stats.loglinear.nesting import nested_test, unwrapped
from crosstile.stats.loglinear.terms import brackets, without
from crosstile.views import Result, View


class TermTests(Result):
    """For each highest term of `fit`, the model without it, in `reduced`, and the test between the two."""

    fit: LoglinearFit
    reduced: tuple[LoglinearFit, ...]
    tests: tuple[HypothesisTest, ...]

    _report = View("reports.loglinear_models:report_term_tests")
    plot = View("plots.rankings:plot_term_tests")

    def to_frame(self) -> pd.DataFrame:
        """A row per term: its test, then the model that is left and its criteria."""
        rows = [
            (test.statistic, test.df, test.pvalue, fit.model, fit.aic, fit.bic)
            for test, fit in zip(self.tests, self.reduced, strict=True)
        ]
        index = pd.Index([test.name for test in self.tests], name="term")
        return pd.DataFrame(rows, index, ["statistic", "df", "pvalue", "model", "aic", "bic"])


def drop_terms(fit: CellFit) -> TermTests:
    """Test each highest term of a loglinear model by the rise in G² without it. Lower terms stay in.

    >>> import crosstile as ct
    >>> tests = ct.drop_terms(ct.loglinear(ct.datasets.ucb_admissions(), "all pairs"))
    >>> round(float(tests.to_frame().loc["[Admit Gender]", "pvalue"]), 3)
    0.216
    """
    full = unwrapped(fit) if isinstance(fit, CellFit) else fit
    if not isinstance(full, LoglinearFit):
        raise TypeError(
            f"drop_terms takes a loglinear fit, not {type(fit).__name__}. Fit first with ct.loglinear."
        )
    if not full.terms:
        raise ValueError("This model has no terms to drop. Fit a larger one, such as 'all pairs'.")
    reduced = tuple(
        loglinear(full.table, without(full.terms, term), structural_zeros=full.structural_zeros)
        for term in progress(full.terms, "Dropping terms")
    )
    tests = (
        nested_test(brackets([term]), less, full) for term, less in zip(full.terms, reduced, strict=True)
    )
    return TermTests(full, reduced, tuple(tests))
