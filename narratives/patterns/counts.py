"""What the posterior's draws say of each narrative."""

import numpy as np


def transition_counts(draws: np.ndarray, lengths: np.ndarray, n_patterns: int) -> np.ndarray:
    """Each narrative's transitions averaged over the posterior, as (narrative, from, to).

    `draws` is a model's `matched_draws_`, and `lengths` the narratives' numbers of tokens. A move
    into or out of a short-lived state is not counted.
    """
    owners = np.repeat(np.arange(len(lengths)), lengths)
    counts = np.zeros(len(lengths) * n_patterns**2)
    for row in draws:
        states = row.astype(np.int64)
        counted = (owners[1:] == owners[:-1]) & (states[1:] >= 0) & (states[:-1] >= 0)
        cells = (owners[1:] * n_patterns + states[:-1]) * n_patterns + states[1:]
        np.add.at(counts, cells[counted], 1.0)
    return counts.reshape(len(lengths), n_patterns, n_patterns) / len(draws)


def total_transitions(draws: np.ndarray, lengths: np.ndarray, n_patterns: int) -> np.ndarray:
    """The sum of `transition_counts` over the narratives, without the memory that they take."""
    # A left-over token between two narratives keeps a move from being counted across them.
    parted = np.insert(draws, np.cumsum(lengths), -1, axis=1)
    return transition_counts(parted, np.array([parted.shape[1]]), n_patterns)[0]
