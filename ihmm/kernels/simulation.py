"""Drawing sequences from a finite HMM."""

import numpy as np
from numpy.random import Generator

from ihmm.kernels import kernel


@kernel
def simulate(
    moves: np.ndarray, words: np.ndarray, offsets: np.ndarray, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens and states, from the running sums of each row of pi and of phi as (state, word)."""
    tokens, states = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.int32)
    for s in range(len(offsets) - 1):
        state = len(moves) - 1
        for t in range(offsets[s], offsets[s + 1]):
            state = np.searchsorted(moves[state], (1.0 - rng.random()) * moves[state, -1])
            states[t] = state
            tokens[t] = np.searchsorted(words[state], (1.0 - rng.random()) * words[state, -1])
    return tokens, states
