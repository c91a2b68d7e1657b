from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import crosstile as ct
from crosstile.reports.blocks import facts
from crosstile.reports.markup import Markup
from tests.support import HOSTILE, make_table, tables


def read_back(shown):
    """The first table's body as a browser lays it out, with spans filled in."""
    return pd.read_html(StringIO(shown._repr_html_()), keep_default_na=False)[0].to_numpy().tolist()


def test_pivot_table_has_nested_headers_and_totals():
    rows = read_back(ct.datasets.titanic())
    assert rows[0] == ["1st", "Male", 0, 5, 118, 57, 180]
    assert rows[1][:2] == ["1st", "Female"]
    assert rows[-1] == ["Total", "Total", 52, 57, 1438, 654, 2201]


@given(tables())
def test_html_and_text_hold_every_count(table):
    flat = table.flat().to_numpy()
    body = np.array(read_back(table), dtype=object)[: len(flat), (table.ndim + 1) // 2 :]
    assert body[:, : flat.shape[1]].astype(int).tolist() == flat.tolist()
    assert f"{table.total:,}" in repr(table)


def test_cross_table():
    cross = ct.crosstable(ct.datasets.ucb_admissions().margin("Gender", "Admit"))
    assert [row[1:3] for row in read_back(cross)[:6]] == [
        ["Count", "1198"],
        ["Row %", "44.5%"],
        ["Column %", "68.3%"],
        ["Total %", "26.5%"],
        ["Expected", "1043.46"],
        ["Pearson residual", "4.78"],
    ]


def test_undefined_percentages_are_not_zero():
    text = repr(ct.crosstable(make_table([[3, 1], [0, 0]]), show=["row"]))
    assert "0.0%" not in text and "undefined" in text


def test_a_long_table_is_shortened_but_its_totals_are_whole():
    table = make_table(np.ones((10_000, 50), dtype=int))
    assert len(read_back(table)) == 65 and read_back(table)[-1][-1] == 500_000
    assert "64 of 10,000 rows" in repr(table)


@pytest.mark.parametrize(
    "show", [lambda t: t, ct.crosstable, ct.chisq, ct.loglinear, lambda t: t.proportions()]
)
def test_every_report_escapes_text_and_states_what_was_left_out(show):
    shown = show(ct.Table([[5, 1], [2, 6]], {HOSTILE: [HOSTILE, "b"], "y": [HOSTILE, "c"]}, missing=4))
    assert "<b " not in shown._repr_html_() and "&lt;b onclick" in shown._repr_html_()
    assert "missing values: 4 cases" in shown._repr_html_() and "missing values: 4 cases" in repr(shown)


def test_a_fit_too_large_to_draw_still_reports():
    assert "No picture" in ct.chisq(make_table(np.ones((300, 100))))._repr_html_()


def test_exports_are_whole_and_escaped():
    table = ct.Table([[5, 1], [2, 6]], {"Pay_band": ["$1|2", "50% & up"], "y": ["a", "b"]})
    assert table.to_markdown().splitlines()[:3] == [
        r"| Pay\_band | y: a | y: b | Total |",
        "| :-- | --: | --: | --: |",
        r"| \$1\|2 | 5 | 1 | 6 |",
    ]
    assert r"50\% \& up & 2 & 6 & 8 \\" in table.to_latex()
    assert "X$^2$" in ct.chisq(table).to_latex()
    assert "| a199 | 1 | 1 | 2 |" in make_table(np.ones((200, 2))).to_markdown()


def test_model_comparisons_in_latex_need_no_unicode():
    table = ct.datasets.hair_eye()
    assert ct.compare_models(table).to_latex().isascii()
    assert ct.drop_terms(ct.loglinear(table, "all pairs")).to_latex().isascii()


def test_a_sentence_keeps_its_closing_figures_together():
    html = ct.chisq(ct.datasets.hair_eye().margin("Hair", "Eye"))._repr_html_()
    assert 'independent <span style="display:inline-block">(X² = 138.29, df = 9, p = 2.3e−25).</span>' in html


def test_figures_stay_on_one_line_and_long_words_wrap():
    html = facts(
        {"Short": "0.173 to 0.341", "Long": "undefined, as no case was predicted to be positive"}
    ).html(Markup())
    assert ["nowrap" in cell for cell in html.split("<td")[1:]] == [True, False]


def test_proportions_have_even_decimals():
    html = make_table([[126, 55], [819, 0]]).proportions()._repr_html_()
    assert ">0.1260<" in html
    assert ">0.0550<" in html


def test_a_test_without_df_has_no_column_for_them():
    assert " df " not in repr(ct.kappa(ct.datasets.ms_patients()))


def test_one_odds_ratio_comes_with_its_log_and_standard_error():
    result = ct.odds_ratios(ct.datasets.ucb_admissions().margin("Gender", "Admit"))
    assert "The log odds ratio is 0.610, with standard error 0.064." in repr(result)
