"""The exact moves of one Markov chain, which leave the posterior as it is.

pi and phi are never carried from one move to the next. The beam sweep draws them afresh, and the
other moves integrate them out.
"""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ihmm.emissions import Data, Sequences
from ihmm.kernels import beam, counts, draws, lanes
from ihmm.limits import check_n_states, most_states
from ihmm.paths import sample_paths
from ihmm.priors import Gamma, Hyperparameters, Prior, Priors, draw_given
from ihmm.splitting import split_or_merge
from ihmm.state import ChainState

BEAM_EVERY = 4  # A beam sweep costs several collapsed ones, so this shares the time about evenly.
SPLIT_EVERY = 16
AMPLE, MOST_PASSES = 20_000, 16  # tokens, and passes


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
        state = collapsed_sweep(state, data, rng, n_passes(data))
        if is_time_to_split(sweep, data):
            state = split_or_merge(state, data, rng)
    if moves == "beam" or sweep % BEAM_EVERY == 0:
        state = beam_sweep(state, data, rng)
    return draw_hyperparameters(state, data, priors, rng)


def n_passes(data: Data) -> int:
    """Of a collapsed sweep. A small corpus is in most doubt, and leaves the time to explore it."""
    if not isinstance(data, Sequences):
        return 1
    return min(max(AMPLE**2 // data.size**2, 1), MOST_PASSES)


def is_time_to_split(sweep: int, data: Data) -> bool:
    """The move costs as much as several sweeps, and in a large corpus it is seldom accepted."""
    return (sweep + 1) % (SPLIT_EVERY * (1 + data.size // AMPLE)) == 0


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


def collapsed_sweep(state: ChainState, data: Data, rng: Generator, passes: int = 1) -> ChainState:
    """Redraw each step's state in turn, given all the others, in so many passes."""
    state = replace(state, states=state.states.copy())
    done, end = 0, passes * data.n_steps
    while done < end:
        check_n_states(state.n_states, data.n_rows)
        free = np.zeros(lanes.padded(state.n_states + 2) - state.n_states)
        weights = np.concatenate([state.weights[:-1], free, state.weights[-1:]])
        state = replace(state, weights=weights)
        moves = state.transition_counts(data)
        done = data.resample(state.states, weights, moves, done, end, state.hyperparameters, rng)
        state = ChainState(*counts.drop_empty(state.states, weights), state.hyperparameters)
    return state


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
