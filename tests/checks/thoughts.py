"""Simulated narratives in which some thoughts take exactly one token."""

import numpy as np

from tests.checks.planted import simulate


def brief_thoughts(seed, n_units=8, n_brief=2, n_narratives=300, n_own=25, shared=0.1, run=4):
    """Sequences of words and each token's unit. The first `n_brief` units never take two tokens.

    A unit has `n_own` Zipf-distributed words, and draws `shared` of its tokens from common ones.
    The others last `run` tokens on average.
    """
    rng = np.random.default_rng(seed)
    zipf = 1 / np.arange(1, n_own + 1)
    zipf /= zipf.sum()
    emission = np.kron(np.c_[(1 - shared) * np.eye(n_units), np.full(n_units, shared)], zipf)
    leaving = rng.dirichlet(np.full(n_units, 2.0), n_units) * (1 - np.eye(n_units))
    stay = np.where(np.arange(n_units) < n_brief, 0, 1 - 1 / run)
    transition = (1 - stay[:, None]) * leaving / leaving.sum(axis=1, keepdims=True) + np.diag(stay)
    lengths = 10 + rng.poisson(30, n_narratives)
    sequences, units = simulate(np.full(n_units, 1 / n_units), transition, emission, lengths, rng)
    return [[f"w{word}" for word in sequence] for sequence in sequences], units


def recovered(units, found, unit):
    """Dice's coefficient between a unit's tokens and those of the closest pattern."""
    together = np.bincount(found[units == unit], minlength=found.max() + 1)
    return (2 * together / (np.bincount(found) + np.sum(units == unit))).max()
