"""A classifier's figures and their intervals, worked out on demand for any stack of confusion matrices."""

from functools import cached_property

import numpy as np
from scipy import special

from crosstile.arrays import Array, ratio
from crosstile.stats.classifiers.rates import CELLS, OVERALL, RATES
from crosstile.stats.estimates import normal_quantile, proportion_interval, ratio_interval
from crosstile.stats.inference.odds import LogOdds, log_odds_of
from crosstile.stats.raters.kappa import kappa_interval, kappa_of

Bounds = tuple[Array, Array]

AT_PREVALENCE = ("ppv", "npv", "fdr", "false_omission_rate", "prevalence", "lift")
"""The figures of a class that a given prevalence changes."""

_WITHOUT_INTERVAL = ("no_information_rate", "mcc", "expected_cost", "lift")


def has_interval(name: str) -> bool:
    return name not in _WITHOUT_INTERVAL


class Figures:
    """Figures for counts of shape (..., k, k), with the actual class in rows. NaN is undefined.

    `prevalence` has a share for each class, NaN where the observed one holds. `costs` is k × k.

    >>> Figures(np.array([[185, 28], [42, 34]]), positive=1).value("fnr").round(4).item()
    0.5526
    """

    def __init__(
        self,
        counts: Array,
        positive: int | None = None,
        prevalence: Array | None = None,
        costs: Array | None = None,
        confidence: float = 0.95,
    ) -> None:
        self.counts = np.asarray(counts, dtype=float)
        self.positive, self.prevalence, self.costs, self.confidence = positive, prevalence, costs, confidence
        self.actual, self.called = self.counts.sum(-1), self.counts.sum(-2)
        self.n, self.hits = self.actual.sum(-1), self.counts.diagonal(0, -2, -1)
        self._values: dict[str, Array] = {}
        self._bounds: dict[str, Bounds] = {}

    def value(self, name: str) -> Array:
        """A figure of the whole matrix, or of the positive class."""
        if name in OVERALL:
            return np.asarray(getattr(self, f"_{name}"))
        return self.of_classes(name)[..., self.positive]

    def bounds(self, name: str) -> Bounds:
        """The interval of `value(name)`; NaN where there is none."""
        if name not in OVERALL:
            low, high = self.bounds_of_classes(name)
            return low[..., self.positive], high[..., self.positive]
        if name in ("accuracy", "error_rate"):
            return proportion_interval(*self.share(name), self.confidence)
        if name == "kappa":
            return kappa_interval(*self._kappa_and_se, self.confidence)
        if name == "balanced_accuracy":
            return self._mean_bounds(self.of_classes("sensitivity"), self.bounds_of_classes("sensitivity"))
        return np.full_like(self.n, np.nan), np.full_like(self.n, np.nan)

    def share(self, name: str) -> tuple[Array, Array]:
        """The numerator and the denominator of a rate, as observed."""
        if name in OVERALL:
            return (self._right if name == "accuracy" else self._wrong), self._right + self._wrong
        hits, among = self._share_of_classes(name)
        return hits[..., self.positive], among[..., self.positive]

    @cached_property
    def cells(self) -> dict[str, Array]:
        """TP, FN, FP and TN of each class against the rest, along the last axis."""
        fn, fp = self._missed, self.counts.sum(-2, where=self._off_diagonal)
        # With fractional weights, subtraction leaves rounding error where there should be no cases.
        filled = self.counts > 0
        others = filled.sum((-2, -1))[..., None] - filled.sum(-1) - filled.sum(-2) + (self.hits > 0)
        tn = np.maximum(self.n[..., None] - self.actual - fp, 0) * (others > 0)
        return dict(zip(CELLS, (self.hits, fn, fp, tn), strict=True))

    def of_classes(self, name: str) -> Array:
        """A figure of each class against the rest, along the last axis."""
        if name not in self._values:
            self._values[name] = self._class_values(name)
        return self._values[name]

    def _class_values(self, name: str) -> Array:
        if name in CELLS:
            return np.asarray(self.cells[name])
        if name in RATES:
            observed = ratio(*self._share_of_classes(name))
            if self.prevalence is None or name not in AT_PREVALENCE:
                return observed
            return np.where(np.isnan(self.prevalence), observed, self._at_prevalence(name, self.prevalence))
        if name == "f1":
            # Like the precision and recall that it is the mean of, it needs cases of both kinds.
            return ratio(2 * self.hits, (self.actual + self.called) * (self.actual * self.called > 0))
        if name == "lift":
            return ratio(self.of_classes("ppv"), self.of_classes("prevalence"))
        if name == "balanced_accuracy":
            return np.asarray((self.of_classes("sensitivity") + self.of_classes("specificity")) / 2)
        log = np.where(self.log_odds.informative, self.log_odds.log, np.nan)
        return np.asarray(np.exp(log) if name == "odds_ratio" else log)

    def bounds_of_classes(self, name: str) -> Bounds:
        if name not in self._bounds:
            self._bounds[name] = self._class_bounds(name)
        return self._bounds[name]

    def average(self, name: str, kind: str) -> Array:
        """The mean over the classes that have the figure: "macro", or "weighted" by their cases.

        "micro" is the figure of the summed cells.
        """
        if kind == "micro":
            hits, among = (self.hits, self.actual) if name == "f1" else self._share_of_classes(name)
            return ratio(hits.sum(-1), among.sum(-1))
        # Leaving out the F1 of a class that is never found would flatter the model.
        values = np.nan_to_num(self.of_classes(name)) if name == "f1" else self.of_classes(name)
        weights = ~np.isnan(values) * (self.actual if kind == "weighted" else self.actual + self.called > 0)
        return ratio(np.nansum(values * weights, -1), weights.sum(-1))

    @cached_property
    def layers(self) -> Array:
        """[[TP, FN], [FP, TN]] for each class: (..., k, 2, 2)."""
        return np.stack(list(self.cells.values()), -1).reshape(*self.hits.shape, 2, 2)

    @cached_property
    def log_odds(self) -> LogOdds:
        return log_odds_of(self.layers)

    @cached_property
    def nir_pvalue(self) -> Array:
        """The binomial chance of so many right, or more, at the no-information rate."""
        tail = special.betainc(np.maximum(self._right, 1), self._wrong + 1, self._no_information_rate)
        whole = (self.counts == np.rint(self.counts)).all((-2, -1)) & (self.n > 0)
        return np.where(whole, np.where(self._right > 0, tail, 1), np.nan)

    def _share_of_classes(self, name: str) -> tuple[Array, Array]:
        hits, among = (np.asarray(sum(self.cells[cell] for cell in cells)) for cells in RATES[name])
        return hits, among

    def _at_prevalence(self, name: str, prevalence: Array) -> Array:
        """Bayes' rule: the rate in a population where the classes have these shares."""
        if name == "prevalence":
            return prevalence
        of = self.of_classes
        shares = {"tp": of("sensitivity") * prevalence, "fn": of("fnr") * prevalence}
        shares |= {"fp": of("fpr") * (1 - prevalence), "tn": of("specificity") * (1 - prevalence)}
        return ratio(*(sum(shares[cell] for cell in cells) for cells in RATES[name]))

    def _class_bounds(self, name: str) -> Bounds:
        if name in RATES:
            exact = proportion_interval(*self._share_of_classes(name), self.confidence)
            if self.prevalence is None or name not in AT_PREVALENCE:
                return exact
            low, high = np.where(np.isnan(self.prevalence), exact, self._logit_bounds(name, self.prevalence))
            return low, high
        if name == "f1":  # F1 rises with TP / (TP + FN + FP), which is a binomial share.
            trials = np.where(np.isnan(self.of_classes(name)), 0, self.actual + self.cells["fp"])
            low, high = proportion_interval(self.hits, trials, self.confidence)
            return 2 * low / (1 + low), 2 * high / (1 + high)
        if name == "odds_ratio":
            return ratio_interval(self.of_classes(name), self.log_odds.se, self.confidence)
        if name == "log_odds_ratio":
            reach = normal_quantile(self.confidence) * self.log_odds.se
            return self.of_classes(name) - reach, self.of_classes(name) + reach
        return np.full_like(self.hits, np.nan), np.full_like(self.hits, np.nan)

    def _logit_bounds(self, name: str, prevalence: Array) -> Bounds:
        """A predictive value's interval at a known prevalence, by the delta method on its logit."""
        if name == "prevalence":
            return np.full_like(self.hits, np.nan), np.full_like(self.hits, np.nan)
        filled = self.layers + 0.5 * ~self.layers.all((-2, -1), keepdims=True)
        column, rows = filled[..., int(name in ("npv", "false_omission_rate"))], filled.sum(-1)
        logit = special.logit(prevalence) + np.log(column / rows) @ np.array([1, -1])
        logit = logit if name in ("ppv", "false_omission_rate") else -logit
        reach = normal_quantile(self.confidence) * np.sqrt((1 / column - 1 / rows).sum(-1))
        value = self.of_classes(name)
        return np.minimum(special.expit(logit - reach), value), np.maximum(
            special.expit(logit + reach), value
        )

    def _mean_bounds(self, rates: Array, bounds: Bounds) -> Bounds:
        """The interval of a mean of independent rates: their own reaches, squared and added."""
        present = np.count_nonzero(self.actual, axis=-1)
        below, above = (ratio(np.sqrt(np.nansum((bound - rates) ** 2, -1)), present) for bound in bounds)
        return self._balanced_accuracy - below, self._balanced_accuracy + above

    @cached_property
    def _kappa_and_se(self) -> tuple[Array, Array]:
        return kappa_of(self.counts)

    _off_diagonal = cached_property(lambda self: ~np.eye(self.counts.shape[-1], dtype=bool))
    _missed = cached_property(lambda self: self.counts.sum(-1, where=self._off_diagonal))
    _right = cached_property(lambda self: self.hits.sum(-1))
    _wrong = cached_property(lambda self: self._missed.sum(-1))
    _accuracy = property(lambda self: ratio(*self.share("accuracy")))
    _error_rate = property(lambda self: ratio(*self.share("error_rate")))
    _no_information_rate = property(lambda self: ratio(self.actual.max(-1), self.n))
    _kappa = property(lambda self: self._kappa_and_se[0])

    @cached_property
    def _balanced_accuracy(self) -> Array:
        present = np.count_nonzero(self.actual, axis=-1)
        return ratio(np.nansum(self.of_classes("sensitivity"), -1), present * (present > 1))

    @property
    def _mcc(self) -> Array:
        """Gorodkin's form, which for two classes is phi."""
        tp, fn, fp, tn = self.cells.values()
        spread = ((tp + fn) * (fp + tn)).sum(-1) * ((tp + fp) * (fn + tn)).sum(-1)
        return ratio((tp * tn - fp * fn).sum(-1), np.sqrt(spread))

    @property
    def _expected_cost(self) -> Array:
        by_class = self._missed if self.costs is None else (self.counts * self.costs).sum(-1)
        if self.prevalence is None or np.isnan(self.prevalence).any():
            return ratio(by_class.sum(-1), self.n)
        return np.asarray(ratio(by_class, self.actual) @ self.prevalence)
