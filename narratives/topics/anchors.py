"""Anchor concepts: documents coded by a few blends of documents, then clustered by their codes."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import ClusterMixin
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import normalize

from narratives.topics import nnls
from narratives.topics.base import TopicModel
from narratives.topics.clustering import NO_CLUSTER, k_means
from narratives.topics.matrices import (
    Array,
    Matrix,
    divide,
    filled_rows,
    mean_squared_length,
    squared_norm,
    unit_rows,
)
from narratives.topics.spread import spread_rows
from narratives.topics.stopping import Stopping
from narratives.topics.validation import check_count, check_rank, check_weight

SPARSITY = 0.1  # for documents of length 1
BLOCK = 16  # anchors whose slopes come from one product


def first_blends(X: Matrix, rank: int, rng: np.random.Generator) -> Matrix:
    """V, (anchors, documents), sparse: one well-spread document each."""
    rows = np.flatnonzero(filled_rows(X))
    chosen = rows[spread_rows(normalize(X[rows]), rank, rng)]
    return sparse.csr_array((np.ones(rank), (np.arange(rank), chosen)), (rank, X.shape[0]))


def fit_anchors(
    X: Matrix, blends: Matrix, sparsity: float, stopping: Stopping
) -> tuple[Matrix, Array, list[float]]:
    """From CSR documents and first blends to the blends, the codes and the objective's course.

    With the bound on the anchors folded in, the penalty is sparsity sum_k |h_k| sum_i c_ik, which
    no rescaling changes. At |h_k| = 1 it is at most a ridge, by |h| <= (1 + |h|^2) / 2, and that
    makes the blends' problem one of least squares.
    """
    from narratives.topics.anchor_sweeps import sweep_codes  # Only this model needs Numba.

    codes, constant = np.zeros(blends.shape[::-1]), squared_norm(X)
    entries = X.indptr.astype(np.intp), X.indices.astype(np.uint32), np.array(X.data, float)

    def step() -> float:
        nonlocal blends
        if (used := _sparse(codes)).nnz:
            blends = _improved(X, entries, blends, used, sparsity)
        anchors, lengths = unit_rows((blends @ X).toarray())
        blends = sparse.diags_array(divide(np.ones_like(lengths), lengths), format="csr") @ blends
        codes[:] *= lengths
        basis = np.ascontiguousarray(anchors.T)
        return constant + sweep_codes(*entries, basis, anchors @ anchors.T, sparsity, codes)

    losses = stopping.run(step)
    return blends, codes, losses


def _improved(
    X: Matrix, entries: tuple[Array, Array, Array], blends: Matrix, codes: Matrix, sparsity: float
) -> Matrix:
    """One sweep over the anchors. Each may blend the documents that it has, or that use it."""
    from narratives.topics.anchor_sweeps import sweep_blend

    users = codes.T.tocsr()
    gram = (users @ codes).toarray() + np.diag(sparsity * users.sum(axis=1) / 2)
    cross, anchors, offered = (users @ X).toarray(), (blends @ X).toarray(), users + blends
    starts, documents = offered.indptr, offered.indices.astype(np.intp)
    weights = blends[np.repeat(np.arange(len(gram)), np.diff(starts)), documents]
    used = np.flatnonzero(np.diag(gram))
    for block in np.array_split(used, -(-len(used) // BLOCK)):
        slopes, moves = cross[block] - gram[block] @ anchors, np.zeros((len(block), X.shape[1]))
        for place, k in enumerate(block):
            gap = (slopes[place] - gram[k, block[:place]] @ moves[:place]) / gram[k, k]
            moves[place], own = gap, slice(starts[k], starts[k + 1])
            sweep_blend(*entries, documents[own], weights[own], gap)
            moves[place] -= gap
        anchors[block] += moves
    improved = sparse.csr_array((weights, documents, starts), blends.shape)
    improved.eliminate_zeros()
    return improved


def _sparse(codes: Array) -> Matrix:
    """As `csr_array(codes)`, in a fifth of the time."""
    places = np.flatnonzero(codes > 0)
    return sparse.csr_array((codes.ravel()[places], np.divmod(places, codes.shape[1])), codes.shape)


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
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit, and return each document's code."""
        X = sparse.csr_array(self._read(X, fitting=True))
        rank = check_rank(self.n_components, X)
        n_clusters = rank if self.n_clusters is None else check_count(self.n_clusters, "n_clusters")
        default = SPARSITY * np.sqrt(mean_squared_length(X))
        self.sparsity_ = check_weight(self.sparsity, "sparsity", float(default))
        rng, stopping = np.random.default_rng(self.random_state), self._stopping()
        blends, codes, losses = fit_anchors(X, first_blends(X, rank, rng), self.sparsity_, stopping)
        if not codes.any():
            raise ValueError(f"sparsity={self.sparsity_:g} leaves every code at zero. Lower it.")
        stopping.warn_if_cut_short(losses)
        self._record(losses, codes)
        self.blends_, self.components_ = blends.toarray(), (blends @ X).toarray()
        codes = self._codes(X)
        self.labels_, self.cluster_centers_ = k_means(codes, n_clusters, rng)
        return codes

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
