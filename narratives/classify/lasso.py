"""Lasso logistic regression, with its penalty chosen by cross-validation."""

import threading
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.utils.sparsefuncs import mean_variance_axis

from narratives.classify.folds import assign_folds

INNER_FOLDS = 5
_STEPS = np.geomspace(1, 300, 15)  # times the largest C at which no feature enters
_PATIENCE = 2
_WIDEST = 10
_BESIDE_TERMS = 0.5
# liblinear shuffles with one generator for the whole process, so two fits at once would not repeat.
_ONE_AT_A_TIME = threading.Lock()


class Lasso(NamedTuple):
    """The log odds are `intercept + features @ weights`."""

    weights: np.ndarray
    intercept: np.ndarray

    @classmethod
    def fit(
        cls, X: sparse.csr_matrix, y: np.ndarray, kinds: np.ndarray, groups: np.ndarray, seed: int
    ) -> tuple[Self, np.ndarray]:
        """The model, and each column's effect on the log odds for one standard deviation."""
        means, variances = mean_variance_axis(X, axis=0)
        spreads = np.sqrt(variances)
        scales = _scales(spreads, kinds)
        # A column that is nearly constant would vie with the intercept, and stall the solver.
        shifts = np.where(abs(means) > spreads, means, 0)
        centred = X - sparse.kron(np.ones((len(y), 1)), sparse.csr_matrix(shifts), "csr")
        scaled = centred @ sparse.diags(scales, format="csr")
        fitted = cls._solve(scaled, y, cls._choose_c(scaled, y, groups, seed), seed)
        weights = fitted.weights * scales
        return cls(weights, fitted.intercept - shifts @ weights), weights * spreads

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        """The probability of the high class."""
        return expit(self._log_odds(X))

    def _log_odds(self, X: sparse.csr_matrix) -> np.ndarray:
        return X @ self.weights + self.intercept

    @classmethod
    def _choose_c(cls, X: sparse.csr_matrix, y: np.ndarray, groups: np.ndarray, seed: int) -> float:
        """Relax the penalty until the log loss of held-out groups has stopped falling."""
        if (steepest := abs(X.T @ (y - y.mean())).max()) < 1e-9:
            return 0.0
        folds = assign_folds(y, groups, INNER_FOLDS, seed)
        masks = [folds == fold for fold in np.unique(folds)]
        splits = [(X[~m], y[~m], X[m], y[m]) for m in masks if len(set(y[~m])) == 2]
        losses: list[float] = []
        for c in _STEPS / steepest:
            margins = [
                (2 * d - 1) * cls._solve(a, b, c, seed)._log_odds(x) for a, b, x, d in splits
            ]
            losses.append(sum(np.logaddexp(0, -margin).sum() for margin in margins))
            if len(losses) - 1 - np.argmin(losses) == _PATIENCE:
                break
        return _STEPS[np.argmin(losses)] / steepest if np.argmin(losses) else 0.0

    @classmethod
    def _solve(cls, X: sparse.csr_matrix, y: np.ndarray, c: float, seed: int) -> Self:
        if not c:
            return cls(np.zeros(X.shape[1]), np.log([y.mean() / (1 - y.mean())]))
        if "alpha" in LogisticRegression().get_params():  # scikit-learn 1.10 retires liblinear.
            model = LogisticRegression(alpha=1 / c, l1_ratio=1, solver="newton-cd", max_iter=1000)
            model.fit(X, y)
        else:
            model = _by_liblinear(X, y, c, seed)
        return cls(model.coef_[0], model.intercept_)


def _by_liblinear(X: sparse.csr_matrix, y: np.ndarray, c: float, seed: int) -> LogisticRegression:
    model = LogisticRegression(
        C=c,
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=100,  # The intercept is penalised too, but only by its size over this.
        max_iter=20_000,  # Speakers add up to the intercept, which slows the descent.
        random_state=seed,
    )
    with _ONE_AT_A_TIME:
        return model.fit(X, y)


def _scales(spreads: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """One factor for each kind of feature, which gives its widest columns a spread of 1.

    So no kind is penalised for its units. Standardising each column instead would give thousands
    of rare terms the same chance as the few features that most narratives have.

    Patterns and topics are made of the same words as the terms, and repeat them with noise. Beside
    terms they are therefore penalised twice as much, so that they enter for what terms cannot tell.
    Measures come from elsewhere, and are not.
    """
    scales = np.zeros(len(spreads))
    for kind in set(kinds):
        if len(varying := spreads[(kinds == kind) & (spreads > 1e-9)]):
            scales[kinds == kind] = 1 / np.sort(varying)[-_WIDEST:].mean()
    if "term" in kinds:
        scales[~np.isin(kinds, ("term", "measure"))] *= _BESIDE_TERMS
    return np.where(spreads > 1e-9, scales, 0)
