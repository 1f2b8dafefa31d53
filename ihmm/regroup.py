"""Merges and splits of whole states. They are heuristics, for the warm-up only."""

from collections.abc import Collection
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.emissions import Data, Sequences
from ihmm.judges import judge_for
from ihmm.kernels import counts
from ihmm.state import ChainState

MOST_SPLIT = 48  # Only the largest states take part: a merge costs their number cubed.
MOST_MERGED = 2 * MOST_SPLIT
SCORE_ALL_BELOW = 40  # states; above it, only every fourth merge is scored


def split_states(state: ChainState, data: Data, rng: Generator) -> ChainState:
    """Halve each large state, so that one which hides two can come apart."""
    halved = (state.states < MOST_SPLIT) & data.halve(state.states, rng)
    weights = np.append(np.repeat(state.weights[:-1] / 2, 2), state.weights[-1])
    return ChainState(*counts.drop_empty(2 * state.states + halved, weights), state.hyperparameters)


def lift_brief(state: ChainState, data: Sequences) -> ChainState:
    """Give new states to the words that crowd where one state gives way to another.

    Under a sticky prior, a thought that takes a single token hides at the ends of its neighbours'
    runs, and no move of one token or path is likely to bring it out. If the new states are not
    needed, they die out or are merged again.
    """
    states, tokens, n = state.states, data.tokens, state.n_states
    at_change = (np.roll(states, 1) != np.roll(states, -1)) | data.is_first[:-1] | data.is_first[1:]
    rate, table = at_change.mean(), state.emission_counts(data)
    sizes = table.sum(axis=1)
    excess = np.bincount(tokens, at_change, data.n_words) - rate * sizes
    crowds = excess > np.maximum(2 * np.sqrt(sizes * rate * (1 - rate)), 0.3 * (1 - rate) * sizes)
    # Words that hide in one state stay together; those that hide in several share a state.
    homes = np.where(table.max(axis=1) > 0.6 * sizes, table.argmax(axis=1), n)
    lifted = np.where(crowds[tokens], n + homes[tokens], states).astype(np.int32)
    weights = np.append(np.bincount(lifted) / len(tokens), 0.0) * (1 - state.weights[-1])
    weights[-1] = state.weights[-1]
    return ChainState(*counts.drop_empty(lifted, weights), state.hyperparameters)


class Stop(NamedTuple):
    """Where some merges lead."""

    numbers: np.ndarray  # for each state before them
    weights: np.ndarray
    gain: float  # in log evidence, by all of them

    def of(self, state: ChainState) -> ChainState:
        return ChainState(self.numbers.take(state.states), self.weights, state.hyperparameters)


def merge_duplicates(state: ChainState, data: Data) -> ChainState:
    """Merge the most alike states again and again, and return the best stop on the way."""
    return merge_leaving(state, data, [0])[0]


def merge_leaving(state: ChainState, data: Data, spares: Collection[int]) -> list[ChainState]:
    """The stops that have so many more states than the best one, those with most first."""
    stops = _stops(state, data)
    best = _best_place(stops, state, data)
    return [stops[place].of(state) for place in sorted({max(best - more, 0) for more in spares})]


def _stops(state: ChainState, data: Data) -> list[Stop]:
    """The state itself, and then after each merge of the two most alike.

    They go on past losses, because a cycle that was learnt at twice its period gets worse
    with the first merge and better only with the last.
    """
    examples = np.empty(state.n_states, int)  # a step of each state
    examples[state.states] = np.arange(len(state.states))
    stops = [Stop(state.states[examples], state.weights, 0.0)]
    for n_candidates in range(min(state.n_states, MOST_MERGED), 1, -1):
        moves, values = state.transition_counts(data), state.hyperparameters
        gains = data.merge_gains(state.states, state.weights, moves, values, n_candidates)
        gone, kept = np.unravel_index(gains.argmax(), gains.shape)
        state = merge(state, int(gone), int(kept))
        stops.append(Stop(state.states[examples], state.weights, stops[-1].gain + gains.max()))
    return stops


def _best_place(stops: list[Stop], state: ChainState, data: Data) -> int:
    """The scores rise and fall along the way, so no stop that gains can be ruled out unseen."""
    judge = judge_for(data)
    best, best_score = 0, judge.score(state)
    for place, stop in enumerate(stops):
        n_states = state.n_states - place
        is_due = (n_states < SCORE_ALL_BELOW or n_states % 4 == 0) and stop.gain > stops[best].gain
        if is_due and (score := judge.score(stop.of(state))) > best_score:
            best, best_score = place, score
    return best


def pick_best(states: list[ChainState], data: Data) -> ChainState:
    """The state that scores best once its duplicates are merged."""
    judge = judge_for(data)
    return max(states, key=lambda state: judge.score(merge_duplicates(state, data)))


def pick_best_run(runs: list[list[ChainState]], data: Data) -> ChainState:
    """The end of the run of exact moves whose states score best on average."""
    judge = judge_for(data)
    return max(runs, key=lambda run: fmean(map(judge.score_settled, run)))[-1]


def merge(state: ChainState, gone: int, kept: int) -> ChainState:
    """Give one state's tokens and weight to another."""
    weights = state.weights.copy()
    weights[kept] += weights[gone]
    weights[gone] = 0.0
    states = np.where(state.states == gone, np.int32(kept), state.states)
    return ChainState(*counts.drop_empty(states, weights), state.hyperparameters)
