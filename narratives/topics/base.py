"""What the estimators have in common."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from narratives.topics import nnls
from narratives.topics.errors import UnusedTopicsWarning
from narratives.topics.matrices import Array, Matrix
from narratives.topics.stopping import Stopping
from narratives.topics.validation import Seed, check_count, check_matrix, check_weight


class Result(Protocol):
    @property
    def losses(self) -> list[float]: ...


Fit = TypeVar("Fit", bound=Result)


@dataclass(eq=False, repr=False, kw_only=True)
class Factorisation(BaseEstimator):
    """An iterative fit to nonnegative data, which may be sparse.

    The estimators are dataclasses, whose constructors only store their arguments, as scikit-learn
    asks. They keep its `repr`, and its comparison by identity.

    Args:
        max_iter: The most iterations of one start.
        tol: Stop once an iteration gains less than this share of the first one's objective.
        random_state: None, an int or a Generator.
    """

    max_iter: int = 1000
    tol: float | None = 1e-6
    random_state: Seed = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.positive_only = True
        return tags

    def _read(self, X: Any, *, fitting: bool, missing: Matrix = None) -> Matrix:
        if not fitting:
            check_is_fitted(self)
        checked = check_matrix(X, ignored=missing)
        named = X if hasattr(X, "columns") else checked
        validate_data(self, named, reset=fitting, skip_check_array=True)
        return checked

    def _stopping(self, default_tol: float | None = None) -> Stopping:
        max_iter = check_count(self.max_iter, "max_iter")
        return Stopping(max_iter, check_weight(self.tol, "tol", default_tol))

    def _best_start(
        self, solver: Callable[[np.random.Generator, Stopping], Fit], rng: np.random.Generator
    ) -> Fit:
        """Of `n_init` runs of the solver, the one that ends lowest."""
        stopping = self._stopping()
        fits = (solver(rng, stopping) for _ in range(check_count(self.n_init, "n_init")))
        best = min(fits, key=lambda fit: fit.losses[-1])
        stopping.warn_if_cut_short(best.losses)
        return best

    def _record(self, losses: list[float], weights: Array) -> None:
        """Keep the course of the fit, and say so if it left topics unused."""
        self.loss_curve_ = np.array(losses)
        self.n_iter_ = len(losses)
        if unused := int(np.sum(~weights.any(axis=0))):
            warnings.warn(UnusedTopicsWarning(unused, weights.shape[1]), stacklevel=3)


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Factorisation):
    """A model of X ~ transform(X) @ components_."""

    components_: Array

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def transform(self, X: Any) -> Array:
        """Each document's weight on each topic, (documents, topics); zeros for an empty one."""
        return nnls.solve(self._read(X, fitting=False), self.components_)


class TensorModel(Factorisation):
    """A model of a tensor with three or more modes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        return tags
