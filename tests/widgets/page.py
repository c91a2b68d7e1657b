"""The page's side of an explorer, without a browser."""

import html
import re


def move(explorer, control, value):
    """Send what the page sends when a control is moved, and wait for the answer."""
    explorer.set_state({"_requests": [[explorer._frame["answered"] + 1, control, value]]})
    while explorer._busy:
        tell(explorer, explorer._busy[0])


def tell(explorer, message):
    explorer._handle_custom_msg(message, [])


def panels(explorer):
    return {panel["name"]: panel["html"] for panel in explorer._frame["panels"]}


def shown_text(explorer):
    return html.unescape(re.sub(r"<[^>]*>", " ", "".join(panels(explorer).values())))
