import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from narratives import topics


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=5, deadline=None, derandomize=True, database=None)
@given(
    seed=st.integers(0, 999),
    rank=st.integers(1, 4),
    density=st.floats(0.05, 1),
    unit=st.sampled_from([1e-4, 1, 1e4]),
)
def test_the_objective_never_rises_and_factors_stay_nonnegative(
    make_model, assert_descends, seed, rank, density, unit
):
    rng = np.random.default_rng(seed)
    X = unit * (rng.random((12, 8)) * (rng.random((12, 8)) < density) + np.eye(12, 8))
    model = make_model(rank, 8).set_params(max_iter=15, tol=0)
    weights = model.fit_transform(X, np.arange(12) % 3 - 1)
    assert_descends(model.loss_curve_)
    assert weights.min() >= 0
    assert model.components_.min() >= 0


def test_sparse_and_dense_input_give_the_same_topics(make_model, planted):
    dense = make_model().fit(*planted)
    for kind in (sparse.csr_matrix, sparse.csc_array):
        fitted = make_model().fit(kind(planted.X), planted.y)
        np.testing.assert_allclose(fitted.components_, dense.components_, atol=1e-5)


def test_a_generator_and_its_seed_give_the_same_fit_and_leave_the_input_alone(make_model, planted):
    X = planted.X.copy()
    first = make_model().fit(X, planted.y)
    second = make_model().set_params(random_state=np.random.default_rng(0)).fit(X, planted.y)
    np.testing.assert_array_equal(first.components_, second.components_)
    np.testing.assert_array_equal(X, planted.X)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_sparse_input_is_never_made_dense(make_model, rng):
    shape = (500, 4000)
    X = (
        sparse.random_array(shape, density=0.002, rng=rng)
        + sparse.eye_array(shape[1]).tocsr()[np.zeros(shape[0], dtype=int)]
    )
    model = make_model(2).set_params(max_iter=1, tol=0)
    if isinstance(model, topics.KnowledgeGuidedNMF):
        upper = sparse.eye_array(shape[1], k=1)
        model.set_params(relatedness=upper + upper.T)
    tracemalloc.start()
    try:
        model.fit_transform(X, np.arange(shape[0]) % 2)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * shape[0] * shape[1] / 2


@pytest.mark.parametrize(
    ("value", "message"), [(-1, "Negative values"), (np.nan, "missing"), (np.inf, "infinite")]
)
def test_negative_and_missing_values_are_refused(make_model, planted, value, message):
    planted.X[3, 4] = value
    for X in (planted.X, sparse.csr_array(planted.X)):
        with pytest.raises(ValueError, match=message):
            make_model().fit(X, planted.y)


def test_a_rank_that_the_data_cannot_hold_is_refused(make_model, planted):
    planted.X[:, 4:] = 0
    with pytest.raises(ValueError, match="Use a rank of at most 4"):
        make_model(5).fit(*planted)
    with pytest.raises(ValueError, match="only zeros"):
        make_model().fit(0 * planted.X, planted.y)
    for rank in (0, 2.5, None):
        with pytest.raises(ValueError, match="whole number"):
            make_model(rank).fit(*planted)


def test_an_empty_document_has_no_weight_on_any_topic(make_model, planted):
    planted.X[5] = 0
    assert not make_model().fit_transform(*planted)[5].any()


def test_a_fit_that_is_cut_short_says_so(planted):
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        topics.HierarchicalNMF((3,), max_iter=2, random_state=0).fit(planted.X)
