"""The graph that joins each document to those most like it."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from sklearn import config_context
from sklearn.neighbors import kneighbors_graph

from narratives.topics.matrices import Matrix, filled_rows
from narratives.topics.validation import check_count

WORKING_MEGABYTES = 64
ROUNDING = 1e-12


def cosine_graph(X: Matrix, n_neighbors: Any) -> Matrix:
    """The cosine of each pair of rows of which either is among the other's nearest; else zero.

    For rows of length 1 these are the Euclidean neighbours. Rows with no term in common are never
    joined, so an empty row has no neighbours; by Euclidean distance it would be everyone's.
    """
    n_neighbors = check_count(n_neighbors, "n_neighbors")
    rows = np.flatnonzero(filled_rows(X))
    if n_neighbors >= len(rows):
        raise ValueError(
            f"n_neighbors={n_neighbors} must be below the number of documents that are not "
            f"empty (n_samples={len(rows)})."
        )
    with config_context(working_memory=WORKING_MEGABYTES):
        nearest = kneighbors_graph(X[rows], n_neighbors, mode="distance", metric="cosine").tocoo()
    cosines = 1 - nearest.data
    kept = cosines > ROUNDING
    ends = rows[nearest.row[kept]].astype(np.int32), rows[nearest.col[kept]].astype(np.int32)
    graph = sparse.csr_array((cosines[kept], ends), shape=(X.shape[0], X.shape[0]))
    return graph.maximum(graph.T)


def laplacian(graph: Matrix) -> Matrix:
    """L, for which f' L f is the sum over the edges of weight (f_i - f_j)^2."""
    return sparse.csr_array(csgraph.laplacian(graph, use_out_degree=True))
