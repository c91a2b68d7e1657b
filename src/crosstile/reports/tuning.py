"""The report of a search over settings."""

from crosstile import phrasing
from crosstile.models.tuning import Tuning, setting_label
from crosstile.reports.blocks import Beside, Grid, Picture, Report, Text, notes
from crosstile.reports.decimals import column_writer

_MOST_SETTINGS = 12


def report_tuning(result: Tuning) -> Report:
    def described(row: int) -> str:
        setting = ", ".join(
            f"{name} = {setting_label(result.settings[name][row])}" for name in result.settings
        )
        return f"{setting} ({result.metric} {phrasing.significant(result.scores['estimate'][row])})"

    lead = f"The best of {phrasing.counted(len(result.scores), 'setting')} is {described(result.best_row)}"
    if result.simplest_row == result.best_row:
        lead += f", and no simpler one is within {result.rule} of it"
    elif result.simplest_row is not None:
        lead += f"; the simplest within {result.rule} of it is {described(result.simplest_row)}"

    ranked = result.scores.sort_values("estimate", ascending=result.lower_is_better, kind="stable")
    shown = ranked[ranked.index.isin(ranked.index[:_MOST_SETTINGS]) | ranked["simplest"]]
    write = column_writer(shown[["estimate", "se"]])
    rows = [
        (
            *(setting_label(result.settings[name][row]) for name in result.settings),
            write(score["estimate"]),
            write(score["se"]),
            ", ".join(mark for mark in ("best", "simplest", "failed") if score[mark])
            or "near the best" * score["within"],
        )
        for row, score in zip(shown.index, shown.to_dict("records"), strict=True)
    ]
    grid = Grid(
        [*result.settings, result.metric, "SE", ""],
        rows,
        result.settings.shape[1],
        omitted=len(ranked) - len(shown),
    )
    remarks = notes(
        f"There is no simplest setting: {result.reason}." if result.reason else "",
        *result.notes,
        "The winner's score is a little high, since it was picked for it. Judge the model on other rows.",
    )
    figures = Beside([[grid], [Picture(lambda: result.plot(title=""))]])
    return Report(f"Tuning {result.model}", [Text(f"{lead}."), figures, *remarks])
