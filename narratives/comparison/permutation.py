"""One permutation test of all transitions at once, with the family-wise error held.

For the move from i to j, a unit's excess is its count less what its moves out of i, its case, its
speaker and its length would lead one to expect. The score sums the excesses, each times the part
of the unit's label that those same covariates do not predict. That part is what is permuted, and
the covariates are taken out of it again every time (Dekker's double semi-partialling). The scores
are studentised, and each is held against the permutations' largest among itself and the weaker
ones (Westfall and Young's step-down maxT).

Permuting that part is exact only in the limit. So where the units are few, the labels themselves
are permuted too, which is exact if they were given at random, and the larger p-value is kept.

Allowing for length can itself make a difference: a narrative that was cut short is unlike one of
the same length that was finished. So the test is run with and without length, and where one group
is much longer, also with that group trimmed. A transition gets the largest of the p-values, or 1
if they disagree on its direction.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import sparse
from threadpoolctl import ThreadpoolController

from narratives.comparison.design import Design, Regression

_BATCH = 2_000_000  # permuted labels that are held at once
_FEW_UNITS = 200


class Tested(NamedTuple):
    """Each as (from, to). Where there is nothing to test, z is 0 and the p-values are 1."""

    difference: np.ndarray  # in share, high less low, with the covariates held equal; or NaN
    z: np.ndarray
    p: np.ndarray
    p_adjusted: np.ndarray


class _Moves(NamedTuple):
    """The moves out of one pattern, in the units that have any."""

    units: np.ndarray
    totals: np.ndarray
    counts: np.ndarray  # as (unit, to), less the design's `effects`


def permutation_test(
    counts: sparse.csr_array,
    design: Design,
    n_permutations: int,
    rng: Generator,
    trimmed: sparse.csr_array | None = None,
) -> Tested:
    """`counts` is from `sparse_transition_counts`, with a row for each narrative of `design`.

    `trimmed` is the same from `trimmed_counts`.
    """
    n = round(counts.shape[1] ** 0.5)
    if design.obstacle:
        return Tested(np.full((n, n), np.nan), np.zeros((n, n)), np.ones((n, n)), np.ones((n, n)))
    # On these many small products, NumPy's and SciPy's BLAS threads only get in each other's way.
    with _thread_pools().limit(limits=1):
        moves, blind_design = _moves(counts, design), design.without_length()
        tested = _test(moves, n, design, n_permutations, rng)
        tables = [moves] if trimmed is None else [moves, _moves(trimmed, design)]
        blinds = [_test(each, n, blind_design, n_permutations, rng) for each in tables]
    p_values = np.array([tested.p, tested.p_adjusted])
    for blind in blinds:
        p_values = np.maximum(p_values, (blind.p, blind.p_adjusted))
        p_values[:, tested.z * blind.z <= 0] = 1
    return Tested(tested.difference, tested.z, *p_values)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _moves(counts: sparse.csr_array, design: Design) -> dict[int, _Moves]:
    """For each pattern that is ever left. Whether length is allowed for makes no difference."""
    n, columns, moves = round(counts.shape[1] ** 0.5), counts.tocsc(), {}
    for i in np.flatnonzero(np.diff(columns.indptr[::n])).tolist():
        block = columns[:, i * n : (i + 1) * n].toarray()
        totals = design.members @ block.sum(axis=1)
        if design.effects is not None:
            block = _excess(block, block.sum(axis=1), design.effects)[0]
        units = np.flatnonzero(totals > 0)
        moves[i] = _Moves(units, totals[units], (design.members @ block)[units])
    return moves


def _test(
    moves: dict[int, _Moves], n: int, design: Design, n_permutations: int, rng: Generator
) -> Tested:
    differences, z, contrast = np.full((n, n), np.nan), np.zeros((n, n)), design.contrast
    origins = {i: _Origin(each, design) for i, each in moves.items()}
    for i, origin in origins.items():
        z[i] = origin.scores(contrast[:, None])[0]
        differences[i] = origin.differences(contrast)

    permuted = [contrast, design.labels] if len(contrast) < _FEW_UNITS else [contrast]
    p_values = [_p_values(z, origins, v, design.strata, n_permutations, rng) for v in permuted]
    return Tested(differences, z, *np.max(p_values, axis=0))


def _p_values(
    z: np.ndarray,
    origins: "dict[int, _Origin]",
    values: np.ndarray,
    strata: np.ndarray,
    n_permutations: int,
    rng: Generator,
) -> np.ndarray:
    """Plain and adjusted, as (2, from, to), from permutations of the units' `values`."""
    order = np.argsort(np.abs(z), axis=None)
    observed = np.abs(z).ravel()[order] - 1e-7  # A tie counts against the finding.
    reached = np.ones((2, z.size))  # The labels as they are count as one permutation.
    size = max(_BATCH // max(len(values), z.size), 1)
    for done in range(0, n_permutations, size):
        permuted = _shuffled(values, strata, min(size, n_permutations - done), rng)
        null = np.zeros((permuted.shape[1], *z.shape))
        for i, origin in origins.items():
            null[:, i] = origin.scores(permuted)
        ranked = np.abs(null).reshape(len(null), -1)[:, order]
        reached[0] += np.sum(ranked >= observed, axis=0)
        reached[1] += np.sum(np.maximum.accumulate(ranked, axis=1) >= observed, axis=0)
    reached[1] = np.maximum.accumulate(reached[1, ::-1])[::-1]
    return (reached[:, order.argsort()] / (n_permutations + 1)).reshape(2, *z.shape)


class _Origin:
    """The moves out of one pattern, less what the covariates predict of them."""

    def __init__(self, moves: _Moves, design: Design) -> None:
        self._units, self._totals = moves.units, moves.totals
        covariates = design.covariates[moves.units]
        self._excess, self._regression = _excess(moves.counts, moves.totals, covariates)

    def scores(self, contrasts: np.ndarray) -> np.ndarray:
        """From contrasts as (unit, permutation), z as (permutation, to).

        The variance is the larger of two estimates. The units' own squares keep a few odd units
        from making a finding, and the pooled one does the same for a small group that merely lacks
        a rare move. One more move is added, since averaged counts can be tiny and yet not zero.
        """
        left = self._regression.residuals(contrasts[self._units]).T
        squares, excess = left**2, self._excess**2
        weight = (squares @ self._totals / self._totals.sum())[:, None]
        variance = np.maximum(squares @ excess, weight * excess.sum(axis=0)) + weight
        return np.where(weight > 1e-10, left @ self._excess, 0) / np.sqrt(variance + 1e-300)

    def differences(self, contrast: np.ndarray) -> np.ndarray:
        """The label's coefficient in a regression of each share, weighted by the moves."""
        left = self._regression.residuals(contrast[self._units, None])[:, 0]
        spread = left**2 @ self._totals
        return left @ self._excess / (spread if spread > 1e-10 * self._totals.sum() else np.nan)


def _excess(
    counts: np.ndarray, totals: np.ndarray, covariates: sparse.csr_array
) -> tuple[np.ndarray, Regression]:
    regression = Regression(covariates, totals)
    shares = counts / np.where(totals > 0, totals, 1)[:, None]
    return totals[:, None] * regression.residuals(shares), regression


def _shuffled(values: np.ndarray, strata: np.ndarray, n: int, rng: Generator) -> np.ndarray:
    """`n` permutations of the values within their strata, as (unit, permutation)."""
    orders = np.argsort(strata + rng.random((n, len(values))), axis=1)
    permuted = np.empty((len(values), n))
    permuted[np.argsort(strata, kind="stable")] = values[orders.T]
    return permuted
