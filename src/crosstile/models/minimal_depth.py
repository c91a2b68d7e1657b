"""Minimal depth: how near the root a forest's trees first split on each column."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from crosstile.arrays import Array
from crosstile.checks import checked_whole
from crosstile.models.inspection import Fitted
from crosstile.models.lineage import sources
from crosstile.views import Result, View

_NEVER = np.iinfo(np.int32).max


class DepthInteractions(Result):
    """`pairs` has a row per `parent` and `child`, the closest pair first.

    `depth` is the child's mean minimal depth below the parent's first split, where 0 is directly below,
    `trees` counts the trees that have the pair, and `unconditional` is the child's depth from the root.
    """

    model: str
    features: tuple[str, ...]
    pairs: pd.DataFrame

    _report = View("reports.explanations:report_interactions")
    plot = View("plots.importance:plot_interactions")

    def to_frame(self) -> pd.DataFrame:
        return self.pairs.copy()


class MinimalDepth(Result):
    """`values` has a row per column, the shallowest first: mean `depth`, `trees`, `roots` and `splits`.

    `by_tree` has each tree's minimal depths, NaN where it does not use the column.
    """

    model: str
    values: pd.DataFrame
    by_tree: pd.DataFrame
    interactions: DepthInteractions
    notes: tuple[str, ...]

    _report = View("reports.explanations:report_minimal_depth")
    plot = View("plots.importance:plot_minimal_depth")

    def to_frame(self) -> pd.DataFrame:
        return self.values.copy()


def minimal_depth(model: Any, X: Any = None, *, top: int = 10) -> MinimalDepth:
    """The depth of each column's first split, averaged over a forest's trees. The root is at depth 0.

    A tree that never uses a column counts its own depth (Ishwaran, Kogalur, Gorodeski, Minn and Lauer,
    2010). `.interactions` repeats the measure below the first split on each of the `top` columns.
    `X` is only for names, if the model was fitted on an array.

    >>> import crosstile as ct
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> pima = ct.datasets.pima()
    >>> forest = RandomForestClassifier(20, max_features=2, random_state=0)
    >>> forest = forest.fit(pima[["bp", "glu", "skin"]], pima["type"])
    >>> ct.minimal_depth(forest).to_frame().index[0]
    'glu'
    """
    checked_whole("top", top)
    fitted = Fitted(model, X)
    forest, size = _Forest(fitted), len(fitted.columns)
    first, splits = np.full((forest.size, size), _NEVER), np.zeros(size, int)
    for depth, (nodes, _) in enumerate(forest.levels()):
        np.minimum.at(first, (forest.tree[nodes], forest.column[nodes]), depth)
        splits += np.bincount(forest.column[nodes], minlength=size)
    used = first != _NEVER
    means = np.where(used, first, forest.depths[:, None]).mean(axis=0)
    order = np.argsort(means, kind="stable")
    names = pd.Index(fitted.columns, name="feature")
    figures = {"depth": means, "trees": used.sum(axis=0), "roots": (first == 0).sum(axis=0), "splits": splits}

    leading = order[:top]
    below = _depths_below(forest, leading, first)
    found = below != _NEVER
    pairs = pd.DataFrame(
        {
            "depth": np.where(found, below, forest.depths[:, None, None]).mean(axis=0).ravel(),
            "trees": found.sum(axis=0).ravel(),
            "unconditional": np.tile(means[leading], len(leading)),
        },
        pd.MultiIndex.from_product([names[leading]] * 2, names=["parent", "child"]),
    )
    pairs["depth"] = pairs["depth"].where(pairs["trees"] > 0)
    notes = []
    if not used.all():
        notes.append("A tree that never uses a feature counts its own depth.")
    if forest.offered == 1 < size:
        notes.append(
            "Each split was offered one feature at random, so depth says nothing of importance. "
            "Fit with a larger max_features."
        )
    return MinimalDepth(
        fitted.name,
        pd.DataFrame(figures, names).iloc[order],
        pd.DataFrame(np.where(used, first, np.nan), columns=names).iloc[:, order].rename_axis("tree"),
        DepthInteractions(fitted.name, tuple(names[leading]), pairs.sort_values("depth", kind="stable")),
        tuple(notes),
    )


class _Forest:
    """The nodes of all trees end to end, so that a whole level of the forest is one step."""

    def __init__(self, fitted: Fitted) -> None:
        members = getattr(fitted.learner, "estimators_", [fitted.learner])
        members = members.ravel() if isinstance(members, np.ndarray) else members
        if not all(hasattr(member, "tree_") for member in members):
            raise ValueError(
                f"Minimal depth needs scikit-learn's decision trees, as in a random forest, and "
                f"{fitted.name} has none to read. ct.importance works with any model."
            )
        found = sources(fitted)
        if any(len(source) > 1 for source in found):
            raise ValueError("These trees split on products of columns. Use ct.importance instead.")
        source = np.ravel(found)
        trees = [member.tree_ for member in members]
        # Bagging shows each tree its own choice of columns, and lists them; other ensembles show all.
        chosen = getattr(fitted.learner, "estimators_features_", [slice(None)] * len(trees))
        counts = [tree.node_count for tree in trees]
        self.size, self.depths = len(trees), np.array([tree.max_depth for tree in trees])
        self.roots, self.tree = np.cumsum([0, *counts[:-1]]), np.repeat(np.arange(len(trees)), counts)
        self.column = np.concatenate(
            [source[seen][tree.feature.clip(0)] for tree, seen in zip(trees, chosen, strict=True)]
        )
        self.offered = members[0].max_features_
        self.left = np.concatenate([tree.children_left for tree in trees])
        self.right = np.concatenate([tree.children_right for tree in trees])

    def levels(self) -> Iterator[tuple[Array, Array]]:
        """The splitting nodes at each depth, and where each one's parent stood in the level before."""
        nodes, parents = self.roots, np.arange(self.size)
        while (splitting := self.left[nodes] >= 0).any():
            nodes = nodes[splitting]
            yield nodes, parents[splitting]
            parents = np.tile(np.arange(len(nodes)), 2)
            nodes = (
                np.concatenate([self.left[nodes], self.right[nodes]]) + self.roots[self.tree[nodes]][parents]
            )


def _depths_below(forest: _Forest, leading: Array, first: Array) -> Array:
    """By tree, parent and child: the child's least depth below the parent's `first` splits."""
    rank = np.full(first.shape[1], -1)
    rank[leading] = np.arange(len(leading))
    below = np.full((forest.size, len(leading), len(leading)), _NEVER, np.int32)
    # For each node of a level, the depth of any ancestor that is a first split on each leading column.
    since = np.full((forest.size, len(leading)), _NEVER, np.int32)
    for depth, (nodes, parents) in enumerate(forest.levels()):
        since, ranks = since[parents], rank[forest.column[nodes]]
        node, parent = np.nonzero((since != _NEVER) & (ranks >= 0)[:, None])
        np.minimum.at(below, (forest.tree[nodes[node]], parent, ranks[node]), depth - since[node, parent] - 1)
        own = np.flatnonzero((ranks >= 0) & (first[forest.tree[nodes], forest.column[nodes]] == depth))
        since[own, ranks[own]] = depth
    return below
