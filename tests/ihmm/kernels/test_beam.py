import numpy as np
import pytest
from scipy import stats

from ihmm.kernels import beam
from ihmm.kernels.lanes import padded
from tests.checks import naive
from tests.checks.frequencies import assert_drawn_from, assert_follows


def known(emissions):
    n_states = emissions.shape[1]
    table = np.pad(emissions, ((0, 0), (0, padded(n_states) - n_states)))
    return beam.Emissions(table, np.zeros(n_states), np.zeros(n_states, np.int64), 1.0)


def test_a_slice_is_uniform_below_its_move(rng):
    transitions = rng.dirichlet(np.ones(4), 4)
    states, offsets = rng.integers(3, size=6000, dtype=np.int32), np.arange(0, 6001, 3)
    slices = beam.draw_slices(transitions, states, offsets, rng)
    heights = [transitions[move] for move in naive.moves(states, offsets)]
    assert_follows(slices / heights, stats.uniform())


@pytest.mark.parametrize(
    ("n_states", "length", "stretch"), [(3, 4, 9), (4, 5, 2), (20, 3, 3), (70, 3, 1), (270, 2, 9)]
)
def test_paths_are_drawn_in_proportion_to_emissions_among_those_allowed(
    n_states, length, stretch, rng
):
    transitions = rng.dirichlet(np.full(n_states + 1, 2 / n_states), n_states + 1)
    emissions = rng.dirichlet(np.ones(3), n_states).T.copy()
    tokens = rng.integers(3, size=length, dtype=np.int32)
    slices = rng.uniform(0.001, 0.05, length)
    weights = naive.path_weights([transitions >= cut for cut in slices], emissions, tokens)
    assert sum(weight > 0 for weight in weights.values()) > 5
    current = np.array(max(weights, key=weights.get), np.int32)

    n = 20_000
    slices, tokens, current = (np.tile(array, n) for array in (slices, tokens, current))
    arrays = slices, tokens, np.arange(n + 1) * length, current
    paths = beam.sample_paths(transitions, known(emissions), *arrays, stretch, rng)
    assert_drawn_from([*map(tuple, paths.reshape(n, length).tolist())], weights)


def test_a_sequence_longer_than_a_stretch_is_filtered_to_its_end(rng):
    tokens = rng.integers(5, size=20_000, dtype=np.int32)
    arrays = np.full(20_000, 0.01), tokens, np.array([0, 20_000]), np.zeros_like(tokens)
    paths = beam.sample_paths(np.full((6, 6), 1 / 6), known(np.eye(5)), *arrays, 300, rng)
    assert np.array_equal(paths, tokens)


def test_the_length_of_a_stretch_does_not_change_the_paths(rng):
    transitions = rng.dirichlet(np.full(71, 0.2), 71)
    current, tokens = (rng.integers(n, size=500, dtype=np.int32) for n in (70, 90))
    offsets = np.array([0, 0, 130, 131, 500])
    arrays = beam.draw_slices(transitions, current, offsets, rng), tokens, offsets, current

    def draw(stretch):
        stream = np.random.default_rng(1)
        emissions = beam.draw_emissions(np.zeros((90, 70), np.int32), 70, 0.1, stream)
        return beam.sample_paths(transitions, emissions, *arrays, stretch, stream).tolist()

    assert draw(1) == draw(13) == draw(500) != current.tolist()


def test_a_sequence_that_underflows_keeps_its_path(rng):
    emissions, current = np.array([[1.0, 0.0], [1e-310, 1e-310]]), np.ones(6, np.int32)
    arrays = np.full(6, 0.1), np.array([0, 0, 0, 1, 0, 0], np.int32), np.array([0, 4, 6]), current
    paths = beam.sample_paths(np.full((3, 3), 1 / 3), known(emissions), *arrays, 2, rng)
    assert paths.tolist() == [1, 1, 1, 1, 0, 0]


def test_emissions_drawn_piece_by_piece_follow_their_dirichlet(rng):
    counts, eta = np.array([[3, 0], [0, 0], [1, 5], [0, 0]], np.int32), 0.7
    tokens, tables = np.array([3, 0, 1, 2], np.int32), []
    for _ in range(3000):
        emissions = beam.draw_emissions(counts, 3, eta, rng)
        arrays = np.full(4, 0.01), tokens, np.array([0, 4]), np.zeros_like(tokens)
        beam.sample_paths(np.full((4, 4), 0.25), emissions, *arrays, 3, rng)
        tables.append(emissions.probability[:, :3])
    shapes = np.pad(counts, ((0, 0), (0, 1))) + eta
    assert np.allclose(np.sum(tables, axis=1), 1)
    for word, state in np.ndindex(shapes.shape):
        own = shapes[word, state]
        marginal = stats.beta(own, shapes[:, state].sum() - own)
        assert_follows(np.array(tables)[:, word, state], marginal)


@pytest.mark.parametrize(("a", "b"), [(0.3, 0.6), (0.05, 3.0), (1e-4, 3e-4), (1e-100, 2e-100)])
def test_a_words_share_of_the_lump_has_betas_moments(a, b, rng):
    shares = np.array([beam._beta(a, b, rng) for _ in range(10_000)])
    mean = a / (a + b)
    for values, expected in ((shares, mean), (shares**2, mean * (a + 1) / (a + b + 1))):
        assert abs(values.mean() - expected) < 4 * values.std() / 100


@pytest.mark.parametrize(("a", "b"), [(0.15, 2.0), (0.03, 50.0), (0.1, 2000.0), (0.2, 5.0)])
def test_a_share_of_a_large_lump_follows_beta(a, b, rng):
    assert_follows([beam._beta(a, b, rng) for _ in range(20_000)], stats.beta(a, b))
