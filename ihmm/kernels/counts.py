"""What a state sequence adds up to."""

import numpy as np

from ihmm.kernels import kernel


@kernel
def count_transitions(states: np.ndarray, offsets: np.ndarray, n_states: int) -> np.ndarray:
    """Count moves as (n_states + 1, n_states). Each sequence begins in the last row."""
    counts = np.zeros((n_states + 1, n_states), np.int32)
    for s in range(len(offsets) - 1):
        previous = n_states
        for t in range(offsets[s], offsets[s + 1]):
            counts[previous, states[t]] += 1
            previous = states[t]
    return counts


@kernel
def count_pairs(rows: np.ndarray, columns: np.ndarray, n_rows: int, n_columns: int) -> np.ndarray:
    """Cross-tabulate two labellings of the tokens, such as their words and their states."""
    counts = np.zeros((n_rows, n_columns), np.int32)
    for t in range(len(rows)):
        counts[rows[t], columns[t]] += 1
    return counts


@kernel
def drop_empty(states: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Renumber the states in use by size, and give the others' weight to the last entry.

    Large states come first so that the loops over states find their answers early.
    """
    n_states = len(weights) - 1
    sizes = np.zeros(n_states, np.int64)
    for state in states:
        sizes[state] += 1
    numbers = np.zeros(n_states, np.int32)
    kept = np.empty(n_states + 1)
    rest, n_kept = weights[n_states], 0
    for k in range(n_states):
        if sizes[k]:
            for other in range(n_states):
                numbers[k] += sizes[other] + (other < k) > sizes[k]
            kept[numbers[k]] = weights[k]
            n_kept += 1
        else:
            rest += weights[k]
    kept[n_kept] = rest
    renumbered = np.empty(len(states), np.int32)
    for t in range(len(states)):
        renumbered[t] = numbers[states[t]]
    return renumbered, kept[: n_kept + 1]


@kernel
def add_votes(votes: np.ndarray, states: np.ndarray, choices: np.ndarray) -> None:
    """Add one to each token's row of `votes`, in the column that its state chooses."""
    for t in range(len(states)):
        votes[t, choices[states[t]]] += 1
