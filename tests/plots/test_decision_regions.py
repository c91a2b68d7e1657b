import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import crosstile as ct
from crosstile.drawing.marks import Paint
from crosstile.drawing.regions import regions
from crosstile.plots.discriminant import Stage
from tests.measured import SEPALS, clouds, iris
from tests.support import HOSTILE, LONG, assert_readable, words


def area(mark):
    return abs(mark.x @ np.roll(mark.y, 1) - mark.y @ np.roll(mark.x, 1)) / 2


def test_a_disc_is_round_and_leaves_a_hole():
    def rule(x, y):
        return (np.hypot(x - 200, y - 150) < 100).astype(int)

    outside, inside, line = regions(rule, 400, 300, [Paint(), Paint()], Paint(), cells=80)
    assert np.abs(np.hypot(line.x - 200, line.y - 150) - 100).max() < 0.05
    assert area(inside) == pytest.approx(np.pi * 100**2, rel=1e-3)
    assert area(inside) + area(outside) == pytest.approx(400 * 300)


def test_one_region_has_no_boundary():
    (only,) = regions(lambda x, y: np.ones(len(x), int), 400, 300, [Paint(), Paint()], Paint())
    assert area(only) == pytest.approx(400 * 300)


@pytest.mark.parametrize("kind", ["linear", "quadratic"])
@pytest.mark.parametrize(("features", "classes"), [(1, 2), (1, 5), (2, 3), (3, 2), (3, 3), (5, 5)])
def test_a_discriminant_is_readable_and_says_when_its_boundary_is_not_the_rule(kind, features, classes):
    data = clouds(200, features, classes).rename(columns={"x0": LONG[0], "x1": HOSTILE})
    rule = ct.discriminant(
        data.replace({"g0": LONG[0], "g1": HOSTILE}), "group", kind=kind, priors={HOSTILE: 0.7}
    )
    figure, stage = rule.plot(width=360), Stage(rule)
    assert_readable(figure)
    exact = (stage.normals.classify(stage.cases.values, rule.prior_shares) == rule.predicted_codes).all()
    assert exact or "these two axes alone" in words(figure)


def test_any_classifier_on_arrays_or_frames():
    data = iris()
    x = data[SEPALS].to_numpy()
    figure = ct.decision_regions(SVC().fit(x, data["species"]), x, data["species"])
    assert_readable(figure)
    assert "predicted wrongly" in words(figure) and figure.to_altair().to_dict()["layer"]
    assert "setosa (n = 0)" in words(ct.decision_regions(ct.discriminant(data, "species", SEPALS), data[50:]))


def test_other_features_are_held_and_named():
    data = ct.datasets.saheart()
    x, before = data[["age", "ldl", "sbp", "famhist"]], data.copy()
    coding = make_column_transformer((OneHotEncoder(), ["famhist"]), remainder="passthrough")
    model = make_pipeline(coding, LogisticRegression(max_iter=1000)).fit(x, data["chd"])
    assert "sbp = 134 and famhist = Absent" in words(ct.decision_regions(model, data, "chd", ["age", "ldl"]))
    assert data.equals(before)
    with pytest.raises(ValueError, match="Name two with features="):
        ct.decision_regions(model, data)


def test_refusals():
    data = iris()
    model = SVC().fit(data[SEPALS], data["species"])
    with pytest.raises(ValueError, match="not fitted"):
        ct.decision_regions(SVC(), data)
    with pytest.raises(ValueError, match="these rows lack"):
        ct.decision_regions(model, data.iloc[:, 1:])
    with pytest.raises(ValueError, match="Unknown class in the target"):
        ct.decision_regions(model, data, data["species"].str.upper())
    with pytest.raises(ValueError, match="predicts numbers"):
        ct.decision_regions(LinearRegression().fit(data[SEPALS], data.index), data)
