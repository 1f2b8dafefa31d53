"""Dirichlet draws, stick breaking and table counts, all safe at very small shapes."""

import math

import numpy as np
from numpy.random import Generator

from ihmm.kernels import kernel


@kernel
def log_gamma(shape: float, rng: Generator) -> float:
    """The log of a Gamma(shape, 1) draw, which itself underflows when the shape is small."""
    if shape >= 1.0:
        return math.log(rng.standard_gamma(shape))
    if shape <= 0.0:
        return -math.inf
    return math.log(rng.standard_gamma(shape + 1.0)) - rng.standard_exponential() / shape


@kernel
def fill_dirichlet(shapes: np.ndarray, rng: Generator) -> None:
    """Overwrite `shapes` with a draw from Dirichlet(shapes)."""
    largest = 0
    top = -math.inf
    for k in range(len(shapes)):
        if shapes[k] > shapes[largest]:
            largest = k
    for k in range(len(shapes)):
        shapes[k] = log_gamma(shapes[k], rng)
        top = max(top, shapes[k])
    if top == -math.inf:  # Every shape is below 1e-308.
        shapes[largest] = top = 0.0
    total = 0.0
    for k in range(len(shapes)):
        shapes[k] = math.exp(shapes[k] - top)
        total += shapes[k]
    for k in range(len(shapes)):
        shapes[k] /= total


@kernel
def fill_dirichlet_rows(shapes: np.ndarray, rng: Generator) -> None:
    """Overwrite each row with a draw from its Dirichlet."""
    for row in range(len(shapes)):
        fill_dirichlet(shapes[row], rng)


@kernel
def draw_transitions(
    counts: np.ndarray, weights: np.ndarray, alpha: float, kappa: float, rng: Generator
) -> np.ndarray:
    """Draw pi as (K + 1, K + 1): the last row starts a sequence, the last column is the rest."""
    n_states = counts.shape[1]
    rows = np.empty((n_states + 1, n_states + 1))
    for j in range(n_states + 1):
        for k in range(n_states):
            rows[j, k] = counts[j, k] + alpha * weights[k] + (kappa if j == k else 0.0)
        rows[j, n_states] = alpha * weights[n_states]
        fill_dirichlet(rows[j], rng)
    return rows


@kernel
def grow_to_cover(
    transitions: np.ndarray,
    weights: np.ndarray,
    smallest_slice: float,
    alpha: float,
    gamma: float,
    kappa: float,
    most_states: int,
    rng: Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Break states off the prior until no row's remaining mass exceeds the smallest slice.

    It gives up once there are more than `most_states`; the caller must check for that.
    """
    n = len(weights) - 1
    rows, sticks = transitions, weights
    pair = np.empty(2)
    while True:
        remaining = 0.0
        for j in range(n + 1):
            remaining = max(remaining, rows[j, n])
        if remaining <= smallest_slice or n > most_states:
            return _resized(rows, n, n + 1), _lengthened(sticks, n + 1)
        if n + 1 == len(sticks):
            rows = _resized(rows, n, 2 * n + 16)
            sticks = _lengthened(sticks, 2 * n + 16)
        pair[0], pair[1] = 1.0, gamma
        fill_dirichlet(pair, rng)
        sticks[n], sticks[n + 1] = sticks[n] * pair[0], sticks[n] * pair[1]
        for j in range(n + 1):
            pair[0], pair[1] = alpha * sticks[n], alpha * sticks[n + 1]
            fill_dirichlet(pair, rng)
            rows[j, n], rows[j, n + 1] = rows[j, n] * pair[0], rows[j, n] * pair[1]
        for k in range(n + 2):  # The start row moves down to make room for the new state's.
            rows[n + 1, k] = rows[n, k]
            rows[n, k] = alpha * sticks[k] + (kappa if k == n else 0.0)
        fill_dirichlet(rows[n, : n + 2], rng)
        n += 1


@kernel
def _lengthened(values: np.ndarray, size: int) -> np.ndarray:
    result = np.zeros(size)
    for k in range(min(len(values), size)):
        result[k] = values[k]
    return result


@kernel
def _resized(rows: np.ndarray, n_states: int, size: int) -> np.ndarray:
    result = np.zeros((size, size))
    for j in range(n_states + 1):
        for k in range(n_states + 1):
            result[j, k] = rows[j, k]
    return result


@kernel
def open_tables(customers: int, concentration: float, rng: Generator) -> int:
    """How many tables the customers of one Chinese restaurant open."""
    tables = min(customers, 1)
    for seated in range(1, customers):
        tables += rng.random() * (concentration + seated) < concentration
    return tables


@kernel
def draw_table_counts(
    counts: np.ndarray, weights: np.ndarray, alpha: float, kappa: float, rng: Generator
) -> tuple[np.ndarray, int]:
    """The tables of each state that beta served, and the number that kappa served in all."""
    n_states = counts.shape[1]
    tables = np.zeros(n_states, np.int64)
    sticky_tables = 0
    for j in range(n_states + 1):
        for k in range(n_states):
            own = kappa if j == k else 0.0
            concentration = alpha * weights[k] + own
            for _ in range(open_tables(counts[j, k], concentration, rng)):
                if own > 0.0 and rng.random() * concentration < own:
                    sticky_tables += 1
                else:
                    tables[k] += 1
    return tables, sticky_tables


@kernel
def draw_emission_tables(counts: np.ndarray, eta: float, rng: Generator) -> int:
    """The sum over words and states of CRT(count, eta)."""
    tables = 0
    for count in counts.ravel():
        if count:
            tables += open_tables(count, eta, rng)
    return tables


@kernel
def sum_log_betas(shape: float, sizes: np.ndarray, rng: Generator) -> float:
    """The sum of log Beta(shape, size) draws over the sizes that are not 0."""
    total = 0.0
    for size in sizes:
        if size:
            first = log_gamma(shape, rng)
            total -= np.logaddexp(0.0, log_gamma(float(size), rng) - first)
    return total
