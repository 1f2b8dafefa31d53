"""The graph that joins each document to those most like it."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.neighbors import kneighbors_graph

from narratives.topics.matrices import Matrix, filled_rows
from narratives.topics.validation import as_floats, check_count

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
    """L, for which f' L f is the sum over the edges of |weight| (f_i - sign(weight) f_j)^2.

    A document's degree sums its edges' absolute weights, so a negative edge cannot make f' L f
    negative. It lowers both ends, and most where both are large.
    """
    edges = sparse.csr_array(graph - sparse.diags_array(graph.diagonal()))
    return sparse.csr_array(sparse.diags_array(abs(edges).sum(axis=1)) - edges)


def check_graph(graph: Any, n_documents: int) -> Matrix:
    """A graph that the caller made, as a sparse array."""
    graph = sparse.csr_array(as_floats(graph))
    if graph.shape != (n_documents, n_documents):
        raise ValueError(f"graph must have shape {(n_documents, n_documents)}, not {graph.shape}.")
    if not np.isfinite(graph.data).all() or abs(graph - graph.T).max() > ROUNDING:
        raise ValueError("graph must be finite and symmetric, such as graph.maximum(graph.T).")
    return graph
