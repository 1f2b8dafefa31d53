"""Where one Markov chain stands, and what follows from that without any random draw."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ihmm.emissions import Data, Sequences
from ihmm.finite import make_hmm
from ihmm.kernels import counts
from ihmm.priors import Hyperparameters


@dataclass(frozen=True, eq=False)
class ChainState:
    """Each step's state in range(K), beta as K weights and the rest, and the hyperparameters."""

    states: np.ndarray
    weights: np.ndarray
    hyperparameters: Hyperparameters

    @property
    def n_states(self) -> int:
        return len(self.weights) - 1

    def packed(self) -> "ChainState":
        """The same state in the least memory. The kernels need it unpacked."""
        return replace(self, states=self.states.astype(np.min_scalar_type(self.n_states)))

    def unpacked(self) -> "ChainState":
        return replace(self, states=self.states.astype(np.int32))

    def transition_counts(self, data: Data) -> np.ndarray:
        """(K + 1, K); the last row counts where the sequences start."""
        return counts.count_transitions(self.states, data.offsets, self.n_states)

    def emission_counts(self, data: Sequences) -> np.ndarray:
        """(word, K)."""
        return data.tally(self.states, self.n_states)


def log_joint(state: ChainState, data: Data) -> float:
    """log p(steps, states | beta, hyperparameters), with pi and phi integrated out."""
    moves = state.transition_counts(data)
    return data.log_joint(state.states, state.weights, moves, state.hyperparameters)


def mean_parameters(state: ChainState, data: Data) -> Any:
    """The finite HMM of pi and phi at their means. One more state stands for those not in use."""
    emissions = data.predictive(state.states, state.n_states, state.hyperparameters.eta)
    return make_hmm(mean_transitions(state, data), emissions)


def mean_transitions(state: ChainState, data: Data) -> np.ndarray:
    """pi at its mean, as (K + 2, K + 1): the states, one for those not in use, and the start."""
    alpha, _, kappa, _ = state.hyperparameters
    n = state.n_states
    transitions = alpha * state.weights + kappa * np.eye(n + 2, n + 1)
    moves = state.transition_counts(data)
    transitions[:n, :n] += moves[:-1]
    transitions[-1, :n] += moves[-1]
    return transitions / transitions.sum(axis=1, keepdims=True)
