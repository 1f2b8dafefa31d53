"""Each family's draws against the exact posterior of four steps.

The sweeps are checked one by one, since each would hide part of a fault in the other.
"""

from collections import Counter

import numpy as np
import pytest

from ihmm import Gamma, chain
from ihmm.emissions.reading import read_training
from ihmm.priors import Priors
from tests.checks import evidence, exact
from tests.checks.evidence import CASES
from tests.checks.fits import quick_fit

FIXED = {"alpha": 1.5, "gamma": 1.6, "kappa": 0.7, "eta": 0.4}
LEARNT = FIXED | {"kappa": (2.0, 1.5), "eta": (3.0, 4.0)}
MOST_ERRORS = 4.5  # standard errors, in any of about 17 means


def as_priors(values):
    return {name: Gamma(*v) if isinstance(v, tuple) else v for name, v in values.items()}


def worst_error(case, values, states, kappas, etas):
    """In standard errors from 50 batches: each partition's share, and what is learnt."""
    posterior, kappa, eta = evidence.posterior(*CASES[case], **values)
    seen = [Counter(map(exact.canonical, part)) for part in np.split(np.array(states), 50)]
    shares = np.array([[counts[z] for z in posterior] for counts in seen]) / (len(states) / 50)
    expected = np.array(list(posterior.values()))
    # A rare partition's batches understate its error, which is at least that of independent draws.
    variances = np.maximum(shares.var(axis=0, ddof=1) / 50, expected * (1 - expected) / len(states))
    errors = list((shares.mean(axis=0) - expected) / np.sqrt(variances))
    for name, draws, mean in (("kappa", kappas, kappa), ("eta", etas, eta)):
        if isinstance(values[name], tuple):
            batches = np.reshape(draws, (50, -1)).mean(axis=1)
            errors.append((batches.mean() - mean) / (batches.std(ddof=1) / np.sqrt(50)))
    return np.abs(errors).max()


def error_of_sweep(case, sweep, values, n_draws, rng):
    data, priors = read_training(*CASES[case]), Priors(**as_priors(values))
    state, draws = chain.init(data, 2, priors.means(), rng), []
    for _ in range(100 + n_draws):
        state = getattr(chain, sweep)(
            chain.draw_hyperparameters(state, data, priors, rng), data, rng
        )
        draws.append((state.states, *state.hyperparameters[2:]))
    return worst_error(case, values, *zip(*draws[100:], strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("sweep", ["collapsed_sweep", "beam_sweep"])
@pytest.mark.parametrize("case", CASES)
def test_each_sweep_alone_reaches_the_exact_posterior(case, sweep, rng):
    assert error_of_sweep(case, sweep, FIXED, 20_000, rng) < MOST_ERRORS


@pytest.mark.slow
def test_splits_and_merges_alone_reach_the_exact_posterior_of_a_product(rng):
    """It enters the rarest partition once in 2,500 draws, and batches need many such visits."""
    assert error_of_sweep("product", "split_or_merge", FIXED, 50_000, rng) < MOST_ERRORS


@pytest.mark.slow
@pytest.mark.parametrize("case", ["bags", "product"])
def test_kappa_and_eta_are_learnt_exactly(case, rng):
    assert error_of_sweep(case, "collapsed_sweep", LEARNT, 20_000, rng) < MOST_ERRORS


def test_a_short_fit_of_a_product_is_near_the_exact_posterior():
    emissions, sequences = CASES["product"]
    settings = {"n_chains": 1, "n_draws": 3000, "keep_states": True} | as_priors(LEARNT)
    model = quick_fit(sequences, emissions=emissions, **settings)
    draws = model.state_draws_[0], model.trace_["kappa"].values, model.trace_["eta"].values
    assert worst_error("product", LEARNT, *draws) < MOST_ERRORS
