"""One of each explorer, as source, with a slider of its that has room to move."""

IMPORTS = "import crosstile as ct, statsmodels.formula.api as smf"

_PIMA = "data=ct.datasets.pima(), positive='Yes'"
_CREDIT = "ct.datasets.german_credit().assign(guess=lambda d: d.dur.gt(24).map({True: 'bad', False: 'good'}))"

EXPLORERS = {
    "ct.datasets.ucb_admissions().explore(displays=['mosaic', 'graph', 'table'], editing=True)": "Stratum",
    "ct.odds_ratios(ct.datasets.ucb_admissions()).explore()": "Stratum",
    "ct.agreement(ct.datasets.ms_patients(), by='Patients').explore()": "Stratum",
    "ct.goodfit(ct.datasets.federalist()).explore()": "Shading",
    "ct.ca(ct.datasets.hair_eye(), rows=['Hair'], columns=['Eye']).explore()": "Axes",
    "ct.mca(ct.datasets.titanic()).explore()": "Axes",
    f"ct.roc('type', 'glu', {_PIMA}).explore(features=['age', 'bmi'])": "Threshold",
    f"ct.confusion('rating', 'guess', data={_CREDIT}, by='chk', positive='bad').explore()": "Stratum",
    "ct.discriminant(ct.datasets.pima(), 'type', ['glu', 'bmi']).explore()": "Prior",
    "ct.regression(smf.ols('lpsa ~ lcavol', ct.datasets.prostate()).fit()).explore()": "Confidence",
}
