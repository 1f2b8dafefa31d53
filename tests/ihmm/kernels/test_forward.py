import numpy as np
import pytest

from ihmm import finite
from ihmm.sequences import Sequences
from tests.checks import naive, planted


def random_hmm(n_states, rng):
    transitions = rng.dirichlet(np.ones(n_states), n_states + 1)
    return finite.FiniteHMM(transitions, rng.dirichlet(np.ones(4), n_states).T)


def packed(sequences):
    offsets = np.cumsum([0, *map(len, sequences)])
    return Sequences(np.array([t for s in sequences for t in s], np.int32), offsets, 4)


@pytest.mark.parametrize("stretch", [1, 2, 5, 4096])
def test_likelihoods_marginals_and_counts_equal_the_sums_over_all_paths(stretch, rng, monkeypatch):
    monkeypatch.setattr(finite, "STRETCH", stretch)
    hmm, sequences = random_hmm(3, rng), [[0, 3, -1, 1, 1], [], [2], [-1, 0, 2, -1]]
    logs, marginals = [], []
    moves, words = np.zeros((4, 3)), np.zeros((5, 3))
    for tokens in sequences:
        weights = naive.path_weights([hmm.transitions] * 5, hmm.emissions, tokens)
        total, own = sum(weights.values()), np.zeros((len(tokens), 3))
        for path, weight in weights.items():
            for t, move in enumerate(naive.moves(path, [0, len(path)])):
                own[t, path[t]] += weight / total
                moves[move] += weight / total
                words[tokens[t], path[t]] += weight / total
        logs.append(np.log(total))
        marginals += list(own)
    data = packed(sequences)
    assert np.allclose(hmm.log_likelihoods(data), logs)
    assert np.allclose(hmm.marginals(data), marginals)
    assert np.array_equal(hmm.decode(data), np.argmax(marginals, axis=1))
    for found, wanted in zip(hmm.expected_counts(data), (sum(logs), moves, words[:4]), strict=True):
        assert np.allclose(found, wanted)


@pytest.mark.parametrize("n_states", [1, 15, 16, 17, 40])
def test_a_long_sequence_matches_plain_forward_backward_at_any_width(n_states, rng):
    hmm, tokens = random_hmm(n_states, rng), rng.integers(4, size=9000)
    tables = hmm.transitions[-1], hmm.transitions[:-1], hmm.emissions.T
    marginals, log_likelihood = planted.smooth(*tables, tokens)
    assert np.allclose(hmm.marginals(packed([tokens])), marginals)
    assert hmm.log_likelihoods(packed([tokens])) == pytest.approx([log_likelihood])
