"""The explorer of a distribution of counts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from crosstile.checks import require_choice
from crosstile.drawing.figure import Figure
from crosstile.phrasing import significant
from crosstile.plots.rootogram import STYLES, rootogram_display
from crosstile.plots.shaded import legend
from crosstile.plots.shading import RESIDUAL_SCHEMES
from crosstile.reports.blocks import Beside, Block, Report, Text, notes, verdict
from crosstile.reports.counts import bins_grid, cautions, moments_grid
from crosstile.stats.counts.families import BINOMIAL, FAMILIES, SHARES, checked_params, family_named, resolved
from crosstile.stats.counts.goodfit import METHODS, GoodFit
from crosstile.stats.counts.sample import CountSample, sample_of
from crosstile.tables.table import Table
from crosstile.widgets.controls import Changes, Control, button, chooser, slider
from crosstile.widgets.count_panel import LIVE_DRAWS, family_chooser, linked
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page, Panel, columns, plot_height, room
from crosstile.widgets.shading import ShadedState, require_shading, shading_controls
from crosstile.widgets.strata import Strata, StratifiedState, sliced

_SCHEMES = (*RESIDUAL_SCHEMES, "none")
_MOST_BINS_LISTED = 13
_LOG_SIZES = (-2, 3, 0.02)


@dataclass(frozen=True, kw_only=True)
class CountState(StratifiedState, ShadedState):
    family: str
    params: dict[str, float] = field(default_factory=dict)
    method: str = "ml"
    style: str = "hanging"


class CountExplorer(Explorer[CountState, GoodFit]):
    """A live rootogram, with a family chooser and a slider for each parameter.

    Each setting is an argument, and an attribute to read, set or `observe`:

    family, method: As for `goodfit`. A new family starts at its best fit.
    params: The parameters held fixed; the rest are fitted. Moving a slider fixes them all, and the
        Best fit button frees them.
    by, stratum: The variable that the Stratum slider walks, and its level (None for all).
    style, residual, shading, cutoff: As for `rootogram`.
    selection: The counts selected, as a list of {variable: level}.
    hidden: Hide the shading and the result, until the class has guessed.
    presenting: Large type, for a projector.

    >>> import crosstile as ct
    >>> w = ct.goodfit("deaths", data=ct.datasets.horse_kicks(), by="corps").explore()
    >>> w.stratum = "G"
    >>> w.fit.model
    'Poisson (rate = 0.8)'
    """

    def __init__(self, fit: GoodFit, **settings: Any) -> None:
        self._whole, self._recipe = fit.source, replace(fit.recipe, draws=min(fit.recipe.draws, LIVE_DRAWS))
        self._sample, self._cached_fit = lru_cache(256)(sample_of), lru_cache(256)(self._refit)
        self._strata, self._everyone = Strata(fit.source.variables[1:]), sample_of(fit.source)
        by = fit.source.names[1] if fit.source.ndim > 1 else None
        start = CountState(family=fit.family, params=dict(fit.recipe.fixed), method=fit.method, by=by)
        super().__init__(fit, fit.source, start, settings)

    @property
    def fit(self) -> GoodFit | None:
        """The `result`: the distribution fitted to `table`."""
        return self.result

    @property
    def table(self) -> Table:
        """The frequency of each count in the stratum shown."""
        return self._counts(self._state)

    def _counts(self, state: CountState) -> Table:
        return sliced(state, self._whole).margin(self._whole.names[0])

    def _refit(
        self, counts: Table, family: str, method: str, fixed: tuple[tuple[str, float], ...]
    ) -> GoodFit:
        recipe = replace(self._recipe, family=FAMILIES[family], fixed=dict(fixed), method=method)
        return recipe.fit(counts, self._sample(counts))

    def _result(self, state: CountState) -> GoodFit:
        counts = self._strata.require_cases(state, self._counts(state))
        return self._cached_fit(counts, state.family, state.method, tuple(state.params.items()))

    def _best_params(self, family: str) -> dict[str, float]:
        """What stays fixed at the best fit: a binomial's size, if that was given."""
        known = family == self._start.family == "binomial" and "size" in self._start.params
        return {"size": self._start.params["size"]} if known else {}

    def _checked(self, state: CountState, before: CountState, changes: Changes) -> CountState:
        family = family_named(state.family)
        fresh = family.name != before.family and "params" not in changes
        params = checked_params(family, self._best_params(family.name) if fresh else state.params)
        require_choice("method", state.method, METHODS)
        require_choice("style", state.style, STYLES)
        require_shading(state, _SCHEMES)
        state = replace(state, family=family.name, params=params)
        return self._strata.checked(state, before, changes)

    def _controls(self, state: CountState) -> Sequence[Control]:
        # Without a fit the sliders stay, at the best fit to all cases, so that controls keep their places.
        fit = self._result_or_none(state) or self._result(replace(state, stratum=None, params={}))
        best = self._best_params(state.family)
        return [
            *(_parameter_slider(name, fit, self._everyone) for name in fit.recipe.family.parameters),
            family_chooser(state.family),
            button("Best fit", {"params": best}, pressed=state.params == best),
            chooser("Method", "method", state.method, METHODS.items()),
            chooser("Style", "style", state.style, STYLES),
            *self._strata.controls(state),
            *shading_controls(state, _SCHEMES),
        ]

    def _page(self, state: CountState, width: float) -> Page:
        fit, (wide, narrow) = self._result(state), columns(width, 0.62, 0.38)
        shaded = linked(fit, state.residual, state.scheme, state.cutoff)
        display = rootogram_display(state.style, fit.recipe.confidence)
        size = room(width, wide, plot_height(width * wide, 0.5, 400))
        key = legend(shaded, room(width, 1, 0).width, display.keys_for(shaded), f"Model: {fit.model}.")
        blocks: list[Block] = [
            verdict(fit.test, fit.claim),
            Beside([[moments_grid(fit)], [bins_grid(fit)] * (fit.table.size <= _MOST_BINS_LISTED)]),
            *notes(*cautions(fit)),
        ]
        if state.params != (best := self._best_params(state.family)):
            lost = self._result(replace(state, params=best)).loglik - fit.loglik
            gap = f"{significant(abs(lost), 3)} {'below' if lost >= 0 else 'above'}"
            blocks.insert(1, Text(f"The log-likelihood is {gap} that of the best fit."))
        panels = [
            Panel("rootogram", Figure(display.layout(shaded, size), display.describe(fit.table)), wide),
            Panel("result", Report("", blocks), narrow, answer=True),
            Panel("legend", Figure(key, f"Legend for the {fit.model}")),
        ]
        return Page(panels, self._strata.context(state))


def _parameter_slider(name: str, fit: GoodFit, whole: CountSample) -> Control:
    """Its range depends on all the data and not on the fit, so that it holds still under the pointer."""
    family, value = fit.recipe.family, fit.params[name]

    def moved(to: float) -> Changes:
        params = {key: float(v) for key, v in fit.params.items()}
        if family.zeros == "zero" and params.get("rate") == 0:
            params["rate"] = 1  # Counts that are all zero leave a hurdle's rate open.
        if resolved(family, params)[0] is not family and name in family.base.parameters:
            # Leave the Poisson limit by the nearest distribution that the sliders can show.
            rate = params.pop("rate")
            params |= family.base.matching(rate, to if name == "size" else 10.0 ** _LOG_SIZES[1])
        return {"params": {**params, name: to}}

    title, text = name.capitalize(), significant(value)
    if name in SHARES:
        least = 0.005 if name == "prob" and family.base is not BINOMIAL else 0
        return slider(title, value, (least, 1 - least, 0.005), text, lambda to: moved(round(to, 6)))
    if name == "rate":
        most = float(f"{1.5 * max(whole.starts[-1], whole.mean, 2):.1g}")
        step = 10 ** math.floor(math.log10(most / 200))
        return slider(title, value, (step, most, step), text, lambda to: moved(round(to, 6)))
    if family.base is BINOMIAL:
        least = max(whole.values[-1], 1)
        return slider(title, value, (least, max(4 * whole.top, 20, value), 1), text, moved)
    position = min(max(math.log10(value), _LOG_SIZES[0]), _LOG_SIZES[1])
    return slider(title, position, _LOG_SIZES, text, lambda to: moved(float(f"{10**to:.3g}")))
