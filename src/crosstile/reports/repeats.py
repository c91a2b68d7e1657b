"""The report of the error in repeated measurements."""

from crosstile import phrasing
from crosstile.reports.blocks import Block, Grid, Picture, Report, Text, facts, notes
from crosstile.stats.repeats import RepeatError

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
        "mse": ("Mean square", write),
        "rmse": ("RMSE", write),
        "share": ("Share", phrasing.percent),
    }
    figures = {
        "Measurements": f"{len(result.codes):,} of {phrasing.counted(len(result.ids), 'id')}",
        "Standard deviation among repeats": write(result.repeat_sd),
        "RMSE of one repeat against another": write(result.pair_rmse),
    }
    caution = (
        "The means are of these same repeats, so some of the explainable part is noise too. On new "
        "measurements, expect no RMSE below the standard deviation among repeats."
    )
    blocks: list[Block] = [
        Text(sentence if result.whole else "Every prediction is exact, so there is no error to split."),
        Grid.of(frame, columns),
        facts(figures),
        *notes(caution, *result.notes),
    ]
    return Report(f"Error in repeated measurements of {result.target}", [*blocks, Picture(result.plot)])
