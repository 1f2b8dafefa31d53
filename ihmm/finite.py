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
        return forward.log_likelihoods(forward.lay_out(*self), data.tokens, data.offsets, STRETCH)

    def decode(self, data: Sequences) -> np.ndarray:
        """Each token's most probable state."""
        best = np.empty(len(data.tokens), np.int32)
        _smooth(forward.lay_out(*self), data, best=best)
        return best

    def marginals(self, data: Sequences) -> np.ndarray:
        """Each token's distribution over the states, as (token, K)."""
        result = np.empty((len(data.tokens), self.emissions.shape[1]))
        _smooth(forward.lay_out(*self), data, marginals=result)
        return result

    def expected_counts(self, data: Sequences) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, and the expected counts in the shapes of the two tables."""
        tables, n = forward.lay_out(*self), self.emissions.shape[1]
        flows, words = np.zeros_like(tables.moves), np.zeros_like(tables.words)
        log_likelihood = _smooth(tables, data, flows=flows, word_counts=words)
        return log_likelihood, flows[: n + 1, :n] * self.transitions, words[:-1, :n]

    def simulate(self, lengths: np.ndarray, rng: Generator) -> tuple[Sequences, np.ndarray]:
        """New sequences, and their states."""
        offsets = np.append(0, np.cumsum(lengths))
        moves, words = self.transitions.cumsum(axis=1), self.emissions.T.cumsum(axis=1)
        tokens, states = simulation.simulate(moves, np.ascontiguousarray(words), offsets, rng)
        return Sequences(tokens, offsets, len(self.emissions)), states


def _smooth(tables: forward.Tables, data: Sequences, **wanted: np.ndarray) -> float:
    unwanted = dict.fromkeys(("marginals", "flows", "word_counts"), np.empty((0, 0)))
    results: dict[str, np.ndarray] = {"best": np.empty(0, np.int32), **unwanted, **wanted}
    return forward.smooth(tables, data.tokens, data.offsets, STRETCH, *results.values())
