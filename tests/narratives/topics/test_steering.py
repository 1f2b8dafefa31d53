import numpy as np
import pytest
from scipy import sparse

from narratives.topics import MultimodalGraphNMF
from narratives.topics.matrices import unit_rows
from narratives.topics.neighbours import laplacian


@pytest.fixture
def tables(rng):
    weights = np.eye(3)[np.arange(18) % 3] + 0.3 * rng.random((18, 3))
    return [weights @ rng.random((3, 9)) ** 4, 50 * weights @ rng.random((3, 5)) ** 4]


def model(**settings):
    return MultimodalGraphNMF(
        3, **{"n_init": 1, "tol": 0, "max_iter": 150} | settings, random_state=0
    )


def test_the_signed_laplacian_sums_differences_of_friends_and_sums_of_foes(rng):
    graph = np.triu(rng.normal(size=(5, 5)), 1)
    f = rng.normal(size=5)
    wanted = np.sum(abs(graph) * (f[:, None] - np.sign(graph) * f) ** 2)
    assert f @ laplacian(sparse.csr_array(graph + graph.T)) @ f == pytest.approx(wanted)


def test_a_warm_start_goes_on_exactly_where_the_fit_stood(tables):
    half = model(max_iter=10).fit(tables)
    kept = half.embedding_.copy()
    rest = model(max_iter=10).fit(tables, start=(half.embedding_, half.components_))
    assert rest.embedding_ == pytest.approx(model(max_iter=20).fit(tables).embedding_)
    assert np.array_equal(half.embedding_, kept)


def test_a_positive_edge_joins_and_a_negative_one_lowers_what_two_share(tables):
    def codes(pair, weight):
        graph = np.zeros((18, 18))
        graph[pair] = graph[pair[::-1]] = weight
        return model(graph_weight=1).fit_transform(tables, graph=graph)[list(pair)]

    def cosine(pair, weight):
        return np.dot(*unit_rows(codes(pair, weight))[0])

    assert cosine((0, 1), 0) < 0.7 < 0.95 < cosine((0, 1), 10)
    assert np.dot(*codes((0, 3), -10)) < np.dot(*codes((0, 3), 0)) / 10
    assert cosine((0, 3), -10) < cosine((0, 3), 0)


def test_a_mask_and_a_target_hold_and_the_objective_still_falls(tables):
    first = model().fit(tables)
    topic = first.embedding_[0].argmax()
    mask = np.ones((18, 3), dtype=bool)
    mask[0, topic] = False
    start = first.embedding_, first.components_
    steered = model().fit(tables, mask=mask, targets={(0, 1): np.eye(9)[4]}, start=start)
    assert steered.embedding_[0, topic] == 0
    assert unit_rows(steered.components_[0])[0][1, 4] > 0.9
    assert np.diff(steered.loss_curve_).max() < 1e-9
    assert steered.loss_curve_[-1] > 0


def test_without_a_graph_transform_gives_the_fitted_weights(tables):
    present = np.ones((18, 2), dtype=bool)
    present[:3, 1] = False
    fitted = model(graph_weight=0, max_iter=600).fit(tables, present=present)
    assert fitted.transform(tables, present=present) == pytest.approx(fitted.embedding_, abs=0.01)
    assert not fitted.transform([np.zeros((1, 9)), np.zeros((1, 5))]).any()


@pytest.mark.parametrize(
    "steering",
    [
        {"graph": np.triu(np.ones((18, 18)))},
        {"graph": np.eye(4)},
        {"mask": np.ones((18, 3))},
        {"targets": {(0, 7): np.ones(9)}},
        {"start": (np.ones((18, 2)), [np.ones((3, 9)), np.ones((3, 5))])},
    ],
)
def test_faulty_steering_is_named(tables, steering):
    with pytest.raises(ValueError, match=next(iter(steering))):
        model().fit(tables, **steering)
