from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from tensorly import cp_to_tensor
from tensorly.decomposition import non_negative_parafac_hals

from narratives.topics import HierarchicalNCPD, NeuralNCPD, SemiSupervisedNCPD
from narratives.topics.tensor_hierarchy import neural_loss
from narratives.topics.tensors import check_tensor

KINDS = [HierarchicalNCPD, NeuralNCPD, SemiSupervisedNCPD]


def fit(kind, T, rank=3, **options):
    size = rank if kind is SemiSupervisedNCPD else (rank, 2)
    model = kind(size, **{"n_init": 1, "max_iter": 10, "tol": 0, "random_state": 0} | options)
    return model.fit(T, np.arange(T.shape[0]) % 3 - 1)


@pytest.fixture
def tensor(rng):
    clean = cp_to_tensor((None, [rng.random((size, 3)) ** 3 for size in (9, 7, 6)]))
    return clean + 0.01 * rng.random(clean.shape)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=5, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 999), shape=st.lists(st.integers(3, 5), min_size=3, max_size=4))
def test_the_objective_never_rises_and_factors_stay_nonnegative(kind, assert_descends, seed, shape):
    model = fit(kind, np.random.default_rng(seed).poisson(1, shape))
    assert_descends(model.loss_curve_)
    coarser = [] if kind is SemiSupervisedNCPD else model.topics() + model.memberships()
    assert min(factor.min() for factor in model.factors_ + coarser) >= 0


@pytest.mark.parametrize("kind", KINDS)
def test_sparse_and_dense_tensors_give_the_same_factors(kind, tensor):
    tensor[tensor < np.median(tensor)] = 0
    dense, stored = fit(kind, tensor), fit(kind, sparse.coo_array(tensor))
    for pair in zip(dense.factors_, stored.factors_, strict=True):
        np.testing.assert_allclose(*pair, atol=1e-8)


def test_a_sparse_tensor_too_large_to_be_dense_is_fitted(rng):
    places = tuple(rng.integers(20, size=(3, 300)) * 250)
    model = fit(HierarchicalNCPD, sparse.coo_array((np.ones(300), places), shape=(5000,) * 3))
    assert 0 < model.errors_[0] < 1


def test_level_zero_is_as_good_as_tensorlys_ncpd(tensor):
    model = fit(NeuralNCPD, tensor, max_iter=200, tol=1e-7)
    theirs = cp_to_tensor(non_negative_parafac_hals(tensor, 3, n_iter_max=30, random_state=0))
    errors = [np.linalg.norm(tensor - model.approximation(level)) for level in (0, 1)]
    assert errors[0] <= 1.001 * np.linalg.norm(tensor - theirs)
    np.testing.assert_allclose(model.errors_, errors / np.linalg.norm(tensor))


def test_neural_ncpd_rebuilds_the_tensor_better_than_hierarchical_ncpd(tensor):
    plain, neural = (fit(kind, tensor, max_iter=200, tol=1e-5) for kind in KINDS[:2])
    assert neural.errors_[0] == plain.errors_[0]
    assert neural.errors_[1] < plain.errors_[1] - 0.01


@pytest.mark.parametrize("speakers", [2, 6])
def test_the_coarsest_level_nears_a_direct_fit_even_with_a_short_mode(tensor, speakers):
    T, options = tensor[..., :speakers], {"n_init": 2, "tol": 1e-5, "random_state": 0}
    model = NeuralNCPD((4, 3, 1), **options).fit(T)
    assert [len(topics) for topics in model.topics(1)] == [3, 3, min(speakers, 3)]
    assert model.errors_[2] < HierarchicalNCPD([1], **options).fit(T).errors_[0] + 0.01


def test_the_neural_gradient_matches_finite_differences(tensor, rng, assert_gradient):
    factors = [rng.random((size, 4)) ** 3 for size in tensor.shape]
    layers = [rng.random(shape) ** 2 for size in tensor.shape for shape in [(3, size), (2, 3)]]
    assert_gradient(partial(neural_loss, check_tensor(tensor), factors), layers)


def faint_classes(seed):
    """Counts with three loud components that say nothing of their class, and two faint that do."""
    rng = np.random.default_rng(seed)
    y = np.arange(120) % 2
    loadings = np.hstack([2 * rng.random((120, 3)), np.eye(2)[y]])
    others = [np.repeat(np.eye(5), 2, axis=0) + 0.05 * rng.random((10, 5)) for _ in range(2)]
    return rng.poisson(cp_to_tensor((None, [loadings, *others])) + 0.5), y


def test_semisupervised_ncpd_beats_plain_ncpd_on_new_slices_when_components_are_too_few():
    accuracy = np.zeros((3, 2))
    for seed, column in np.ndindex(accuracy.shape):
        T, y = faint_classes(seed)
        model = SemiSupervisedNCPD(3, label_weight=(0, None)[column], n_init=2, tol=1e-4)
        model.set_params(random_state=seed).fit(T[:60], y[:60])
        accuracy[seed, column] = model.score(T[60:], y[60:])
    plain, supervised = accuracy.mean(axis=0)
    assert supervised > plain + 0.2


def test_moving_the_labelled_mode_leaves_the_predictions_as_they_were(rng):
    y = np.arange(8) % 2
    first = cp_to_tensor((None, [np.eye(2)[y], rng.random((5, 2)) ** 3, rng.random((6, 2)) ** 3]))
    T = np.moveaxis(first, 0, 2)
    expected = SemiSupervisedNCPD(2, n_init=2, random_state=0).fit(first, y).predict(first)
    model = SemiSupervisedNCPD(2, mode=2, n_init=2, random_state=0).fit(T, y)
    assert model.predict(T[..., :7]).tolist() == expected[:7].tolist() == y[:7].tolist()
    with pytest.raises(ValueError, match="Only axis 2 may differ"):
        model.predict(T[:4])


@pytest.mark.parametrize("kind", KINDS)
def test_faulty_tensors_and_ranks_are_refused(kind, tensor):
    for T, message in [
        (-tensor, "Negative values"),
        (sparse.coo_array(-tensor), "Negative values"),
        (tensor * np.nan, "missing"),
        (0 * tensor, "only zeros"),
        (tensor[0], "three or more modes"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(kind, T)
    with pytest.raises(ValueError, match="Use a rank of at most 42"):
        fit(kind, tensor, 43)
