"""The decision regions of any fitted classifier."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array
from crosstile.checks import name_list, require_choice, unknown
from crosstile.drawing.figure import Figure
from crosstile.drawing.legend import small_print, swatch, swatches
from crosstile.drawing.marks import ROWS, Paint, points
from crosstile.drawing.theme import MUTED
from crosstile.plots.cases import case_points, class_legend, overlap_remark, thinned, thinning_remark
from crosstile.plots.class_map import WRONG_KEY, class_regions, plane, require_tellable, rings, wash
from crosstile.plots.finishing import finished, plot_size
from crosstile.stats.numeric.discriminant import Discriminant
from crosstile.stats.numeric.measurements import Measurements
from crosstile.tables.encoding import encode, recode
from crosstile.tables.frames import Frame, is_numeric
from crosstile.tables.variable import Variable, label

_MOST_POINTS = 2000


class _Classifier(NamedTuple):
    name: str
    classes: Variable
    rows: pd.DataFrame
    """The columns that it takes."""
    actual: Any
    predict: Callable[[pd.DataFrame], Any]


def decision_regions(
    model: Any,
    data: Any,
    target: Any = None,
    features: Sequence[str] | None = None,
    *,
    title: str | None = None,
    width: float = 620,
    height: float | None = None,
) -> Figure:
    """The class that a model predicts at each value of two numeric features, under the cases.

    Args:
        model: A fitted scikit-learn classifier or Pipeline, or the result of `ct.discriminant`.
        data: A frame or an array with the model's columns.
        target: The actual classes, or their name in `data`, to colour the cases by.
        features: The two columns to draw, if the model has more. The others are held at their
            lower median, or if they are not numeric, at their commonest value.

    >>> import crosstile as ct
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> pima = ct.datasets.pima()
    >>> tree = DecisionTreeClassifier(max_depth=3).fit(pima[["glu", "bmi"]], pima["type"])
    >>> ct.decision_regions(tree, pima, "type")
    <Figure: Decision regions of DecisionTreeClassifier over glu and bmi>
    """
    size = plot_size(width, height, aspect=0.65)
    name, classes, rows, actual, predict = _read(model, data, target)
    require_tellable(classes)
    pair = _pair(rows, features)
    cases = Measurements.read(rows, pair)
    if actual is not None:
        codes, seen = encode(actual)
        strangers = [level for level, at in zip(seen.levels, seen.lookup_in(classes), strict=True) if at < 0]
        if strangers := [level for level in strangers if (codes == seen.index(level)).any()]:
            raise unknown("class in the target", strangers[0], classes.levels)
        classes = replace(classes, name=seen.name)
        cases = replace(cases, codes=recode(codes, seen.lookup_in(classes)).astype(np.intp), classes=classes)
    cases = cases.complete(keep_classes=True)
    held = {column: _typical(rows[column]) for column in rows.columns if column not in pair}

    def classify(values: Array) -> Array:
        made_up = {column: value.repeat(len(values)).reset_index(drop=True) for column, value in held.items()}
        frame = pd.DataFrame({**made_up, **dict(zip(pair, values.T, strict=True))}, columns=rows.columns)
        codes, predicted = encode(predict(frame))
        return recode(codes, predicted.lookup_in(classes))

    axes, shown = plane(cases, size), cases.take(thinned(cases.values, cases.codes, _MOST_POINTS))
    x, y = axes.x(shown.values[:, 0]), axes.y(shown.values[:, 1])
    marks = class_regions(axes, classify, len(classes))
    dots = [] if actual is None else case_points(x, y, shown.codes)
    if actual is None:
        marks.append(points(x, y, Paint(MUTED, opacity=0.6), 2.3, name=ROWS))
        keys = [swatch(text, replace(wash(k), opacity=0.35)) for k, text in enumerate(classes.labels)]
        legend = swatches("Predicted", keys, size.width)
    else:
        wrong = [] if held else rings(x, y, classify(shown.values) != shown.codes)
        marks += [*dots, *wrong]
        legend = class_legend(cases, size.width, [WRONG_KEY] * len(wrong))
    fixed = phrasing.listing((f"{column} = {_written(value)}" for column, value in held.items()), most=8)
    remarks = [
        "The background has the colour of the predicted class." * (actual is not None),
        f"Regions are for {fixed}. A case with other values may be predicted otherwise." * bool(held),
        overlap_remark(dots),
        thinning_remark(len(shown), len(cases)),
        *cases.notes,
    ]
    scene = finished(axes.scene(marks), title, legend, small_print(remarks, size.width))
    return Figure(scene, f"Decision regions of {name} over {phrasing.listing(pair)}")


def _read(model: Any, data: Any, target: Any) -> _Classifier:
    if isinstance(model, Discriminant):
        frame = Frame(data)
        rows = pd.DataFrame({name: frame.numbers(name) for name in model.features})
        target = model.classes.name if target is None and model.classes.name in frame.names else target
        columns = {"actual": frame[target] if isinstance(target, str) else target, "rows": rows.index}
        actual = None if target is None else Frame(columns)["actual"].rename(model.classes.name)
        return _Classifier(f"a {model.kind} discriminant", model.classes, rows, actual, model.predict)
    from crosstile.models.inspection import Fitted, as_rows, column_of

    fitted = Fitted(model, data, target)
    if fitted.classes is None:
        raise ValueError(f"{fitted.name} predicts numbers, not classes. Use ct.partial_dependence for it.")
    actual = None if target is None else column_of(target, as_rows(data), "target")
    return _Classifier(fitted.name, fitted.classes, fitted.rows(data), actual, fitted.predict)


def _pair(rows: pd.DataFrame, features: Sequence[str] | None) -> list[str]:
    numeric = [name for name in rows.columns if is_numeric(rows[name])]
    pair = numeric if features is None else list(name_list(features))
    if len(pair) != 2:
        raise ValueError(
            f"Decision regions need two numeric features, not {len(pair):,}. Name two with features=. "
            f"The model has {phrasing.listing(map(repr, numeric)) or 'none'}."
        )
    for name in pair:
        require_choice("numeric feature of the model", name, numeric)
    return pair


def _typical(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """One row with the median or the commonest value, which keeps the column's type."""
    known = column.dropna()
    if not len(known):
        return column.iloc[:1]
    return known.sort_values().iloc[[(len(known) - 1) // 2]] if is_numeric(known) else known.mode().iloc[:1]


def _written(value: "pd.Series[Any]") -> str:
    return phrasing.significant(float(value.iloc[0])) if is_numeric(value) else label(value.iloc[0])
