from typing import NamedTuple

import numpy as np
import pytest

from narratives import topics


class Planted(NamedTuple):
    X: np.ndarray
    y: np.ndarray


@pytest.fixture
def planted():
    """Counts for 36 documents in 3 groups, each of which favours its own 6 of 18 terms."""
    y = np.repeat(np.arange(3), 12)
    rates = 0.2 + 3 * (y[:, None] == np.repeat(np.arange(3), 6))
    return Planted(np.random.default_rng(0).poisson(rates).astype(float), y)


def matrix_models(rank, n_terms):
    quick = {"random_state": 0}
    once = {"n_init": 1, **quick}
    ranks = (rank, 1) if isinstance(rank, int) and rank > 1 else (rank,)
    chain = np.eye(n_terms, k=1) + np.eye(n_terms, k=-1)
    losses = ("frobenius", "kl")
    return {
        **{
            f"semisupervised-{data}-{label}": topics.SemiSupervisedNMF(rank, data, label, **quick)
            for data in losses
            for label in losses
        },
        "guided": topics.GuidedNMF(rank, [[0]], **once),
        "hierarchical": topics.HierarchicalNMF(ranks, **once),
        "neural": topics.NeuralNMF(ranks, tol=1e-4, **once),
        "graph": topics.GraphNMF(rank, n_neighbors=2, max_iter=30, **quick),
        "anchors": topics.AnchorConcepts(rank, **quick),
        "knowledge": topics.KnowledgeGuidedNMF(rank, chain, **once),
    }


@pytest.fixture(params=list(matrix_models(1, 1)), scope="session")
def make_model(request):
    """Makes each model of one matrix in turn, from a rank and a number of terms."""
    return lambda rank=3, n_terms=18: matrix_models(rank, n_terms)[request.param]


@pytest.fixture(scope="session")
def assert_descends():
    def check(losses):
        assert np.isfinite(losses).all()
        assert np.diff(losses).max(initial=0) <= 1e-9 * max(abs(losses[0]), 1)

    return check


@pytest.fixture
def assert_gradient(rng):
    """Compares a function's gradient with central differences, along random directions."""

    def check(loss_and_gradient, parameters, step=1e-6):
        gradients = loss_and_gradient(parameters)[1]
        for index, (parameter, gradient) in enumerate(zip(parameters, gradients, strict=True)):
            for _ in range(3):
                direction = rng.normal(size=parameter.shape)
                ends = [
                    loss_and_gradient([*parameters[:index], moved, *parameters[index + 1 :]])[0]
                    for moved in (parameter + step * direction, parameter - step * direction)
                ]
                slope = (ends[0] - ends[1]) / (2 * step)
                assert np.sum(gradient * direction) == pytest.approx(slope, rel=1e-4, abs=1e-7)

    return check
