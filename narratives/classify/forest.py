"""A random forest on the features that are most related to the label, kept as plain arrays."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.sparsefuncs import mean_variance_axis

N_TREES = 300
N_SCREENED = 300
SMALLEST_LEAF = 3


class Forest(NamedTuple):
    """The nodes of all trees in a row. A leaf has -1 for children, and a child follows its parent.

    A node sends a narrative left if column `screened[columns[node]]` is at most its threshold.
    """

    screened: np.ndarray
    roots: np.ndarray
    left: np.ndarray
    right: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    chances: np.ndarray

    @classmethod
    def fit(
        cls, X: sparse.csr_matrix, y: np.ndarray, kinds: np.ndarray, groups: np.ndarray, seed: int
    ) -> tuple[Self, np.ndarray]:
        """The model, and each column's share of the fall in impurity, signed by its correlation.

        A split looks at a few random columns, so among thousands of terms it would seldom meet a
        telling pattern. Only the columns that correlate most with the label are offered.
        """
        spreads = np.sqrt(mean_variance_axis(X, axis=0)[1])
        relation = X.T @ (y - y.mean()) / np.where(spreads > 1e-9, spreads, np.inf)
        screened = np.sort(np.argsort(-abs(relation), kind="stable")[:N_SCREENED])
        forest = RandomForestClassifier(N_TREES, min_samples_leaf=SMALLEST_LEAF, random_state=seed)
        forest.fit(X[:, screened].toarray(), y)
        importances = np.zeros(X.shape[1])
        importances[screened] = forest.feature_importances_
        return cls.of(forest, screened), np.copysign(importances, relation)

    @classmethod
    def of(cls, forest: RandomForestClassifier, screened: np.ndarray) -> Self:
        """The arrays of a forest that was fitted on the columns `screened`."""
        trees = [estimator.tree_ for estimator in forest.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        left, right, columns, thresholds, values = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold", "value")
        )
        left, right = (np.where(c < 0, -1, c + np.repeat(roots, sizes)) for c in (left, right))
        chances = values[:, 0, 1] / values[:, 0].sum(axis=1)
        return cls(
            screened, roots, left, right, columns, thresholds, np.where(left < 0, chances, 0)
        )

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        """The probability of the high class."""
        if len({len(column) for column in self[2:]}) != 1:
            raise ValueError("the nodes' arrays differ in length")
        inner = np.flatnonzero(self.left >= 0)
        if (np.minimum(self.left, self.right)[inner] <= inner).any():
            raise ValueError("a tree has a loop")
        values = X[:, self.screened].astype(np.float32).toarray()  # as the trees were grown on
        nodes = np.tile(self.roots, (len(values), 1))
        while (moving := self.left[nodes] >= 0).any():
            at = nodes[moving]
            goes_left = values[moving.nonzero()[0], self.columns[at]] <= self.thresholds[at]
            nodes[moving] = np.where(goes_left, self.left[at], self.right[at])
        return self.chances[nodes].mean(axis=1)
