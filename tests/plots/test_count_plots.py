import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import crosstile as ct
from crosstile.plots.rootogram import STYLES, tolerance_limits
from crosstile.stats.counts.diagnostics import metameter_line, ord_line
from tests.support import HOSTILE, LONG, assert_readable, words

FEDERALIST, SAXONY, KICKS = ct.datasets.federalist(), ct.datasets.saxony(), ct.datasets.horse_kicks()
RANDOM = np.random.default_rng(0)
OUTLIER = [*RANDOM.poisson(2, 200), 10**6]


def test_the_three_styles():
    hanging, standing, suspended = (ct.rootogram(FEDERALIST, style=style).cells for style in STYLES)
    assert np.ptp(hanging.y + hanging.height * np.sqrt(hanging.expected / hanging.observed)) < 1e-9
    assert np.ptp(standing.y + standing.height) + np.ptp(standing.height / np.sqrt(standing.observed)) < 1e-9
    gaps = np.sqrt(suspended.expected) - np.sqrt(suspended.observed)
    assert np.ptp(suspended.height / gaps.abs()) + np.ptp(suspended.y + suspended.height * (gaps > 0)) < 1e-6


@pytest.mark.parametrize(
    "expected", [[0, 1e-200, 0.01, 0.5, 3, 20, 76.49], [1e8, 9e8], [0.01, 19.99], [5, 0]]
)
def test_the_band_is_made_of_binomial_quantiles(expected):
    expected = np.array(expected, float)
    wanted = stats.binom.ppf([[0.025], [0.975]], round(expected.sum()), expected / expected.sum())
    np.testing.assert_allclose(tolerance_limits(expected, 0.95), wanted, rtol=1e-7)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("width", [320, 720])
@pytest.mark.parametrize(
    "counts",
    [SAXONY, [0, 0], OUTLIER, pd.Series([0, *RANDOM.poisson(5000, 300)], name=LONG[0])],
    ids=range(4),
)
def test_rootograms_are_readable(counts, width, style):
    assert_readable(ct.rootogram(counts, "nbinom", style=style, width=width))


def test_an_outlier_leaves_the_other_bars_visible():
    cells = ct.rootogram(OUTLIER).cells
    assert cells.width.min() > 20 and cells.height.head(4).min() > 30


def test_panels_are_refitted_on_one_scale():
    figure = ct.rootogram("deaths", data=KICKS, by="corps", residual="adjusted")
    cells = figure.cells[figure.cells.observed > 0]
    assert np.ptp(cells.height / np.sqrt(cells.observed)) < 1e-9
    assert cells[cells.corps == "G"].expected.iloc[0] == approx(20 * np.exp(-0.8))
    assert_readable(figure)


def test_only_counts_are_fitted_as_a_distribution():
    assert "Poisson" in words(ct.rootogram(FEDERALIST))
    assert "Poisson" not in words(ct.rootogram(FEDERALIST, model="mutual"))
    assert "Poisson" not in words(ct.rootogram(ct.table(KICKS, "year")))
    with pytest.raises(ValueError, match="fitted already"):
        ct.rootogram(ct.goodfit(FEDERALIST), "nbinom")


def test_comparisons_are_readable():
    assert_readable(ct.compare_families(FEDERALIST).plot())
    assert_readable(ct.compare_samples({LONG[0]: FEDERALIST, LONG[2]: [0, 1, 2] * 30}).plot())


def test_the_ord_plot_agrees_with_r():
    line = ord_line(ct.goodfit(FEDERALIST).sample)
    assert (line.intercept, line.slope) == approx((-0.02341749, 0.42361623))
    assert "negative binomial" in words(ct.ord_plot(FEDERALIST))
    assert "a binomial" in words(ct.ord_plot(SAXONY))
    with pytest.raises(ValueError, match="neighbouring"):
        ct.ord_plot([0, 5, 9])


@pytest.mark.parametrize(
    ("table", "family", "y", "low", "high"),
    [
        (FEDERALIST, "poisson", -1.6971435, -2.5330109, -1.03620817),
        (FEDERALIST, "nbinom", -3.8091017, -4.6449690, -3.1481663),
        (SAXONY, "binomial", -8.456136, -8.573280, -8.343682),
    ],
)
def test_the_distribution_plot_agrees_with_r(table, family, y, low, high):
    line, _ = metameter_line(ct.goodfit(table, family), 0.95)
    assert (line.y[3], line.low[3], line.high[3]) == approx((y, low, high), abs=1e-4)


def test_the_distribution_plot_says_what_it_leaves_out():
    text = words(ct.distribution_plot(pd.Series([*OUTLIER, None], name=HOSTILE)))
    assert "1 outlier" in text and "missing values: 1 case" in text and HOSTILE in text


def test_lollipops_have_a_panel_per_combination():
    text = words(ct.family_plot("nbinom", size=[2, 4], prob=[0.2, 0.5]))
    assert text.count("size =") == 4 and "mean 8, variance 40" in text
    with pytest.raises(ValueError, match="Give prob"):
        ct.family_plot("nbinom", size=2)


def test_families_with_different_bins_share_a_figure():
    assert_readable(ct.compare_families(FEDERALIST, size=12).plot())
    assert_readable(ct.compare_families([0] * 20).plot())
