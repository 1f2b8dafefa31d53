"""The split and merge move alone, since the sweeps would hide part of a fault in it."""

import math

import numpy as np
import pytest

from ihmm import chain, splitting
from ihmm.priors import Priors
from ihmm.sequences import pack_training
from tests.checks import exact
from tests.checks.fits import quick_fit
from tests.checks.frequencies import assert_drawn_from
from tests.checks.planted import simulate

CORPUS, PRIORS = [[0, 1, 0], [0]], Priors(1.5, 2.0, 0.7, 0.4)
NEAR = 0.04  # in total variation


def distance(rng, n_draws):
    data, draws = pack_training(CORPUS)[0], []
    state = chain.init(data, 2, PRIORS.means(), rng)
    for _ in range(n_draws):
        state = chain.draw_hyperparameters(state, data, PRIORS, rng)
        state = splitting.split_or_merge(state, data, rng)
        draws.append(state.states.tolist())
    return exact.total_variation(draws, exact.posterior(CORPUS, **PRIORS._asdict()))


@pytest.mark.slow
def test_the_move_alone_reaches_the_exact_posterior(rng):
    assert distance(rng, 20_000) < NEAR


@pytest.mark.slow
@pytest.mark.parametrize("lacking", ["choices", "Jacobian", "mirror image"])
def test_a_wrong_ratio_does_not(lacking, monkeypatch, rng):
    right = splitting.log_gain

    def wrong(merged, split, data, halves):
        weight = split.weights[list(halves)].sum()
        factor = 2 / split.n_states if lacking == "choices" else weight
        return right(merged, split, data, halves) - math.log(factor)

    def one_way(self, sides, rng):
        return splitting.weigh_halves(sides, *self[1:], False, rng)

    if lacking == "mirror image":
        monkeypatch.setattr(splitting.Proposal, "log_chance", one_way)
    else:
        monkeypatch.setattr(splitting, "log_gain", wrong)
    assert distance(rng, 6000) > 2 * NEAR


def test_paths_are_drawn_with_the_chances_of_their_enumeration(rng):
    likelihoods, within = rng.random((4, 2)), rng.random((2, 2))
    proposal = splitting.Proposal(np.arange(4), likelihoods, np.array([0, 1, 1, 0], bool), within)
    odds = {
        z: likelihoods[range(4), z].prod() * within[z[0], z[1]] * within[z[1], z[2]]
        for z in np.ndindex(2, 2, 2, 2)
    }
    chances = {z: value / sum(odds.values()) for z, value in odds.items()}
    assert_drawn_from([tuple(proposal.draw(rng).tolist()) for _ in range(8000)], chances)
    both = chances[0, 1, 1, 0] + chances[1, 0, 0, 1]
    assert proposal.log_chance(np.array([0, 1, 1, 0], np.int32), rng) == pytest.approx(np.log(both))


@pytest.fixture
def three_apart(rng):
    transition, emission = 0.1 + 0.7 * np.eye(3), np.kron(np.eye(3), np.full(4, 0.25))
    return simulate(np.full(3, 1 / 3), transition, emission, [30] * 30, rng)[0]


def test_a_short_run_from_one_state_finds_three(three_apart):
    model = quick_fit(three_apart, n_init_states=1, n_warmup=100, n_draws=50)
    assert (model.n_states_, model.converged_) == (3, True)


def test_chains_that_all_lack_a_state_have_not_converged(three_apart):
    for sequences, start, n_states in ((three_apart, 1, 3), ([list("ABCDEFEDCB" * 30)], None, 10)):
        for seed in range(4):
            settings = {"n_init_states": start, "n_warmup": 100, "random_state": seed}
            model = quick_fit(sequences, moves="beam", **settings)
            assert model.n_states_ < n_states
            assert model.disagreement_ == "unfinished search"
