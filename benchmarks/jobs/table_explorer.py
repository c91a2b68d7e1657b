"""The table explorer, from slider to paint with all views on."""

from benchmarks.sliders import bench

SKEWED = "from tests.support import skewed_table\nskewed_table{}.explore()"


def run():
    with bench() as sliders:
        for cells, code, within in [
            (32, "ct.datasets.titanic().explore()", 2),
            (500, SKEWED.format((5, 5, 4, 5)), 3),
            (5000, SKEWED.format((10, 10, 10, 5)), 5),
        ]:
            names = ["Pivot order", "Stratum", "Shading"]
            yield from sliders.rows(f"{cells:,} cells", code, names, within, drag="Pivot order")
