"""Slow, plain twins of the kernels, written from the equations."""

import itertools
import math
from collections import Counter

import numpy as np
from scipy.special import gammaln


def moves(states, offsets):
    """(from, to) for each token; a sequence starts from -1."""
    return [
        (-1 if t == first else int(states[t - 1]), int(states[t]))
        for first, last in itertools.pairwise(offsets)
        for t in range(first, last)
    ]


def count_transitions(states, offsets, n_states):
    counts = np.zeros((n_states + 1, n_states), int)
    for move in moves(states, offsets):
        counts[move] += 1
    return counts


def count_pairs(rows, columns, n_rows, n_columns):
    counts = np.zeros((n_rows, n_columns), int)
    np.add.at(counts, (rows, columns), 1)
    return counts


def log_joint(states, data, weights, alpha, kappa, eta):
    """log p(tokens, states | beta), one token after another by the urn's rule."""
    moved, left, said, held = Counter(), Counter(), Counter(), Counter()
    total = 0.0
    for (j, k), word in zip(moves(states, data.offsets), data.tokens.tolist(), strict=True):
        stay = kappa * (j == k)
        total += math.log(moved[j, k] + alpha * weights[k] + stay)
        total -= math.log(left[j] + alpha + kappa * (j >= 0))
        total += math.log((said[k, word] + eta) / (held[k] + data.n_words * eta))
        moved[j, k] += 1
        left[j] += 1
        said[k, word] += 1
        held[k] += 1
    return total


def site_conditional(t, states, data, weights, alpha, kappa, eta):
    """Token t's distribution over the states that other tokens hold, and -1 for a new one."""
    used = sorted(set(np.delete(states, t).tolist()))
    with_rest = np.append(weights[:-1], 1 - weights[used].sum())
    logs = {}
    for k in [*used, -1]:
        trial = states.copy()
        trial[t] = len(weights) - 1 if k < 0 else k
        logs[k] = log_joint(trial, data, with_rest, alpha, kappa, eta)
    top = max(logs.values())
    total = sum(math.exp(value - top) for value in logs.values())
    return {k: math.exp(value - top) / total for k, value in logs.items()}


def path_weights(transitions, emissions, tokens):
    """Every path of one sequence, with the product of its entries. -1 is a missing token."""
    weights = {}
    for path in itertools.product(range(emissions.shape[1]), repeat=len(tokens)):
        steps = zip((-1, *path), path, tokens, strict=False)
        weights[path] = math.prod(
            transitions[t][j, k] * (emissions[word, k] if word >= 0 else 1)
            for t, (j, k, word) in enumerate(steps)
        )
    return weights


def table_distribution(customers, concentration):
    """P(tables = 0, 1, ...) from the Stirling numbers of the first kind."""
    stirling = np.ones(1)
    for seated in range(customers):
        stirling = np.convolve(stirling, [seated, 1])
    normaliser = np.exp(gammaln(concentration) - gammaln(concentration + customers))
    return stirling * concentration ** np.arange(customers + 1) * normaliser
