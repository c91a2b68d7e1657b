"""Measuring text, and breaking or shortening it to fit."""

import re
import unicodedata
from functools import lru_cache

from crosstile.drawing.marks import TEXT_SIZE

LINE_SPACING = 1.2

# Advance widths in hundredths of an em, common to Helvetica, Arial and Liberation Sans.
_REGULAR = {
    22: "'ijl", 28: " \u00a0!,./:;I[\\]ft·|", 33: "()-`r{}²", 39: '"*', 50: "Jcksvxyz^",
    56: "#$0123456789?L_abdeghnopqu–√≥≤", 58: "+<=>~−×", 61: "FTZ", 67: "&ABEKPSVXY", 72: "CDHNRUw",
    78: "GOQ", 83: "Mm", 89: "%", 94: "W", 102: "…@",
}  # fmt: skip
_BOLD = {
    28: " \u00a0',./I\\ijl|·", 33: "!()-:;[]`ft²", 39: "*r{}", 50: '"z', 56: "#$0123456789J_aceksvxy–√≥≤",
    58: "+<=>^~−×", 61: "?FLTZbdghnopqu", 67: "EPSVXY", 72: "&ABCDHKNRU", 78: "GOQw", 83: "M", 89: "%m",
    94: "W", 102: "…@",
}  # fmt: skip
_ADVANCES = [{c: width for width, group in face.items() for c in group} for face in (_REGULAR, _BOLD)]

# A line may break after a space or a joining mark, and after any ideograph; but not within a short interval.
_WORD = re.compile(
    r"[(\[][-−\d.]{1,5}, [-−\d.]{1,5}[)\]] *|"
    r"[\u2e80-\ud7af]|[^ \u2e80-\ud7af]+?(?:[-_/](?=\D)|\](?=\[)| +|\Z|(?=[\u2e80-\ud7af]))| +"
)


def _advance(character: str, bold: bool) -> int:
    if known := _ADVANCES[bold].get(unicodedata.normalize("NFD", character)[0]):
        return known
    if unicodedata.combining(character):
        return 0
    # Other scripts come from whatever font has them, so allow generously.
    if unicodedata.east_asian_width(character) in "WF":
        return 125 if unicodedata.category(character) == "So" else 102
    return 80 if character.isupper() else 68


@lru_cache(maxsize=20_000)
def width_of(text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text) * size / 100


@lru_cache(maxsize=5_000)
def shorten(text: str, width: float, size: float = TEXT_SIZE, bold: bool = False) -> str:
    """Cut the middle out of a text that is too wide: labels that begin alike often end differently."""
    if width_of(text, size, bold) <= width:
        return text
    for kept in range(min(len(text) - 1, int(width / size / 0.22)), 0, -1):
        tail = kept * 2 // 5
        short = f"{text[: kept - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
        if width_of.__wrapped__(short, size, bold) <= width:
            return short
    return "…"


def longest_word(text: str, size: float = TEXT_SIZE) -> float:
    return max((width_of(word.rstrip(), size) for word in _WORD.findall(text)), default=0)


@lru_cache(maxsize=5_000)
def wrap(
    text: str, width: float, most: int = 3, size: float = TEXT_SIZE, bold: bool = False
) -> tuple[str, ...]:
    """Break a text into at most `most` lines no wider than `width`, shortening what still overflows."""
    if width_of(text, size, bold) <= width:
        return (text,)
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and len(lines) < most and width_of((lines[-1] + word).rstrip(), size, bold) > width:
            lines.append("")
        lines[-1] += word
    return tuple(shorten(line.strip(), width, size, bold) for line in lines)
