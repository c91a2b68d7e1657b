"""How objects reach their reports, plots and explorers: the one link that points down the layers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from types import MethodType
from typing import Any, ClassVar, dataclass_transform


class View:
    """A method whose body lives in a later layer, and is imported when first used.

    `plot = View("plots.mosaic:mosaic")` makes `x.plot(...)` call `mosaic(x, ...)`, with that
    function's own signature and help.
    """

    def __init__(self, target: str) -> None:
        self.target = f"crosstile.{target}"

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        if instance is None:  # Looking at the class must not load the later layers.
            return self
        return MethodType(resolve_name(self.target), instance)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return resolve_name(self.target)(*args, **kwargs)


class Reported:
    """An object that shows itself, as text and as HTML, through its report."""

    _report: ClassVar[View]
    to_markdown = View("reports.export:to_markdown")
    to_latex = View("reports.export:to_latex")

    def __repr__(self) -> str:
        return str(self._report().text())

    def _repr_html_(self) -> str:
        return str(self._report().to_html())


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Result(Reported):
    """The base of every result: a subclass is a frozen dataclass of its annotated fields."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, repr=False, eq=False)(cls)
