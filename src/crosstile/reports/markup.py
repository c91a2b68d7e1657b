"""HTML elements, styled inline for static output and by class in an explorer.

Notebooks strip style sheets from untrusted output, but keep inline styles. Colours are inherited or
translucent, so they suit light and dark pages.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from json import dumps

from crosstile.drawing.marks import Link
from crosstile.drawing.svg import escape

_RULE, _HAIRLINE = "1px solid rgba(128,128,128,0.75)", "1px solid rgba(128,128,128,0.25)"
_CELL = "padding:3px 9px;vertical-align:top"
_MINOR = "padding:1px 9px;white-space:nowrap;opacity:0.8"

STYLES = {
    "report": "font-size:14px;line-height:1.4;text-align:left",
    "title": "font-size:16px;font-weight:bold;margin:4px 0",
    "heading": "font-weight:bold;margin:12px 0 2px 0",
    "sentence": "margin:4px 0;max-width:720px",
    "note": "margin:3px 0;max-width:720px;font-size:13px;opacity:0.8",
    "beside": "display:inline-block;vertical-align:top;margin:0 28px 0 0;max-width:100%",
    "scroll": "overflow-x:auto;margin:6px 0",
    "table": "border-collapse:collapse;table-layout:auto;margin:0;font-size:13px",
    "row": "background:transparent",
    "group": f"background:transparent;border-top:{_HAIRLINE}",
    "section": f"background:transparent;border-top:{_RULE}",
    "name": f"{_CELL};text-align:left;font-weight:bold;vertical-align:bottom",
    "over": f"{_CELL};text-align:center;font-weight:bold",
    "span": f"{_CELL};text-align:center;font-weight:normal;border-bottom:{_HAIRLINE}",
    "column": f"{_CELL};text-align:right;font-weight:normal;vertical-align:bottom",
    "head": f"{_CELL};text-align:right;font-weight:bold;vertical-align:bottom",
    "label": f"{_CELL};text-align:left;font-weight:normal",
    "value": f"{_CELL};text-align:right;white-space:nowrap",
    "long-label": f"{_CELL};text-align:left;font-weight:normal;min-width:170px",
    "long-value": f"{_CELL};text-align:right;white-space:normal;min-width:170px;max-width:320px",
    "together": "display:inline-block",
    "total": f"{_CELL};text-align:right;white-space:nowrap;font-weight:bold",
    "minor": f"{_MINOR};text-align:right",
    "aside": f"{_MINOR};text-align:left;font-weight:normal",
}

# Browsers never break a long_name_like_this, so it would push its table off the page.
_LONG_WORD = 32
_BREAKS = re.compile(r"(?<=\w{12}_)(?=\w{12})")
_CLOSING_FIGURES = re.compile(r"(\((?=[^()]*(?: = |% interval ))[^()]*\)\.)\Z")

# Levels such as "$10-$20" must not be typeset as mathematics.
NO_MATHS = "mathjax_ignore tex2jax_ignore"


@dataclass(frozen=True)
class Markup:
    """Writes elements. `links` is given for an explorer, and collects what cells stand for."""

    links: list[Link] | None = None

    @property
    def live(self) -> bool:
        return self.links is not None

    def tag(self, name: str, role: str, content: str, attributes: str = "") -> str:
        """An element around `content`, which is already HTML."""
        if self.live and role == "value":  # There are hundreds of these, so they are what a bare cell is.
            return f"<{name}{attributes}>{content}</{name}>"
        style = f'class="crosstile-{role}"' if self.live else f'style="{STYLES[role]}"'
        return f"<{name} {style}{attributes}>{content}</{name}>"

    def text(self, name: str, role: str, text: str, attributes: str = "") -> str:
        return self.tag(name, role, _breakable(text), attributes)

    def sentence(self, role: str, text: str) -> str:
        """A paragraph whose closing figures, such as (X² = 9.1, df = 2), move to a new line whole."""
        words, *figures = _CLOSING_FIGURES.split(text)
        closing = self.text("span", "together", figures[0]) if figures else ""
        return self.tag("div", role, _breakable(words) + closing)

    def table(self, head: Iterable[str], body: Iterable[str], attributes: str = "") -> str:
        sections = f"<thead>{''.join(head)}</thead><tbody>{''.join(body)}</tbody>"
        return self.tag("div", "scroll", self.tag("table", "table", sections, attributes), ' tabindex="0"')

    def lights(self, cells: Iterable[Mapping[str, str]]) -> str:
        """The attribute that makes hovering an element light `cells`, each given as {variable: label}."""
        return f' data-cells="{escape(dumps(list(cells)))}"' if self.live else ""


def _breakable(text: str) -> str:
    return escape(text) if len(text) < _LONG_WORD else "<wbr>".join(map(escape, _BREAKS.split(text)))


def style_sheet() -> str:
    selectors = {role: "td" if role == "value" else f".crosstile-{role}" for role in STYLES}
    return "".join(f".crosstile {selectors[role]}{{{style}}}" for role, style in STYLES.items())
