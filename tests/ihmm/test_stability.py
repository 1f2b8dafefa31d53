from functools import cache

import numpy as np
import pytest

from ihmm import load
from ihmm.matching import overlaps
from ihmm.priors import Hyperparameters
from ihmm.sequences import Sequences
from ihmm.stability import STABLE, recurrence, shared_states
from ihmm.state import ChainState
from ihmm.summary import summarise
from tests.checks.fits import quick_fit

WORDS = np.repeat(np.arange(100, dtype=np.int32), 10)
DATA = Sequences(WORDS, np.array([0, len(WORDS)]), 100)
TRUTH = np.repeat([0, 1, 2], [500, 300, 200]).astype(np.int32)


def simulated_fit(rng, n_chains=4):
    """Two states are plain. Each chain cuts the other 72 words, a ring, into six in its own way."""
    draws = []
    for _ in range(n_chains):
        ring = np.roll(
            np.repeat(range(2, 8), 2 + rng.multinomial(60, rng.dirichlet([4] * 6))),
            rng.integers(72),
        )
        states = np.r_[[0] * 15, [1] * 13, ring].astype(np.int32)[WORDS]
        draws += [ChainState(states, np.full(9, 1 / 9), Hyperparameters(1, 1, 0, 0.01))] * 2
    chains = np.repeat(range(n_chains), 2)
    summary = summarise(draws, [draw.states for draw in draws], chains, DATA, rng)
    return summary, summary.hmm.decode(DATA)


@cache
def second_fits(n_chains):
    """For each state of many fits: its overlap in another, its stability, and that with draws."""
    rng = np.random.default_rng(0)
    fits = [simulated_fit(rng, n_chains) for _ in range(40)]
    return np.hstack(
        [
            [overlaps(own, other, len(fit.shares)).max(axis=1), fit.stability, fit.overlap.mean(0)]
            for place, (fit, own) in enumerate(fits)
            for _, other in (fits[place - back] for back in range(1, 9))
        ]
    )


@pytest.mark.parametrize("n_chains", [2, 4])
def test_stability_predicts_another_fit_better_than_the_draws_do(n_chains):
    again, stability, with_draws = second_fits(n_chains)
    in_doubt = again < 1
    assert np.mean((with_draws - again)[in_doubt]) > 0.06
    assert abs(np.mean((stability - again)[in_doubt])) < 0.04


BY_CHANCE = pytest.mark.xfail(
    strict=True, raises=AssertionError, reason="two chains may agree by chance: 94% come back"
)


@pytest.mark.parametrize("n_chains", [pytest.param(2, marks=BY_CHANCE), 4])
def test_19_in_20_stable_states_come_back(n_chains):
    again, stability, _ = second_fits(n_chains)
    assert np.mean(again[stability >= STABLE] >= 0.5) > 0.95


def recurrence_of(found, *by_chain, n_states=3):
    chains = np.repeat(range(len(by_chain)), 2)
    return recurrence(found, n_states, [by_chain[chain] for chain in chains], chains)


def test_states_that_all_chains_have_are_wholly_stable_whatever_their_numbers():
    found = recurrence_of(TRUTH, TRUTH, 2 - TRUTH, (TRUTH + 1) % 3)
    assert found.stability == pytest.approx(1)
    assert shared_states(*found) == [0, 1, 2]


def test_a_state_that_one_chain_lacks_is_not_shared():
    found = recurrence_of(TRUTH, TRUTH, TRUTH, TRUTH, TRUTH % 2)
    assert found.in_chains[3] == pytest.approx([1000 / 1200, 1, 400 / 900])
    assert shared_states(*found) == [0, 1]


def test_a_small_state_takes_no_credit_from_the_large_one_that_holds_it_in_other_chains():
    own = np.where(np.arange(1000) < 25, 3, TRUTH)
    assert recurrence_of(own, own, TRUTH, TRUTH, TRUTH, n_states=4).stability[3] < 0.25


def test_a_state_that_is_no_tokens_likeliest_cannot_be_found_again():
    assert recurrence_of(TRUTH, TRUTH, TRUTH, n_states=4).stability.tolist() == [1, 1, 1, 0]


@pytest.mark.parametrize("n_draws", [1, 12])
def test_one_chain_gives_an_upper_limit_and_shares_nothing(n_draws, tmp_path):
    quick_fit([[0, 1] * 100], n_chains=1, n_draws=n_draws, n_warmup=200).save(tmp_path / "m.nc")
    model = load(tmp_path / "m.nc")
    assert model.stability_ == pytest.approx([1, 1], abs=0.02)
    assert model.shared_states_ == []
