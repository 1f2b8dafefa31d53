"""A score for each code from a row's features, as if some folds had never been coded.

Ridge regression on the codes' indicators, in its dual form. With A the inverse of the penalised
Gram matrix and a = A y, leaving out the rows S gives a - A[:, S] A[S, S]^-1 a[S] exactly, so one
inverse serves every fold and every pair of folds.
"""

from collections.abc import Iterable

import numpy as np
from scipy import linalg, sparse

_PENALTY = 1.0


class Ridge:
    """Learns from the rows `taught`. `folds` and `codes` have an entry for every row."""

    def __init__(
        self,
        features: sparse.csr_array,
        taught: np.ndarray,
        codes: np.ndarray,
        n_codes: int,
        folds: np.ndarray,
    ) -> None:
        self._features = features[:, np.unique(features[taught].indices)]
        self._taught, self._folds = self._features[taught], folds[taught]
        gram = (self._taught @ self._taught.T).toarray() + 1  # The 1 is the intercept.
        gram[np.diag_indices_from(gram)] += _PENALTY
        self._inverse = linalg.inv(gram, overwrite_a=True, check_finite=False)
        self._duals = self._inverse @ np.eye(n_codes)[codes[taught]]
        self._weights: dict[frozenset[int], np.ndarray] = {}

    def scores(self, rows: np.ndarray, without: Iterable[int]) -> np.ndarray:
        """As (row, code), near 1 for a likely code and near 0 for an unlikely one."""
        duals = self._duals_without(frozenset(without))
        return self._features[rows] @ (self._taught.T @ duals) + duals.sum(axis=0)

    def _duals_without(self, folds: frozenset[int]) -> np.ndarray:
        if folds not in self._weights:
            out = np.flatnonzero(np.isin(self._folds, list(folds)))
            block = self._inverse[out]
            self._weights[folds] = self._duals - block.T @ np.linalg.solve(
                block[:, out], self._duals[out]
            )
        return self._weights[folds]
