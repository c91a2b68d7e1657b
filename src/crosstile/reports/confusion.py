"""The report of a confusion matrix."""

from crosstile.reports.blocks import Report, Text
from crosstile.reports.confusion_blocks import figures_grid, matrix_block, orientation, undefined_notes
from crosstile.stats.confusion import Confusion


def report_confusion(result: Confusion) -> Report:
    blocks = [Text(orientation(result)), matrix_block(result), figures_grid(result), *undefined_notes(result)]
    return Report("Confusion matrix", blocks)
