import pickle
from itertools import permutations

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from hypothesis import given
from hypothesis import strategies as st

import crosstile as ct
from crosstile.drawing import theme
from crosstile.drawing.marks import Paint
from crosstile.plots.shading import UNDEFINED, by_residual
from tests.support import (
    HOSTILE,
    assert_readable,
    long_labelled_table,
    make_table,
    skewed_table,
    tables,
    words,
)

DISPLAYS = [ct.mosaic, ct.tile, ct.rootogram, ct.sieve, ct.association_plot, ct.doubledecker, ct.bars]


def assert_proportional(cells, column="observed"):
    area = cells.width * cells.height
    np.testing.assert_allclose(area / area.sum(), cells[column] / cells[column].sum(), rtol=1e-9, atol=1e-12)


@given(tables(most=5), st.sampled_from([ct.mosaic, ct.tile]))
def test_areas_are_exactly_proportional_and_tiles_lie_apart(table, display):
    figure = display(table)
    assert_proportional(figure.cells)
    x, y, width, height = figure.cells[["x", "y", "width", "height"]].to_numpy().T
    across = np.minimum.outer(x + width, x + width) - np.maximum.outer(x, x)
    down = np.minimum.outer(y + height, y + height) - np.maximum.outer(y, y)
    assert not np.triu((across > 1e-9) & (down > 1e-9), 1).any()
    assert_readable(figure)


def test_expected_areas():
    assert_proportional(ct.mosaic(ct.datasets.titanic(), areas="expected").cells, "expected")


def test_split_directions():
    table = make_table([[1, 2], [3, 4]])
    assert ct.mosaic(table).cells.y.nunique() == 2
    assert ct.mosaic(table, directions="columns").cells.x.nunique() == 2
    assert ct.mosaic(table, directions=["columns", "columns"]).cells.y.nunique() == 1


def test_tile_has_its_first_row_on_top():
    cells = ct.tile(make_table(np.ones((3, 2)))).cells
    assert cells.sort_values(["y", "x"]).index.tolist() == list(range(6))


def test_rootogram_bars_hang_from_expected_counts():
    cells = ct.rootogram(ct.datasets.hair_eye()).cells
    unit = cells.height / np.sqrt(cells.observed)
    np.testing.assert_allclose(unit, unit[0])
    zero = cells.y + unit * np.sqrt(cells.expected)
    np.testing.assert_allclose(zero, zero[0])


@pytest.mark.parametrize("order", list(permutations(["Class", "Sex", "Age", "Survived"])))
def test_every_pivot_of_titanic_is_readable(order):
    table = ct.datasets.titanic().pivot(*order)
    figure = ct.mosaic(table, labels=False)
    assert_readable(figure)
    assert all(level in words(figure) for levels in table.levels.values() for level in levels)


@pytest.mark.parametrize("display", DISPLAYS)
@pytest.mark.parametrize("width", [280, 720])
@pytest.mark.parametrize(
    "table",
    [
        long_labelled_table(5, 5),
        long_labelled_table(3, 4, 2, 3),
        skewed_table(90, 60),
        skewed_table(*[2] * 8),
        make_table([7]),
    ],
    ids=["long", "long nested", "many levels", "many variables", "one cell"],
)
def test_labels_never_overlap_or_clip(display, width, table):
    figure = display(
        table, shading="friendly", width=width, title="A title that is longer than a narrow figure is wide"
    )
    assert_readable(figure)
    assert figure.picture.width <= width + 1


@pytest.mark.parametrize("display", DISPLAYS)
def test_legend_names_model_residual_test_and_what_was_left_out(display):
    table = ct.Table(ct.datasets.titanic().counts, ct.datasets.titanic().levels, missing=3)
    text = words(display(table, model="joint", residual="deviance"))
    for part in [
        "[Class Sex Age][Survived]",
        "Deviance residual",
        "G² = 671.96, df = 13",
        "3 cases",
        "no cases",
    ]:
        assert part in text


def test_shading_bands():
    residuals = np.array([-5, -3, -1, 0, 1, 2, 4, np.nan])
    paints = by_residual(residuals, "friendly", (2, 4)).paints
    chosen = [paints.palette[i] for i in paints.index]
    fills = [theme.ORANGE, theme.LIGHT_ORANGE, *[theme.NEUTRAL] * 3, theme.LIGHT_BLUE, theme.BLUE]
    assert [paint.fill for paint in chosen[:-1]] == fills
    assert [paint.dashed for paint in chosen[:-1]] == [True] * 3 + [False] * 4
    assert chosen[-1] == UNDEFINED


def test_each_scheme_draws_differently():
    schemes = ["friendly", "stepped", "continuous", "none", "Survived"]
    assert len({ct.mosaic(ct.datasets.titanic(), shading=scheme).to_svg() for scheme in schemes}) == 5


@pytest.mark.parametrize("display", DISPLAYS)
def test_users_text_stays_text(display):
    name = f"a.b[0] {HOSTILE}"
    figure = display(
        ct.Table([[5, 1], [2, 6]], {"x": ["a\x00", "b"], name: [HOSTILE, "c"]}), width=1200, title=HOSTILE
    )
    assert HOSTILE in words(figure) and "<b " not in figure.to_svg() + figure._repr_html_()
    assert "<b " not in vl_convert.vegalite_to_svg(figure.to_altair().to_dict())


def test_cells_keeps_a_variable_named_like_its_columns():
    cells = ct.mosaic(ct.Table([[1, 2], [3, 4]], {"x": ["p", "q"], "height": ["r", "s"]})).cells
    assert cells.x_.tolist() == ["p", "p", "q", "q"] and pd.api.types.is_float_dtype(cells.height)


@pytest.mark.parametrize(("suffix", "start"), [("svg", b"<svg"), ("PNG", b"\x89PNG"), ("pdf", b"%PDF")])
def test_save(tmp_path, suffix, start):
    ct.mosaic(ct.datasets.titanic()).save(tmp_path / f"plot.{suffix}")
    assert (tmp_path / f"plot.{suffix}").read_bytes().startswith(start)


def test_altair_charts_compose_past_five_thousand_cells():
    charts = [
        ct.mosaic(skewed_table(80, 80), shading="none").to_altair(),
        ct.tile(make_table([1, 2])).to_altair(),
    ]
    assert len(alt.hconcat(*charts).to_dict()["hconcat"]) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shading": "frendly"}, "Did you mean 'friendly'"),
        ({"cutoff": 0}, "positive"),
        ({"areas": 2}, "0 to 1"),
        ({"directions": ["rows"]}, "each of the 4"),
        ({"width": 8}, "pixels"),
        ({"residual": "raw"}, "'pearson'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        ct.mosaic(ct.datasets.titanic(), **options)


def test_too_many_cells_says_how_to_reduce():
    with pytest.raises(ValueError, match=r"\.margin\(\).*300 levels of 'A'"):
        ct.mosaic(make_table(np.ones((300, 100))))


@pytest.mark.parametrize("shading", ["friendly", "none", "Sex"])
def test_a_display_pickles_with_its_cells(shading):
    figure = ct.mosaic(ct.datasets.hair_eye(), shading=shading, by="Eye")
    copy = pickle.loads(pickle.dumps(figure))
    assert copy.to_svg() == figure.to_svg()
    assert copy.cells.equals(figure.cells)


@pytest.mark.parametrize("cutoff", [(2, np.nan), (2, np.inf), (2, "4")])
def test_both_of_a_pair_of_cutoffs_are_checked(cutoff):
    with pytest.raises(ValueError, match="positive number"):
        ct.mosaic(ct.datasets.hair_eye(), cutoff=cutoff)


@pytest.mark.parametrize(
    ("display", "options", "named"),
    [
        (ct.mosaic, {}, True),
        (ct.mosaic, {"shading": "Eye"}, False),
        (ct.mosaic, {"shading": "none", "model": "mutual"}, True),
        (ct.mosaic, {"shading": "none", "areas": "expected"}, True),
        (ct.tile, {"shading": "none"}, False),
        (ct.tile, {"shading": "none", "values": "residual"}, True),
        (ct.bars, {}, True),
        (ct.bars, {"shading": "none"}, False),
        (ct.sieve, {"shading": "none"}, True),
    ],
)
def test_the_legend_names_the_model_only_if_it_matters(display, options, named):
    figure = display(ct.datasets.hair_eye().margin("Hair", "Eye"), **options)
    assert ("Model: [Hair][Eye]. G² = 146.44" in figure.to_svg()) == named


def test_expected_areas_are_announced_and_have_even_decimals():
    figure = ct.mosaic(ct.datasets.hair_eye().margin("Hair", "Eye"), areas="expected")
    assert all(text in words(figure) for text in ("areas are expected counts", "40.1", "17.0"))


def test_narrow_tiles_and_low_bars_keep_their_values():
    decks = ct.doubledecker(ct.datasets.ucb_admissions().pivot("Dept", "Gender"))
    bars = ct.association_plot(ct.datasets.hair_eye().margin("Hair", "Eye"))
    assert "82%" in words(decks)
    assert {"−0.07", "0.85"} <= set(words(bars).split())
    assert_readable(decks)
    assert_readable(bars)


def test_the_strips_over_a_column_of_panels_line_up():
    figure = ct.mosaic(ct.datasets.titanic(), by=["Age", "Sex"], scale="free")
    strips = [mark for mark in figure.picture.marks if getattr(mark, "paint", None) == Paint(theme.WASH)]
    assert len(strips) == 4
    assert len({(round(strip.x[0], 6), round(strip.width[0], 6)) for strip in strips}) == 2


def test_a_test_of_percentages_is_doubted_in_the_legend():
    levels = {"A": ["a", "b"], "B": ["x", "y"]}
    assert "look like percentages" in ct.mosaic(ct.Table([[10.5, 39.5], [30, 20]], levels)).to_svg()
    assert "look like" not in ct.mosaic(ct.Table([[10, 40], [30, 20]], levels)).to_svg()
