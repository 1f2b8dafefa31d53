import numpy as np
import pytest
from scipy import stats

from ihmm import chain
from ihmm.kernels import collapsed, lanes
from ihmm.priors import Hyperparameters
from ihmm.sequences import pack_training
from tests.checks import naive
from tests.checks.frequencies import assert_drawn_from, assert_follows

VALUES = Hyperparameters(alpha=1.3, gamma=2.0, kappa=0.8, eta=0.4)


def redraw_one(t, states, data, weights, rng, n_draws):
    """The kernel, asked for token t alone."""
    n = lanes.padded(len(weights) + 1)
    weights = np.insert(weights, -1, np.zeros(n + 1 - len(weights)))
    moves = naive.count_transitions(states, data.offsets, n).astype(np.int32)
    words = naive.count_pairs(data.tokens, states, data.n_words, n).astype(np.int32)
    for _ in range(n_draws):
        arrays = [array.copy() for array in (states, weights, moves, words)]
        collapsed.resample_tokens(*arrays, data.tokens, data.is_first, t, t + 1, *VALUES, rng)
        yield arrays[0][t], arrays[1]


def assert_conditional(t, states, data, weights, rng):
    expected = naive.site_conditional(t, states, data, weights, VALUES.alpha, *VALUES[2:])
    drawn = [int(k) for k, _ in redraw_one(t, states, data, weights, rng, 12_000)]
    assert_drawn_from([k if k in expected else -1 for k in drawn], expected)


@pytest.mark.parametrize("around", list(np.ndindex(2, 2, 3)), ids=str)
def test_a_token_follows_its_conditional_whatever_its_neighbours(around, rng):
    data, _ = pack_training([[0, 1, 0], [1, 0, 2], [2]])
    states = np.array([*around, 2, 0, 1, 1], np.int32)
    assert_conditional(1, states, data, np.array([0.4, 0.25, 0.15, 0.2]), rng)


@pytest.mark.parametrize("t", [0, 2, 3, 4, 6])
def test_first_last_and_lone_tokens_follow_their_conditionals(t, rng):
    data, _ = pack_training([[0, 1, 0], [1, 0, 2], [2]])
    states = np.array([0, 0, 0, 1, 2, 1, 3], np.int32)
    assert_conditional(t, states, data, np.array([0.3, 0.25, 0.15, 0.1, 0.2]), rng)


def test_states_past_the_first_lanes_follow_the_conditional(rng):
    data, _ = pack_training([rng.integers(3, size=80)])
    states = rng.permutation(np.arange(80, dtype=np.int32) % 35)
    states[9:12] = 17, 33, 2
    assert_conditional(10, states, data, rng.dirichlet(np.ones(36)), rng)


def test_a_new_state_breaks_its_weight_off_the_rest(rng):
    data, _ = pack_training([[0, 0, 1]])
    draws = redraw_one(2, np.zeros(3, np.int32), data, np.array([0.1, 0.9]), rng, 5000)
    shares = [weights[k] / 0.9 for k, weights in draws if k]
    assert_follows(shares, stats.beta(1, VALUES.gamma))


def test_the_counts_are_kept_in_step_with_the_states(rng):
    data, _ = pack_training([rng.integers(4, size=n) for n in (30, 0, 1, 2, 50)])
    states, weights = np.zeros(83, np.int32), np.array([0.2, *[0] * 47, 0.8])
    moves = naive.count_transitions(states, data.offsets, 48).astype(np.int32)
    words = naive.count_pairs(data.tokens, states, 4, 48).astype(np.int32)
    arrays = states, weights, moves, words, data.tokens, data.is_first
    assert collapsed.resample_tokens(*arrays, 0, 20 * 83, 50.0, 3.0, 1.0, 0.5, rng) == 20 * 83
    assert len(set(states)) > 3
    assert np.array_equal(moves, naive.count_transitions(states, data.offsets, 48))
    assert np.array_equal(words, naive.count_pairs(data.tokens, states, 4, 48))
    assert np.flatnonzero(weights[:-1]).tolist() == sorted(set(states))
    assert weights.sum() == pytest.approx(1)


def test_a_sweep_makes_room_for_as_many_states_as_it_needs(rng):
    data, _ = pack_training([range(300)])
    state = chain.init(data, 1, Hyperparameters(1e4, 500.0, 0.0, 1e-3), rng)
    assert chain.collapsed_sweep(state, data, rng).n_states > 5 * lanes.WIDTH
