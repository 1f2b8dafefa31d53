"""A random forest on the features that are most related to the label, kept as plain arrays."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor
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
        trees = grow(X[:, screened].astype(np.float32).toarray("F"), y, seed)
        falls = np.sum([tree.tree_.compute_feature_importances() for tree in trees], axis=0)
        importances = np.zeros(X.shape[1])
        importances[screened] = falls / (falls.sum() or 1)
        return cls.of(trees, screened), np.copysign(importances, relation)

    @classmethod
    def of(cls, grown: list[DecisionTreeRegressor], screened: np.ndarray) -> Self:
        """The arrays of trees that were fitted on the columns `screened`."""
        trees = [estimator.tree_ for estimator in grown]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        left, right, columns, thresholds, values = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("children_left", "children_right", "feature", "threshold", "value")
        )
        left, right = (np.where(c < 0, -1, c + np.repeat(roots, sizes)) for c in (left, right))
        chances = np.where(left < 0, values[:, 0, 0], 0)
        return cls(screened, roots, left, right, columns, thresholds, chances)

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


def grow(X: np.ndarray, y: np.ndarray, seed: int) -> list[DecisionTreeRegressor]:
    """Breiman's trees, for `X` of float32. On labels of 0 and 1, squared error is Gini's impurity.

    At a study's size, `RandomForestClassifier` spends most of its time on checks, in one thread.
    """
    state, trees, y = np.random.RandomState(seed), [], y.astype(float)
    settings = {"max_features": "sqrt", "min_samples_leaf": SMALLEST_LEAF, "random_state": state}
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(N_TREES):
            times = np.bincount(state.randint(len(y), size=len(y)), minlength=len(y)).astype(float)
            trees.append(DecisionTreeRegressor(**settings).fit(X, y, times, check_input=False))
    return trees
