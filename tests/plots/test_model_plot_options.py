"""`title`, `width` and `height` mean the same in every plot of a classifier, a model or numeric columns."""

from functools import cache, partial
from xml.etree import ElementTree

import pytest
import statsmodels.formula.api as smf
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import crosstile as ct
from tests.support import words

PIMA = ct.datasets.pima().head(150).assign(guess=lambda d: (d.glu > 130).map({True: "Yes", False: "No"}))
X, Y = PIMA[["glu", "bmi", "age"]], PIMA["type"]
TREE = DecisionTreeClassifier(max_depth=2, random_state=0)


@cache
def forest():
    return RandomForestClassifier(5, max_depth=3, random_state=0).fit(X, Y)


def regression(kind):
    return partial(ct.regression(smf.ols("bmi ~ glu + age", PIMA).fit()).plot, kind)


PLOTS = {
    "rates": lambda: ct.confusion("type", "guess", data=PIMA, by="age", positive="Yes").plot,
    "slices": lambda: ct.error_slices("type", "guess", data=PIMA).plot,
    "roc": lambda: ct.roc("type", "glu", data=PIMA, positive="Yes").plot,
    "evaluation": lambda: ct.evaluate(TREE, X, Y, folds=3).plot,
    "tuning": lambda: ct.tuning(GridSearchCV(TREE, {"max_depth": [1, 2, 3]}).fit(X, Y)).plot,
    "importance": lambda: ct.importance(forest(), X, Y, draws=2).plot,
    "depth": lambda: ct.minimal_depth(forest()).plot,
    "pairs of splits": lambda: ct.minimal_depth(forest()).interactions.plot,
    "dependence": lambda: ct.partial_dependence(forest(), X, "glu").plot,
    "surface": lambda: ct.partial_dependence(forest(), X, "glu", "bmi", points=4).plot,
    "explanation": lambda: ct.explain(forest(), X, X[:1]).plot,
    "discriminant": lambda: ct.discriminant(PIMA, "type", ["glu", "bmi"]).plot,
    "regions": lambda: partial(ct.decision_regions, forest(), PIMA, "type", ["glu", "bmi"]),
    "repeats": lambda: ct.repeat_error([17, 5, 10, 13], [13, 10] * 2, by=[1, 2] * 2).plot,
    "boxes": lambda: partial(ct.box_plot, PIMA, "glu", "type"),
    "features": lambda: partial(ct.features_plot, PIMA, ["glu", "bmi"], "type"),
    "pairs": lambda: partial(ct.pairs_plot, PIMA, ["glu", "bmi"], "type"),
    "correlations": lambda: ct.correlations(X).plot,
    **{
        kind: partial(regression, kind)
        for kind in ["coefficients", "predicted", "diagnostics", "bands", "terms"]
    },
}


def sides(figure):
    root = ElementTree.fromstring(figure.to_svg())
    return float(root.get("width")), float(root.get("height"))


@pytest.fixture(scope="module", params=PLOTS)
def plot(request):
    return PLOTS[request.param]()


def test_a_title_replaces_the_plots_own_and_an_empty_one_leaves_none(plot):
    own, bare = plot(title=None), plot(title="")
    assert words(own) == words(plot())
    assert own.description not in words(bare) and bare.description == own.description
    titled = words(plot(title="Week three"))
    assert sorted(titled.split()) == sorted(f"Week three {words(bare)}".split())


def test_width_is_the_figures_and_height_the_plotting_areas(plot):
    (width, low), (_, high) = (sides(plot(width=600, height=height)) for height in (200, 300))
    assert 0.9 * 600 <= width <= 602
    assert high - low in (
        pytest.approx(100, abs=18),
        pytest.approx(200, abs=18),
    )  # One row of panels, or two.


@pytest.mark.parametrize("size", [{"width": 0}, {"width": 8}, {"height": 0}, {"height": 6}, {"width": "800"}])
def test_a_size_in_inches_is_refused(plot, size):
    with pytest.raises(ValueError, match="Sizes are in pixels"):
        plot(**size)


def test_the_coefficients_key_tells_intervals_apart_on_an_axis_that_stands_still():
    model = smf.ols("lpsa ~ lcavol + age", ct.datasets.prostate()).fit()
    figures = [ct.regression(model, confidence=share).plot() for share in (0.95, 0.5)]
    assert "95% interval leaves out 0" in words(figures[0]) and "95% interval includes 0" in words(figures[0])
    wide, narrow = (
        sorted(x for mark in figure.picture.marks if mark.link for x in mark.x) for figure in figures
    )
    assert len(wide) == 2 and wide == pytest.approx(narrow)
