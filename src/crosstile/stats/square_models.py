"""Models of square tables: symmetry, quasi-symmetry and quasi-independence."""

import numpy as np

from crosstile.arrays import Array
from crosstile.stats.cellfit import CellFit
from crosstile.tables.table import Table


class SymmetricFit(CellFit):
    def leverage(self) -> Array:
        return (1 + np.eye(self.table.shape[0])) / 2 * (self.expected.counts > 0)


def symmetric_fit(table: Table) -> CellFit:
    """Each cell expected to equal its mirror image. Both variables must have the same levels, in order."""
    expected = (table.counts + table.counts.T) / 2
    df = int(np.count_nonzero(np.triu(expected, 1)))
    return SymmetricFit(table, table.with_counts(expected), df, "symmetry", "the table is symmetric")
