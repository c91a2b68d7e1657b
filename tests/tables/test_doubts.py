import pandas as pd
import pytest

import crosstile as ct

CASES = ct.datasets.arthritis()
NUMBERS = ct.datasets.ucb_admissions().to_frame().rename(columns={"Freq": "Number"})


@pytest.mark.parametrize("normalize", ["all", "index", "columns"])
def test_shares_are_not_tested_as_counts_in_silence(normalize):
    shares = pd.crosstab([CASES.Sex, CASES.Treatment], CASES.Improved, normalize=normalize)
    assert "look like proportions" in repr(ct.chisq(ct.table(shares)))
    assert "look like percentages" in ct.table((100 * shares).round(1)).notes[0]


def test_other_fractional_counts_and_groups_of_a_hundred_pass():
    assert not ct.table(CASES, "Sex", "Improved", weights=CASES.Age / 50).notes
    assert not ct.table({"a": ["x", "y"], "n": [40, 60]}, weights="n").notes


@pytest.mark.parametrize("names", [("Admit", "Gender"), ("Admit", "Gender", "Dept")])
def test_counts_under_any_name_are_pointed_out(make_eager, names):
    frame = make_eager(NUMBERS.to_dict("list"))
    assert "weights='Number'" in ct.table(frame, *names).notes[0]
    assert not ct.table(frame, *names, weights=False).notes


def test_measurements_of_cases_are_not_taken_for_counts():
    assert not ct.table(CASES, "Sex", "Improved").notes
    assert not ct.table(CASES.assign(Name=[f"p{i}" for i in CASES.index]), "Sex").notes


def test_a_total_under_rows_of_cases_is_pointed_out(make_eager):
    t = ct.table(make_eager({"id": ["1", "2", "Total"], "cured": [1, 1, 2]}), "cured")
    assert "The last row is labelled 'Total'" in t.notes[0]
    assert not ct.table(make_eager({"hip": ["Total", "Partial", "Total"]})).notes


def test_thousands_are_pointed_out_when_most_counts_have_them():
    assert "such as 1.145" in ct.table({"a": list("xyz"), "n": [1.145, 875, 1.32]}, weights="n").notes[0]
    assert not ct.table({"a": list("xyz"), "n": [1.145, 2, 1.32]}, weights="n").notes
