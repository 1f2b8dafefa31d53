"""Marginal likelihoods of counts, with pi and phi integrated out."""

import math

import numpy as np

from ihmm.kernels import kernel


@kernel
def log_rising(base: float, count: float) -> float:
    """log of base (base + 1) ... (base + count - 1)."""
    if base > 1e7:  # The two lgammas would cancel, and here Stirling's formula is exact enough.
        return (base - 0.5) * math.log1p(count / base) + count * (math.log(base + count) - 1.0)
    return math.lgamma(base + count) - math.lgamma(base) if count else 0.0


@kernel
def log_evidence(
    transitions: np.ndarray,
    emissions: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    kappa: float,
    eta: float,
) -> float:
    """log p(tokens, states | beta, alpha, kappa, eta)."""
    n_words, n_states = emissions.shape
    total = 0.0
    for j in range(n_states + 1):
        departures = 0.0
        for k in range(n_states):
            total += log_rising(alpha * weights[k] + kappa * (j == k), float(transitions[j, k]))
            departures += transitions[j, k]
        total -= log_rising(alpha + kappa * (j < n_states), departures)
    sizes = np.zeros(n_states)
    for v in range(n_words):
        for k in range(n_states):
            if emissions[v, k]:
                total += log_rising(eta, float(emissions[v, k]))
                sizes[k] += emissions[v, k]
    for size in sizes:
        total -= log_rising(n_words * eta, size)
    return total


@kernel
def _pooled(base: float, first: float, second: float) -> float:
    if first == 0.0 or second == 0.0:
        return 0.0
    return log_rising(base + first, second) - log_rising(base, second)


@kernel
def merge_gains(
    transitions: np.ndarray,
    emissions: np.ndarray,
    weights: np.ndarray,
    alpha: float,
    kappa: float,
    eta: float,
    n_candidates: int,
) -> np.ndarray:
    """The change in `log_evidence` from merging states b < a < n_candidates, as [a, b].

    The merged state has the sum of the two weights. All other entries are -inf.
    """
    n_words, n_states = emissions.shape
    gains = np.full((n_candidates, n_candidates), -np.inf)
    sizes, departures = np.zeros(n_states + 1), np.zeros(n_states + 1)
    moves = np.empty((n_states + 1, n_states))
    for j in range(n_states + 1):
        for k in range(n_states):
            moves[j, k] = transitions[j, k]
            departures[j] += moves[j, k]
            sizes[k] += moves[j, k]
    for a in range(n_candidates):
        for b in range(a):
            to_a, to_b = alpha * weights[a], alpha * weights[b]
            within = moves[a, a] + moves[a, b] + moves[b, a] + moves[b, b]
            gain = log_rising(to_a + to_b + kappa, within)
            gain -= log_rising(to_a + kappa, moves[a, a]) + log_rising(to_b, moves[a, b])
            gain -= log_rising(to_b + kappa, moves[b, b]) + log_rising(to_a, moves[b, a])
            gain -= _pooled(alpha + kappa, departures[a], departures[b])
            gain -= _pooled(n_words * eta, sizes[a], sizes[b])
            for k in range(n_states + 1):
                if k != a and k != b:
                    gain += log_rising(to_a + to_b, moves[k, a] + moves[k, b])
                    gain -= log_rising(to_a, moves[k, a]) + log_rising(to_b, moves[k, b])
                    if k < n_states:
                        gain += _pooled(alpha * weights[k], moves[a, k], moves[b, k])
            gains[a, b] = gain
    for v in range(n_words):
        for a in range(n_candidates):
            if emissions[v, a]:
                for b in range(a):
                    gains[a, b] += _pooled(eta, float(emissions[v, a]), float(emissions[v, b]))
    return gains
