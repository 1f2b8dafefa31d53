"""The draws against the exact posterior of a few tokens, and a Geweke test for what that lacks."""

import copy
from collections import Counter

import numpy as np
import pytest

from ihmm import Gamma, InfiniteHMM, chain, paths
from ihmm.kernels import Stream
from ihmm.priors import Hyperparameters, Priors
from ihmm.sequences import Sequences, pack_training
from tests.checks import exact

pytestmark = pytest.mark.filterwarnings("ignore::ihmm.ConvergenceWarning")

FIXED = {"alpha": 1.5, "gamma": 1.2, "eta": 0.4}
SAMPLED = {"alpha": (3.0, 2.0), "gamma": (3.0, 2.5), "eta": (3.0, 5.0)}
CORPUS = [[0, 1, 0], [0, 1]]


def distance(sequences, priors, kappa, moves, n_draws):
    arguments = {k: Gamma(*p) if isinstance(p, tuple) else p for k, p in priors.items()}
    model = InfiniteHMM(**arguments, kappa=kappa, moves=moves, keep_states=True, random_state=0)
    model.set_params(n_chains=1, n_jobs=1, n_warmup=200, n_draws=n_draws).fit(sequences)
    posterior = exact.posterior(sequences, **priors, kappa=kappa)
    return exact.total_variation(model.state_draws_[0].tolist(), posterior)


@pytest.mark.slow
@pytest.mark.parametrize(  # Any two choices occur together.
    ("priors", "kappa", "moves"),
    [(FIXED, 0.0, "all"), (FIXED, 2.0, "beam"), (SAMPLED, 0.0, "beam"), (SAMPLED, 2.0, "all")],
)
def test_100000_draws_are_within_002_of_the_exact_posterior(priors, kappa, moves):
    assert distance(CORPUS, priors, kappa, moves, 100_000) < 0.02


@pytest.mark.parametrize("moves", ["beam", "all"])
def test_a_short_run_is_near_the_exact_posterior(moves):
    assert distance([[0, 1], [0], [1]], SAMPLED, 1.0, moves, 12_000) < 0.035


@pytest.mark.slow
def test_paths_drawn_in_blocks_reach_the_exact_posterior(monkeypatch):
    monkeypatch.setattr(paths, "BLOCK", 2)
    monkeypatch.setattr(paths, "PHI_A_TOKEN", 1000)
    assert distance(CORPUS, FIXED, 0.0, "beam", 100_000) < 0.02


@pytest.mark.slow
def test_collapsed_sweeps_alone_reach_the_exact_posterior(rng):
    """Beam sweeps between them would hide part of a fault."""
    data, priors = pack_training([[0, 0, 1, 0, 1]])[0], Priors(0.7, 1.2, 0.3, 0.4)
    state, draws = chain.init(data, 2, priors.means(), rng), []
    for _ in range(100_000):
        state = chain.draw_hyperparameters(state, data, priors, rng)
        state = chain.collapsed_sweep(state, data, rng)
        draws.append(state.states.tolist())
    posterior = exact.posterior([[0, 0, 1, 0, 1]], **priors._asdict())
    assert exact.total_variation(draws, posterior) < 0.015


PRIORS = Priors(Gamma(4, 2), Gamma(4, 3), Gamma(3, 1.5), Gamma(4, 6))
OFFSETS, N_WORDS = np.array([0, 5, 6, 10]), 3


def from_the_prior(rng):
    """States by the urn's rule, under 60 sticks; those past them hold next to no weight."""
    values = Hyperparameters(*(rng.gamma(prior.shape, 1 / prior.rate) for prior in PRIORS))
    breaks = rng.beta(1, values.gamma, 60)
    weights = breaks * np.cumprod(np.append(1, 1 - breaks[:-1]))
    rows = values.alpha * weights + values.kappa * np.eye(61, 60)
    states, starts = [], OFFSETS.tolist()
    for t in range(OFFSETS[-1]):
        row = rows[-1 if t in starts else states[-1]]
        states.append(rng.choice(60, p=row / row.sum()))
        row[states[-1]] += 1
    return np.array(states), values


def emit(states, eta, rng):
    emissions = rng.dirichlet(np.full(N_WORDS, eta), states.max() + 1)
    return rng.multinomial(1, emissions[states]).argmax(axis=1).astype(np.int32)


def statistics(states, values, tokens):
    stays = np.count_nonzero(states[1:] == states[:-1]) / (len(states) - 1)
    repeats = np.count_nonzero(tokens[1:] == tokens[:-1]) / (len(tokens) - 1)
    sizes = Counter(states.tolist())
    logs = np.log(values)
    links = [logs[2] * stays, logs[1] * len(sizes), logs[3] * repeats]
    return [*logs, *logs**2, len(sizes), max(sizes.values()), stays, repeats, *links]


@pytest.fixture(scope="module")
def prior_draws():
    """The statistics of each, and the stream of random numbers from where they left it."""
    rng, direct = Stream(np.random.PCG64(0)), []
    for _ in range(30_000):
        states, values = from_the_prior(rng)
        direct.append(statistics(states, values, emit(states, values.eta, rng)))
    return np.array(direct), rng.bit_generator


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["beam", "all"])
def test_geweke_with_all_four_hyperparameters_sampled(moves, prior_draws):
    """Sweeping, and redrawing the tokens from the states, must leave the prior as it is."""
    direct, rng = prior_draws[0], Stream(copy.deepcopy(prior_draws[1]))
    data = Sequences(np.zeros(OFFSETS[-1], np.int32), OFFSETS, N_WORDS)
    state, chained = chain.init(data, 2, PRIORS.means(), rng), []
    for sweep in range(81_000):
        state = chain.step(state, data, PRIORS, moves, sweep, rng)
        data = Sequences(emit(state.states, state.hyperparameters.eta, rng), OFFSETS, N_WORDS)
        chained.append(statistics(state.states, state.hyperparameters, data.tokens))
    batches = np.reshape(chained[1000:], (80, 1000, -1)).mean(axis=1)
    error = np.sqrt(batches.var(axis=0, ddof=1) / 80 + np.var(direct, axis=0) / len(direct))
    assert np.abs((batches.mean(axis=0) - np.mean(direct, axis=0)) / error).max() < 4
