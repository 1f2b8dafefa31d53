from functools import partial

import numpy as np
import pytest

from narratives.topics import HierarchicalNMF, NeuralNMF, clustering_scores
from narratives.topics.hierarchical import neural_loss
from narratives.topics.labels import encode_labels


@pytest.fixture
def nested(rng):
    """Four groups of documents, of which the first two and the last two share terms."""
    groups, terms = np.repeat(np.arange(4), 6)[:, None], np.repeat(np.arange(4), 4)
    X = 2.0 * (groups == terms) + 1.5 * (groups // 2 == terms // 2)
    return X + 0.3 * rng.random(X.shape), groups.ravel()


@pytest.mark.parametrize("kind", [HierarchicalNMF, NeuralNMF])
def test_both_levels_of_a_planted_hierarchy_are_found(kind, nested):
    X, groups = nested
    model = kind((4, 2), n_init=3, random_state=0).fit(X)
    for level, truth in enumerate([groups, groups // 2]):
        weights, approximation = model.transform(X, level), model.approximation(level)
        assert clustering_scores(truth, weights.argmax(axis=1)).accuracy == 1
        np.testing.assert_allclose(weights @ model.topics(level), approximation)
        error = np.linalg.norm(X - approximation) / np.linalg.norm(X)
        assert model.errors_[level] == pytest.approx(error)


def test_training_the_layers_together_lowers_their_summed_error(rng):
    X = rng.random((20, 12)) ** 3
    plain, neural = (
        kind((6, 3, 2), n_init=1, tol=1e-4, random_state=0).fit(X)
        for kind in (HierarchicalNMF, NeuralNMF)
    )
    assert np.sum(neural.errors_**2) < np.sum(plain.errors_**2) - 1e-3


@pytest.mark.parametrize("labelled", [False, True])
def test_the_neural_gradient_matches_finite_differences(labelled, rng, assert_gradient):
    X = rng.random((9, 11)) ** 4
    parameters = [rng.random(shape) ** 2 for shape in [(5, 11), (3, 5), (2, 3)]]
    labels = encode_labels(np.arange(9) % 3 - 1, 9).block(2.0) if labelled else None
    parameters += [rng.random((2, 2))] * labelled
    assert_gradient(partial(neural_loss, X, labels), parameters)


@pytest.mark.parametrize("kind", [HierarchicalNMF, NeuralNMF])
def test_labels_decide_which_topics_are_joined(kind, nested):
    X, groups = nested
    across = groups % 2
    model = kind((4, 2), n_init=3, tol=1e-5, random_state=0)
    weights = model.fit_transform(X, np.where(np.arange(24) % 3, across, -1))
    assert ((weights @ model.label_components_).argmax(axis=1) == across).all()
    assert not hasattr(model.fit(X), "classes_")


@pytest.mark.parametrize(
    ("ranks", "message"), [(4, "a sequence"), ((), "a sequence"), ((2, 4), "must decrease")]
)
def test_faulty_ranks_are_refused(nested, ranks, message):
    with pytest.raises(ValueError, match=message):
        NeuralNMF(ranks).fit(nested[0])
