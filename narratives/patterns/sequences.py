"""The narratives side by side, by position: the numbers behind the index and stacked plots."""

import numpy as np
import pandas as pd

from narratives.patterns.counts import row_shares

_LONGEST, _USUAL, _STRAY = 500, 0.98, 1.5


def shown_length(lengths: np.ndarray) -> int:
    """How many positions to draw: all, unless a few long narratives would squeeze the others."""
    usual = int(np.quantile(lengths[lengths > 0], _USUAL, method="higher"))
    return int(min(lengths.max() if lengths.max() <= _STRAY * usual else usual, _LONGEST))


def by_position(tokens: pd.DataFrame, lengths: np.ndarray, n_steps: int) -> np.ndarray:
    """The first patterns of each narrative, as (narrative, position); -1 is after its end."""
    rows, positions = np.repeat(np.arange(len(lengths)), lengths), tokens["position"].to_numpy()
    table, shown = np.full((len(lengths), n_steps), -1, np.int32), positions < n_steps
    table[rows[shown], positions[shown]] = tokens["pattern"].to_numpy()[shown]
    return table


def sorted_from_start(table: np.ndarray, order: list[int]) -> np.ndarray:
    """The rows of `by_position` as in a dictionary, whose alphabet begins with `order`."""
    ranks = np.arange(max(table.max(), *order) + 2) + len(order)
    ranks[order], ranks[-1] = np.arange(len(order)), -1
    return table[np.lexsort(ranks[table].T[::-1])]


def position_shares(
    tokens: pd.DataFrame, n_patterns: int, n_steps: int, step: int, fewest: int
) -> np.ndarray:
    """Each pattern's share of the tokens in each `step` positions, as (pattern, column).

    A column that fewer than `fewest` narratives reach is NaN.
    """
    shown = tokens[tokens["position"] < n_steps]
    counts = np.zeros((n_steps // step, n_patterns))
    np.add.at(counts, (shown["position"].to_numpy() // step, shown["pattern"].to_numpy()), 1)
    reaching = np.bincount(shown["position"], minlength=n_steps)[::step]
    return np.where(reaching >= fewest, row_shares(counts).T, np.nan)
