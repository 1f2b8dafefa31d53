"""The baseline clusterings, and scores of a clustering against known groups."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import spectral_embedding
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd, row_norms

from narratives.topics.eigenvectors import leading_eigenvectors
from narratives.topics.errors import (
    ClusterCountError,
    FewerClustersWarning,
    UnconnectedGraphWarning,
)
from narratives.topics.matrices import Array, Matrix, filled_rows
from narratives.topics.neighbours import cosine_graph
from narratives.topics.spread import spread_rows
from narratives.topics.validation import Seed, check_count, check_matrix, draw_seed

NO_CLUSTER = -1
K_MEANS_STARTS = 10
MANY_CLUSTERS = 100  # From here on, the solvers are those that suit hundreds.
SPECTRAL_NEIGHBOURS = 10
ROUNDING = 1e-10


class ClusteringScores(NamedTuple):
    """Each is 1 for a perfect clustering.

    Attributes:
        accuracy: The share of documents in their own group's cluster, under the best one-to-one
            matching of clusters to groups.
        nmi: Mutual information over the larger entropy. Many small groups make it high by chance.
        ami: The same adjusted for chance, so 0 for a random clustering.

    Examples:
        >>> clustering_scores(["a", "a", "b", "b"], [1, 1, 0, 0])
        ClusteringScores(accuracy=1.0, nmi=1.0, ami=1.0)
    """

    accuracy: float
    nmi: float
    ami: float


def clustering_scores(groups: Any, clusters: Any) -> ClusteringScores:
    """Score cluster numbers against the known groups, such as cases.

    A document in cluster -1 is wrong for accuracy; for the others, -1 is one more cluster.

    Examples:
        >>> clustering_scores(["a", "a", "b", "b"], [1, 1, 0, -1]).accuracy
        0.75
    """
    names, clusters = np.asarray(groups, dtype=object), np.asarray(clusters)
    if names.ndim != 1 or names.shape != clusters.shape or len(names) == 0:
        raise ValueError(
            "groups and clusters need one entry for each document, but their shapes are "
            f"{names.shape} and {clusters.shape}."
        )
    if pd.isna(names).any() or pd.isna(clusters).any():
        raise ValueError("Some groups or clusters are missing. Leave those documents out.")
    groups = pd.factorize(names)[0]
    placed = clusters != NO_CLUSTER
    table = contingency_matrix(groups[placed], clusters[placed])
    matched = table[linear_sum_assignment(table, maximize=True)].sum()
    return ClusteringScores(float(matched / len(groups)), *_information_scores(groups, clusters))


def _information_scores(groups: Array, clusters: Array) -> tuple[float, float]:
    """NMI and AMI. Both are 1 if the two partitions are the same, however trivial."""
    table = contingency_matrix(groups, clusters, sparse=True)
    if table.nnz == table.shape[0] == table.shape[1]:
        return 1.0, 1.0
    sizes = [np.asarray(table.sum(axis=axis)).ravel() for axis in (1, 0)]
    shared, most = mutual_info_score(None, None, contingency=table), max(map(stats.entropy, sizes))
    expected = _expected_information(*sizes)
    return float(shared / most), float((shared - expected) / (most - expected))


def _expected_information(rows: Array, columns: Array) -> float:
    """The mean mutual information of random tables with these margins (Vinh et al., 2010).

    A cell's part depends only on the sizes of its row and column, of which few are distinct.
    """
    n, total = rows.sum(), 0.0
    sizes, repeats = np.unique(columns, return_counts=True)
    for size, times in zip(*np.unique(rows, return_counts=True), strict=True):
        cell = np.arange(1, min(size, sizes[-1]) + 1)[:, None]
        chances = np.exp(stats.hypergeom.logpmf(cell, n, size, sizes))
        total += times * np.sum(repeats * chances * cell / n * np.log(n * cell / (size * sizes)))
    return total


def k_means(points: Matrix, n_clusters: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The clusters and centres of the rows scaled to length 1. A row of zeros is in no cluster."""
    lengths = row_norms(points)
    rows = np.flatnonzero(lengths > ROUNDING * lengths.max())
    if n_clusters > len(rows):
        raise ClusterCountError(n_clusters, len(rows), len(rows))
    unit = normalize(points[rows])
    model = KMeans(n_clusters, n_init=K_MEANS_STARTS, random_state=draw_seed(rng))
    if n_clusters >= MANY_CLUSTERS:
        # Each start then errs in many separate places, and the best of ten is hardly better than
        # any. Choosing each centre with more care gains more.
        unit = unit.astype(np.float32)
        centres = unit[spread_rows(unit, n_clusters, rng)]
        model.set_params(init=centres.toarray() if sparse.issparse(unit) else centres, n_init=1)
    clusters = np.full(points.shape[0], NO_CLUSTER)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # said below
        clusters[rows] = model.fit_predict(unit)
    if (formed := len(set(clusters[rows]))) < n_clusters:
        warnings.warn(FewerClustersWarning(formed, n_clusters), stacklevel=3)
    return clusters, model.cluster_centers_.astype(float)


def spectral_points(X: Matrix, n_clusters: int, rng: np.random.Generator) -> Array:
    """The leading eigenvectors of the neighbour graph; zeros for a row without neighbours."""
    graph = cosine_graph(X, min(SPECTRAL_NEIGHBOURS, int(filled_rows(X).sum()) - 1))
    rows = np.flatnonzero(filled_rows(graph))
    if n_clusters >= len(rows):
        raise ClusterCountError(n_clusters, len(rows), max(len(rows) - 1, 0))
    graph = graph[rows][:, rows]
    points = np.zeros((X.shape[0], n_clusters))
    pieces = int(connected_components(graph)[0])
    if pieces > n_clusters:  # Up to that number, separate pieces are just clusters.
        warnings.warn(UnconnectedGraphWarning(pieces, n_clusters), stacklevel=3)
    if n_clusters >= MANY_CLUSTERS:  # The rows' lengths differ from those below, and are not used.
        points[rows] = leading_eigenvectors(graph, n_clusters, rng)
        return points
    with warnings.catch_warnings():
        if pieces > 1:
            warnings.simplefilter("ignore", UserWarning)
        points[rows] = spectral_embedding(
            graph, n_components=n_clusters, drop_first=False, random_state=draw_seed(rng)
        )
    return points


def lsa_points(X: Matrix, n_clusters: int, rng: np.random.Generator) -> Array:
    """The documents projected on the leading right singular vectors."""
    axes = randomized_svd(X, min(n_clusters, *X.shape), random_state=draw_seed(rng))[2]
    return np.asarray(X @ axes.T)


def baseline_clusters(X: Any, n_clusters: int, method: str, *, random_state: Seed = None) -> Array:
    """Cluster the rows of X by "kmeans", "spectral" or "lsa". An empty row gets -1.

    Each method scales the documents to length 1 and ends with the k-means of `AnchorConcepts`.

    Examples:
        >>> X = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 3, 2], [0, 0, 2, 3]]
        >>> a, b, c, d = baseline_clusters(X, 2, "kmeans", random_state=0).tolist()
        >>> a == b != c == d
        True
    """
    embeddings = {"kmeans": lambda X, *_: X, "spectral": spectral_points, "lsa": lsa_points}
    if method not in embeddings:
        raise ValueError(f'method must be "kmeans", "spectral" or "lsa", not {method!r}.')
    X, n_clusters = normalize(check_matrix(X)), check_count(n_clusters, "n_clusters")
    rng = np.random.default_rng(random_state)
    return k_means(embeddings[method](X, n_clusters, rng), n_clusters, rng)[0]
