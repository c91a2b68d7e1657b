"""The names of a classifier's figures, and the cells that each is made of."""

from typing import NamedTuple

from crosstile.checks import unknown

CELLS = ("tp", "fn", "fp", "tn")


class Rate(NamedTuple):
    """The share of the `among` cells that are `hits`, for one class against the rest."""

    hits: tuple[str, ...]
    among: tuple[str, ...]


_ACTUAL, _NOT_ACTUAL, _CALLED, _NOT_CALLED = ("tp", "fn"), ("fp", "tn"), ("tp", "fp"), ("fn", "tn")

RATES = {
    "sensitivity": Rate(("tp",), _ACTUAL),
    "specificity": Rate(("tn",), _NOT_ACTUAL),
    "ppv": Rate(("tp",), _CALLED),
    "npv": Rate(("tn",), _NOT_CALLED),
    "fnr": Rate(("fn",), _ACTUAL),
    "fpr": Rate(("fp",), _NOT_ACTUAL),
    "fdr": Rate(("fp",), _CALLED),
    "false_omission_rate": Rate(("fn",), _NOT_CALLED),
    "prevalence": Rate(_ACTUAL, CELLS),
    "detection_rate": Rate(("tp",), CELLS),
    "detection_prevalence": Rate(_CALLED, CELLS),
}

OVERALL = {
    "accuracy": "Accuracy",
    "error_rate": "Error rate",
    "no_information_rate": "No-information rate",
    "balanced_accuracy": "Balanced accuracy",
    "kappa": "Kappa",
    "mcc": "Matthews correlation",
    "expected_cost": "Expected cost",
}
"""Figures of the whole matrix, with their titles."""

OF_A_CLASS = {
    "sensitivity": "Sensitivity (recall)",
    "specificity": "Specificity",
    "ppv": "PPV (precision)",
    "npv": "NPV",
    "f1": "F1",
    "fnr": "False negative rate",
    "fpr": "False positive rate",
    "fdr": "False discovery rate",
    "false_omission_rate": "False omission rate",
    "prevalence": "Prevalence",
    "detection_rate": "Detection rate",
    "detection_prevalence": "Detection prevalence",
    "lift": "Lift",
    "odds_ratio": "Odds ratio",
    "log_odds_ratio": "Log odds ratio",
}
"""Figures of one class against the rest, with their titles."""

TITLES = OVERALL | OF_A_CLASS

AVERAGES = ("macro", "weighted", "micro")
AVERAGED = ("sensitivity", "specificity", "ppv", "npv", "f1")

SYNONYMS = {
    "recall": "sensitivity",
    "tpr": "sensitivity",
    "true_positive_rate": "sensitivity",
    "hit_rate": "sensitivity",
    "tnr": "specificity",
    "true_negative_rate": "specificity",
    "precision": "ppv",
    "positive_predictive_value": "ppv",
    "negative_predictive_value": "npv",
    "false_negative_rate": "fnr",
    "miss_rate": "fnr",
    "false_positive_rate": "fpr",
    "fall_out": "fpr",
    "false_discovery_rate": "fdr",
    "for": "false_omission_rate",
    "f1_score": "f1",
    "error": "error_rate",
    "misclassification_rate": "error_rate",
    "nir": "no_information_rate",
    "phi": "mcc",
    "matthews_correlation": "mcc",
    "cost": "expected_cost",
    "selection_rate": "detection_prevalence",
    "diagnostic_odds_ratio": "odds_ratio",
}


def standard_name(name: str) -> str:
    """The library's name for a figure, whichever synonym, case and spacing it is given in."""
    plain = str(name).strip().casefold().replace(" ", "_").replace("-", "_")
    return SYNONYMS.get(plain, plain)


def figure_name(name: str) -> str:
    """As `standard_name`, but it must be a figure.

    >>> figure_name("Recall"), figure_name("false positive rate")
    ('sensitivity', 'fpr')
    """
    if standard_name(name) not in TITLES:
        raise unknown("figure", name, [*TITLES, "recall", "precision"])
    return standard_name(name)


def cells_of(name: str) -> tuple[str, ...]:
    """Which of CELLS a figure of one class is made of."""
    return RATES[name].among if name in RATES else CELLS[:3] if name == "f1" else CELLS
