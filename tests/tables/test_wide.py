from io import StringIO

import pandas as pd
import pytest

import crosstile as ct

TITANIC = ct.datasets.titanic()
CASES = TITANIC.to_cases().astype(str)
FREQUENCIES = CASES.value_counts().reset_index()
SHEET = "Hair,Brown,Blue\nRed,26,17\nBlack,68,20\n"


def read(text, **options):
    return pd.read_csv(StringIO(text), **options)


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("cases", [CASES, TITANIC.to_cases()], ids=["text", "categorical"])
@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (["Class"], ["Sex"]),
        (["Class", "Age"], ["Sex"]),
        (["Age"], ["Sex", "Class"]),
        (["Class", "Sex"], ["Age", "Survived"]),
    ],
)
def test_crosstab(cases, rows, columns, margins):
    wide = pd.crosstab([cases[name] for name in rows], [cases[name] for name in columns], margins=margins)
    t = ct.table(wide)
    assert t == ct.table(cases, *rows, *columns)
    assert (t.missing, bool(t.notes)) == (0, margins)
    assert ct.table(wide.reset_index()) == t
    assert ct.table(wide, columns[0]) == t.margin(columns[0])


@pytest.mark.parametrize(
    "counts",
    [
        FREQUENCIES.pivot_table("count", "Class", "Age", "sum"),
        FREQUENCIES.pivot_table(["count"], "Class", "Age", "sum", margins=True, margins_name="Total"),
        CASES.groupby(["Class", "Age"]).size(),
        CASES.value_counts(["Class", "Age"]),
        pd.crosstab(CASES.Class, CASES.Age, margins=True).stack(),
    ],
)
def test_what_pandas_makes_of_counts(counts):
    assert ct.table(counts) == ct.table(CASES, "Class", "Age")


def test_series():
    assert ct.table(CASES.Class.value_counts()) == ct.table(CASES.Class)
    assert ct.table(pd.Series([3, 1, 3]).value_counts()).counts.tolist() == [1, 2]
    assert ct.table(pd.Series({"low": 3, "high": 4})).levels == {"value": ["low", "high"]}
    assert ct.table(pd.Series([3, 1, 3], index=[9, 2, 5])).total == 3
    sums = FREQUENCIES.groupby("Sex")["count"].sum().rename("people")
    with pytest.raises(ValueError, match="wide=True"):
        ct.table(sums)
    assert (ct.table(sums, wide=True).total, ct.table(sums, wide=False).total) == (2201, 2)
    assert ct.table(sums.to_frame(), weights="people") == ct.table(CASES, "Sex")


def test_flat_form_reads_back():
    assert ct.table(TITANIC.flat()) == TITANIC


def test_a_sheet_that_could_be_cases_stops(make_eager):
    sheet = make_eager(read(SHEET).to_dict("list"))
    with pytest.raises(ValueError, match=r"wide=True.*wide=False"):
        ct.table(sheet)
    t = ct.table(sheet, wide="Eye")
    assert t == ct.Table([[26, 17], [68, 20]], {"Hair": ["Red", "Black"], "Eye": ["Brown", "Blue"]})
    assert ct.table(sheet, wide=False).total == 2


@pytest.mark.parametrize(
    "sheet",
    [
        read(SHEET, index_col=0),
        read(SHEET.removeprefix("Hair")),
        read(SHEET + "Total,94,37\n"),
        read("Hair,Brown,Blue,TOTAL,\nRed,26,17,43,\n,,,,\nBlack,68,20,88,\n"),
    ],
)
def test_a_sheet_that_shows_what_it_is(sheet):
    assert ct.table(sheet, missing="level").counts.tolist() == [[26, 17], [68, 20]]


def test_a_header_that_repeats_the_row_labels_gives_the_same_levels():
    t = ct.table(read("first,1,2\n1,5,1\n2,0,7\n"), wide="second")
    assert t.levels == {"first": [1, 2], "second": [1, 2]}


def test_cases_under_an_index_of_names_are_not_taken_for_counts():
    df = pd.DataFrame({"cyl": [4, 6] * 4, "am": [0, 0, 1, 1] * 2}, index=list("abcdefgh"))
    with pytest.raises(ValueError, match="wide=False"):
        ct.table(df)
    assert ct.table(df, "cyl", "am").total == ct.table(df.reset_index(drop=True)).total == 8


def test_text_among_the_counts_is_named():
    with pytest.raises(ValueError, match=r"'Brown' must hold numbers, but holds '1,200'"):
        ct.table(read('Hair,Brown,Blue\nRed,26,17\nBlack,"1,200",20\n'), wide=True)


BODY = "a,b,n\np,x,1\np,y,2\nq,x,3\nq,y,5\n"


@pytest.mark.parametrize(
    "totals",
    [
        "Total,,11",
        "Total,Total,11",
        "p,All,3\nq,All,8\nAll,All,11",
        "p,Subtotal,3\nq,Subtotal,8\nGrand Total,,11",
    ],
)
def test_totals_in_frequency_form(totals):
    df = read(BODY + totals)
    t = ct.table(df, weights="n")
    assert (t.counts.tolist(), t.missing) == ([[1, 2], [3, 5]], 0)
    assert "sum of the other levels" in t.notes[0]
    for name in "ab":
        margin = ct.table(df, name, weights="n", missing="level")
        assert margin == t.margin(name)
        assert margin.rows(df, [{}]).n.sum() == 11


def test_a_real_level_called_all_stays():
    t = ct.table(read(BODY + "All,x,4\nAll,y,1\nTotal,x,8\nTotal,y,8"), weights="n")
    assert (t.levels["a"], t.total) == (["All", "p", "q"], 16)
    assert ct.table(["All", "Some"]).total == 2


def test_a_total_that_does_not_add_up_is_pointed_out():
    t = ct.table(read(BODY + "Total,x,4\nTotal,y,1"), weights="n")
    assert t.total == 16
    assert "is not the sum" in t.notes[0]


def test_a_header_of_whole_numbers_gives_ordered_numbers():
    t = ct.table(read("first,1,2,10\n1,5,2,0\n2,1,6,3\n"), wide="second")
    assert t.levels == {"first": [1, 2], "second": [1, 2, 10]}
    assert "second" in t.ordered
    assert ct.kappa(t).observed == pytest.approx(11 / 17)
    assert ct.table(read("g,01,02\nx,1,2\n"), wide="code").levels["code"] == ["01", "02"]


def test_a_second_column_of_numeric_labels_is_not_added_up_as_counts():
    sheet = read("sex,year,a,b\nm,2020,1,2\nf,2020,3,4\nm,2021,1,2\nf,2021,3,4\n")
    with pytest.raises(ValueError, match=r"set_index\(\['sex', 'year'\]\)"):
        ct.table(sheet, wide=True)
    assert ct.table(sheet.set_index(["sex", "year"]), wide=True).total == 20
    assert ct.table(sheet.drop(columns="year").set_index(["sex"]), wide=True).total == 20


def test_totals_with_a_colon_or_n_are_not_counted_twice():
    assert ct.table(read("g,a,b,Total (N)\nx,1,2,3\ny,3,4,7\nTotal:,4,6,10\n")).total == 10


def test_points_that_may_separate_thousands_are_pointed_out():
    text = "g;a;b\nx;1.068;20\ny;7;84\n"
    assert "such as 1.068" in ct.table(read(text, sep=";"), wide=True).notes[0]
    assert not ct.table(read(text, sep=";", thousands=".", decimal=","), wide=True).notes
    assert not ct.table(read("g,a,b\nx,1.5,20\ny,7,84\n"), wide=True).notes


def test_a_sheet_without_numbers_is_refused():
    with pytest.raises(ValueError, match="no numbers"):
        ct.table(read("g,a\nx,\ny,\n"), wide=True)


def test_an_index_of_numbers_does_not_cost_the_first_column_of_counts():
    ratings = read(",1,2,3\n1,50,19,26\n2,16,40,34\n3,12,35,65\n", index_col=0)
    with pytest.raises(ValueError, match="wide=True"):
        ct.table(ratings)
    t = ct.table(ratings, wide=True)
    assert (t.levels, t.total) == ({"row": [1, 2, 3], "column": [1, 2, 3]}, 297)

    years = read(",a,b\n2020,5,6\n2021,7,8\n", index_col=0)
    with pytest.raises(ValueError, match=r"rename_axis\('row'\)"):
        ct.table(years, wide=True)
    assert ct.table(years.rename_axis("row"), wide=True).total == 26


def test_the_gaps_in_a_file_are_stated_but_not_those_of_a_pivot():
    assert ct.table(read("g,a,b\nx,n/a,2\ny,3,4\n"), wide=True).notes == ("Taken as zero: 1 empty cell.",)
    assert not ct.table(CASES.groupby(["Class", "Age"]).size().unstack()).notes


def test_labelled_counts_are_not_put_under_other_levels():
    counts = pd.crosstab(CASES.Sex, CASES.Survived)
    for levels in (
        {"Sex": ["Male", "Female"], "Survived": ["No", "Yes"]},
        {"Survived": ["No", "Yes"], "Sex": ["Female", "Male"]},
    ):
        with pytest.raises(ValueError, match="keep each count with its label"):
            ct.Table(counts, levels)
    renamed = ct.Table(counts, {"Sex": ["F", "M"], "Lived": ["No", "Yes"]})
    assert int(renamed.select(Sex="F", Lived="No")) == 126


def test_totals_are_found_among_the_gaps_of_merged_cells():
    sheet = read("sex,smoke,a,b,Total\nf,no,1,2,3\n,yes,3,4,7\nm,no,5,6,11\nTotal,,9,12,21\n")
    t = ct.table(sheet, wide=True)
    assert (t.total, t.missing, t.levels["column"]) == (14, 7, ["a", "b"])


def test_named_subtotals_are_pointed_out():
    sheet = read("area,sex,n\nNorth,f,1\nNorth,m,2\nNorth Total,,3\n")
    assert "subtotals are counted as levels: 'North Total'" in ct.table(sheet, "area", weights="n").notes[0]


@pytest.mark.parametrize("call", [ct.table, ct.goodfit])
def test_a_filtered_column_called_count_is_not_taken_for_frequencies(call):
    insects = pd.DataFrame({"spray": list("AABAB"), "count": [10, 7, 3, 20, 1]})
    with pytest.raises(ValueError, match="could hold counts"):
        call(insects[insects.spray == "A"]["count"])


def test_the_value_counts_of_unnamed_numbers_are_frequencies():
    assert ct.table(pd.Series([5, 2, 5, 9, 5, 2]).value_counts()).counts.tolist() == [2, 3, 1]
