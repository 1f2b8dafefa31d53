"""What the posterior's draws say of each narrative."""

import numpy as np
from scipy import sparse


def sparse_transition_counts(
    draws: np.ndarray, lengths: np.ndarray, n_patterns: int, follows: np.ndarray | None = None
) -> sparse.csr_array:
    """Each narrative's transitions averaged over the posterior, as (narrative, from * n + to).

    `draws` is a model's `matched_draws_`, and `lengths` the narratives' numbers of tokens. A move
    into or out of a short-lived state is not counted, nor one to a token where `follows` is False.
    """
    owners = np.repeat(np.arange(len(lengths)), lengths)
    moves = owners[1:] == owners[:-1] if follows is None else follows[1:]
    counts = sparse.csr_array((len(lengths), n_patterns**2))
    for row in draws:
        states = row.astype(np.int64)
        counted = moves & (states[1:] >= 0) & (states[:-1] >= 0)
        places = owners[1:][counted], (states[:-1] * n_patterns + states[1:])[counted]
        counts += sparse.csr_array((np.ones(counted.sum()), places), shape=counts.shape)
    return counts / len(draws)


def transition_counts(draws: np.ndarray, lengths: np.ndarray, n_patterns: int) -> np.ndarray:
    """`sparse_transition_counts` as (narrative, from, to)."""
    counts = sparse_transition_counts(draws, lengths, n_patterns)
    return counts.toarray().reshape(len(lengths), n_patterns, n_patterns)


def row_shares(counts: np.ndarray) -> np.ndarray:
    """Each count as a share of those on the last axis; NaN where there are none."""
    totals = counts.sum(axis=-1, keepdims=True)
    return counts / np.where(totals > 0, totals, np.nan)


def indicators(codes: np.ndarray, n_codes: int | None = None) -> sparse.csr_array:
    """A 1 in each row, at its code, as (row, code). By default the largest code is the last."""
    shape = None if n_codes is None else (len(codes), n_codes)
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), shape)
