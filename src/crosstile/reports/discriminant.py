"""The report of a discriminant rule, and the blocks that its explorer shares."""

from itertools import chain
from math import isnan

from crosstile import phrasing
from crosstile.reports.blocks import Beside, Block, Grid, Picture, Report, Text, notes
from crosstile.reports.confusion_blocks import matrix_block
from crosstile.stats.numeric.discriminant import Discriminant

_MEANS_SHOWN = 6


def error_sentence(result: Discriminant) -> Text:
    cases = len(result.fit.cases)
    wrong = f"The rule misclassifies {round(result.error * cases):,} of the {cases:,} cases it was fitted to"
    words = f"{wrong} ({phrasing.percent(result.error)})"
    if not isnan(result.loo_error):
        words += (
            f", and {round(result.loo_error * cases):,} ({phrasing.percent(result.loo_error)}) "
            "when each is left out of the fit"
        )
    return Text(f"{words}.")


def matrices(result: Discriminant) -> list[list[Block]]:
    return [
        [Text("Apparent", "heading"), matrix_block(result.confusion)],
        [Text("Leave-one-out", "heading"), matrix_block(result.loo_confusion)],
    ]


def report_discriminant(result: Discriminant) -> Report:
    means = result.means.iloc[:, :_MEANS_SHOWN]
    frame = means.set_axis([f"mean {name}" for name in means], axis=1)
    columns = {
        "cases": ("Cases", phrasing.count),
        "prior": ("Prior", lambda share: phrasing.significant(share, 3)),
        **{f"mean {name}": (f"Mean {name}", phrasing.significant) for name in means},
    }
    classes = Grid.of(frame.assign(cases=result.fit.sizes, prior=result.prior_shares), columns)
    shares = result.fit.sizes / result.fit.sizes.sum()
    remarks = notes(
        "Rows are the actual class, and columns the predicted class.",
        "The errors count these cases as they are, and do not weight the classes by the priors."
        * bool(abs(shares - result.prior_shares).max() > 0.005),
        f".means has all {len(result.features):,} features." * (len(result.features) > _MEANS_SHOWN),
        *result.notes,
    )
    title = f"{result.kind.capitalize()} discriminant analysis of {result.classes.name}"
    tables = [classes, *chain(*matrices(result))]
    return Report(title, [error_sentence(result), Beside([tables, [Picture(result.plot)]]), *remarks])
