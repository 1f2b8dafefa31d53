"""Vectors drawn from a known HMM."""

from typing import NamedTuple

import numpy as np

from tests.checks.planted import simulate


class Vectors(NamedTuple):
    sequences: list[np.ndarray]
    states: np.ndarray
    means: np.ndarray
    covars: np.ndarray


def planted_vectors(seed, n_columns, gap, kind="round", n_states=8, n_sequences=60, length=50):
    """The closest two means are `gap` apart, where a state's standard deviation is about 1.

    With `kind` "scaled", the columns then get units from 1e-3 to 1e3. With "correlated", each
    state has a shape of its own, and the columns are mixed.
    """
    rng = np.random.default_rng(seed)
    distances = np.zeros(1)
    while distances.min() <= 0.3 * distances.mean():
        means = rng.normal(size=(n_states, n_columns))
        distances = np.linalg.norm(means[:, None] - means, axis=2)[np.triu_indices(n_states, 1)]
        if n_columns == 1:
            means, distances = np.arange(n_states, dtype=float)[:, None], np.ones(1)
    means *= gap / distances.min()
    roots = np.eye(n_columns) * rng.uniform(0.7, 1.3, (n_states, 1, n_columns))
    mixing = np.eye(n_columns)
    if kind == "scaled":
        mixing = np.diag(np.geomspace(1e-3, 1e3, n_columns))
    if kind == "correlated":
        roots += rng.normal(0, 0.4 / np.sqrt(n_columns), roots.shape)
        mixing = mixing + 1 + rng.normal(0, 0.3, mixing.shape)
    means, roots = means @ mixing.T, mixing @ roots
    stay = rng.uniform(0.3, 0.85, n_states)
    moves = (1 - stay[:, None]) * rng.dirichlet(np.full(n_states, 2.0), n_states) + np.diag(stay)
    start, lengths = np.full(n_states, 1 / n_states), np.full(n_sequences, length)
    _, states = simulate(start, moves, np.ones((n_states, 1)), lengths, rng)
    noise = rng.normal(size=(len(states), n_columns, 1))
    points = means[states] + (roots[states] @ noise)[..., 0]
    return Vectors(np.split(points, n_sequences), states, means, roots @ roots.swapaxes(1, 2))
