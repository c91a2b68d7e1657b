"""The pictures of a regression, by name."""

from collections.abc import Mapping, Sequence
from typing import Any

from crosstile.checks import name_list, require_choice
from crosstile.drawing.figure import Figure
from crosstile.models.regression import Regression
from crosstile.plots.bands import bands_figure, terms_figure
from crosstile.plots.coefficients import coefficients_figure, rows_size
from crosstile.plots.finishing import plot_size

_SIZES = {
    "coefficients": (620, 0),
    "predicted": (440, 340),
    "diagnostics": (720, 200),
    "bands": (620, 300),
    "terms": (820, 230),
}


def plot_regression(
    result: Regression,
    kind: str = "coefficients",
    x: str | Sequence[str] | None = None,
    *,
    at: Mapping[str, Any] | None = None,
    title: str | None = None,
    width: float | None = None,
    height: float | None = None,
) -> Figure:
    """`kind` is "coefficients", "predicted", "diagnostics", "bands" or "terms".

    For bands, `x` is the column to move along, and `at` holds others at these values. For terms, `x` picks
    one or more columns. `height` is that of one panel.
    """
    require_choice("kind", kind, _SIZES)
    if (at is not None and kind != "bands") or (x is not None and kind not in ("bands", "terms")):
        raise ValueError("x= is for the kinds 'bands' and 'terms', and at= for 'bands'.")
    width = _SIZES[kind][0] if width is None else width
    size = rows_size(width, height) if kind == "coefficients" else plot_size(width, height, _SIZES[kind][1])
    if kind == "coefficients":
        return coefficients_figure(result, size, title)
    if kind == "terms":
        return terms_figure(result, None if x is None else name_list(x), size, title)
    if kind == "bands":
        if not isinstance(x, str | None):
            raise ValueError("Bands follow one column. Give x= one name.")
        return bands_figure(result, result.curve(x, at), size, title)
    from crosstile.plots import residuals  # Altair is slow to import.

    draw = residuals.predicted_figure if kind == "predicted" else residuals.diagnostics_figure
    return draw(result, width, size.height, title)
