import numpy as np
import pytest
from scipy import sparse

from narratives.topics import GraphNMF, KnowledgeGuidedNMF, MultimodalGraphNMF, clustering_scores
from narratives.topics.clustering import k_means
from narratives.topics.neighbours import cosine_graph

QUICK = {"n_init": 2, "tol": 1e-4}


def accuracy(groups, weights):
    clusters = k_means(weights, len(set(groups)), np.random.default_rng(0))[0]
    return clustering_scores(groups, clusters).accuracy


def words_and_gaze(seed):
    """Four groups: the words tell {0, 1} from {2, 3}, and the gaze {0, 2} from {1, 3}."""
    rng, groups = np.random.default_rng(seed), np.arange(48) % 4
    words = rng.poisson(0.2 + 2 * (groups[:, None] // 2 == np.arange(30) % 2))
    gaze = 500 * (groups[:, None] % 2 == np.arange(4) % 2) + 100 * rng.random((48, 4))
    return [words, gaze], groups


def test_documents_with_nothing_in_common_are_never_neighbours():
    graph = cosine_graph(np.array([[1.0, 0, 0], [2, 1, 0], [0, 0, 1], [0, 0, 0]]), 2)
    assert np.argwhere(graph.toarray()).tolist() == [[0, 1], [1, 0]]


def test_the_graph_draws_neighbours_together(planted):
    rows, columns = cosine_graph(planted.X, 5).nonzero()

    def roughness(graph_weight):
        weights = GraphNMF(3, graph_weight, random_state=0).fit_transform(planted.X)
        assert accuracy(planted.y, weights) == 1
        return np.linalg.norm(weights[rows] - weights[columns]) / np.linalg.norm(weights)

    assert roughness(100) < roughness(0) / 3


@pytest.mark.parametrize("seed", range(2))
def test_fusion_beats_either_table_alone_and_both_side_by_side(seed, assert_descends):
    tables, groups = words_and_gaze(seed)
    model = MultimodalGraphNMF(4, random_state=seed, **QUICK)
    plain = [accuracy(groups, model.fit_transform([X])) for X in [*tables, np.hstack(tables)]]
    assert accuracy(groups, model.fit_transform(tables)) > max(*plain, 0.75) + 0.2
    assert_descends(model.loss_curve_)
    assert min(factor.min() for factor in [model.embedding_, *model.components_]) >= 0


def test_fusion_ignores_each_tables_unit_and_storage():
    (words, gaze), _ = words_and_gaze(0)
    model = MultimodalGraphNMF(4, random_state=0, **QUICK)
    expected = model.fit_transform([words, gaze])
    fused = model.fit_transform([sparse.csr_array(words), gaze / 1000])
    np.testing.assert_allclose(fused, expected, atol=1e-8)


def test_a_document_that_lacks_a_table_is_placed_by_the_other(planted, rng, assert_descends):
    gaze = np.eye(3)[planted.y] + 0.1 * rng.random((36, 3))
    present = np.column_stack([np.ones(36, dtype=bool), np.arange(36) % 3 > 0])
    gaze[~present[:, 1]] = np.nan
    model = MultimodalGraphNMF(3, random_state=0, **QUICK)
    weights = model.fit_transform([planted.X, gaze], present=present)
    assert ((weights @ model.components_[1]).argmax(axis=1) == planted.y).all()
    assert_descends(model.loss_curve_)


def test_faulty_tables_are_refused(planted):
    X = planted.X
    for tables, message in [
        (X, "a list of matrices"),
        ([X, X[1:]], "one row for each document"),
        ([X, -X], "Negative values"),
        ([X, X * np.nan], "table 1 has missing"),
        ([X, 0 * X], "only zeros"),
        ([X[:, :1], X[:, :1]], "Use a rank of at most 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            MultimodalGraphNMF(3).fit(tables)


def test_knowledge_of_synonyms_beats_plain_nmf_on_short_documents():
    """Each of 3 groups has 20 related terms, and a document uses two of them."""
    families, groups = np.repeat(np.arange(3), 20), np.arange(45) % 3
    scores = np.zeros((3, 2))
    for seed, column in np.ndindex(scores.shape):
        rng = np.random.default_rng(seed)
        X = np.array([rng.multinomial(2, (families == group) / 20) for group in groups])
        related = families[:, None] == families
        model = KnowledgeGuidedNMF(3, related, (0, None)[column], random_state=seed, **QUICK)
        scores[seed, column] = accuracy(groups, model.fit_transform(X))
    plain, guided = scores.mean(axis=0)
    assert guided > max(plain + 0.2, 0.9)


@pytest.mark.parametrize(
    ("relatedness", "message"),
    [(np.eye(3), "a row and a column"), (np.eye(18, k=1), "symmetric"), (-np.eye(18), "Negative")],
)
def test_faulty_relatedness_is_refused(planted, relatedness, message):
    with pytest.raises(ValueError, match=message):
        KnowledgeGuidedNMF(3, relatedness).fit(planted.X)
