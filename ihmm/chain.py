"""One Markov chain: its state, and the exact moves that leave the posterior as it is.

pi and phi are never carried from one move to the next. The beam sweep draws them afresh, and the
other moves integrate them out.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ihmm.emissions import Data, Sequences
from ihmm.finite import make_hmm
from ihmm.kernels import beam, counts, draws, lanes
from ihmm.limits import check_n_states, most_states
from ihmm.paths import sample_paths
from ihmm.priors import Gamma, Hyperparameters, Prior, Priors, draw_given

BEAM_EVERY = 4  # A beam sweep costs several collapsed ones, so this shares the time about evenly.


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


def init(data: Data, n_states: int, values: Hyperparameters, rng: Generator) -> ChainState:
    """Scatter the steps over states of equal weight."""
    states = data.scatter(n_states, rng)
    weights = np.full(n_states + 1, 1 / (n_states + 1))
    return ChainState(*counts.drop_empty(states, weights), values)


def step(
    state: ChainState, data: Data, priors: Priors, moves: str, sweep: int, rng: Generator
) -> ChainState:
    """Sweep number `sweep`: every step's state, then the hyperparameters and beta."""
    if moves == "all":
        state = collapsed_sweep(state, data, rng)
    if moves == "beam" or sweep % BEAM_EVERY == 0:
        state = beam_sweep(state, data, rng)
    return draw_hyperparameters(state, data, priors, rng)


def beam_sweep(state: ChainState, data: Data, rng: Generator) -> ChainState:
    """Redraw every state sequence, considering only transitions above each step's slice."""
    alpha, gamma, kappa, eta = state.hyperparameters
    moves = state.transition_counts(data)
    transitions = draws.draw_transitions(moves, state.weights, alpha, kappa, rng)
    slices = beam.draw_slices(transitions, state.states, data.offsets, rng)
    transitions, weights = draws.grow_to_cover(
        transitions,
        state.weights,
        slices.min(),
        alpha,
        gamma,
        kappa,
        most_states(data.n_rows),
        rng,
    )
    check_n_states(len(weights) - 1, data.n_rows)
    emissions, rows = data.draw_emissions(state.states, state.n_states, len(weights) - 1, eta, rng)
    states = sample_paths(transitions, emissions, slices, rows, state.states, rng)
    return ChainState(*counts.drop_empty(states, weights), state.hyperparameters)


def collapsed_sweep(state: ChainState, data: Data, rng: Generator) -> ChainState:
    """Redraw each step's state in turn, given all the others."""
    state = replace(state, states=state.states.copy())
    done = 0
    while done < data.n_steps:
        check_n_states(state.n_states, data.n_rows)
        free = np.zeros(lanes.padded(state.n_states + 2) - state.n_states)
        weights = np.concatenate([state.weights[:-1], free, state.weights[-1:]])
        state = replace(state, weights=weights)
        moves = state.transition_counts(data)
        done = data.resample(state.states, weights, moves, done, state.hyperparameters, rng)
    return ChainState(*counts.drop_empty(state.states, state.weights), state.hyperparameters)


def draw_hyperparameters(
    state: ChainState, data: Data, priors: Priors, rng: Generator
) -> ChainState:
    """Draw the table counts, then whichever hyperparameters have a prior, then beta.

    beta comes last because gamma's update integrates it out.
    """
    alpha, gamma, kappa, eta = state.hyperparameters
    moves = state.transition_counts(data)
    tables, sticky_tables = draws.draw_table_counts(moves, state.weights, alpha, kappa, rng)
    n_tables = tables.sum(keepdims=True)

    def update(prior: Prior, count: int, log_auxiliary: float) -> float:
        return draw_given(prior, count, log_auxiliary, rng) if isinstance(prior, Gamma) else prior

    if isinstance(priors.alpha, Gamma) or isinstance(priors.kappa, Gamma):
        departures = moves.sum(axis=1, dtype=np.int64)
        rows = draws.sum_log_betas(alpha + kappa, departures[:-1], rng)
        start_row = draws.sum_log_betas(alpha, departures[-1:], rng)
        alpha = update(priors.alpha, n_tables[0], rows + start_row)
        kappa = update(priors.kappa, sticky_tables, rows)
    if isinstance(priors.gamma, Gamma):
        gamma = update(priors.gamma, state.n_states, draws.sum_log_betas(gamma, n_tables, rng))
    if isinstance(priors.eta, Gamma) and data.uses_eta:
        eta = data.draw_eta(state.states, moves, eta, priors.eta, rng)
    weights = np.append(tables, gamma)
    draws.fill_dirichlet(weights, rng)
    return ChainState(state.states, weights, Hyperparameters(alpha, gamma, kappa, eta))


def log_joint(state: ChainState, data: Data) -> float:
    """log p(steps, states | beta, hyperparameters), with pi and phi integrated out."""
    moves = state.transition_counts(data)
    return data.log_joint(state.states, state.weights, moves, state.hyperparameters)


def mean_parameters(state: ChainState, data: Data) -> Any:
    """The finite HMM of pi and phi at their means. One more state stands for those not in use."""
    alpha, _, kappa, eta = state.hyperparameters
    n = state.n_states
    transitions = alpha * state.weights + kappa * np.eye(n + 2, n + 1)
    transitions[np.r_[:n, n + 1], :n] += state.transition_counts(data)
    transitions /= transitions.sum(axis=1, keepdims=True)
    return make_hmm(transitions, data.predictive(state.states, n, eta))
