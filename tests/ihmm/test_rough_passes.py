import numpy as np
import pytest

from ihmm.finite import MANY, FiniteHMM


def sparse_hmm(n_states, rng):
    transitions = rng.dirichlet(np.full(n_states, 0.2), n_states + 1) + 1e-5
    emissions = rng.dirichlet(np.full(300, 0.02), n_states).T + 1e-6
    return FiniteHMM(transitions / transitions.sum(1, keepdims=True), emissions / emissions.sum(0))


def test_among_many_states_a_rough_pass_is_nearly_the_exact_one(rng):
    hmm = sparse_hmm(70, rng)
    data, _ = hmm.simulate(np.array([5000, 0, 1, 300]), rng)
    exact, rough = (hmm.log_likelihoods(data, rough=rough).sum() for rough in (False, True))
    assert 0 < exact - rough < 1e-3 * data.n_steps
    assert np.mean(hmm.decode(data, rough=True) == hmm.decode(data)) > 0.995


@pytest.mark.parametrize("n_states", [1, MANY - 1])
def test_among_few_it_is_exact(n_states, rng):
    hmm = sparse_hmm(n_states, rng)
    data, _ = hmm.simulate(np.array([200]), rng)
    assert hmm.log_likelihoods(data, rough=True) == hmm.log_likelihoods(data)
