import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import crosstile as ct
from crosstile.drawing.axes import Size
from crosstile.plots.curves import CURVES
from crosstile.plots.distributions import bin_edges
from crosstile.plots.roc import KINDS
from crosstile.stats.numeric.samples import Grouped, Sample
from crosstile.tables.variable import Variable
from tests.support import HOSTILE, LONG, assert_readable, words

RANDOM = np.random.default_rng(0)
CODES = RANDOM.integers(0, 3, 300)
Y, SCORE = CODES == 1, RANDOM.beta(2 + 2 * (CODES == 1), 3)
RESULTS = {
    "plain": ct.roc(Y, SCORE),
    "strata": ct.roc(Y, SCORE, by=np.where(CODES == 2, HOSTILE, RANDOM.choice(LONG[:3], 300))),
    "classes": ct.roc(np.array(LONG)[CODES], RANDOM.dirichlet([1] * 3, 300)),
    "pair": ct.roc(Y, SCORE).compare(ct.roc(Y, SCORE.round(1))),
    "constant": ct.roc([0, 1, None], [0.5] * 3),
    "one class": ct.roc([0, 0], [0.2, 0.9]),
}


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_plot_is_readable(name, kind):
    assert_readable(RESULTS[name].plot(kind, threshold=0.4))
    assert_readable(RESULTS[name].plot(kind, width=320))


def test_plots_state_what_is_missing_or_undefined():
    assert "missing" in words(RESULTS["constant"].plot("density"))
    assert "no curve, as there are no positive cases" in words(RESULTS["strata"].plot())
    assert "Forest: AUC" in words(RESULTS["plain"].plot(against={"Forest": RESULTS["constant"]}))


@pytest.mark.parametrize("digits", [0, 1, 12])
def test_a_thinned_curve_is_short_and_keeps_its_area(digits):
    y = RANDOM.random(50_000) < 0.1
    result = ct.roc(y, (RANDOM.normal(size=len(y)) + y).round(digits))
    layers = CURVES["roc"].layers([result.sorted_scores], Size(400, 400))
    line, (left, right), (bottom, top) = layers.marks[-1], layers.axes.x([0, 1]), layers.axes.y([0, 1])
    area = np.trapezoid((bottom - line.y) / (bottom - top), (line.x - left) / (right - left))
    assert len(line.x) < 1500 and area == approx(result.auc, abs=0.001)


@given(st.lists(st.tuples(st.integers(-5, 40), st.integers(1, 3)), min_size=1, max_size=20))
def test_weights_are_copies_in_boxes_and_histograms(rows):
    values, weights = np.array(rows).T
    copies = values.repeat(weights) / 10
    data = Grouped.of("x", values / 10, values * 0, Variable("g", ("a",)), weights)
    low, *quartiles, high = data.samples[0].box()
    assert quartiles == approx(np.quantile(copies, [0.25, 0.5, 0.75]))
    assert copies.min() <= low <= quartiles[0] and quartiles[2] <= high <= copies.max()
    edges = bin_edges(data)
    assert data.samples[0].histogram(edges).tolist() == np.histogram(copies, edges)[0].tolist()
    assert data.samples[0].histogram(edges).sum() == len(copies)


def test_the_density_is_a_gaussian_kernel_estimate():
    sample, edges = Sample.of(SCORE), np.linspace(-0.5, 1.5, 801)
    exact = stats.gaussian_kde(SCORE, sample.bandwidth / SCORE.std(ddof=1))((edges[1:] + edges[:-1]) / 2)
    assert sample.density(edges) == approx(exact, abs=0.01)
    assert sample.density(np.linspace(0, 1, 101), reflect=True).mean() == approx(1)


def test_box_plot():
    groups = pd.Categorical(np.array(LONG)[CODES], [*LONG, HOSTILE])
    frame = pd.DataFrame({"x": np.where(np.arange(300) < 4, np.nan, SCORE), "y": CODES, "g": groups})
    for figure in (
        ct.box_plot(frame, "x", by="g"),
        ct.box_plot(frame, by="g"),
        ct.box_plot(frame, "x", width=300),
    ):
        assert_readable(figure)
        assert "4 cases for x" in words(figure)
    many = ct.box_plot({"x": RANDOM.normal(size=50_000)})
    assert "evenly by rank" in words(many) and len(many.to_svg()) < 300_000
    with pytest.raises(ValueError, match="must hold numbers"):
        ct.box_plot(frame, "g")
    with pytest.raises(ValueError, match="at most 100"):
        ct.box_plot(frame, "y", by="x")


def test_a_box_plot_draws_neither_its_weights_nor_too_many_panels():
    assert repr(ct.box_plot({"x": [1, 2, 3], "n": [2, 1, 1]}, weights="n")) == "<Figure: Box plot of x>"
    with pytest.raises(ValueError, match="at most 100 panels"):
        ct.box_plot({f"x{i}": [1, 2] for i in range(101)})
