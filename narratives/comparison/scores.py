"""How strongly a label goes with shares, such as those of the moves out of one pattern.

A unit's excess is its count less what its total, its case, its speaker and its length would lead
one to expect. The score sums the excesses, each times the part of the unit's label that those same
covariates do not predict, and is studentised.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from narratives.comparison.design import Design, Regression
from narratives.patterns.counts import indicators


class Tally(NamedTuple):
    """Counts that are out of the same totals, in the narratives where those are above 0.

    Attributes:
        rows: The narratives.
        totals: One for each of them.
        parts: For each family of tests, its cells that are counted here, and the counts as
            (row, cell).
    """

    rows: np.ndarray
    totals: np.ndarray
    parts: Mapping[str, tuple[np.ndarray, np.ndarray]]


class Summed(NamedTuple):
    """A tally by unit, less the design's `effects`. Cells are numbered through all families."""

    units: np.ndarray
    totals: np.ndarray
    counts: np.ndarray
    cells: np.ndarray


class Moments(NamedTuple):
    """What the observed labels give. Each is (label's column, cell), and 0 where none is tested."""

    score: np.ndarray
    variance: np.ndarray  # of the score
    spread: np.ndarray  # what a difference of 1 in share adds to the score
    leverage: np.ndarray  # and what it adds to the variance, by raising the excesses
    balance: np.ndarray  # the label's mean over the units that the variance comes from


def summed(tally: Tally, design: Design, starts: Mapping[str, int]) -> Summed:
    """`starts` has each family's first cell. Whether length is allowed for makes no difference."""
    cells = np.concatenate([starts[name] + part[0] for name, part in tally.parts.items()])
    counts = np.hstack([part[1] for part in tally.parts.values()])
    if design.effects is not None:
        counts = _excess(counts, tally.totals, design.effects[tally.rows])[0]
    units, places = np.unique(design.units[tally.rows], return_inverse=True)
    return Summed(units, np.bincount(places, tally.totals), indicators(places).T @ counts, cells)


class Excess:
    """One tally less what `covariates`, as (unit, covariate), predict of it."""

    def __init__(self, tally: Summed, covariates: sparse.csr_array) -> None:
        self.cells, self._units, self._totals = tally.cells, tally.units, tally.totals
        self._excess, self._regression = _excess(
            tally.counts, tally.totals, covariates[tally.units]
        )
        self._squares = self._excess**2

    def scores(self, contrasts: np.ndarray) -> np.ndarray:
        """From contrasts as (unit, contrast), z as (contrast, cell)."""
        score, variance = self._sums(self._left(contrasts))
        variance += 1e-300
        score /= np.sqrt(variance, out=variance)
        return score

    def moments(self, design: Design) -> Moments:
        left = self._left(design.contrast)
        weights = left**2 * self._totals
        spread = weights.sum(axis=1, keepdims=True)
        spread *= spread > 1e-10 * self._totals.sum()
        labels = design.labels[self._units].T
        balance = np.sum(weights * labels, axis=1, keepdims=True) / (spread + 1e-300) * (spread > 0)
        leverage = np.sum(weights**2, axis=1, keepdims=True)
        return Moments(*np.broadcast_arrays(*self._sums(left), spread, leverage, balance))

    def _left(self, contrasts: np.ndarray) -> np.ndarray:
        return self._regression.residuals(contrasts[self._units]).T

    def _sums(self, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores, and their variances, each the larger of two estimates.

        The units' own squares keep a few odd units from making a finding, and the pooled estimate
        does the same for a small group that merely lacks a rare move. One more move is added,
        since averaged counts can be tiny and yet not zero.
        """
        squares = left**2
        weight = (squares @ self._totals / self._totals.sum())[:, None]
        variance = squares @ self._squares
        np.maximum(variance, weight * self._squares.sum(axis=0), out=variance)
        variance += weight
        score = left @ self._excess
        score[weight[:, 0] <= 1e-10] = 0
        return score, variance


def _excess(
    counts: np.ndarray, totals: np.ndarray, covariates: sparse.csr_array
) -> tuple[np.ndarray, Regression]:
    regression = Regression(covariates, totals)
    return totals[:, None] * regression.residuals(counts / totals[:, None]), regression
