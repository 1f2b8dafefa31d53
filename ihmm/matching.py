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
LARGE, FEW_STEPS = 0.02, 100  # So must one with less than both: a chain can keep it up by chance.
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


def vote(decoded: list[np.ndarray]) -> np.ndarray:
    """The labelling that stands for some draws of one chain, in the least memory."""
    labels = _refine(decoded[-1], decoded, np.zeros(len(decoded), int)).labels
    return labels.astype(np.min_scalar_type(labels.max()))


def overlaps(first: np.ndarray, second: np.ndarray, n_first: int = 0) -> np.ndarray:
    """Dice's coefficient of each label of `first`, or of `n_first`, with each of `second`."""
    table = _dice(_tabulate(first.astype(np.int32), second))
    return np.pad(table, [(0, max(n_first - len(table), 0)), (0, 0)])


def relabel(states: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Translate one draw's states into the consensus labels, or LEFT_OVER.

    A label's home is the state most like it, and that state takes the label even if most of its
    tokens decode to a larger one. Where it is the home of several labels, the draw does not tell
    them apart, and their tokens keep their own. A state that is no label's home takes the label
    that most of its tokens have, or is left over if it is small.
    """
    table = _tabulate(labels, states)
    homes = _dice(table).argmax(axis=1)
    is_home = homes[:, None] == np.arange(table.shape[1])
    is_stray = ~is_home.any(axis=0)
    choices = np.where(is_home | is_stray, table, -1).argmax(axis=0).astype(np.int32)
    choices[is_stray & (table.sum(axis=0) < SMALL * len(states))] = LEFT_OVER
    return np.where(homes[labels] == states, labels, choices[states])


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
    least = max(SMALL * len(labels), min(LARGE * len(labels), FEW_STEPS))
    for _ in range(MOST_ROUNDS):
        previous, labels = labels, _join_confused(labels, decoded)[labels]
        overlap, sizes = _overlap(labels, decoded), np.bincount(labels)
        weakest = np.min([overlap[chains == c].mean(axis=0) for c in np.unique(chains)], axis=0)
        kept = (sizes >= min(least, int(sizes.max()))) | (weakest > 0.5)
        votes = np.zeros((len(labels), kept.sum()), np.uint16)
        for states in decoded:
            choices = _tabulate(labels, states)[kept].argmax(axis=0)
            counts.add_votes(votes, states.astype(np.int32), choices)
        labels = _renumber(votes.argmax(axis=1))
        if np.array_equal(previous, labels):
            break
    return Consensus(labels, _overlap(labels, decoded))


def _overlap(labels: np.ndarray, decoded: list[np.ndarray]) -> np.ndarray:
    return np.array([_dice(_tabulate(labels, states)).max(axis=1) for states in decoded])


def _join_confused(labels: np.ndarray, decoded: list[np.ndarray]) -> np.ndarray:
    """Give each label a group, shared by those whose tokens the draws put into the same states.

    One chain may cut a state in two where the others do not, or cut it in another way.
    """
    groups = np.arange(labels.max() + 1, dtype=np.int32)
    together = np.zeros((len(groups), len(groups)))
    for states in decoded:
        table = _tabulate(labels, states)
        together += table / np.maximum(table.sum(axis=0), 1) @ table.T
    while len(together) > 1:
        lengths = np.sqrt(np.diag(together))
        cosines = np.tril(together / np.outer(lengths, lengths), -1)
        gone, kept = np.unravel_index(cosines.argmax(), cosines.shape)
        if cosines[gone, kept] < ALIKE:
            break
        together[kept] += together[gone]
        together[:, kept] += together[:, gone]
        together = np.delete(np.delete(together, gone, axis=0), gone, axis=1)
        groups[groups == gone] = kept
        groups[groups > gone] -= 1
    return groups


def _tabulate(labels: np.ndarray, states: np.ndarray) -> np.ndarray:
    states = states.astype(np.int32)
    return counts.count_pairs(labels, states, int(labels.max()) + 1, int(states.max()) + 1)


def _dice(table: np.ndarray) -> np.ndarray:
    return 2 * table / np.maximum(table.sum(axis=1, keepdims=True) + table.sum(axis=0), 1)


def _renumber(labels: np.ndarray) -> np.ndarray:
    return counts.drop_empty(labels.astype(np.int32), np.ones(int(labels.max()) + 2))[0]
