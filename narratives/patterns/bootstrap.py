"""How much the transitions' shares would vary in another study of the same size."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr, ndtri, stdtrit

from narratives.data.clusters import cluster_numbers
from narratives.patterns.counts import row_shares

DRAWS = 1000
FEWEST_CASES = 8  # With fewer, narratives are drawn.
_FEW_MOVES = 5
_TAIL, _SEED, _AT_ONCE = 0.025, 0, 40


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


def spaced(draws: np.ndarray) -> np.ndarray:
    """A few evenly spaced readings of the tokens, each as (1, token)."""
    n = min(len(draws), DRAWS // _AT_ONCE)
    return draws[np.arange(n) * len(draws) // n, None]


def _units(moving: np.ndarray, cases: pd.Series) -> tuple[sparse.csr_array, str]:
    """The cases or else the narratives that are `moving`, as (unit, narrative), and which."""
    numbers, unit = cluster_numbers(cases.to_numpy(object)[moving]), "cases"
    if not FEWEST_CASES <= numbers.max(initial=0) + 1 < len(moving):
        numbers, unit = np.arange(len(moving)), "narratives"
    shape = numbers.max(initial=-1) + 1, len(cases)
    return sparse.csr_array((np.ones(len(moving)), (numbers, moving)), shape), unit


def bootstrap(readings: Sequence[sparse.csr_array], cases: pd.Series, n_patterns: int) -> Bootstrap:
    """Resample counts that are (narrative, from * n_patterns + to), with any number of rows.

    The resamples take the `readings` in turn. Their average would hide the doubt about each token's
    pattern, and vary less between narratives than true counts do.
    The seed is fixed, so that a fit has the same intervals whenever it is opened.
    """
    members, unit = _units(np.flatnonzero(sum(each.sum(axis=1) for each in readings)), cases)
    n, rng = members.shape[0], np.random.default_rng(_SEED)
    by_move = cycle([(members @ counts).T.tocsr() for counts in readings])
    shares = np.full((DRAWS, readings[0].shape[1] // n_patterns, n_patterns), np.nan)
    for first in range(0, DRAWS if n else 0, _AT_ONCE):
        picks = rng.integers(n, size=(n, _AT_ONCE)) * _AT_ONCE + np.arange(_AT_ONCE)
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        drawn = (next(by_move) @ times).T.reshape(_AT_ONCE, -1, n_patterns)
        shares[first : first + _AT_ONCE] = row_shares(drawn)
    return Bootstrap(shares, unit, n)


def use_intervals(
    use: np.ndarray, readings: np.ndarray, cases: pd.Series
) -> tuple[np.ndarray, str]:
    """The patterns' shares with their low and high ends, as (3, pattern), and what was drawn.

    `use` counts tokens on average, as (narrative, pattern), and each of `readings` in one reading.
    """
    drawn = bootstrap([*map(sparse.csr_array, readings)], cases, use.shape[1])
    totals = use.sum(axis=0)[None]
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
