"""Inference and simulation in an HMM whose parameters are known."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.kernels import forward, simulation
from ihmm.sequences import Sequences

STRETCH = 4096  # tokens whose beliefs are in memory at once


class FiniteHMM(NamedTuple):
    """`transitions` is (K + 1, K), its last row starting a sequence; `emissions` is (word, K)."""

    transitions: np.ndarray
    emissions: np.ndarray

    def log_likelihoods(self, data: Sequences) -> np.ndarray:
        return forward.log_likelihoods(*self, data.tokens, data.offsets)

    def decode(self, data: Sequences) -> np.ndarray:
        """Each token's most probable state."""
        return forward.smooth(*self, data.tokens, data.offsets, np.empty((0, 0)), STRETCH)

    def marginals(self, data: Sequences) -> np.ndarray:
        """Each token's distribution over the states, as (token, K)."""
        result = np.empty((len(data.tokens), self.emissions.shape[1]))
        forward.smooth(*self, data.tokens, data.offsets, result, STRETCH)
        return result

    def simulate(self, lengths: np.ndarray, rng: Generator) -> tuple[Sequences, np.ndarray]:
        """New sequences, and their states."""
        offsets = np.append(0, np.cumsum(lengths))
        moves, words = self.transitions.cumsum(axis=1), self.emissions.T.cumsum(axis=1)
        tokens, states = simulation.simulate(moves, np.ascontiguousarray(words), offsets, rng)
        return Sequences(tokens, offsets, len(self.emissions)), states
