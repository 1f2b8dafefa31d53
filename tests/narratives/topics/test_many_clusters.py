"""The solvers for hundreds of clusters, each against a plain one."""

import numpy as np
import pytest
from scipy import optimize, sparse
from sklearn.metrics import adjusted_mutual_info_score, normalized_mutual_info_score

from narratives.topics import baseline_clusters, clustering, clustering_scores, nnls
from narratives.topics.eigenvectors import leading_eigenvectors
from narratives.topics.neighbours import cosine_graph


def test_a_working_set_gives_scipys_solution_even_with_copies_among_the_topics(rng):
    X, topics = rng.random((4, 200)), rng.random((nnls.FEW + 30, 200)) ** 12
    X[0], topics[1], topics[2] = 0, topics[0], 0
    expected = np.array([optimize.nnls(topics.T, row)[0] for row in X])
    assert np.count_nonzero(expected[1]) > nnls.ENTERING
    np.testing.assert_allclose(nnls.solve(X, topics) @ topics, expected @ topics, atol=1e-6)


@pytest.mark.parametrize("count", [12, 79])
def test_the_eigenvectors_are_the_leading_ones_of_a_graph_in_pieces(count, rng):
    graph = sparse.block_diag([cosine_graph(rng.random((20, 6)), 4) for _ in range(4)], "csr")
    degrees = graph.sum(axis=1)
    A = graph.toarray() / np.sqrt(np.outer(degrees, degrees))
    found = leading_eigenvectors(graph, count, rng)
    expected = np.diag(np.linalg.eigvalsh(A)[-count:])
    np.testing.assert_allclose(found.T @ A @ found, expected, atol=1e-4)


@pytest.mark.parametrize("method", ["kmeans", "spectral", "lsa"])
def test_one_careful_start_finds_every_planted_group(method, rng, monkeypatch):
    monkeypatch.setattr(clustering, "MANY_CLUSTERS", 20)
    groups = np.arange(20).repeat(11)
    X = sparse.csr_array(np.eye(20)[groups].repeat(3, axis=1) * rng.uniform(1, 2, (220, 60)))
    assert clustering_scores(groups, baseline_clusters(X, 20, method, random_state=0)).accuracy == 1


@pytest.mark.parametrize(("n_groups", "n_clusters"), [(1, 1), (1, 4), (4, 1), (2, 2), (9, 25)])
def test_the_information_scores_are_those_of_scikit_learn(n_groups, n_clusters, rng):
    groups, clusters = rng.integers(n_groups, size=40), rng.integers(n_clusters, size=40) - 1
    peers = normalized_mutual_info_score, adjusted_mutual_info_score
    expected = [score(groups, clusters, average_method="max") for score in peers]
    assert clustering_scores(groups, clusters)[1:] == pytest.approx(expected, abs=1e-9)
