"""Merges and splits of whole states. They are heuristics, for the warm-up only."""

from collections.abc import Collection, Iterator
from statistics import fmean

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


def merge_duplicates(state: ChainState, data: Data) -> ChainState:
    """Merge the most alike states again and again, and return the best stop on the way.

    It goes on past losses, because a cycle that was learnt at twice its period gets worse
    with the first merge and better only with the last.
    """
    judge = judge_for(data)
    best, best_score = state, judge.score(state)
    gain_since_best = 0.0
    for merged, gain in _merges(state, data):
        gain_since_best += gain
        is_due = merged.n_states < SCORE_ALL_BELOW or merged.n_states % 4 == 0
        if is_due and gain_since_best > 0 and (score := judge.score(merged)) > best_score:
            best, best_score, gain_since_best = merged, score, 0.0
    return best


def merge_leaving(state: ChainState, data: Data, spares: Collection[int]) -> list[ChainState]:
    """The stops of `merge_duplicates` that have so many more states than its best one."""
    fewest = merge_duplicates(state, data).n_states
    wanted = {min(fewest + spare, state.n_states) for spare in spares}
    stops = [state, *(merged for merged, _ in _merges(state, data))]
    return [stop for stop in stops if stop.n_states in wanted]


def _merges(state: ChainState, data: Data) -> Iterator[tuple[ChainState, float]]:
    """The state after each merge of the two most alike, and the gain in log evidence."""
    for n_candidates in range(min(state.n_states, MOST_MERGED), 1, -1):
        moves, values = state.transition_counts(data), state.hyperparameters
        gains = data.merge_gains(state.states, state.weights, moves, values, n_candidates)
        gone, kept = np.unravel_index(gains.argmax(), gains.shape)
        state = merge(state, int(gone), int(kept))
        yield state, gains[gone, kept]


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
