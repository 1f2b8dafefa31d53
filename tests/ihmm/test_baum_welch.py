from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from hypothesis import given, settings
from hypothesis import strategies as st

from ihmm import baum_welch
from ihmm.finite import FiniteHMM
from ihmm.sequences import pack
from tests.checks.planted import accuracy


def random_hmm(n_states, n_words, rng):
    words = rng.dirichlet(np.ones(n_words), n_states).T.copy()
    return FiniteHMM(rng.dirichlet(np.ones(n_states), n_states + 1), words)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.lists(st.integers(0, 3), max_size=4), max_size=3), st.integers(1, 3))
def test_expected_counts_are_those_of_every_path_enumerated(sequences, n_states):
    hmm = random_hmm(n_states, 3, np.random.default_rng(0))  # Token 3 is missing.
    total, moves, words = 0.0, np.zeros((n_states + 1, n_states)), np.zeros((3, n_states))
    for sequence in sequences:
        chances = {}
        for path in product(range(n_states), repeat=len(sequence)):
            steps = list(zip((n_states, *path), path, sequence, strict=False))
            chances[tuple(steps)] = np.prod(
                [hmm.transitions[j, k] * (hmm.emissions[w, k] if w < 3 else 1) for j, k, w in steps]
            )
        likelihood = sum(chances.values())
        total += np.log(likelihood)
        for steps, chance in chances.items():
            for j, k, w in steps:
                moves[j, k] += chance / likelihood
                if w < 3:
                    words[w, k] += chance / likelihood
    found = baum_welch.expect(hmm, pack(sequences, range(3)))
    assert found.log_likelihood == pytest.approx(total, abs=1e-10)
    np.testing.assert_allclose(found.moves, moves, atol=1e-10)
    np.testing.assert_allclose(found.words, words, atol=1e-10)


def test_iterations_equal_those_of_hmmlearn(rng):
    lengths = rng.integers(1, 40, 30)
    data, _ = random_hmm(3, 12, rng).simulate(lengths, rng)
    first = baum_welch.start(data, 4, rng)
    priors = dict.fromkeys(["startprob_prior", "transmat_prior", "emissionprob_prior"], 1.1)
    peer = CategoricalHMM(4, n_features=12, n_iter=15, tol=-np.inf, init_params="", **priors)
    peer.startprob_, peer.transmat_ = first.transitions[-1], first.transitions[:-1]
    peer.emissionprob_ = first.emissions.T
    peer.fit(data.tokens[:, None], lengths)

    ours = baum_welch.fit(first, data, smoothing=0.1, max_iter=15, tol=0.0)
    np.testing.assert_allclose(ours.transitions, [*peer.transmat_, peer.startprob_], atol=1e-9)
    np.testing.assert_allclose(ours.emissions.T, peer.emissionprob_, atol=1e-9)
    score = peer.score(data.tokens[:, None], lengths)
    assert baum_welch.expect(ours, data).log_likelihood == pytest.approx(score)


def test_separate_states_are_recovered_from_one_long_sequence(rng):
    moves = np.vstack([0.85 * np.eye(3) + 0.05, np.full(3, 1 / 3)])
    data, states = FiniteHMM(moves, np.repeat(np.eye(3), 5, axis=0) / 5).simulate(
        np.array([5000]), rng
    )
    first = baum_welch.start(data, 3, rng)
    fitted = baum_welch.fit(first, data, smoothing=0.1, max_iter=200, tol=1e-6)
    assert accuracy(states, fitted.decode(data)) > 0.99
