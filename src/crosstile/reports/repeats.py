"""The report of the error in repeated measurements."""

from crosstile import phrasing
from crosstile.reports.blocks import Beside, Block, Grid, Picture, Report, Text, facts, notes
from crosstile.reports.decimals import column_writer
from crosstile.stats.numeric.repeats import RepeatError

_PARTS = ["Whole error", "A model could explain", "No model could explain"]


def report_repeats(result: RepeatError) -> Report:
    frame, write = result.to_frame().set_axis(_PARTS), phrasing.significant
    explainable, unexplainable = (phrasing.percent(share) for share in frame["share"].iloc[1:])
    sentence = (
        f"Of the squared error, {unexplainable} is disagreement between repeats, which no model could "
        f"explain, and {explainable} is left for a better model."
    )
    columns = {
        "sum_of_squares": ("Sum of squares", write),
        "mse": ("Mean square", column_writer(frame["mse"])),
        "rmse": ("RMSE", column_writer(frame["rmse"])),
        "share": ("Share", phrasing.percent),
    }
    figures = {
        "Measurements": f"{len(result.codes):,}",
        "Things measured": f"{len(result.ids):,}",
        "Standard deviation among repeats": write(result.repeat_sd),
        "RMSE of one repeat against another": write(result.pair_rmse),
    }
    caution = (
        "The means are of these same repeats, so some of the explainable part is noise too. On new "
        "measurements, expect no RMSE below the standard deviation among repeats."
    )
    blocks: list[Block] = [
        Text(sentence if result.whole else "Every prediction is exact, so there is no error to split."),
        Beside([[Grid.of(frame, columns)], [facts(figures)]]),
        *notes(caution, *result.notes),
    ]
    picture = Picture(lambda: result.plot(title=""))
    return Report(f"Error in repeated measurements of {result.target}", [*blocks, picture])
