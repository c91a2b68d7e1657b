"""A mosaic to SVG."""

import crosstile as ct
from benchmarks.harness import Row, r_table, timed, timed_in_r
from tests.support import skewed_table


def run():
    for table, faster in [(ct.datasets.titanic(), None), (skewed_table(5, 5, 4, 5), 30)]:
        ours = timed(lambda table=table: ct.mosaic(table).to_svg())
        theirs = timed_in_r(
            f"library(vcd); t <- {r_table(table)}", "svg(tempfile()); mosaic(t, shade = TRUE); dev.off()"
        )
        yield Row(f"Shaded mosaic, {table.size} cells", ours, "vcd `mosaic`", theirs, faster)
