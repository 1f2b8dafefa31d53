"""Inference and simulation in an HMM whose parameters are known."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.emissions.product import Parameters, Steps
from ihmm.kernels import forward, simulation
from ihmm.sequences import Sequences

STRETCH = 4096  # tokens whose beliefs are in memory at once
MANY, NEGLIGIBLE = 32, 1e-5  # states, and the chance of one that a rough pass drops
LEAST_LOG_RATIO = -230.0  # to a step's likeliest state, which the transitions may all but forbid


class FiniteHMM(NamedTuple):
    """`transitions` is (K + 1, K), its last row starting a sequence; `emissions` is (word, K).

    A pass costs K^2 a token. One that is `rough` follows only the states that a token may well be
    in, if there are many. That is for comparing draws, and never for a result.
    """

    transitions: np.ndarray
    emissions: np.ndarray

    def log_likelihoods(self, data: Sequences, rough: bool = False) -> np.ndarray:
        return forward.log_likelihoods(self._tables(rough), data.tokens, data.offsets, STRETCH)

    def decode(self, data: Sequences, rough: bool = False) -> np.ndarray:
        """Each token's most probable state."""
        best = np.empty(len(data.tokens), np.int32)
        _smooth(self._tables(rough), data, best=best)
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

    def _tables(self, rough: bool) -> forward.Tables:
        return forward.lay_out(*self, NEGLIGIBLE * (rough and len(self.transitions) > MANY))


class StepHMM(NamedTuple):
    """The same for other families. Each pass reads a table of the steps' likelihoods."""

    transitions: np.ndarray
    emissions: Parameters

    def log_likelihoods(self, data: Steps) -> np.ndarray:
        hmm, tops = self._tabulated(data)
        owners = np.repeat(np.arange(len(data.offsets) - 1), np.diff(data.offsets))
        return hmm.log_likelihoods(data.rows) + np.bincount(owners, tops, len(data.offsets) - 1)

    def decode(self, data: Steps, rough: bool = False) -> np.ndarray:
        return self._tabulated(data)[0].decode(data.rows, rough)

    def marginals(self, data: Steps) -> np.ndarray:
        return self._tabulated(data)[0].marginals(data.rows)

    def log_path_chance(self, data: Steps, states: np.ndarray) -> float:
        """log p(states | steps)."""
        hmm = self._tabulated(data)[0]
        origins = np.where(data.is_first[:-1], -1, np.roll(states, 1))
        chances = self.transitions[origins, states] * hmm.emissions[data.rows.tokens, states]
        return np.log(np.maximum(chances, 1e-300)).sum() - hmm.log_likelihoods(data.rows).sum()

    def _tabulated(self, data: Steps) -> tuple[FiniteHMM, np.ndarray]:
        """The table's rows have 1 as their largest entry; the logs of the divisors come too."""
        logs = data.log_likelihoods(self.emissions)
        tops = logs.max(axis=1)
        logs -= tops[:, None]
        return FiniteHMM(self.transitions, np.exp(np.maximum(logs, LEAST_LOG_RATIO))), tops


def make_hmm(transitions: np.ndarray, emissions: np.ndarray | Parameters) -> Any:
    """A `StepHMM` or a `FiniteHMM`, whichever takes the data that `emissions` came from."""
    if isinstance(emissions, tuple):
        return StepHMM(transitions, emissions)
    return FiniteHMM(transitions, emissions)


def _smooth(tables: forward.Tables, data: Sequences, **wanted: np.ndarray) -> float:
    unwanted = dict.fromkeys(("marginals", "flows", "word_counts"), np.empty((0, 0)))
    results: dict[str, np.ndarray] = {"best": np.empty(0, np.int32), **unwanted, **wanted}
    return forward.smooth(tables, data.tokens, data.offsets, STRETCH, *results.values())
