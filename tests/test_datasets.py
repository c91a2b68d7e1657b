import pandas as pd
import pytest

import crosstile as ct


@pytest.mark.parametrize("name", ct.datasets.__all__)
def test_each_data_set_is_complete_and_credited(name):
    load = getattr(ct.datasets, name)
    data = load()
    assert "Credit:" in load.__doc__
    if isinstance(data, pd.DataFrame):
        assert not data.isna().any(axis=None)
    else:
        assert data.missing == 0
        assert data.ordered == data.names


def test_published_margins():
    assert ct.datasets.titanic().margin("Survived").counts.tolist() == [1490, 711]
    assert ct.datasets.hair_eye().margin("Hair").counts.tolist() == [108, 286, 71, 127]
    admissions = ct.datasets.ucb_admissions().margin("Admit", "Gender")
    assert admissions.counts.tolist() == [[1198, 557], [1493, 1278]]


def test_none_is_a_level_of_improvement():
    t = ct.table(ct.datasets.arthritis(), "Treatment", "Improved")
    assert t.levels["Improved"] == ["None", "Some", "Marked"]
    assert t.counts.tolist() == [[29, 7, 7], [13, 7, 21]]


def test_each_call_gives_a_fresh_copy():
    first = ct.datasets.swiss()
    first.loc[0, "Fertility"] = 0
    assert ct.datasets.swiss().loc[0, "Fertility"] == 80.2
