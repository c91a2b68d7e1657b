"""Draw docs/gallery.md, its pictures and the README's.

python -m scripts.gallery
"""

import re
from pathlib import Path

from tests.browser.lab import jupyterlab

DOCS = Path(__file__).parents[1] / "docs"

SETUP = """\
import statsmodels.formula.api as smf
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import crosstile as ct

titanic, berkeley = ct.datasets.titanic(), ct.datasets.ucb_admissions()
colours = ct.datasets.hair_eye().margin("Hair", "Eye")
may = ct.datasets.federalist()
credit = ct.datasets.german_credit()
credit["predicted"] = (credit.dur > 24).map({True: "bad", False: "good"})
pima = ct.datasets.pima()
X, y = pima[["glu", "bmi", "ped", "age"]], pima["type"]
forest = RandomForestClassifier(60, min_samples_leaf=5, random_state=0).fit(X, y)
prostate = smf.ols("lpsa ~ lcavol + lweight + age + svi", ct.datasets.prostate()).fit()"""

GALLERY = {
    "Tables": {
        "Mosaic": 'ct.mosaic(titanic, model="[Class Sex Age][Survived]")',
        "Mosaics in panels": 'ct.mosaic(berkeley, by="Dept")',
        "Tile plot": 'ct.tile(colours, shading="continuous")',
        "Rootogram of a table": "ct.rootogram(colours)",
        "Sieve diagram": "ct.sieve(colours)",
        "Association plot": "ct.association_plot(colours)",
        "Doubledecker plot": 'ct.doubledecker(berkeley.pivot("Dept", "Gender"))',
        "Spine plot": 'ct.spine(ct.table(credit, "dur", "rating", bins={"dur": 6}))',
        "Grouped bars": 'ct.bars(titanic.margin("Class", "Survived"))',
        "Mosaic matrix": "ct.mosaic_matrix(titanic)",
        "Association graph": 'ct.association_graph(ct.loglinear(berkeley, "conditional"))',
        "All pairs, ranked": "ct.associations(credit).plot()",
    },
    "Odds and agreement": {
        "Fourfold display": 'ct.fourfold(berkeley, by="Dept")',
        "Log odds ratios": "ct.odds_ratios(ct.datasets.coal_miners()).plot()",
        "Agreement plot": 'ct.agreement(ct.datasets.ms_patients(), by="Patients").plot()',
    },
    "Counts": {
        "Hanging rootogram": 'ct.rootogram(may, "poisson")',
        "Ord plot": "ct.ord_plot(may)",
        "Distribution plot": 'ct.distribution_plot(may, "nbinom")',
        "A family over its parameters": 'ct.family_plot("poisson", rate=[1, 4, 10])',
    },
    "Correspondence analysis": {
        "Map": "ct.ca(colours).plot(rays=True)",
        "Multiple correspondence": "ct.mca(titanic).plot()",
        "Scree plot": "ct.mca(titanic).scree()",
    },
    "Classifiers": {
        "Confusion matrix": 'ct.confusion("rating", "predicted", data=credit, positive="bad").plot()',
        "Roses by stratum": 'ct.rose(ct.table(credit, "rating", "predicted", "chk"), by="chk")',
        "Rates by stratum": 'ct.confusion("rating", "predicted", data=credit, by="chk", positive="bad")'
        ".plot()",
        "Where it fails": 'ct.error_slices("rating", "predicted", data=credit).plot()',
        "ROC curve": 'ct.roc("type", "glu", data=pima, positive="Yes").plot()',
        "Scores by class": 'ct.roc("type", "glu", data=pima, positive="Yes").plot("density")',
    },
    "Models": {
        "Validation": 'ct.evaluate({"forest": forest, "logistic": LogisticRegression()}, X, y).plot()',
        "Tuning": 'ct.tuning(GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": range(1, 9)})'
        ".fit(X, y)).plot()",
        "Importance": "ct.importance(forest, X, y).plot()",
        "Minimal depth": "ct.minimal_depth(forest).plot()",
        "Partial dependence": 'ct.partial_dependence(forest, X, "glu", "bmi").plot()',
        "Explanations": 'ct.explain(forest, X, X[:4]).plot("bars")',
        "Discriminant": 'ct.discriminant(pima, "type", ["glu", "bmi"], kind="quadratic").plot()',
        "Decision regions": 'ct.decision_regions(forest, pima, "type", features=["glu", "bmi"])',
        "Coefficients": "ct.regression(prostate).plot()",
        "Diagnostics": 'ct.regression(prostate).plot("diagnostics")',
    },
    "First looks": {
        "Boxes on points": 'ct.box_plot(pima, ["glu", "bmi"], by="type")',
        "Features by class": 'ct.features_plot(pima, by="type")',
        "Pairs plot": 'ct.pairs_plot(pima, ["glu", "bmi", "age"], by="type")',
        "Correlations": "ct.correlations(pima).plot()",
    },
}


def figures():
    """Each entry's section, title, code and figure."""
    names = {}
    exec(SETUP, names)
    for section, entries in GALLERY.items():
        for title, code in entries.items():
            yield section, title, code, eval(code, names)


def main():
    page = [f"# Gallery\n\n`python -m scripts.gallery` draws this page.\n\n```python\n{SETUP}\n```"]
    (DOCS / "gallery").mkdir(exist_ok=True)
    for section, title, code, figure in figures():
        file = f"gallery/{re.sub(r'[^a-z]+', '-', title.lower())}.svg"
        (DOCS / file).write_text(figure.to_svg("auto"), "utf-8")
        page += [f"## {section}"] * (f"## {section}" not in page)
        page += [f"### {title}", f"```python\n{code}\n```", f"![{figure.description}]({file})"]
    (DOCS / "gallery.md").write_text("\n\n".join(page) + "\n", "utf-8")
    with jupyterlab() as lab:
        code = 'import crosstile as ct\nct.datasets.titanic().explore(model="joint", by="Class")'
        notebook = lab.notebook(code, width=1420, reduced_motion="reduce", device_scale_factor=1.25)
        notebook.explorer().screenshot(path=DOCS / "gallery" / "explorer.png")


if __name__ == "__main__":
    main()
