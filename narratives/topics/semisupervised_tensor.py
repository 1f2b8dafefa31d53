"""Semi-supervised NCPD: a tensor's components that also explain the labels of one mode."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from narratives.topics import nnls
from narratives.topics.base import TensorModel
from narratives.topics.labels import class_shares, encode_labels, label_topics
from narratives.topics.matrices import Array, mean_squared_length, unit_rows
from narratives.topics.tensors import Tensor, check_tensor, check_tensor_rank, decompose
from narratives.topics.validation import check_index, check_weight


@dataclass(eq=False, repr=False)
class SemiSupervisedNCPD(ClassifierMixin, TensorModel):
    """Minimises |X - [[factors]]|^2 + label_weight |Y - F B|^2, F the labelled mode's factor.

    Args:
        n_components: The rank.
        mode: The axis of X whose slices have labels.
        label_weight: By default the mean squared length of those slices. 0 gives plain NCPD.
        n_init: The number of random starts, of which the lowest objective is kept.

    Attributes:
        factors_: One (size, rank) array a mode. The labelled mode's is `transform(X)`, computed
            without the labels; the columns of the others have length 1.
        label_components_: B, (rank, classes), fitted to that factor.
        classes_: The known labels, sorted.

    Examples:
        >>> first, second = [[2, 1], [0, 0]], [[0, 0], [1, 2]]
        >>> T = [first, first, second, second]
        >>> SemiSupervisedNCPD(2, random_state=0).fit(T, [0, -1, 1, -1]).predict(T).tolist()
        [0, 0, 1, 1]
    """

    n_components: int
    mode: int = 0
    label_weight: float | None = None
    _: KW_ONLY
    n_init: int = 10

    def fit(self, X: Any, y: Any) -> Self:
        """Fit to a tensor and one label for each slice along `mode`, where -1 means unknown."""
        tensor = check_tensor(X)
        mode = check_index(self.mode, len(tensor.shape), "mode")
        rank = check_tensor_rank(self.n_components, tensor, "n_components")
        labels = encode_labels(y, tensor.shape[mode])
        size = mean_squared_length(tensor.unfoldings[mode])
        weight = check_weight(self.label_weight, "label_weight", size)
        targets = labels.block(weight) if weight else None
        solver = partial(decompose, tensor, rank, labels=targets, labelled_mode=mode)
        fit = self._best_start(solver, np.random.default_rng(self.random_state))
        self.factors_ = [unit_rows(factor.T)[0].T for factor in fit.factors]
        self.factors_[mode] = weights = self._weights(tensor)
        self.label_components_ = label_topics(labels.block(1.0), weights)
        self.classes_ = labels.classes
        self._record(fit.losses, weights)
        return self

    def _weights(self, tensor: Tensor) -> Array:
        mode = self.mode % len(self.factors_)
        fitted = [len(factor) for factor in self.factors_]
        if (
            len(tensor.shape) != len(fitted)
            or np.delete(np.subtract(tensor.shape, fitted), mode).any()
        ):
            raise ValueError(
                f"X has shape {tensor.shape}, but the model was fitted to {tuple(fitted)}. Only "
                f"axis {mode} may differ."
            )
        gram, cross, _ = tensor.term(self.factors_, mode)
        return nnls.solve_gram(gram, cross)

    def transform(self, X: Any) -> Array:
        """The weights of each slice along `mode`, (slices, rank); zeros for an empty one."""
        check_is_fitted(self)
        return self._weights(check_tensor(X))

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of F B: not calibrated, and equal for an empty slice."""
        return class_shares(self.transform(X) @ self.label_components_)

    def predict(self, X: Any) -> Array:
        """The class with the largest share. Empty slices are counted in a warning."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
