"""Finding the states that recur, although their numbers mean nothing across draws and chains.

States are compared by the tokens they hold, since two states may emit the same words and differ
only in where they lead. Each draw first decodes the training tokens with its own parameters, which
takes out the noise of sampling each token and leaves the differences between the draws' models.
"""

from typing import NamedTuple

import numpy as np

from ihmm.kernels import counts

LEFT_OVER = -1
SMALL = 0.005  # A state with less than this share of the tokens must recur in every chain.
ALIKE = 0.5
MOST_ROUNDS = 30


class Consensus(NamedTuple):
    """One labelling of the training tokens that stands for all the draws."""

    labels: np.ndarray
    overlap: np.ndarray  # (draw, label): Dice's coefficient with the draw's closest state


def find_consensus(decoded: list[np.ndarray], chains: np.ndarray) -> Consensus:
    """Refine the last draw of a few chains by vote, and keep the one that suits all draws best."""
    lasts = [np.flatnonzero(chains == chain)[-1] for chain in np.unique(chains)[:4]]
    candidates = [_refine(decoded[last], decoded, chains) for last in lasts]
    return max(candidates, key=lambda found: found.overlap.mean(axis=0)[found.labels].mean())


def relabel(states: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Translate one draw's states into the consensus labels, or LEFT_OVER.

    A state takes the label that most of its tokens have. Where it is the home of several labels,
    the draw does not tell them apart, and their tokens keep their own. A small state that is no
    label's home is left over.
    """
    table = _tabulate(labels, states)
    homes = _dice(table).argmax(axis=1)
    translation = np.tile(table.argmax(axis=0).astype(np.int32), (len(table), 1))
    is_stray = table.sum(axis=0) < SMALL * len(states)
    is_stray[homes] = False
    translation[:, is_stray] = LEFT_OVER
    translation[np.arange(len(table)), homes] = np.arange(len(table))
    return translation[labels, states]


def chain_agreement(decoded: list[np.ndarray], chains: np.ndarray) -> float:
    """How alike two chains group the tokens, over how alike draws half a chain apart do; at most 1.

    The ratio leaves out the doubt that belongs to the posterior. The chain that is least like the
    others decides, so that one stuck chain shows. It is NaN for one chain.
    """
    draws = [[decoded[d] for d in np.flatnonzero(chains == chain)] for chain in np.unique(chains)]
    if len(draws) < 2:
        return float("nan")
    n = len(draws[0])
    places = range(0, n, -(-n // 16))
    within = np.mean([_likeness(c[i], c[(i + n // 2) % n]) for c in draws for i in places])
    between = [
        np.mean(
            [_likeness(own[i], draws[other % len(draws)][i]) for other in others for i in places]
        )
        for c, own in enumerate(draws)
        for others in [range(c + 1, c + min(len(draws), 4))]
    ]
    return min(1.0, float(min(between) / within))


def _likeness(first: np.ndarray, second: np.ndarray) -> float:
    """The overlap of a token's state with the closest state of the other draw, on average."""
    table = _tabulate(first.astype(np.int32), second)
    dice = _dice(table)
    both = dice.max(axis=1) @ table.sum(axis=1) + dice.max(axis=0) @ table.sum(axis=0)
    return float(both / (2 * len(first)))


def _refine(labels: np.ndarray, decoded: list[np.ndarray], chains: np.ndarray) -> Consensus:
    labels = _renumber(labels)
    for _ in range(MOST_ROUNDS):
        tables = [_tabulate(labels, states) for states in decoded]
        groups = _join_confused(tables)
        tables = [groups @ table for table in tables]
        overlap = np.array([_dice(table).max(axis=1) for table in tables])
        sizes = tables[0].sum(axis=1)
        weakest = np.min([overlap[chains == c].mean(axis=0) for c in np.unique(chains)], axis=0)
        kept = (sizes >= min(SMALL * len(labels), sizes.max())) | (weakest > 0.5)
        votes = np.zeros((len(labels), kept.sum()), np.uint16)
        for table, states in zip(tables, decoded, strict=True):
            counts.add_votes(votes, states.astype(np.int32), table[kept].argmax(axis=0))
        previous, labels = labels, _renumber(votes.argmax(axis=1))
        if np.array_equal(previous, labels):
            break
    overlap = np.array([_dice(_tabulate(labels, states)).max(axis=1) for states in decoded])
    return Consensus(labels, overlap)


def _join_confused(tables: list[np.ndarray]) -> np.ndarray:
    """Group the labels whose tokens the draws put into the same states; (group, label) of 0 or 1.

    One chain may cut a state in two where the others do not, or cut it in another way.
    """
    spread = np.hstack([table / np.sqrt(np.maximum(table.sum(axis=0), 1)) for table in tables])
    together = spread @ spread.T
    groups = np.eye(len(together))
    while len(groups) > 1:
        products = groups @ together @ groups.T
        lengths = np.sqrt(np.diag(products))
        cosines = np.tril(products / np.outer(lengths, lengths), -1)
        gone, kept = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[gone, kept] < ALIKE:
            break
        groups[kept] += groups[gone]
        groups = np.delete(groups, gone, axis=0)
    return groups


def _tabulate(labels: np.ndarray, states: np.ndarray) -> np.ndarray:
    states = states.astype(np.int32)
    return counts.count_pairs(labels, states, int(labels.max()) + 1, int(states.max()) + 1)


def _dice(table: np.ndarray) -> np.ndarray:
    return 2 * table / np.maximum(table.sum(axis=1, keepdims=True) + table.sum(axis=0), 1)


def _renumber(labels: np.ndarray) -> np.ndarray:
    return counts.drop_empty(labels.astype(np.int32), np.ones(int(labels.max()) + 2))[0]
