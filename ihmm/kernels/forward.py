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
def smooth(
    transitions: np.ndarray,
    emissions: np.ndarray,
    tokens: np.ndarray,
    offsets: np.ndarray,
    marginals: np.ndarray,
    stretch: int,
) -> np.ndarray:
    """Each token's most probable state given its whole sequence.

    The distributions go into `marginals`, (token, K), unless it has no rows. Beliefs are held for
    `stretch` tokens at a time, so a longer sequence costs a second forward pass and no memory.
    """
    n_states = transitions.shape[1]
    best = np.empty(len(tokens), np.int32)
    beliefs = np.empty((min(stretch, len(tokens)) + 1, n_states))
    entering = np.zeros((len(tokens) // stretch + 1, n_states))
    backward, onward = np.empty(n_states), np.empty(n_states)
    arrivals = np.ascontiguousarray(transitions[:n_states].T)
    for s in range(len(offsets) - 1):
        first, last = offsets[s], offsets[s + 1]
        n_parts = -(-(last - first) // stretch)
        for k in range(n_states):
            backward[k] = 1.0
        for visit in range(2 * n_parts - 1):  # out to the last part, and back
            part = min(visit, 2 * n_parts - 2 - visit)
            begin = first + part * stretch
            words = tokens[begin : min(begin + stretch, last)]
            for k in range(n_states):
                beliefs[0, k] = entering[part, k]
            for i in range(len(words)):
                is_first = begin + i == first
                _advance(transitions, emissions, words[i], is_first, beliefs[i], beliefs[i + 1])
            if visit < n_parts - 1:
                for k in range(n_states):
                    entering[part + 1, k] = beliefs[stretch, k]
                continue
            for i in range(len(words) - 1, -1, -1):
                total, top = 0.0, 0
                for k in range(n_states):
                    beliefs[i + 1, k] *= backward[k]
                    total += beliefs[i + 1, k]
                for k in range(n_states):
                    if beliefs[i + 1, k] > beliefs[i + 1, top]:
                        top = k
                best[begin + i] = top
                if len(marginals):
                    for k in range(n_states):
                        marginals[begin + i, k] = beliefs[i + 1, k] / total
                for k in range(n_states):
                    onward[k] = backward[k] / total
                    if words[i] >= 0:
                        onward[k] *= emissions[words[i], k]
                total = 0.0
                for k in range(n_states):
                    total += onward[k]
                    backward[k] = 0.0
                for k in range(n_states):
                    mass = onward[k] / total
                    for j in range(n_states):
                        backward[j] += mass * arrivals[k, j]
    return best


@kernel
def expected_counts(
    transitions: np.ndarray, emissions: np.ndarray, tokens: np.ndarray, offsets: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log-likelihood, and the expected counts in the shapes of the two tables."""
    n_states = transitions.shape[1]
    moves, words = np.zeros(transitions.shape), np.zeros(emissions.shape)
    longest = 0
    for s in range(len(offsets) - 1):
        longest = max(longest, offsets[s + 1] - offsets[s])
    beliefs, chances = np.zeros((longest + 1, n_states)), np.empty(longest)
    backward, onward = np.empty(n_states), np.empty(n_states)
    log_likelihood = 0.0
    for s in range(len(offsets) - 1):
        said = tokens[offsets[s] : offsets[s + 1]]
        for t in range(len(said)):
            chance = _advance(transitions, emissions, said[t], t == 0, beliefs[t], beliefs[t + 1])
            chances[t] = chance
            log_likelihood += math.log(chance)
        for k in range(n_states):
            backward[k] = 1.0
        for t in range(len(said) - 1, -1, -1):
            for k in range(n_states):
                onward[k] = backward[k] / chances[t]
            if said[t] >= 0:
                for k in range(n_states):
                    words[said[t], k] += beliefs[t + 1, k] * backward[k]
                    onward[k] *= emissions[said[t], k]
            if t == 0:
                for k in range(n_states):
                    moves[n_states, k] += onward[k]
                continue
            for j in range(n_states):
                mass, total = beliefs[t, j], 0.0
                for k in range(n_states):
                    moves[j, k] += mass * onward[k]
                    total += transitions[j, k] * onward[k]
                backward[j] = total
    return log_likelihood, moves * transitions, words
