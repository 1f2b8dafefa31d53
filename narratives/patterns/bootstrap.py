"""How much the transitions' shares would vary in another study of the same size."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr, ndtri, stdtrit

from narratives.data.clusters import cluster_numbers
from narratives.patterns.counts import indicators, row_shares

DRAWS = 1000
FEWEST_CASES = 8  # With fewer, narratives are drawn.
_FEW_MOVES = 5
_TAIL, _SEED, _AT_ONCE = 0.025, 0, 100


class Bootstrap(NamedTuple):
    """`shares` are (draw, from, to), from draws of `n_units` "cases" or "narratives"."""

    shares: np.ndarray
    unit: str
    n_units: int

    def interval(self, values: np.ndarray) -> np.ndarray:
        """The 95% interval of `values`, as (2, ...). Their first axis is the draws; NaN is skipped.

        Plain percentiles are too narrow for few units, so they are moved out as Student's t says.
        """
        if (n := self.n_units) < 2:
            return np.full((2, *values.shape[1:]), np.nan)
        tail = ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, _TAIL))
        last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
        inward = np.floor(tail * last).astype(int)
        return np.take_along_axis(np.sort(values, axis=0), np.stack([inward, last - inward]), 0)


def _units(counts: sparse.csr_array, cases: pd.Series) -> tuple[sparse.csr_array, str]:
    """The counts of the cases or the narratives that have any, and which of the two they are."""
    moving = np.flatnonzero(counts.sum(axis=1) > 0)
    numbers = cluster_numbers(cases.to_numpy(object)[moving])
    if FEWEST_CASES <= numbers.max(initial=0) + 1 < len(moving):
        return indicators(numbers).T.tocsr() @ counts[moving], "cases"
    return counts[moving], "narratives"


def bootstrap(counts: sparse.csr_array, cases: pd.Series, n_patterns: int) -> Bootstrap:
    """Resample `counts`, which are (narrative, from * n_patterns + to), with any number of rows.

    The seed is fixed, so that a fit has the same intervals whenever it is opened.
    """
    units, unit = _units(counts, cases)
    n, rng = units.shape[0], np.random.default_rng(_SEED)
    by_move = units.T.tocsr()
    shares = np.full((DRAWS, counts.shape[1] // n_patterns, n_patterns), np.nan)
    for first in range(0, DRAWS if n else 0, _AT_ONCE):
        picks = rng.integers(n, size=(n, _AT_ONCE)) * _AT_ONCE + np.arange(_AT_ONCE)
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        drawn = (by_move @ times).T.reshape(_AT_ONCE, -1, n_patterns)
        shares[first : first + _AT_ONCE] = row_shares(drawn)
    return Bootstrap(shares, unit, n)


def use_intervals(use: np.ndarray, cases: pd.Series) -> tuple[np.ndarray, str]:
    """The patterns' shares with their low and high ends, as (3, pattern), and what was drawn.

    `use` counts tokens, as (narrative, pattern).
    """
    drawn, totals = bootstrap(sparse.csr_array(use), cases, use.shape[1]), use.sum(axis=0)[None]
    return np.vstack([row_shares(totals), share_intervals(drawn, totals).to_numpy().T]), drawn.unit


def share_intervals(drawn: Bootstrap, counts: np.ndarray) -> pd.DataFrame:
    """`share_low` and `share_high`, by from * n_patterns + to. `counts` are (from, to).

    No resample has a move that was never seen. So where a move, or all the others together, are
    rare, the interval is widened to hold Wilson's.
    """
    low, high = drawn.interval(drawn.shares)
    totals, shares, z = counts.sum(axis=1, keepdims=True), row_shares(counts), ndtri(_TAIL)
    middle = (counts + z**2 / 2) / (totals + z**2)
    reach = -z * np.sqrt(np.maximum(counts * (1 - shares), 0) + z**2 / 4) / (totals + z**2)
    rare = np.minimum(counts, totals - counts) < _FEW_MOVES
    low = np.minimum(np.where(rare, np.minimum(low, middle - reach), low), shares)
    high = np.maximum(np.where(rare, np.maximum(high, middle + reach), high), shares)
    return pd.DataFrame({"share_low": low.ravel(), "share_high": high.ravel()}).clip(0, 1)
