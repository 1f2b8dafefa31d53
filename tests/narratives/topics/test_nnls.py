import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

from narratives.topics import nnls


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 999), rank=st.integers(1, 6), unit=st.sampled_from([1e-6, 1, 1e6]))
def test_each_row_gets_scipys_solution(seed, rank, unit):
    rng = np.random.default_rng(seed)
    X, topics = rng.random((5, 9)) ** 4, unit * rng.random((rank, 9))
    expected = [optimize.nnls(topics.T / unit, row)[0] for row in X]
    np.testing.assert_allclose(unit * nnls.solve(X, topics), expected, atol=1e-6)


def test_duplicate_and_empty_topics_leave_the_fit_as_it_was(rng):
    X, topics = rng.random((5, 9)), rng.random((2, 9))
    padded = np.vstack([topics, topics[0], np.zeros(9)])
    expected = nnls.solve(X, topics) @ topics
    np.testing.assert_allclose(nnls.solve(X, padded) @ padded, expected, atol=1e-6)


def test_the_gradient_through_nnls_matches_finite_differences(rng, assert_gradient):
    X, topics, pull = rng.random((8, 10)) ** 4, rng.random((4, 10)), rng.normal(size=(8, 4))
    assert 0 < np.mean(nnls.solve(X, topics) == 0) < 1

    def loss_and_gradient(parameters):
        weights = nnls.solve(*parameters)
        U, in_topics = nnls.pull_back(*parameters, weights, pull)
        return np.sum(weights * pull), [U @ parameters[1], in_topics]

    assert_gradient(loss_and_gradient, [X, topics])
