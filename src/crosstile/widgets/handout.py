"""An explorer as one HTML file, whose main sliders run over frames drawn beforehand."""

import gzip
import json
import math
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import Any, TypeVar

from crosstile import limits
from crosstile.drawing.svg import escape
from crosstile.drawing.theme import DARK, FONT, INK, PAPER
from crosstile.progress import progress
from crosstile.widgets.controls import Changes, Control

S = TypeVar("S")

_KEPT_WHOLE = ("Stratum", "Pivot order")
"""These sliders keep every step. They come first, as the stratum decides how many pivots there are."""
_FEWEST_STEPS = 4


def handout(
    start: S,
    sliders: Callable[[S], Sequence[Control]],
    changed: Callable[[S, Changes], S],
    draw: Callable[[S], dict[str, Any]],
    title: str,
    css: str,
) -> str:
    """The page for every state that `sliders` lead to from `start`."""
    most = min(limits.HANDOUT_FRAMES, limits.HANDOUT_BYTES // len(json.dumps(draw(start))))
    steps = {slider.name: len(_positions(slider, math.inf)) for slider in sliders(start)}
    names = [*(name for name in _KEPT_WHOLE if name in steps), *(n for n in steps if n not in _KEPT_WHOLE)]
    whole, others = math.prod(steps.get(name, 1) for name in _KEPT_WHOLE), len(steps.keys() - _KEPT_WHOLE)
    if whole * _FEWEST_STEPS**others > most:
        raise ValueError(
            f"This handout would need {whole * _FEWEST_STEPS**others:,} frames, and at this size it can hold "
            f"{most:,}. Show fewer variables or displays, or stratify by a variable with fewer levels."
        )
    allowed = int((most / whole) ** (1 / max(others, 1)))

    def reach(state: S, remaining: Sequence[str]) -> Iterator[S]:
        if not remaining:
            yield state
            return
        slider = next((slider for slider in sliders(state) if slider.name == remaining[0]), None)
        limit = math.inf if remaining[0] in _KEPT_WHOLE else allowed
        for change in [slider.change(value) for value in _positions(slider, limit)] if slider else [{}]:
            try:
                moved = changed(state, change)
            except ValueError:  # The live explorer refuses this move too.
                continue
            yield from reach(moved, remaining[1:])

    states = list({repr(state): state for state in [start, *reach(start, names)]}.values())
    return _page(_packed(map(draw, progress(states, "Drawing the handout"))), title, css)


def _positions(slider: Control, most: float) -> list[float]:
    """At most about `most` evenly spaced values, among them the current one."""
    least, step, current = (slider.settings[key] for key in ("min", "step", "value"))
    count = round((slider.settings["max"] - least) / step) + 1
    stride = max(math.ceil(count / most), 1)
    return [
        round(least + i * step, 10) for i in range(round((current - least) / step) % stride, count, stride)
    ]


def _packed(frames: Iterator[dict[str, Any]]) -> str:
    """Frames share most of their panels and links, so each distinct one is stored once."""
    parts: dict[str, int] = {}

    def positions(items: Sequence[object]) -> list[int]:
        return [parts.setdefault(json.dumps(item), len(parts)) for item in items]

    slim = [
        {**frame, "panels": positions(frame["panels"]), "links": positions(frame["links"])}
        for frame in frames
    ]
    text = f'{{"parts":[{",".join(parts)}],"frames":{json.dumps(slim)}}}'
    return b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def _page(frames: str, title: str, css: str) -> str:
    script = (files("crosstile") / "static" / "handout.js").read_text("utf-8")
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{escape(title)}</title>
<style>body{{margin:16px auto;max-width:1100px;font-family:{FONT};background:{PAPER};color:{INK}}}
@media (prefers-color-scheme:dark){{body{{background:{DARK[PAPER]};color:{DARK[INK]}}}}}
{css}.crosstile .crosstile-minor-controls{{display:none}}</style>
<main data-frames="{frames}"><h1>{escape(title)}</h1></main>
<script type="module">{script}</script></html>"""
