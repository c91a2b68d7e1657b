import pytest

import crosstile as ct
from tests.measured import SEPALS, clouds, iris, two_irises
from tests.widgets.page import move, panels, shown_text


def test_the_prior_moves_the_boundary_and_the_matrix():
    w = ct.discriminant(two_irises(), "species", SEPALS).explore()
    before = panels(w)
    move(w, "Prior", 0.8)
    assert w.priors == {"versicolor": 0.8, "virginica": 0.2}
    assert all(html != before[name] for name, html in panels(w).items())
    move(w, "Kind", 1)
    assert w.result.posterior.iloc[0, 0] == pytest.approx(0.4499208)


def test_other_classes_keep_their_proportions_and_the_code_reproduces_them():
    result = ct.discriminant(iris(), "species", priors={"setosa": 0.1, "versicolor": 0.3})
    w = result.explore()
    move(w, "Prior of", 2)
    assert w.prior == pytest.approx(0.6)
    move(w, "Prior", 0.2)
    assert w.priors == pytest.approx({"setosa": 0.2, "versicolor": 0.6, "virginica": 0.2})
    assert panels(eval(w.code, {"result": result})) == panels(w)


def test_a_selected_cell_gives_its_rows():
    data = two_irises()
    w = ct.discriminant(data, "species", SEPALS).explore(prior=0.8)
    w.selection = [{"species": "virginica", "predicted": "versicolor"}]
    rows = w.rows(data)
    assert len(rows) == w.result.confusion.table.counts[1, 0] and set(rows["species"]) == {"virginica"}


def test_what_cannot_be_fitted_changes_nothing():
    w = ct.discriminant(iris().iloc[:103], "species").explore()
    move(w, "Kind", 1)
    assert w.kind == "linear" and "singular" in w._frame["complaint"]
    with pytest.raises(ValueError, match="probability"):
        w.prior = 2


def test_hiding_covers_the_result_and_handouts_have_no_cases():
    w = ct.discriminant(two_irises(), "species", SEPALS).explore()
    picture = w._shown.without_rows().panels[0].content.picture
    assert not any(mark.link for mark in picture.marks)
    w.hidden = True
    assert "misclassifies" not in shown_text(w)


def test_the_matrices_stay_when_there_are_too_many_classes_to_draw():
    text = shown_text(ct.discriminant(clouds(200, 2, 20), "group").explore())
    assert "at most 18" in text and "Leave-one-out" in text
