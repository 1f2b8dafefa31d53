"""An exact move that splits a state in two or merges two. docs/methods/model.md derives it.

It is Metropolis-Hastings on the states and beta, with pi and the emissions integrated out. The
proposal for a split is fitted to the merged state alone, so that a merge can find its chance too.
"""

import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from ihmm.emissions import Data
from ihmm.kernels import counts
from ihmm.kernels.halves import weigh_halves
from ihmm.state import ChainState, log_joint, mean_transitions

ROUNDS = 12  # of fitting a proposal
N_CUTS = 3  # ways to begin one
MOST_PROBED = 8  # of the largest states
_LEAST = 1e-60  # A proposal may be any distribution, and this one allows every path.


class Proposal(NamedTuple):
    """A chain over the two halves, for the steps `members`; see `weigh_halves`."""

    members: np.ndarray
    likelihoods: np.ndarray
    linked: np.ndarray
    within: np.ndarray

    def draw(self, rng: Generator) -> np.ndarray:
        weigh_halves(sides := np.empty(len(self.members), np.int32), *self[1:], True, rng)
        return sides

    def log_chance(self, sides: np.ndarray, rng: Generator) -> float:
        """The halves have no names, so a path and its mirror image are one split."""
        own, mirrored = (weigh_halves(path, *self[1:], False, rng) for path in (sides, 1 - sides))
        return float(np.logaddexp(own, mirrored))


def split_or_merge(state: ChainState, data: Data, rng: Generator) -> ChainState:
    """Propose to split any one state or to merge any two, and accept or refuse that."""
    splits, cut, bar = rng.random() < 0.5, int(rng.integers(N_CUTS)), -rng.standard_exponential()
    if splits:
        split, log_ratio = propose_split(state, data, int(rng.integers(state.n_states)), cut, rng)
        return _tidied(split) if log_ratio > bar else state
    if state.n_states == 1:
        return state
    kept, gone = rng.choice(state.n_states, 2, replace=False).tolist()
    merged = _merged(state, gone, kept)
    log_ratio = -log_gain(merged, state, data, (kept, gone))
    if log_ratio > bar:  # Else the chance of the way back, at most 1, cannot change the verdict.
        proposal = fit_proposal(merged, data, kept - (kept > gone), cut, rng)
        sides = (state.states[proposal.members] == gone).astype(np.int32)
        log_ratio += proposal.log_chance(sides, rng)
    return _tidied(merged) if log_ratio > bar else state


def propose_split(
    state: ChainState, data: Data, chosen: int, cut: int, rng: Generator
) -> tuple[ChainState, float]:
    """A split of one state, and the log of its acceptance ratio."""
    proposal = fit_proposal(state, data, chosen, cut, rng)
    sides, share = proposal.draw(rng), rng.random()
    if sides.min() == sides.max() or share == 0:
        return state, -math.inf
    split = _split(state, chosen, proposal.members, sides, share)
    gain = log_gain(state, split, data, (chosen, state.n_states))
    return split, gain - proposal.log_chance(sides, rng)


def doubt_of_rest(state: ChainState, data: Data, rng: Generator) -> float:
    """The log of the evidence that a chain at this state has not reached the posterior.

    There, a split's acceptance ratio is at most 1 on average. So the mean ratio of several splits
    passes any number x with a chance of at most 1 / x.
    """
    chosen = range(min(state.n_states, MOST_PROBED))
    logs = [propose_split(state, data, k, cut, rng)[1] for k in chosen for cut in range(N_CUTS)]
    return float(np.logaddexp.reduce(logs) - math.log(2 * N_CUTS * state.n_states))


def log_gain(merged: ChainState, split: ChainState, data: Data, halves: tuple[int, int]) -> float:
    """The log acceptance ratio of a split, but for the chance that its path was proposed.

    K weights have the prior density gamma^K rest^(gamma - 1) / prod(beta). A uniform share of the
    weight goes to each half, with that weight as the Jacobian. A split picks one of K states, and
    the merge that undoes it one of K (K + 1) / 2 pairs.
    """
    logs = np.log(split.weights[list(halves)])
    of_weights = math.log(merged.hyperparameters.gamma) + 2 * np.logaddexp(*logs) - logs.sum()
    of_choices = math.log(2 / split.n_states)
    return float(log_joint(split, data) - log_joint(merged, data) + of_weights + of_choices)


def fit_proposal(state: ChainState, data: Data, chosen: int, cut: int, rng: Generator) -> Proposal:
    """Cut a state in two, then draw its path from the halves' mean parameters, again and again."""
    members, edge = np.flatnonzero(state.states == chosen), state.n_states + 1
    before = np.where(data.is_first[members], edge, state.states[members - 1])
    after = np.where(data.is_first[members + 1], edge, np.roll(state.states, -1)[members])
    linked, halves = before == chosen, [chosen, state.n_states]
    if cut == 0:
        sides = data.part(members, rng).astype(np.int32)
    else:  # by where the state is entered from, or left for
        sides = rng.integers(2, size=edge + 1, dtype=np.int32)[before if cut == 1 else after]
    labels = np.zeros(data.n_steps, np.int32)
    for _ in range(ROUNDS):
        labels[members] = 1 + sides
        emissions: Any = data.predictive(labels, 3, state.hyperparameters.eta)
        logs = data.log_likelihoods(emissions)[members, 1:3]
        moves = mean_transitions(_split(state, chosen, members, sides, 0.5), data)
        moves = np.maximum(np.delete(moves, edge, axis=0), _LEAST)
        into, onward = moves[:, halves], moves[halves].T.copy()
        into[chosen] = onward[chosen] = onward[edge] = 1.0
        likelihoods = np.maximum(np.exp(logs - np.maximum(*logs.T)[:, None]), _LEAST)
        within = moves[np.ix_(halves, halves)]
        proposal = Proposal(members, likelihoods * into[before] * onward[after], linked, within)
        if np.array_equal(sides, sides := proposal.draw(rng)) or sides.min() == sides.max():
            break
    return proposal


def _split(
    state: ChainState, chosen: int, members: np.ndarray, sides: np.ndarray, share: float
) -> ChainState:
    """The second half is the last state, and has `share` of the weight."""
    states, weights = state.states.copy(), np.append(state.weights, state.weights[-1])
    states[members[sides == 1]] = state.n_states
    weights[[chosen, -2]] = weights[chosen] * (1 - share), weights[chosen] * share
    return replace(state, states=states, weights=weights)


def _merged(state: ChainState, gone: int, kept: int) -> ChainState:
    """The other states keep their order."""
    weights, numbers = state.weights.copy(), np.arange(state.n_states, dtype=np.int32)
    weights[kept] += weights[gone]
    numbers[gone] = kept
    numbers -= numbers > gone
    return replace(state, states=numbers[state.states], weights=np.delete(weights, gone))


def _tidied(state: ChainState) -> ChainState:
    return ChainState(*counts.drop_empty(state.states, state.weights), state.hyperparameters)
