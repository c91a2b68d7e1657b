"""Controls, as data for the page to build. Each knows what its value changes in the state."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from crosstile.checks import name_list, require_choice

Changes = Mapping[str, Any]


@dataclass(frozen=True)
class Control:
    """`name` is both the label and the address of the page's requests. `minor` ones go in a second row."""

    kind: str
    name: str
    change: Callable[[Any], Changes]
    settings: Mapping[str, Any] = field(default_factory=dict)
    minor: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "name": self.name, "minor": self.minor, **self.settings}


def slider(
    name: str,
    value: float,
    bounds: tuple[float, float, float],
    text: str,
    change: Callable[[Any], Changes],
    minor: bool = False,
) -> Control:
    """`bounds` are the least value, the greatest and the step; `text` is the value in words."""
    least, most, step = map(float, bounds)
    settings = {"value": float(value), "min": least, "max": most, "step": step, "text": text}
    return Control("slider", name, change, settings, minor)


def stepper(
    name: str, position: int, steps: int, text: str, change: Callable[[int], Changes], minor: bool = False
) -> Control:
    """A slider over the positions from 0 to `steps` − 1."""
    return slider(name, position, (0, steps - 1, 1), text, lambda value: change(int(value)), minor)


def chooser(name: str, key: str, current: Any, options: Iterable[str | tuple[Any, str]]) -> Control:
    """Sets the state's field `key` to one of `options`: each a word, or a value and its text."""
    values, texts = zip(*((o, o) if isinstance(o, str) else o for o in options), strict=True)
    settings = {"value": values.index(current), "options": list(texts)}
    return Control("chooser", name, lambda position: {key: values[position]}, settings, minor=True)


def chips(
    name: str,
    key: str,
    on: Sequence[str],
    every: Sequence[str],
    *,
    movable: bool = True,
    minor: bool = False,
) -> Control:
    """Sets the state's field `key` to a list out of `every`. Chips switch on and off, and can be dragged."""
    settings = {"value": [every.index(item) for item in on], "options": list(every), "movable": movable}
    return Control("chips", name, lambda positions: {key: [every[i] for i in positions]}, settings, minor)


def checked_list(what: str, given: Any, offered: Sequence[str]) -> list[str]:
    """A setting that chips control, as a list of distinct choices."""
    items = list(name_list(given))
    for item in items:
        require_choice(what, item, offered)
        if items.count(item) > 1:
            raise ValueError(f"The {what} {item!r} is listed twice. Give each once.")
    return items


def button(name: str, changes: Changes, pressed: bool | None = None) -> Control:
    """With `pressed` given, the button is shown as a switch."""
    return Control("button", name, lambda _: changes, {"pressed": pressed}, minor=True)


def action(name: str, change: Callable[[Any], Changes]) -> Control:
    """No control of its own: it answers clicks on panels' elements that name it."""
    return Control("action", name, change)
