"""Semi-supervised NMF: topics that also explain the documents' labels."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from narratives.topics import nnls
from narratives.topics.base import TopicModel
from narratives.topics.labels import Labels, class_shares, encode_labels
from narratives.topics.matrices import Array, Matrix, divide, filled_rows, mean_squared_length
from narratives.topics.multiplicative import LOSSES, Loss, fold_in, update
from narratives.topics.validation import check_matrix, check_rank, check_weight

# The published weights (100, 10, 100, 1000) divided by the size of a tf-idf document of that
# experiment under the data loss: its squared length, 1, or its sum, about 5.5.
LABEL_WEIGHTS = {
    ("frobenius", "frobenius"): 100.0,
    ("frobenius", "kl"): 10.0,
    ("kl", "frobenius"): 18.0,
    ("kl", "kl"): 180.0,
}
TOLERANCES = {"frobenius": 1e-4, "kl": 1e-3}
# Both chosen on that experiment's validation split.
FOLD_IN_UPDATES = 10
OTHER_TOPICS = 0.1


def check_missing(missing: Any) -> Matrix:
    """The mask of missing entries as a sparse matrix of ones, or None."""
    if missing is None:
        return None
    mask = sparse.csr_array(check_matrix(missing, "missing"))
    if (mask.data != 1).any():
        raise ValueError("missing must be True where an entry of X is unknown, and else False.")
    return mask


def random_start(labels: Labels, n_terms: int, rank: int, rng: np.random.Generator) -> list[Array]:
    """W, H' and B', in which the topics are dealt out to the classes and lean their way.

    From a uniform start, the unlabelled documents shape the topics before the labels can, and
    with few labels the predictions are no better than chance. B is not random, or a topic could
    start with the wrong class. W must be: from an even one, a class's topics stay copies.
    """
    n_classes = len(labels.classes)
    turns = np.arange(max(rank, n_classes))
    dealt = np.zeros((n_classes, rank))
    dealt[turns % n_classes, turns % rank] = 1
    leanings = labels.one_hot @ dealt + OTHER_TOPICS
    return [
        leanings * rng.random(leanings.shape),
        rng.random((n_terms, rank)),
        dealt + OTHER_TOPICS,
    ]


@dataclass(eq=False, repr=False)
class SemiSupervisedNMF(ClassifierMixin, TopicModel):
    """Minimises R(X, W H) + label_weight T(Y, W B) over the known entries and labels.

    Args:
        n_components: The number of topics; usually a few times the number of classes.
        data_loss: R, "frobenius" (squared error) or "kl" (I-divergence).
        label_loss: T, likewise.
        label_weight: By default the published weight for the two losses, scaled to the data.
        max_iter: The most iterations.
        tol: By default 1e-4 for "frobenius" data and 1e-3 for "kl". Stopping this early is part
            of the method: a converged fit predicts worse.
        random_state: None, an int or a Generator.

    Attributes:
        components_: H, (topics, terms), with rows of length 1.
        label_components_: B, (topics, classes).
        classes_: The known labels, sorted.
        label_weight_: The weight that was used.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> SemiSupervisedNMF(2, random_state=0).fit(X, [0, -1, 1, -1]).predict(X).tolist()
        [0, 0, 1, 1]
    """

    n_components: int
    data_loss: str = "kl"
    label_loss: str = "frobenius"
    label_weight: float | None = None
    _: KW_ONLY
    max_iter: int = 50
    tol: float | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on points in a plane, which have no topics
        return tags

    def fit(self, X: Any, y: Any, *, missing: Any = None) -> Self:
        """Fit to X (documents, terms) and labels y, in which -1 means unknown.

        `missing` is a dense or sparse matrix like X, True at the entries to leave out.
        """
        missing = check_missing(missing)
        X = self._read(X, fitting=True, missing=missing)
        labels = encode_labels(y, X.shape[0])
        rank = check_rank(self.n_components, X)
        weight = self._label_weight(X)
        stopping = self._stopping(TOLERANCES[self.data_loss])
        known = labels.known
        data = Loss.of(X, self.data_loss, missing)
        targets = Loss.of(labels.one_hot[known], self.label_loss)

        rng = np.random.default_rng(self.random_state)
        weights, basis, label_basis = random_start(labels, X.shape[1], rank, rng)
        current = data.at(weights, basis)

        def step() -> float:
            nonlocal current
            update(basis, *current.basis_parts())
            labelled = weights[known]
            update(label_basis, *targets.at(labelled, label_basis).basis_parts())
            up, down = data.at(weights, basis).weight_parts()
            label_up, label_down = targets.at(labelled, label_basis).weight_parts()
            up[known] += weight * label_up
            down[known] += weight * label_down
            update(weights, up, down)
            current = data.at(weights, basis)
            return current.value() + weight * targets.at(weights[known], label_basis).value()

        self._record(stopping.run(step), weights)
        lengths = np.linalg.norm(basis, axis=0)
        self.components_ = divide(basis, lengths).T
        self.label_components_ = divide(label_basis, lengths).T
        self.classes_ = labels.classes
        self.label_weight_ = weight
        return self

    def _label_weight(self, X: Matrix) -> float:
        for name, loss in (("data_loss", self.data_loss), ("label_loss", self.label_loss)):
            if loss not in LOSSES:
                raise ValueError(f'{name} must be "frobenius" or "kl", not {loss!r}.')
        mean_sum = float(X.sum() / filled_rows(X).sum())
        size = mean_sum if self.data_loss == "kl" else mean_squared_length(X)
        default = LABEL_WEIGHTS[self.data_loss, self.label_loss] * size
        return check_weight(self.label_weight, "label_weight", default)

    def fit_transform(self, X: Any, y: Any = None, *, missing: Any = None) -> Array:
        """Fit, then give weights that are computed without the documents' own labels."""
        return self.fit(X, y, missing=missing).transform(X, missing=missing)

    def transform(self, X: Any, *, missing: Any = None) -> Array:
        """Each document's weight on each topic, from its known entries alone."""
        return self._weights(X, missing)

    def _weights(self, X: Any, missing: Any) -> Array:
        missing = check_missing(missing)
        X = self._read(X, fitting=False, missing=missing)
        topics = self.components_
        if self.data_loss == "kl":
            return fold_in(Loss.of(X, "kl", missing), topics.T.copy(), FOLD_IN_UPDATES)
        weights = nnls.solve(X, topics)
        if missing is not None:
            for row in np.flatnonzero(filled_rows(missing)):
                seen = missing[[row]].toarray() == 0
                weights[row] = nnls.solve(X[[row]], topics * seen)[0]
        return weights

    def predict_proba(self, X: Any, *, missing: Any = None) -> Array:
        """Each class's share of W B: not calibrated, and equal for an empty document."""
        return class_shares(self._weights(X, missing) @ self.label_components_)

    def predict(self, X: Any, *, missing: Any = None) -> Array:
        """The class with the largest share. Empty documents are counted in a warning."""
        best = self.predict_proba(X, missing=missing).argmax(axis=1)
        return self.classes_[best]
