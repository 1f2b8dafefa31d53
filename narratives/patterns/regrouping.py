"""Merge patterns and leave some out. `shown_as` has each pattern's new number, or -1."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from narratives.patterns.assignment import Assignment


def is_unchanged(shown_as: np.ndarray) -> bool:
    return np.array_equal(shown_as, np.arange(len(shown_as)))


def renumbered(patterns: np.ndarray, shown_as: np.ndarray) -> np.ndarray:
    """Patterns under their new numbers. What was in none stays in none."""
    return np.append(shown_as, -1).astype(patterns.dtype)[patterns]


def membership(shown_as: np.ndarray) -> np.ndarray:
    """0 or 1, as (old pattern, new pattern)."""
    return (shown_as[:, None] == np.arange(shown_as.max() + 1)).astype(float)


def regrouped_moves(counts: sparse.csr_array, shown_as: np.ndarray) -> sparse.csr_array:
    """Counts as (narrative, from * n + to), under the new numbers."""
    members = sparse.csr_array(membership(shown_as))
    return sparse.csr_array(counts @ sparse.kron(members, members, "csr"))


def regrouped_assignment(old: Assignment, shown_as: np.ndarray, kept: np.ndarray) -> Assignment:
    """The assignment of the tokens that are `kept`. Shares are of what remains.

    A merged pattern gets the mean stability of its parts. That errs on the low side, since a token
    which another seed puts in the other part no longer counts against it.
    """
    members = membership(shown_as)
    shares, start = old.shares @ members, old.start @ members
    weights = members.T * np.maximum(old.shares, np.finfo(float).tiny)
    weights /= weights.sum(axis=1, keepdims=True)
    draws = renumbered(old.draws[:, kept], shown_as)
    alike = old.tested_draws is old.draws
    remaining = shares.sum() + old.leftover
    return replace(
        old,
        draws=draws,
        tested_draws=draws if alike else renumbered(old.tested_draws[:, kept], shown_as),
        shares=shares / remaining,
        stability=weights @ old.stability,
        start=start / (start.sum() or 1),
        leftover=old.leftover / remaining,
        emissions=weights @ old.emissions,
        chances=None,
    )
