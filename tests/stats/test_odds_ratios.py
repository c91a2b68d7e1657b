import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2

import crosstile as ct
from crosstile.stats.inference import odds
from tests.support import HOSTILE, make_table, tables

UCB = ct.datasets.ucb_admissions().pivot("Gender")


def stacked(*layers):
    return make_table(np.moveaxis(np.array(layers), 0, -1))


def said(result):
    return " ".join(repr(result).split())


def test_berkeley_reverses_within_departments():
    result = ct.odds_ratios(UCB)
    assert (round(result.pooled, 2), round(result.common, 3), result.reversal) == (1.84, 0.905, True)
    common = result.mantel_haenszel
    assert [common.low, common.high, result.statistic] == pytest.approx(
        [0.771907362, 1.060329764, 1.52460666]
    )
    assert "odds of Admit = Admitted rather than Rejected are 0.905 times as high for Gender = Male" in said(
        result
    )
    assert "Simpson" in said(result)
    assert "Simpson" not in said(ct.odds_ratios(ct.datasets.coal_miners()))


def test_strata_agree_with_statsmodels():
    result, peer = ct.odds_ratios(UCB), StratifiedTable(UCB.counts.astype(float))
    assert result.breslow_day.statistic == pytest.approx(peer.test_equal_odds().statistic)
    assert result.relative_risk.estimate == pytest.approx(peer.riskratio_pooled)


def test_one_table_gives_the_usual_risks():
    table = UCB.margin("Gender", "Admit")
    result, peer = ct.odds_ratios(table), Table2x2(table.counts)
    assert (result.relative_risk.low, result.relative_risk.high) == pytest.approx(peer.riskratio_confint())
    assert (float(result.low), float(result.high)) == pytest.approx(peer.oddsratio_confint())
    men, women = 1198 / 2691, 557 / 1835
    se = math.sqrt(men * (1 - men) / 2691 + women * (1 - women) / 1835)
    assert (result.risk_difference.estimate, result.risk_difference.se) == pytest.approx((men - women, se))
    assert result.to_frame().risk_difference_low.item() == pytest.approx(result.risk_difference.low)


def test_local_ratios_agree_with_r():
    result = ct.odds_ratios(ct.datasets.hair_eye())
    men = result.log.select(Sex="Male")
    assert men.values[:, 0] == pytest.approx([1.009571722, 0.058268908, 2.302585093])
    assert men.levels["Hair"] == ["Black : Brown", "Brown : Red", "Red : Blond"]
    assert "two rows and two columns" in result.mantel_haenszel.reason


def test_a_zero_changes_only_its_own_stratum_and_woolf():
    result = ct.odds_ratios(stacked([[4, 2], [1, 6]], [[3, 2], [0, 5]]))
    assert result.estimate.values == pytest.approx([12, 3.5 * 5.5 / (2.5 * 0.5)])
    assert result.corrected.values.tolist() == [False, True]
    assert result.common == pytest.approx(21.75)
    log, se = result.log.values, result.se.values
    assert result.woolf.statistic == pytest.approx((log[0] - log[1]) ** 2 / (se**2).sum())
    assert "0.5 was added" in said(result)


def test_a_stratum_with_an_empty_margin_is_marked_and_in_no_test():
    telling = [[26, 13], [16, 35]], [[8, 14], [11, 33]]
    result = ct.odds_ratios(stacked(*telling, [[0, 13], [0, 101]], [[0, 0], [0, 0]], [[1, 0], [0, 0]]))
    without = ct.odds_ratios(stacked(*telling))
    assert result.informative.values.tolist() == [True, True, False, False, False]
    assert round(result.log.values[2], 2) == 2.02
    assert np.isnan(result.log.values[3])
    for name in ("test", "woolf", "breslow_day", "mantel_haenszel"):
        assert getattr(result, name).text == getattr(without, name).text
    assert "3 of 5 strata" in said(result)


def test_an_infinite_common_ratio_has_no_breslow_day_test():
    result = ct.odds_ratios(stacked([[3, 0], [1, 2]], [[2, 1], [0, 4]]))
    assert result.common == math.inf
    assert "infinite" in result.breslow_day.reason


def test_empty_levels_are_left_out():
    result = ct.odds_ratios(make_table([[4, 2], [0, 0], [1, 6]]))
    assert result.pooled == pytest.approx(12)
    assert "A = a1" in said(result)


def test_by_names_the_strata():
    titanic = ct.datasets.titanic()
    assert ct.odds_ratios(titanic, by=["Class", "Age"]).log.names == ("Class", "Age")
    with pytest.raises(ValueError, match=r"t\.margin\('Sex', 'Age', 'Class'\)"):
        ct.odds_ratios(titanic, by="Class")
    with pytest.raises(ValueError, match="has only 'a0'"):
        ct.odds_ratios(make_table([[1, 2]]))


@given(st.lists(st.integers(1, 10**6), min_size=4, max_size=4), st.floats(-12, 12))
def test_a_table_can_be_moved_to_any_odds_ratio(cells, log):
    counts = np.reshape(cells, (2, 2)).astype(float)
    moved = odds.with_odds_ratio(counts, math.exp(log))
    assert [*moved.sum(0), *moved.sum(1)] == pytest.approx([*counts.sum(0), *counts.sum(1)], rel=1e-5)
    assert odds.log_odds_of(moved).log == pytest.approx(log, abs=1e-5)


@given(tables(2, 4).filter(lambda table: min(table.shape[:2]) > 1))
def test_swapping_the_variables_keeps_the_ratios(table):
    result, swapped = ct.odds_ratios(table), ct.odds_ratios(table.pivot("B"))
    np.testing.assert_allclose(swapped.log.pivot(*result.log.names), result.log, atol=1e-12)
    assert len(result.to_frame()) == result.log.size
    assert " nan" not in said(result)
    assert "No picture" not in result._repr_html_()


def test_a_result_pickles_and_keeps_text_as_text():
    result = ct.odds_ratios(UCB.rename(Dept=HOSTILE, Gender="log"))
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert "<b onclick" not in result._repr_html_()


def test_the_half_added_to_a_pooled_zero_is_no_paradox():
    result = ct.odds_ratios(stacked([[0, 1], [1, 10]], [[0, 0], [1, 10]]))
    assert result.common < 1 < result.pooled
    assert not result.reversal
    assert "Simpson" not in repr(result)


@pytest.mark.filterwarnings("error")
def test_tiny_weights_give_unbounded_risks_without_a_warning():
    frame = ct.odds_ratios(make_table(np.array([[1, 2], [3, 1]]) * 1e-9)).to_frame()
    assert frame["relative_risk_high"].item() == math.inf
