"""Multiple correspondence analysis as a step in a scikit-learn Pipeline."""

from typing import Any, Self

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import checked_whole, require_choice
from crosstile.models.extra import models_extra
from crosstile.phrasing import counted
from crosstile.stats.correspondence.mca import mca
from crosstile.stats.correspondence.transforming import UNSEEN_RULES
from crosstile.tables.frames import Frame

with models_extra():
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted


class MCATransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace categorical columns by each case's coordinates in a multiple correspondence analysis.

    Args:
        n_components: The number of features to make; None for all that `kind` has.
        kind: As for `ct.mca`. All but "joint" give the same features, and "adjusted" has only those of
            more than average inertia.
        missing: "level" makes missing values a category. "drop" fits on complete rows, and then treats a
            missing value as an unseen level.
        unseen: "average" places a level that `fit` did not see at 0, its variable's average.
            "error" refuses it.

    After `fit`, `result_` is the analysis, with its report and its map.

    >>> import crosstile as ct
    >>> cases = ct.datasets.titanic().to_cases()
    >>> step = ct.MCATransformer(2).fit(cases[["Class", "Sex", "Age"]])
    >>> step.transform(cases).shape, step.get_feature_names_out().tolist()
    ((2201, 2), ['mcatransformer0', 'mcatransformer1'])
    """

    def __init__(
        self,
        n_components: int | None = 2,
        *,
        kind: str = "indicator",
        missing: str = "level",
        unseen: str = "average",
    ) -> None:
        self.n_components = n_components
        self.kind = kind
        self.missing = missing
        self.unseen = unseen

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the axes of all the columns of `X`. `sample_weight` holds frequencies."""
        require_choice("rule for unseen levels", self.unseen, UNSEEN_RULES)
        wanted = None if self.n_components is None else checked_whole("n_components", self.n_components)
        frame = _as_frame(X)
        weights = False if sample_weight is None else np.asarray(sample_weight)
        result = mca(
            frame.native,
            *frame.names,
            kind=self.kind,
            dimensions=wanted,
            weights=weights,
            missing=self.missing,
        )
        if result.dimensions < (wanted or 0):
            raise ValueError(
                f"n_components is {wanted}, but the {self.kind} analysis of these data has only "
                f"{counted(result.dimensions, 'dimension')}. Ask for fewer, or pass None for all."
            )
        self.result_, self.n_features_in_, self._n_features_out = result, len(frame.names), result.dimensions
        self.__dict__.pop("feature_names_in_", None)
        if _has_names(X):
            self.feature_names_in_ = np.array(frame.names, dtype=object)
        return self

    def transform(self, X: Any) -> Array:
        """Columns are matched by name if both this and the fitted data have names, and else by position."""
        check_is_fitted(self)
        frame, names = _as_frame(X), self.result_.burt.names
        data = frame.native
        if not (_has_names(X) and hasattr(self, "feature_names_in_")):
            if len(frame.names) != len(names):
                raise ValueError(
                    f"X has {len(frame.names)} features, but MCATransformer is expecting "
                    f"{len(names)} features as input."
                )
            data = {name: frame[column] for name, column in zip(names, frame.names, strict=True)}
        return np.array(self.result_.transform(data, unseen=self.unseen))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


def _has_names(data: Any) -> bool:
    names = getattr(data, "column_names", getattr(data, "columns", [None]))
    return all(isinstance(name, str) for name in names)


def _as_frame(data: Any) -> Frame:
    if hasattr(data, "toarray"):
        raise TypeError("MCATransformer takes columns of categories, not a sparse matrix. Drop the encoder.")
    return Frame(data if hasattr(data, "columns") else pd.DataFrame(data))
