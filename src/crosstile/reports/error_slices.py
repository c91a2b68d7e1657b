"""The report of a search for where a classifier fails."""

from crosstile import phrasing
from crosstile.plots.error_slices import population, rate_words
from crosstile.reports.blocks import Beside, Block, Grid, Picture, Report, Text, notes
from crosstile.stats.classifiers.error_slices import ErrorSlices, Slice
from crosstile.stats.classifiers.slice_search import PAIRED_LEVELS

_SHOWN = 10


def _figures(each: Slice) -> tuple[str, ...]:
    rates = map(phrasing.percent, (each.rate, each.rest))
    return each.label, phrasing.count(each.n), *rates, phrasing.pvalue(each.pvalue)


def slices_grid(result: ErrorSlices, most: int = _SHOWN, action: str = "") -> Grid:
    """The leading slices. In an explorer, a click on one sends `action` with its rank."""
    header = ("Slice", "n", "Rate", "Rest", "Adjusted p")
    return Grid(header, [_figures(each) for each in result.ranked[:most]], action=action)


def slices_sentence(result: ErrorSlices) -> str:
    rate, tried = rate_words(result.rate), phrasing.counted(result.tested, "slice")
    if not result.tested:
        size = f"{phrasing.count(result.min_size)} {population(result)}"
        return f"Nothing could be tested: no slice has {size} and leaves some out. Lower min_size=."
    if result.pvalue >= result.alpha:
        overall = phrasing.percent(float(result.overall.figures.value(result.rate)))
        return f"None of the {tried} searched stands out from the overall {rate} of {overall}."
    first = result.ranked[0]
    return (
        f"The clearest weak spot is where {first.label}: the {rate} there is {phrasing.percent(first.rate)}, "
        f"against {phrasing.percent(first.rest)} in the rest ({phrasing.p_equals(first.pvalue)}, "
        f"allowing for the {tried} searched)."
    )


def report_slices(result: ErrorSlices) -> Report:
    blocks: list[Block] = [Text(slices_sentence(result))]
    if not result.ranked:
        return Report("Where does it fail?", [*blocks, *notes(*result.overall.table.notes)])
    features = [(name, *_figures(each)) for name, each in result.worst.items() if each]
    idle = [name for name, each in result.worst.items() if not each]
    large = (
        [c.variable.name for c in result.source.by if len(c.variable) > PAIRED_LEVELS]
        if result.source
        else []
    )
    tables: list[Block] = [
        Text("Slices", "heading"),
        slices_grid(result),
        Text("Features, each by its own worst slice", "heading"),
        Grid(("Feature", *slices_grid(result).header), features[:_SHOWN], labels=2),
    ]
    blocks += [
        Beside([tables, [Picture(result.plot)]]),
        *notes(
            f"n counts {population(result)}; a slice needs {phrasing.count(result.min_size)}. Slices "
            "overlap, so one weak spot can show in several. The leading rates were picked for being high, "
            "and will tend to be lower on new data.",
            "These are the first ten; .slices and .features have more."
            * (max(len(result.ranked), len(features)) > _SHOWN),
            f"No slice is both large enough and worse than the rest for {phrasing.listing(idle, most=8)}."
            * bool(idle),
            f"Only the {PAIRED_LEVELS} commonest levels of {phrasing.listing(large, most=8)} were crossed "
            "with other features." * bool(large),
            *result.overall.table.notes,
        ),
    ]
    return Report("Where does it fail?", blocks)
