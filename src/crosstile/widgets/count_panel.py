"""The rootogram of a count variable, as a panel linked to the other views of its table."""

from dataclasses import replace
from functools import lru_cache

from crosstile.arrays import is_whole
from crosstile.drawing.axes import Size
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print
from crosstile.drawing.scene import stack
from crosstile.phrasing import capitalised
from crosstile.plots.rootogram import rootogram_display
from crosstile.plots.shaded import Cutoff, Shaded
from crosstile.plots.shading import RESIDUAL_SCHEMES
from crosstile.stats.counts.families import FAMILIES, family_named
from crosstile.stats.counts.goodfit import GoodFit, Recipe
from crosstile.stats.counts.sample import level_values, looks_like_counts
from crosstile.tables.table import Table
from crosstile.widgets.controls import Control, chooser

LIVE_DRAWS = 199
"""The bootstrap's draws while a slider waits for it."""


def count_variables(table: Table) -> list[str]:
    """The variables whose levels are counts. A table with fractional frequencies has none to fit."""
    names = [variable.name for variable in table.variables if looks_like_counts(variable)]
    return names if names and is_whole(table.counts) else []


def family_chooser(family: str) -> Control:
    return chooser("Family", "family", family, [(name, each.heading) for name, each in FAMILIES.items()])


def distribution_panel(
    table: Table, name: str, family: str, scheme: str, cutoff: Cutoff, size: Size
) -> Figure:
    """The distribution of `name` in `table`, refitted, over a line that names the fit and its test."""
    fit = _fitted(table.margin(name), family)
    # Neither a permutation test nor another variable can shade a single distribution.
    scheme = scheme if scheme in (*RESIDUAL_SCHEMES, "none") else "friendly"
    display = rootogram_display("hanging", fit.recipe.confidence)
    plot = display.layout(linked(fit, "pearson", scheme, cutoff), size)
    line = f"{capitalised(fit.model)}: {fit.test.text}. Green: where 95% of bars end by chance."
    return Figure(stack([plot, small_print([line], size.width)], 4), display.describe(fit.table))


@lru_cache(maxsize=64)
def _fitted(counts: Table, family: str) -> GoodFit:
    return Recipe(family_named(family), {}, draws=LIVE_DRAWS).fit(counts)


def linked(fit: GoodFit, residual: str, scheme: str, cutoff: Cutoff) -> Shaded:
    """The fit shaded, with each bar that holds a single level going by that level's own label."""
    shaded, sample = Shaded(fit, residual, scheme, cutoff), fit.sample
    variable, starts = sample.table.variables[0], sample.starts.tolist()
    own = dict(zip(level_values(variable).tolist(), variable.labels, strict=True))
    bins = zip(starts, [*starts[1:], sample.top + 1], fit.table.variables[0].labels, strict=True)
    labels = [own.get(start, label) if end == start + 1 else label for start, end, label in bins]
    shaded.link = replace(shaded.link, labels={variable.name: labels})
    return shaded
