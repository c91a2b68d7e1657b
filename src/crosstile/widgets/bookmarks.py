"""Named views of an explorer, and the slider that steps through them."""

from collections.abc import Mapping
from typing import Any

from crosstile.widgets.controls import Changes, Control, stepper


class Bookmarks:
    """Each view is a state's settings, less `presenting`, which belongs to the room and not to the view."""

    def __init__(self) -> None:
        self.views: dict[str, Changes] = {}
        self._visited = ""

    def add(self, name: str, settings: Mapping[str, Any]) -> None:
        self.views[name] = _view(settings)

    def visit(self, name: str) -> Changes:
        self._visited = name
        return self.views[name]

    def controls(self, settings: Mapping[str, Any]) -> list[Control]:
        if not (names := list(self.views)):
            return []
        showing = [name for name in names if self.views[name] == _view(settings)]
        current = self._visited if self._visited in (showing or names) else [*showing, *names][0]
        text = f"{names.index(current) + 1} of {len(names)}: {current}{'' if showing else ' (changed)'}"
        return [stepper("Bookmark", names.index(current), len(names), text, lambda i: self.visit(names[i]))]


def _view(settings: Mapping[str, Any]) -> Changes:
    return {name: value for name, value in settings.items() if name != "presenting"}
