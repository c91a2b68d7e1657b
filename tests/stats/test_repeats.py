import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import crosstile as ct
from tests.support import HOSTILE, words

DATA = pd.DataFrame({"id": [1, 2, 3] * 2, "y": [17, 5, 6, 10, 13, 7], "guess": [13, 10, 5] * 2})


def test_the_repeats_of_lesson_9():
    result = pickle.loads(pickle.dumps(ct.repeat_error("y", "guess", "id", data=DATA)))
    assert result.means.to_dict() == {1: 13.5, 2: 9, 3: 6.5}
    assert list(result.to_frame()["sum_of_squares"]) == [64, 7, 57]
    assert result.pairs().to_numpy().tolist() == [[17, 10], [10, 17], [5, 13], [13, 5], [6, 7], [7, 6]]
    assert result.repeat_sd == pytest.approx(19**0.5) and "89.1%" in repr(result)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-50, 50)), min_size=5, max_size=20))
def test_the_parts_add_up_and_the_pairs_give_their_rmse(rows):
    ids, outcomes = np.transpose(rows)
    result = ct.repeat_error(outcomes, 1.5 * ids, ids)
    pairs = result.pairs()
    assert result.explainable + result.unexplainable == pytest.approx(result.whole)
    assert result.pair_rmse**2 == pytest.approx(((pairs["first"] - pairs["second"]) ** 2).mean())


def test_several_columns_make_an_id_and_gaps_are_stated():
    data = DATA.assign(site="a", y=[None, 5, 6, 10, 13, 7]).rename(columns={"y": HOSTILE})
    result = ct.repeat_error(HOSTILE, "guess", ["site", "id"], data=data)
    assert result.means["a", 1] == 10 and "1 of 3 ids" in repr(result)
    assert "1 row" in words(result.plot()) and "<b " not in result._repr_html_()


def test_pairs_of_many_repeats_are_sampled():
    result = ct.repeat_error(np.arange(100_000), np.zeros(100_000), np.arange(100_000) % 2)
    pairs = result.pairs()
    assert len(pairs) == 2000 and (pairs["first"] != pairs["second"]).all()


def test_no_error_has_no_shares():
    result = ct.repeat_error([1, 1], [1, 1], ["a", "a"])
    assert result.to_frame()["share"].isna().all() and "no error to split" in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1, 2], [1, 2]), "more than once"),
        (([1, 2], [1, 2], [1, 1]), "different predictions"),
        (([1, 2], [1], [1, 1]), "equally long"),
        ((DATA["y"], DATA["guess"][::-1], DATA["id"]), "different orders"),
    ],
)
def test_errors_name_their_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        ct.repeat_error(*arguments)
