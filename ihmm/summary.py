"""One finite HMM that stands for the posterior: the recurring states, averaged over the draws."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ihmm.emissions import Data
from ihmm.emissions.product import Parameters
from ihmm.finite import make_hmm
from ihmm.kernels import counts, draws
from ihmm.matching import LEFT_OVER, chain_agreement, find_consensus, relabel
from ihmm.stability import recurrence
from ihmm.state import ChainState, mean_parameters

N_MATRICES = 2000  # drawn for the credible intervals
MOST_CELLS = 20_000_000  # With hundreds of states, fewer matrices are drawn, down to one a draw.


@dataclass(frozen=True, eq=False)
class Summary:
    """The K recurring states, largest first."""

    transitions: np.ndarray  # (K + 1, K); the last row starts a sequence
    emissions: np.ndarray | Parameters  # (word, K) for tokens
    interval: np.ndarray  # (2, K + 1, K): the 2.5% and 97.5% points of `transitions`
    shares: np.ndarray  # (K,) of the training tokens; what is missing from 1 is left over
    overlap: np.ndarray  # (thinned draw, K): see Consensus
    matched: np.ndarray  # (thinned draw, token) in range(K), or LEFT_OVER
    agreement: float  # see chain_agreement
    stability: np.ndarray  # (K,): see Recurrence
    in_chains: np.ndarray  # (chain, K): the same

    @property
    def hmm(self) -> Any:
        return make_hmm(self.transitions, self.emissions)


def decode_draw(draw: ChainState, data: Data) -> np.ndarray:
    """The training tokens' most probable states under one draw's parameters."""
    decoded = mean_parameters(draw.unpacked(), data).decode(data, rough=True)
    return decoded.astype(np.min_scalar_type(draw.n_states))


def summarise(
    thinned: list[ChainState],
    decoded: list[np.ndarray],
    chains: np.ndarray,
    data: Data,
    rng: Generator,
) -> Summary:
    """Match the states of the thinned draws, which came from `chains`, and average over them."""
    labels, overlap = find_consensus(decoded, chains)
    n_states = overlap.shape[1]
    matched = np.empty((len(thinned), len(labels)), np.min_scalar_type(-n_states - 1))
    sizes = np.zeros(n_states + 1)
    for row, draw in zip(matched, thinned, strict=True):
        row[:] = relabel(draw.states, labels)
        sizes += np.bincount(row - LEFT_OVER, minlength=n_states + 1)
    order = np.argsort(-sizes[1:], kind="stable")
    ranks = np.append(order.argsort(), LEFT_OVER)

    transitions = np.zeros((n_states + 1, n_states))
    shapes = np.empty((len(thinned), *transitions.shape))
    for row, shape, draw in zip(matched, shapes, thinned, strict=True):
        row[:] = ranks[row]
        regrouped = _regroup(draw, row, n_states)
        shape[:] = _dirichlet_shapes(regrouped, data)
        transitions += shape / shape.sum(axis=1, keepdims=True) / len(thinned)
    etas = (draw.hyperparameters.eta for draw in thinned)
    labelled = zip((_labelled(row, n_states) for row in matched), etas, strict=True)
    emissions = data.average(labelled, n_states)
    found = make_hmm(transitions, emissions).decode(data)
    return Summary(
        transitions,
        emissions,
        _interval(shapes, rng),
        sizes[1:][order] / matched.size,
        np.ascontiguousarray(overlap[:, order]),  # as it is read back, so that sums are the same
        matched,
        chain_agreement(decoded, chains),
        *recurrence(found, n_states, decoded, chains),
    )


def _labelled(matched: np.ndarray, n_states: int) -> np.ndarray:
    return np.where(matched == LEFT_OVER, n_states, matched).astype(np.int32)


def _regroup(draw: ChainState, matched: np.ndarray, n_states: int) -> ChainState:
    """The draw in the summary's states, with one more for what is left over.

    Each of the draw's states hands on its weight in proportion to its tokens.
    """
    states = _labelled(matched, n_states)
    table = counts.count_pairs(states, draw.unpacked().states, n_states + 1, draw.n_states)
    weights = table / table.sum(axis=0) @ draw.weights[:-1]
    return replace(draw, states=states, weights=np.append(weights, draw.weights[-1]))


def _dirichlet_shapes(regrouped: ChainState, data: Data) -> np.ndarray:
    """The posterior of each row of pi, given that it leads to a recurring state."""
    alpha, _, kappa, _ = regrouped.hyperparameters
    n = regrouped.n_states - 1
    moves = np.delete(regrouped.transition_counts(data), n, axis=0)[:, :n]
    return moves + np.maximum(alpha * regrouped.weights[:n], 1e-300) + kappa * np.eye(n + 1, n)


def _interval(shapes: np.ndarray, rng: Generator) -> np.ndarray:
    repeats = -(-min(N_MATRICES, MOST_CELLS // shapes[0].size + 1) // len(shapes))
    bounds = []
    for row in shapes.swapaxes(0, 1):
        samples = np.repeat(row, repeats, axis=0)
        draws.fill_dirichlet_rows(samples, rng)
        bounds.append(np.quantile(samples, [0.025, 0.975], axis=0))
    return np.stack(bounds, axis=1)
