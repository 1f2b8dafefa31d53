"""How well a fit with another seed would find each state again. See docs/methods/stability.md.

A state's overlap with the draws says too much, since those draws formed it. Chains are independent,
so each one is summarised by itself, and what one found is looked for in the others.
"""

from typing import NamedTuple

import numpy as np

from ihmm.matching import overlaps, vote

STABLE = 0.7  # the overlap from which a state counts as found again
MOST_OTHERS = 3  # chains in which one chain's states are looked for


class Recurrence(NamedTuple):
    """Both hold Dice's coefficients."""

    stability: np.ndarray  # (state,): expected with the closest state of another fit
    in_chains: np.ndarray  # (chain, state): with the closest state of that chain alone


def recurrence(
    found: np.ndarray, n_states: int, decoded: list[np.ndarray], chains: np.ndarray
) -> Recurrence:
    """`found` has the tokens' most probable states under the summary, and `decoded` by draw.

    The halves of a lone chain stand in for two chains. They seldom part as two seeds would.
    """
    groups = [np.flatnonzero(chains == chain) for chain in np.unique(chains)]
    is_alone = len(groups) == 1
    if is_alone:
        groups = [groups[0][: (len(chains) + 1) // 2], groups[0][len(chains) // 2 :]]
    alone, n = [vote([decoded[draw] for draw in group]) for group in groups], len(groups)
    inside, across = np.empty((2, n, n_states))
    for c, labels in enumerate(alone):
        table = overlaps(found, labels, n_states)
        inside[c], closest = table.max(axis=1), table.argmax(axis=1)
        others = [alone[(c + step) % n] for step in range(1, min(n, MOST_OTHERS + 1))]
        again = [overlaps(labels, other).max(axis=1)[closest] for other in others]
        # Where a chain lacks a state, its closest one is another, whose success must not count.
        across[c] = np.minimum(again, inside[c]).mean(axis=0)
    # `across` is for fits of one chain. A vote of two does no better, and one of more does.
    pooling = (n - 2) / (n + 2)
    stability = (1 - pooling) * across.mean(axis=0) + pooling * inside.mean(axis=0)
    return Recurrence(stability, inside.mean(axis=0, keepdims=True) if is_alone else inside)


def shared_states(stability: np.ndarray, in_chains: np.ndarray) -> list[int]:
    """The stable states that every chain has; none if there is only one chain to ask."""
    is_shared = (in_chains.min(axis=0) >= STABLE) & (stability >= STABLE) & (len(in_chains) > 1)
    return np.flatnonzero(is_shared).tolist()
