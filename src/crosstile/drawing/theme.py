"""Colours. Each is written in its light form, and has a counterpart for dark pages."""

from collections.abc import Iterable
from functools import cache

import numpy as np

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

DARK: dict[str, str] = {}


def _themed(light: str, dark: str) -> str:
    DARK[light] = dark
    return light


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _ramp(light: list[str], dark: list[str], steps: int = 12) -> tuple[str, ...]:
    """Even steps through the colours given, the first of which is left out."""

    def blend(stops: list[str], at: float) -> str:
        channels = np.transpose([_channels(stop) for stop in stops])
        mixed = [round(np.interp(at, np.linspace(0, 1, len(stops)), channel)) for channel in channels]
        return "#" + bytes(mixed).hex()

    return tuple(_themed(blend(light, i / steps), blend(dark, i / steps)) for i in range(1, steps + 1))


PAPER = _themed("#ffffff", "#111111")
INK = _themed("#1c2128", "#eceff3")
MUTED = _themed("#57606a", "#a8b1bb")
EDGE = _themed("#8c959f", "#737c87")
GRID = _themed("#dfe3e8", "#30353c")
WASH = _themed("#f4f5f7", "#1c1f23")
NEUTRAL = _themed("#e5e7ea", "#3a3f46")
SPECK = _themed("#c3c8ce", "#565d66")  # Neutral, for shapes too small to outline.

# Blue against orange stays distinct under every common form of colour blindness.
POSITIVE = _ramp([NEUTRAL, "#93c2e8", "#1d62ab"], [DARK[NEUTRAL], "#2c6196", "#7cbcf7"])
NEGATIVE = _ramp([NEUTRAL, "#f8b583", "#b8440c"], [DARK[NEUTRAL], "#944f20", "#fb9d5c"])
BLUE, LIGHT_BLUE = POSITIVE[-1], POSITIVE[5]
ORANGE, LIGHT_ORANGE = NEGATIVE[-1], NEGATIVE[5]
BLUE_EDGE, ORANGE_EDGE = _themed("#17508f", "#9ccdfa"), _themed("#8a3003", "#fdbb8c")

# Okabe and Ito's colour-blind-safe hues, then two of Tol's.
CATEGORIES = (
    _themed("#0072b2", "#3d9bd6"),
    "#e69f00",
    "#009e73",
    "#cc79a7",
    _themed("#56b4e9", "#a3d8f7"),
    "#d55e00",
    "#d9cb2e",
    _themed("#332288", "#9a8cf0"),
    _themed("#882255", "#d6548f"),
)

# Text on a fill, by whether the fill is dark on a light page and on a dark page.
_TEXT_ON = {
    (False, False): "#000001",
    (False, True): _themed("#000002", "#fffffd"),
    (True, False): _themed("#fffffd", "#000002"),
    (True, True): "#fffffe",
}


def luminance(colour: str) -> float:
    """Relative luminance, as WCAG defines it."""
    shares = np.array(_channels(colour)) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return float(linear @ [0.2126, 0.7152, 0.0722])


@cache
def text_on(fill: str) -> str:
    """Black or white, whichever reads better on `fill`, in both themes."""
    equal_contrast = 0.179
    return _TEXT_ON[luminance(fill) < equal_contrast, luminance(DARK.get(fill, fill)) < equal_contrast]


def category(position: int) -> str:
    return CATEGORIES[position % len(CATEGORIES)]


def dark_rules(colours: Iterable[str], scope: str = "") -> str:
    """CSS that swaps each of `colours` for its dark counterpart wherever SVG uses it."""
    return "".join(
        f'{scope}[{part}="{colour}"]{{{part}:{DARK[colour]}}}'
        for colour in colours
        if colour in DARK
        for part in ("fill", "stroke")
    )
