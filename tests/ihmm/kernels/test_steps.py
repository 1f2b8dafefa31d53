"""The collapsed sweep's arithmetic, against evidence from SciPy."""

import numba
import numpy as np
import pytest
from scipy.special import gammaln

from ihmm import Bags, Gaussian, regroup
from ihmm.emissions import sweep
from ihmm.emissions.reading import read_training
from ihmm.kernels import lanes, steps
from ihmm.priors import Hyperparameters
from ihmm.state import ChainState, log_joint
from tests.checks import evidence

ETA, N_STEPS, N_STATES, N_SLOTS = 0.3, 60, 19, 32
EMISSIONS = (
    Bags(),
    Gaussian("full", [0, 1, 2], 0.5, 4.5, np.eye(3) + 0.4, weight=0.6),
    Bags(),
    Gaussian("diag", np.linspace(-1, 1, 10), 0.2, 2.5, np.linspace(1, 3, 10)),
)


@pytest.fixture(scope="module")
def mixed():
    """Weights of every size, and families that are missing now and then."""
    rng = np.random.default_rng(0)

    def bag():
        return dict(
            zip(rng.integers(6, size=3), rng.choice([0.01, 0.5, 1, 2.7, 40], 3), strict=True)
        )

    whole = [(bag(), rng.normal(size=3), bag(), rng.normal(size=10)) for _ in range(N_STEPS)]
    rows = [tuple(None if rng.random() < 0.15 else part for part in step) for step in whole]
    states = rng.permutation(np.arange(N_STEPS, dtype=np.int32) % N_STATES)
    return rows, read_training(EMISSIONS, [rows[:25], rows[25:]]), states


def records(data, states):
    bags = sweep.fill_bags(data._records[0], data.bags, states, N_SLOTS)
    return bags, sweep.fill_vectors(data._records[1], data.vectors, states, N_SLOTS)


def run_kernel(data, states, begin, rng):
    """Sweep from `begin`, and return the records as the kernel leaves them."""
    weights = np.append(np.bincount(states, minlength=N_SLOTS), 3.0) / (len(states) + 3)
    state, tables = ChainState(states, weights, None), records(data, states)
    moves, values = state.transition_counts(data), (2.0, 1.0, 0.5, ETA)
    places = data.is_first, begin, N_STEPS
    steps.resample_steps(states, weights, moves, *tables, *places, *values, rng)
    assert np.array_equal(moves, state.transition_counts(data))
    assert np.array_equal(np.flatnonzero(weights[:-1]), np.unique(states))
    return tables


@pytest.mark.parametrize("t", range(4))
def test_a_slots_score_is_the_ratio_of_its_evidence_with_the_step_and_without(mixed, t, rng):
    rows, data, states = mixed
    (bags, vectors), logs = run_kernel(data, states, N_STEPS, rng), np.zeros((1, N_SLOTS))
    steps._move_bags(bags, t, int(states[t]), -1.0)
    steps._score_bags(bags, t, ETA, N_SLOTS, logs)
    steps._score_vectors(vectors, t, int(states[t]), N_SLOTS, logs, np.zeros((16, 16)))
    for k in {int(states[t]), 0, 17, N_STATES}:
        others = [u for u in np.flatnonzero(states == k) if u != t]
        ends = [
            evidence.log_evidence(EMISSIONS, rows, each, ETA) for each in ([*others, t], others)
        ]
        assert logs[0, k] == pytest.approx(ends[0] - ends[1], abs=1e-7)


def test_the_tables_are_kept_in_step_with_the_states(mixed, rng):
    _, data, before = mixed
    bags, vectors = run_kernel(data, states := before.copy(), 0, rng)
    assert np.mean(states != before) > 0.5
    fresh_bags, fresh = records(data, states)
    np.testing.assert_allclose(bags.counts, fresh_bags.counts, rtol=1e-9)
    np.testing.assert_allclose(bags.sums, fresh_bags.sums, rtol=1e-9)
    assert np.array_equal(vectors.sizes, fresh.sizes)
    kept_up = [0, 3, 4, 6, 7, 8, *range(9, 19)]  # the lower triangles
    np.testing.assert_allclose(vectors.inverses[kept_up], fresh.inverses[kept_up], atol=1e-9)
    np.testing.assert_allclose(vectors.means, fresh.means, atol=1e-9)
    log_dets = slice(steps.LOG_DET, None, 4)
    np.testing.assert_allclose(vectors.terms[log_dets], fresh.terms[log_dets], atol=1e-9)


def test_a_move_that_costs_digits_hands_back_for_fresh_tables(rng):
    data = read_training(Gaussian("full", 0, 1, 3, 1), [[[9e4, 0], [0, 1], [1, 0], [1, 1]]])
    states, weights = np.zeros(4, np.int32), np.array([0.5, *[0] * 15, 0.5])
    moves = ChainState(states, weights, None).transition_counts(data)
    assert (
        data.resample(
            states, weights, moves, 0, data.n_steps, Hyperparameters(1e6, 1.0, 0.0, 1.0), rng
        )
        == 1
    )
    assert states.tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("amount", [1e-9, 0.03, 0.5, 0.999, 1.0, 7.25, 16.0, 16.5])
def test_gamma_ratios_in_lanes_are_scipys(amount):
    counts, logs = np.geomspace(1e-100, 1e5, 320)[None], np.zeros((1, 320))
    entry = np.array([[0, 1]]), np.zeros(1, np.int32), np.array([amount]), np.array([1])
    steps._score_bags(steps.PackedBags(*entry, counts, np.full((1, 320), 9.0)), 0, 0.0, 320, logs)
    expected = gammaln(counts + amount) - gammaln(counts) - gammaln(9 + amount) + gammaln(9)
    np.testing.assert_allclose(logs, expected, rtol=0, atol=1e-8)


def test_powers_of_e_in_lanes_are_numpys():
    @numba.njit(fastmath={"reassoc", "contract"})
    def raise_all(table):
        for c in range(0, table.shape[1], lanes.WIDTH):
            lanes.store(table, 0, c, lanes.exp(lanes.load(table, 0, c)))

    powers = np.append(np.linspace(-700, 700, 1599), 0.0)[None]
    raise_all(found := powers.copy())
    np.testing.assert_allclose(found, np.exp(powers), rtol=1e-12)


def test_the_evidence_and_the_gains_of_merges_are_scipys(mixed):
    rows, data, states = mixed
    state = ChainState(states % 4, np.full(5, 0.2), Hyperparameters(2.0, 1.0, 0.5, ETA))
    groups = [np.flatnonzero(state.states == k) for k in range(4)]
    found = sum(part.log_evidence(part.tally(state.states, 4), ETA) for part in data.parts)
    assert found == pytest.approx(
        sum(evidence.log_evidence(EMISSIONS, rows, g, ETA) for g in groups)
    )
    moves = state.transition_counts(data)
    gains = data.merge_gains(state.states, state.weights, moves, state.hyperparameters, 4)
    for gone, kept in zip(*np.tril_indices(4, -1), strict=True):
        merged = log_joint(regroup.merge(state, gone, kept), data)
        assert gains[gone, kept] == pytest.approx(merged - log_joint(state, data))
