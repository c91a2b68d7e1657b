"""Leave-one-out against refitting, first looks at many rows, and the Prior slider."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import crosstile as ct
from benchmarks.harness import Row, timed
from benchmarks.sliders import bench
from tests.measured import clouds

EXPLORE = "from tests.measured import clouds\nct.discriminant(clouds{}, 'group').explore()"


def leave_one_out():
    data = clouds(1000, 5, 3)
    x, y = data.drop(columns="group").to_numpy(), data["group"].factorize()[0]
    for kind, peer in [("linear", LinearDiscriminantAnalysis), ("quadratic", QuadraticDiscriminantAnalysis)]:
        ours = timed(lambda kind=kind: ct.discriminant(data, "group", kind=kind).loo_error)
        theirs = timed(lambda peer=peer: cross_val_predict(peer(), x, y, cv=LeaveOneOut()))
        yield Row(f"Leave-one-out, {kind}, 1,000 rows", ours, "refitting in scikit-learn", theirs, faster=20)


def first_looks():
    many, few = clouds(50_000, 6, 3), clouds(5000, 6, 3)
    for name, draw in [
        ("Pairs plot", lambda data: ct.pairs_plot(data, by="group")),
        ("Features by class", lambda data: ct.features_plot(data, by="group")),
        ("Correlation map", lambda data: ct.correlations(data).plot()),
    ]:
        ours, less = (timed(lambda data=data, draw=draw: draw(data).to_svg()) for data in (many, few))
        yield Row(f"{name}, 50,000 × 6", ours, "a tenth of the rows", less, within=10)


def run():
    yield from leave_one_out()
    yield from first_looks()
    with bench() as sliders:
        for job, shape in [("100 × 2", (100, 2, 2)), ("50,000 × 8", (50_000, 8, 3))]:
            yield from sliders.rows(f"Discriminant, {job}", EXPLORE.format(shape), ["Prior"], 2)
