"""The `residual`, `shading` and `cutoff` settings, with their controls, for every explorer that has them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from crosstile.checks import require_choice
from crosstile.plots.shaded import SCHEMES
from crosstile.plots.shading import require_cutoff
from crosstile.stats.residuals import RESIDUAL_NAMES
from crosstile.widgets.controls import Control, chooser, slider
from crosstile.widgets.state import State


@dataclass(frozen=True, kw_only=True)
class ShadedState(State):
    residual: str = "pearson"
    shading: str = "friendly"
    cutoff: float = 2

    @property
    def scheme(self) -> str:
        """The shading to draw. Colours that stand for levels give no result away, so hiding keeps them."""
        return "none" if self.hidden and self.shading in SCHEMES else self.shading


def require_shading(state: ShadedState, offered: Sequence[str]) -> None:
    require_choice("residual", state.residual, RESIDUAL_NAMES)
    require_choice("shading", state.shading, offered)
    require_cutoff(state.cutoff)


def shading_controls(state: ShadedState, offered: Sequence[str]) -> list[Control]:
    """`offered` has schemes, and the names of variables to colour by."""
    cutoff, scheme = state.cutoff, state.shading
    text = f"|residual| ≥ {cutoff:g} and {2 * cutoff:g}"
    if scheme == "max":  # Moving the slider takes the cut-offs back from the test.
        text, scheme = "from the permutation test", "friendly"
    bounds = (0.25, max(6, math.ceil(cutoff)), 0.25)
    options = [(name, name if name in SCHEMES else f"by {name}") for name in offered]
    return [
        slider("Shading", cutoff, bounds, text, lambda value: {"cutoff": value, "shading": scheme}),
        chooser("Residual", "residual", state.residual, RESIDUAL_NAMES.items()),
        chooser("Scheme", "shading", state.shading, options),
    ]
