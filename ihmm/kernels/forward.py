"""Forward and forward-backward passes of a finite HMM.

`transitions` is (K + 1, K) and `emissions` is (word, K). A negative token is a missing observation.
"""

import math

import numpy as np

from ihmm.kernels import kernel


@kernel
def _advance(
    transitions: np.ndarray,
    emissions: np.ndarray,
    token: int,
    is_first: bool,
    previous: np.ndarray,
    belief: np.ndarray,
) -> float:
    """Fill `belief` with the next filtered distribution; return the token's probability."""
    n_states = len(belief)
    for k in range(n_states):
        belief[k] = transitions[n_states, k] if is_first else 0.0
    if not is_first:
        for j in range(n_states):
            mass = previous[j]
            for k in range(n_states):
                belief[k] += mass * transitions[j, k]
    if token < 0:
        return 1.0
    total = 0.0
    for k in range(n_states):
        belief[k] *= emissions[token, k]
        total += belief[k]
    for k in range(n_states):
        belief[k] /= total
    return total


@kernel
def log_likelihoods(
    transitions: np.ndarray, emissions: np.ndarray, tokens: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """One log-likelihood a sequence."""
    result = np.zeros(len(offsets) - 1)
    beliefs = np.empty((2, transitions.shape[1]))
    for s in range(len(result)):
        for t in range(offsets[s], offsets[s + 1]):
            previous, belief = beliefs[t % 2], beliefs[1 - t % 2]
            chance = _advance(transitions, emissions, tokens[t], t == offsets[s], previous, belief)
            result[s] += math.log(chance)
    return result


@kernel
def marginals(
    transitions: np.ndarray, emissions: np.ndarray, tokens: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """Each token's distribution over states given its whole sequence, as (token, K)."""
    n_states = transitions.shape[1]
    result = np.empty((len(tokens), n_states))
    backward, onward = np.empty(n_states), np.empty(n_states)
    for s in range(len(offsets) - 1):
        first, last = offsets[s], offsets[s + 1]
        for t in range(first, last):
            _advance(transitions, emissions, tokens[t], t == first, result[t - 1], result[t])
        for k in range(n_states):
            backward[k] = 1.0
        for t in range(last - 1, first, -1):
            for k in range(n_states):
                onward[k] = backward[k] * (emissions[tokens[t], k] if tokens[t] >= 0 else 1.0)
            total = 0.0
            for j in range(n_states):
                mass = 0.0
                for k in range(n_states):
                    mass += transitions[j, k] * onward[k]
                backward[j] = mass
                total += result[t - 1, j] * mass
            for j in range(n_states):
                backward[j] /= total
                result[t - 1, j] *= backward[j]
    return result
