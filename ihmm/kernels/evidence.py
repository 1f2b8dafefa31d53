"""Marginal likelihoods of counts, with pi and phi integrated out."""

import math

import numpy as np

from ihmm.kernels import kernel

HUGE = 1e7  # Past it two lgammas would cancel, and Stirling's formula is exact enough.
TABULATED = 512  # counts of a word


@kernel
def log_rising(base: float, count: float) -> float:
    """log of base (base + 1) ... (base + count - 1)."""
    if base > HUGE:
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
    return log_rising(base + first, second) - log_rising(base, second)


@kernel
def _rising(base: float, log_gamma_of_base: float, count: float) -> float:
    """`log_rising` at half the cost."""
    if base > HUGE or count == 0.0:
        return log_rising(base, count)
    return math.lgamma(base + count) - log_gamma_of_base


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
    moves, alone = np.empty((n_states + 1, n_states)), np.empty((n_states + 1, n_states))
    log_gammas = np.empty(n_states)
    for k in range(n_states):
        log_gammas[k] = math.lgamma(alpha * weights[k])
        for j in range(n_states + 1):
            moves[j, k] = transitions[j, k]
            alone[j, k] = _rising(alpha * weights[k], log_gammas[k], moves[j, k])
            departures[j] += moves[j, k]
            sizes[k] += moves[j, k]
    for a in range(n_candidates):
        for b in range(a):
            to_a, to_b = alpha * weights[a], alpha * weights[b]
            within = moves[a, a] + moves[a, b] + moves[b, a] + moves[b, b]
            gain = log_rising(to_a + to_b + kappa, within) - alone[a, b] - alone[b, a]
            gain -= log_rising(to_a + kappa, moves[a, a]) + log_rising(to_b + kappa, moves[b, b])
            gain -= _pooled(alpha + kappa, departures[a], departures[b])
            gain -= _pooled(n_words * eta, sizes[a], sizes[b])
            of_both = math.lgamma(to_a + to_b)
            for k in range(n_states + 1):
                if k != a and k != b:
                    gain += _rising(to_a + to_b, of_both, moves[k, a] + moves[k, b])
                    gain -= alone[k, a] + alone[k, b]
                    if k < n_states and moves[a, k] * moves[b, k] > 0.0:
                        out = _rising(alpha * weights[k], log_gammas[k], moves[a, k] + moves[b, k])
                        gain += out - alone[a, k] - alone[b, k]
            gains[a, b] = gain

    rises, users = np.empty(TABULATED), np.empty(n_candidates, np.int64)
    for count in range(TABULATED):
        rises[count] = log_rising(eta, float(count))
    for v in range(n_words):
        n_users = 0
        for a in range(n_candidates):
            first = emissions[v, a]
            if first > 0:
                for i in range(n_users):
                    second = emissions[v, users[i]]
                    if first + second < TABULATED:
                        gains[a, users[i]] += rises[first + second] - rises[first] - rises[second]
                    else:
                        gains[a, users[i]] += _pooled(eta, float(first), float(second))
                users[n_users] = a
                n_users += 1
    return gains
