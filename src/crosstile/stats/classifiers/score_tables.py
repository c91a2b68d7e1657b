"""What a score does at every cut, as frames: the curve, gain and lift, and calibration."""

import numpy as np
import pandas as pd

from crosstile import phrasing
from crosstile.arrays import Array, ratio
from crosstile.checks import checked_whole
from crosstile.stats.classifiers.roc_arithmetic import SortedScores
from crosstile.stats.estimates import proportion_interval
from crosstile.tables.binning import Bins, choose_edges, cut, read_bins


def curve_columns(sorted_scores: SortedScores, cuts: Array | None = None) -> dict[str, Array]:
    """Counts and rates at `cuts`, or at all. `share` is the part of all cases that is called positive."""
    cuts = sorted_scores.cuts() if cuts is None else cuts
    negatives, positives = sorted_scores.negatives, sorted_scores.positives
    tp, fp = positives.at_least(cuts), negatives.at_least(cuts)
    tpr, share = ratio(tp, positives.total), ratio(tp + fp, sorted_scores.total)
    return {
        "threshold": cuts,
        "tp": tp,
        "fp": fp,
        "fn": positives.total - tp,
        "tn": negatives.total - fp,
        "tpr": tpr,
        "fpr": ratio(fp, negatives.total),
        "precision": ratio(tp, tp + fp),
        "share": share,
        "lift": ratio(tpr, share),
    }


def gains_frame(sorted_scores: SortedScores, groups: int) -> pd.DataFrame:
    """A row for each of `groups` equal parts of the cases, from the highest scores down."""
    checked_whole("groups", groups, most=10_000)
    curve, share = curve_columns(sorted_scores), np.arange(1, groups + 1) / groups
    # Tied cases have no order, so their positives are spread evenly.
    gain = np.interp(share, curve["share"], curve["tpr"])
    columns = {
        "cases": share * sorted_scores.total,
        "positives": gain * sorted_scores.positives.total,
        "gain": gain,
        "lift": gain / share,
        "group_lift": np.diff(gain, prepend=0) * groups,
    }
    return pd.DataFrame(columns, pd.Index(share, name="share"))


def are_probabilities(sorted_scores: SortedScores) -> bool:
    samples = (sorted_scores.negatives, sorted_scores.positives)
    return all(sample.values[0] >= 0 and sample.values[-1] <= 1 for sample in samples if sample.total)


def _pooled(sorted_scores: SortedScores) -> tuple[Array, Array, Array]:
    """Every score, whether it is a positive's, and its weight."""
    samples = (sorted_scores.negatives, sorted_scores.positives)
    scores = np.concatenate([sample.values for sample in samples])
    if not are_probabilities(sorted_scores):
        low, high = (phrasing.significant(float(end)) for end in (scores.min(), scores.max()))
        raise ValueError(
            f"Calibration needs probabilities, but the scores run from {low} to {high}. "
            "Use the model's predict_proba, or scipy.special.expit for log odds."
        )
    weights = np.concatenate([sample.weights for sample in samples])
    return scores, np.arange(len(scores)) >= len(sorted_scores.negatives.values), weights


def brier_score(sorted_scores: SortedScores) -> float:
    scores, outcomes, weights = _pooled(sorted_scores)
    return float(np.average((scores.astype(float) - outcomes) ** 2, weights=weights))


def calibration_frame(sorted_scores: SortedScores, bins: Bins, confidence: float) -> pd.DataFrame:
    """For each bin of scores that has cases: the mean score, and the share of positives with its interval."""
    scores, outcomes, weights = _pooled(sorted_scores)
    counted_once = sorted_scores.positives.running is None
    edges = choose_edges("score", read_bins("score", bins), scores, None if counted_once else weights)
    codes, variable = cut("score", scores, edges)
    n, hits, sums = (np.bincount(codes, weights * part, len(variable)) for part in (1, outcomes, scores))
    low, high = proportion_interval(hits, n, confidence)
    columns = {"n": n, "predicted": ratio(sums, n), "observed": ratio(hits, n), "low": low, "high": high}
    return pd.DataFrame(columns, pd.Index(variable.labels, name="score")).loc[n > 0]
