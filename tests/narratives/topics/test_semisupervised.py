from itertools import product

import numpy as np
import pytest
from scipy import sparse, special

from narratives.topics import SemiSupervisedNMF
from narratives.topics.multiplicative import LOSSES, Loss

every_pair = pytest.mark.parametrize("losses", list(product(LOSSES, LOSSES)), ids="-".join)


@pytest.mark.parametrize("kind", LOSSES)
def test_a_masked_loss_and_its_gradient_match_the_dense_formula(kind, rng, assert_gradient):
    missing = rng.random((7, 9)) < 0.3
    X = rng.poisson(1, missing.shape) * ~missing * 1.0
    loss = Loss.of(sparse.csr_array(X), kind, sparse.csr_array(missing * 1.0))
    weights, basis = rng.random((7, 3)), rng.random((9, 3))
    fitted = weights @ basis.T
    entries = special.kl_div(X, fitted) if kind == "kl" else (X - fitted) ** 2
    assert loss.at(weights, basis).value() == pytest.approx(entries[~missing].sum())

    def loss_and_gradient(factors):
        point = loss.at(*factors)
        parts = point.weight_parts(), point.basis_parts()
        return point.value(), [down - up for up, down in parts]

    assert_gradient(loss_and_gradient, [weights, basis])


@every_pair
def test_three_labels_a_class_are_enough_to_predict_the_rest(losses, planted):
    few = np.where(np.arange(36) % 4 == 0, planted.y, -1)
    model = SemiSupervisedNMF(3, *losses, random_state=0).fit(planted.X, few)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.score(*planted) == 1


@every_pair
def test_what_a_missing_entry_holds_does_not_matter(losses, planted, rng, assert_descends):
    missing = rng.random(planted.X.shape) < 0.3
    fits = []
    for X in (planted.X, sparse.csr_array(np.where(missing, np.nan, planted.X))):
        model = SemiSupervisedNMF(3, *losses, tol=0, max_iter=20, random_state=0)
        fits.append(model.fit_transform(X, planted.y, missing=missing))
        assert_descends(model.loss_curve_)
    np.testing.assert_allclose(*fits, atol=1e-8)


@pytest.mark.parametrize("data_loss", LOSSES)
def test_missing_entries_are_filled_in_and_not_taken_for_zeros(data_loss, rng):
    y = np.arange(30) % 2
    X = np.eye(2)[y] * (1 + rng.random((30, 1))) @ (0.5 + rng.random((2, 12)))
    missing = rng.random(X.shape) < 0.3
    model = SemiSupervisedNMF(2, data_loss, label_weight=1, tol=0, max_iter=100, random_state=0)

    def error(**mask):
        filled = model.fit_transform(X * ~missing, y, **mask) @ model.components_
        return np.abs(filled - X)[missing].mean()

    assert error(missing=missing) < error() / 3


def test_an_empty_document_gets_equal_shares_and_a_warning(planted):
    names = np.array(["eczema", "psoriasis", "tinea"])[planted.y]
    model = SemiSupervisedNMF(3, random_state=0).fit(planted.X, names)
    with pytest.warns(UserWarning, match="1 of 2 documents are empty"):
        shares = model.predict_proba(np.vstack([np.zeros(18), planted.X[-1]]))
    np.testing.assert_allclose(shares[0], 1 / 3)
    assert model.classes_[shares[1].argmax()] == "tinea"


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 1], "2 labels, but there are 36"),
        ([0, -1] * 18, "hold 1 class"),
        ([0, 1, np.nan] * 12, "Mark an unknown label with -1"),
        (np.linspace(0, 1, 36), "continuous"),
    ],
)
def test_faulty_labels_are_refused(planted, y, message):
    with pytest.raises(ValueError, match=message):
        SemiSupervisedNMF(3).fit(planted.X, y)


def test_faulty_losses_and_masks_are_refused(planted):
    with pytest.raises(ValueError, match='data_loss must be "frobenius" or "kl"'):
        SemiSupervisedNMF(3, "poisson").fit(*planted)
    with pytest.raises(ValueError, match="mask has shape"):
        SemiSupervisedNMF(3).fit(*planted, missing=np.ones((2, 2)))
    with pytest.raises(ValueError, match="missing must be True"):
        SemiSupervisedNMF(3).fit(*planted, missing=np.full(planted.X.shape, 0.5))
