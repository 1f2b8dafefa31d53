"""Which narratives are held out together, so that they are as new to a model as uncoded ones."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from narratives.coding.layout import Layout

FEWEST_FOLDS = 3  # One is held out, one teaches the words, and one weighs them against the order.
_MOST_FOLDS, _FOLDS_OF_MANY, _MANY_ROWS = 10, 5, 2000


class Folds(NamedTuple):
    """Each narrative's fold. An uncoded one has a fold too: its model codes it for the tests."""

    of: np.ndarray
    n: int
    together: tuple[str, ...]  # "case" and "speaker", if they are held out whole
    narrow: tuple[str, ...]  # those that should have been, had enough of them been coded


def make_folds(layout: Layout, rng: Generator) -> Folds:
    """Hold out whole cases or speakers if most uncoded rows have new ones, or it costs little."""
    coded, empty = layout.n_given > 0, layout.lengths - layout.n_given
    units, together, narrow = np.arange(len(coded)), {}, []
    for role, names in layout.sources.items():
        levels = np.where(names == "", -1 - np.arange(len(names)), pd.factorize(names)[0])
        known = np.unique(levels[coded])
        mostly_new = empty[~np.isin(levels, known)].sum() > empty.sum() / 2
        if len(np.unique(levels)) == len(levels) or not (
            mostly_new or len(known) >= min(coded.sum() / 2, _MOST_FOLDS)
        ):
            continue
        joined = _linked(units, levels, coded)
        sizes = np.unique(joined[coded], return_counts=True)[1]
        if len(sizes) >= FEWEST_FOLDS and sizes.max() <= 0.6 * sizes.sum():
            units, together[role] = joined, levels
        elif mostly_new and len(known) < coded.sum() / 2:
            narrow.append(role)

    held = rng.permutation(np.unique(units[coded]))
    n = min(len(held), _MOST_FOLDS if layout.given.sum() <= _MANY_ROWS else _FOLDS_OF_MANY)
    folds, filled = np.full(len(coded), -1), np.zeros(n)
    sizes = np.bincount(units[coded])
    for unit in held[np.argsort(-sizes[held], kind="stable")]:
        folds[coded & (units == unit)] = filled.argmin()
        filled[filled.argmin()] += sizes[unit]
    for levels in together.values():
        fold_of = dict(zip(levels[coded].tolist(), folds[coded].tolist(), strict=True))
        folds = np.where(folds < 0, [fold_of.get(level, -1) for level in levels.tolist()], folds)
    # The rest go to the folds in the same proportions as the coded narratives did.
    rest = rng.permutation(np.flatnonzero(folds < 0))
    folds[rest] = np.resize(rng.permutation(folds[coded]), len(rest))
    return Folds(folds, n, tuple(together), tuple(narrow))


def _linked(units: np.ndarray, levels: np.ndarray, coded: np.ndarray) -> np.ndarray:
    """The units, merged wherever coded narratives share a level."""
    n, levels = len(units), pd.factorize(levels)[0]
    ties = sparse.csr_array((np.ones(coded.sum()), (units[coded], n + levels[coded])), (2 * n,) * 2)
    return pd.factorize(connected_components(ties, directed=False)[1][units])[0]
