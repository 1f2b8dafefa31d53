"""Anchor concepts: documents coded by a few blends of documents, then clustered by their codes."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from narratives.topics import nnls
from narratives.topics.base import TopicModel
from narratives.topics.clustering import NO_CLUSTER, k_means
from narratives.topics.descent import Penalty, Quadratic, sweep
from narratives.topics.matrices import (
    Array,
    Matrix,
    divide,
    filled_rows,
    mean_squared_length,
    squared_norm,
    unit_rows,
)
from narratives.topics.multiplicative import update
from narratives.topics.stopping import Stopping
from narratives.topics.validation import check_count, check_rank, check_weight, draw_seed

SPARSITY = 0.1  # for documents of length 1


def first_blends(X: Matrix, rank: int, rng: np.random.Generator) -> Array:
    """V', (documents, anchors): well-spread documents, each with a trace of all the others."""
    rows = np.flatnonzero(filled_rows(X))
    chosen = kmeans_plusplus(normalize(X[rows]), rank, random_state=draw_seed(rng))[1]
    blends = np.zeros((X.shape[0], rank))
    blends[rows] = rng.random((len(rows), rank)) / len(rows)
    blends[rows[chosen], np.arange(rank)] += 1
    return blends


def fit_anchors(
    X: Matrix, blends: Array, sparsity: float, stopping: Stopping
) -> tuple[Array, list[float]]:
    """Improve the blends in place, and return the codes and the course of the objective.

    With the bound on the anchors folded in, the penalty is sparsity sum_k |h_k| sum_i c_ik, which
    no rescaling changes. At |h_k| = 1 it is at most a ridge, by |h| <= (1 + |h|^2) / 2, and that
    gives the blends a multiplicative update.
    """
    codes = np.zeros(blends.shape, order="F")
    overlaps = np.empty_like(blends)  # X H'
    penalty, constant = Penalty(sparsity), squared_norm(X)

    def step() -> float:
        if codes.any():
            gram = codes.T @ codes + np.diag(sparsity * codes.sum(axis=0) / 2)
            used = codes.any(axis=0)
            up, down = X @ (X.T @ codes), overlaps @ gram
            update(blends, np.where(used, up, 1), np.where(used, down, 1))
        overlaps[:] = X @ (X.T @ blends)
        lengths = np.sqrt(np.sum(blends * overlaps, axis=0))
        blends[:], overlaps[:] = divide(blends, lengths), divide(overlaps, lengths)
        codes[:] *= lengths
        term = Quadratic(blends.T @ overlaps, overlaps)
        sweep(codes, [term], penalty)
        return constant + term.value(codes) + penalty.value(codes)

    return codes, stopping.run(step)


@dataclass(eq=False, repr=False)
class AnchorConcepts(ClusterMixin, TopicModel):
    """Minimises |X - C H|^2 + sparsity sum(C) with H = V X, then runs k-means on C's rows.

    Each anchor, a row of H, is a nonnegative blend of documents, of length 1. The codes are scaled
    to length 1 for k-means, so that a document's length does not decide its cluster.

    Args:
        n_components: The number of anchors.
        n_clusters: By default, the number of anchors.
        sparsity: By default a tenth of the documents' typical length, so 0.1 for tf-idf.

    Attributes:
        components_: H, (anchors, terms).
        blends_: V, (anchors, documents).
        labels_: Each document's cluster; -1 for one that is empty or resembles no anchor.
        cluster_centers_: (clusters, anchors).
        sparsity_: The weight that was used.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> a, b, c, d = AnchorConcepts(2, random_state=0).fit_predict(X).tolist()
        >>> a == b != c == d
        True
    """

    n_components: int
    n_clusters: int | None = None
    sparsity: float | None = None
    _: KW_ONLY
    max_iter: int = 500
    tol: float = 1e-5

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to X (documents, terms). `y` is ignored."""
        X = self._read(X, fitting=True)
        rank = check_rank(self.n_components, X)
        n_clusters = rank if self.n_clusters is None else check_count(self.n_clusters, "n_clusters")
        default = SPARSITY * np.sqrt(mean_squared_length(X))
        self.sparsity_ = check_weight(self.sparsity, "sparsity", float(default))
        rng, stopping = np.random.default_rng(self.random_state), self._stopping()
        blends = first_blends(X, rank, rng)
        codes, losses = fit_anchors(X, blends, self.sparsity_, stopping)
        if not codes.any():
            raise ValueError(f"sparsity={self.sparsity_:g} leaves every code at zero. Lower it.")
        stopping.warn_if_cut_short(losses)
        self._record(losses, codes)
        self.blends_, self.components_ = blends.T, (X.T @ blends).T
        self.labels_, self.cluster_centers_ = k_means(self._codes(X), n_clusters, rng)
        return self

    def _codes(self, X: Matrix) -> Array:
        anchors = self.components_
        return nnls.solve_gram(anchors @ anchors.T, X @ anchors.T - self.sparsity_ / 2)

    def transform(self, X: Any) -> Array:
        """Each document's sparse code, (documents, anchors)."""
        return self._codes(self._read(X, fitting=False))

    def predict(self, X: Any) -> Array:
        """Each document's nearest cluster; -1 for one that is empty or resembles no anchor."""
        codes = self._codes(self._read(X, fitting=False))
        nearest = pairwise_distances_argmin(unit_rows(codes)[0], self.cluster_centers_)
        return np.where(filled_rows(codes), nearest, NO_CLUSTER)
