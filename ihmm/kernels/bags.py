"""Sums and marginal likelihoods of weighted bags.

Step t has `words[bounds[t]:bounds[t + 1]]`, with those `amounts`.
"""

import math

import numpy as np

from ihmm.kernels import kernel


@kernel
def tally(
    bounds: np.ndarray,
    words: np.ndarray,
    amounts: np.ndarray,
    states: np.ndarray,
    n_words: int,
    n_states: int,
) -> np.ndarray:
    """The summed weights, as (word, state)."""
    table = np.zeros((n_words, n_states))
    for t in range(len(states)):
        for i in range(bounds[t], bounds[t + 1]):
            table[words[i], states[t]] += amounts[i]
    return table


@kernel
def add_rows(
    bounds: np.ndarray, words: np.ndarray, amounts: np.ndarray, table: np.ndarray
) -> np.ndarray:
    """For each step, the weighted sum of its words' rows of `table`."""
    sums = np.zeros((len(bounds) - 1, table.shape[1]))
    for t in range(len(sums)):
        for i in range(bounds[t], bounds[t + 1]):
            word, amount = np.uint32(words[i]), amounts[i]
            for k in range(table.shape[1]):
                sums[t, k] += amount * table[word, k]
    return sums


@kernel
def log_evidence(counts: np.ndarray, sizes: np.ndarray, n_words: int, eta: float) -> float:
    """With phi integrated out, from a tally's entries above 0 and its columns' sums."""
    total, unused = 0.0, math.lgamma(eta)
    for count in counts:
        total += math.lgamma(eta + count) - unused
    for size in sizes:
        total -= math.lgamma(n_words * eta + size) - math.lgamma(n_words * eta)
    return total


@kernel
def merge_gains(table: np.ndarray, eta: float, n_candidates: int) -> np.ndarray:
    """The change in `log_evidence` from merging states b < a < n_candidates, as [a, b]."""
    gains = np.zeros((n_candidates, n_candidates))
    sizes, alone = np.zeros(n_candidates), np.zeros(n_candidates)
    for v in range(len(table) + 1):  # The sums come last, as a word that counts against.
        row, base, sign = (table[v], eta, 1) if v < len(table) else (sizes, len(table) * eta, -1)
        unused = math.lgamma(base)
        for a in range(n_candidates):
            if row[a]:
                alone[a] = math.lgamma(base + row[a])
                for b in range(a):
                    if row[b]:
                        joined = math.lgamma(base + row[a] + row[b])
                        gains[a, b] += sign * (joined + unused - alone[a] - alone[b])
                if sign > 0:
                    sizes[a] += row[a]
    return gains
