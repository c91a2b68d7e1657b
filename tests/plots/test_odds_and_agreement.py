import numpy as np
import pytest

import crosstile as ct
from crosstile.drawing.axes import Size
from crosstile.drawing.marks import Paths, Rects
from crosstile.plots.fourfold import STANDARDISATIONS, fourfold_layout
from tests.support import HOSTILE, LONG, assert_readable, long_labelled_table, make_table, skewed_table, words

UCB = ct.datasets.ucb_admissions()
MS = ct.datasets.ms_patients()


def ratings(*shape, levels=None):
    scale = levels or range(shape[0])
    variables = {
        "First rater": scale,
        "Second rater": scale,
        **dict(zip("S", map(range, shape[2:]), strict=False)),
    }
    return ct.Table(skewed_table(*shape, mean=3).counts, variables)


def radii(figure):
    """The radius of each linked wedge, by key."""
    found = {}
    for mark in figure.picture.marks:
        if isinstance(mark, Paths) and mark.link:
            x, y = (part.reshape(len(mark), -1) for part in (mark.x, mark.y))
            found |= zip(mark.link_keys(), np.hypot(x[:, 1] - x[:, 0], y[:, 1] - y[:, 0]), strict=True)
    return np.array([found[key] for key in sorted(found)])


PLOTS = {
    **{
        name: lambda name=name, **k: ct.fourfold(skewed_table(2, 2, 33), standardise=name, **k)
        for name in STANDARDISATIONS
    },
    "fourfold, long": lambda **k: ct.fourfold(long_labelled_table(2, 2, 3), **k),
    "fourfold, huge": lambda **k: ct.fourfold(make_table([[10**12, 1], [3, 10**12]]), **k),
    "rose, 33": lambda **k: ct.rose(skewed_table(2, 2, 33), **k),
    "rose, classes": lambda **k: ct.rose(ratings(5, 5, 33), **k),
    "rose, largest": lambda **k: ct.rose(ratings(12, 12), **k),
    "rose, long": lambda **k: ct.rose(long_labelled_table(5, 4, 2), **k),
    "rose, one variable": lambda **k: ct.rose(UCB.margin("Dept"), **k),
    "agreement, 33": lambda **k: ct.agreement(ratings(4, 4, 33), by="S").plot(**k),
    "agreement, long": lambda **k: ct.kappa(ratings(5, 5, levels=LONG)).plot(**k),
    "symmetry": lambda **k: ct.symmetry(MS).plot(**k),
    "odds, 100": lambda **k: ct.odds_ratios(skewed_table(2, 2, 100)).plot(**k),
    "odds, 10 by 10": lambda **k: ct.odds_ratios(skewed_table(2, 2, 10, 10)).plot(**k),
    "odds, long": lambda **k: ct.odds_ratios(long_labelled_table(2, 2, 5, 3)).plot(**k),
    "odds, local": lambda **k: ct.odds_ratios(ct.datasets.hair_eye()).plot(**k),
    "odds, one": lambda **k: ct.odds_ratios(UCB.margin("Admit", "Gender")).plot(**k),
}


@pytest.mark.parametrize("width", [360, 900])
@pytest.mark.parametrize("name", PLOTS)
def test_plots_are_readable(name, width):
    figure = PLOTS[name](width=width, title="A title")
    assert_readable(figure)
    assert figure.picture.width <= width + 2


@pytest.mark.parametrize("draw", [ct.rose, lambda t: ct.fourfold(t, standardise="counts")])
def test_areas_are_counts_on_one_scale(draw):
    areas = radii(draw(UCB)) ** 2 / UCB.counts.ravel()
    assert areas == pytest.approx(areas[0])


@pytest.mark.parametrize("standardise", STANDARDISATIONS)
def test_every_standardisation_keeps_the_odds_ratio(standardise):
    (a, b), (c, d) = radii(ct.fourfold(UCB, standardise=standardise)).reshape(UCB.shape) ** 2
    assert a * d / (b * c) == pytest.approx(ct.odds_ratios(UCB).estimate.values)


@pytest.mark.parametrize(("dept", "overlap"), [("A", False), ("B", True)])
def test_rings_overlap_when_the_interval_includes_one(dept, overlap):
    marks = ct.fourfold(UCB.select(Dept=dept)).picture.marks
    at = next(i for i, mark in enumerate(marks) if mark.link)
    low, high = (np.ptp(ring.x.reshape(4, -1), axis=1) for ring in marks[at + 1 : at + 3])
    assert (low[0] < low[1] and high[0] > high[1]) == overlap


def test_dark_squares_fill_the_share_that_is_b():
    result = ct.agreement(MS)
    *_, squares, boxes = [m for m in result.plot().picture.marks if isinstance(m, Rects) and len(m) == 4]
    assert squares.width @ squares.height / (boxes.width @ boxes.height) == pytest.approx(result.bangdiwala)


def test_plots_state_zeros_missing_values_and_hostile_names():
    counts = np.moveaxis([[[3, 2], [0, 5]], [[0, 4], [0, 7]]], 0, -1)
    table = ct.Table(counts, {"A": [0, 1], "B": [0, 1], HOSTILE: ["x", "y"]}, missing=2)
    for figure in (ct.fourfold(table), ct.odds_ratios(table).plot()):
        assert "0.5 added" in words(figure)
        assert "tells nothing" in words(figure).lower()
    for figure in (
        ct.fourfold(table),
        ct.rose(table),
        ct.odds_ratios(table).plot(),
        ct.kappa(table).plot(by=HOSTILE),
    ):
        assert "missing values: 2 cases" in words(figure)
        assert HOSTILE in words(figure)


def test_wrong_shapes_are_refused_with_the_way_there():
    for table in (ct.datasets.hair_eye(), UCB.margin("Admit")):
        with pytest.raises(ValueError, match="2×2 or 2×2×k"):
            fourfold_layout(table, Size(400, 300))
    with pytest.raises(ValueError, match=r"ct\.tile"):
        ct.rose(skewed_table(20, 20))


def test_the_key_to_log_odds_ratios_gives_each_line_on_both_scales():
    assert "pooled odds ratio 1.84, at 0.61" in words(ct.odds_ratios(UCB).plot())


def test_symmetry_as_tiles_has_mirrored_cells_facing_each_other():
    cells = ct.symmetry(MS).plot("tile").cells
    across, down = (
        (cells[start] + cells[extent] / 2).round(6).rank(method="dense").to_numpy().reshape(4, 4)
        for start, extent in [("x", "width"), ("y", "height")]
    )
    assert (across == down.T).all()
    with pytest.raises(ValueError, match="'mosaic' or 'tile'"):
        ct.symmetry(MS).plot("sieve")
