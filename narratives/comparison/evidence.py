"""From a family's permuted scores to p-values, intervals, and what could have been found."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy  # It loads `stats`, which takes long, only when that is used.
from scipy.special import ndtri

from narratives.comparison.scores import Moments

LEVEL, POWER = 0.05, 0.8
_TIE = 1e-7  # A tie counts against the finding.
_KEPT = 2000  # permutations, for each cell's own critical value
_MOST_HELD = 20_000_000  # of their scores
_STEPS = np.geomspace(1e-3, 1, 400)[:, None]  # differences to try, as parts of the largest possible


class Verdict(NamedTuple):
    """`p` and `critical` are (2, cell): for each cell alone, and adjusted for its family."""

    p: np.ndarray
    critical: np.ndarray  # the strength that chance exceeds in 5% of permutations
    overall: np.ndarray  # one p-value for the family

    @classmethod
    def weakest(cls, verdicts: Sequence[Self]) -> Self:
        return cls(*(np.max(values, axis=0) for values in zip(*verdicts, strict=True)))


class NullDistribution:
    """Takes one family's strengths under batches of permutations, and keeps what is needed."""

    def __init__(self, observed: np.ndarray) -> None:
        self._order = np.argsort(observed)
        self._observed = observed[self._order] - _TIE
        self._reached = np.ones((2, len(observed)))  # The labels as they are count as one.
        self._wholes = [_wholes(observed[None]) - _TIE]
        self._kept: list[np.ndarray] = []
        self._room = min(_KEPT, _MOST_HELD // (len(observed) + 1) + 1)

    def add(self, strengths: np.ndarray) -> None:
        """`strengths` is (permutation, cell)."""
        if self._room > 0:
            self._kept.append(strengths[: self._room].astype(np.float32))
            self._room -= len(strengths)
        self._wholes.append(_wholes(strengths))
        ranked = strengths[:, self._order]
        self._reached[0] += np.count_nonzero(ranked >= self._observed, axis=0)
        np.maximum.accumulate(ranked, axis=1, out=ranked)
        self._reached[1] += np.count_nonzero(ranked >= self._observed, axis=0)

    def verdict(self) -> Verdict:
        wholes, kept = np.vstack(self._wholes), np.vstack(self._kept)
        reached = np.array([self._reached[0], np.maximum.accumulate(self._reached[1, ::-1])[::-1]])
        critical = np.broadcast_arrays(_exceeded(kept), _exceeded(wholes[1:, 0]))
        # The largest score finds one large difference, and the sum many small ones. Whichever
        # ranks higher counts, in the permutations as in the data; the other breaks ties.
        ranks = np.sort(scipy.stats.rankdata(-wholes, "max", axis=0), axis=1) @ [len(wholes) + 1, 1]
        p = reached[:, self._order.argsort()] / len(wholes)
        return Verdict(p, np.array(critical), np.mean(ranks <= ranks[0]))


def _wholes(strengths: np.ndarray) -> np.ndarray:
    squares = np.einsum("ij,ij->i", strengths, strengths)
    return np.column_stack([strengths.max(axis=1, initial=0), np.sqrt(squares)])


def _exceeded(values: np.ndarray) -> np.ndarray:
    """What a value has to beat on the first axis, for a p-value of at most `LEVEL`."""
    place = len(values) - max(int(LEVEL * (len(values) + 1)), 1)
    return np.partition(values, place, axis=0)[place]


class Version(NamedTuple):
    """One run of a family's test: with length, without it, or trimmed."""

    moments: Moments
    strength: np.ndarray
    verdict: Verdict

    @property
    def z(self) -> np.ndarray:
        return self.moments.score / np.sqrt(self.moments.variance + 1e-300)

    def interval(self) -> np.ndarray:
        """As (2, 2, cell): alone or adjusted, then lower or upper. It leaves out 0 if p does."""
        score, variance, spread = (values[0] for values in self.moments[:3])
        # A rare move's few possible scores can all be small, and would give too short an interval.
        reach = np.maximum(self.verdict.critical, ndtri(1 - LEVEL / 2))
        margin = reach * np.sqrt(variance)
        margin = np.where(
            self.verdict.p <= LEVEL,
            np.minimum(margin, 0.999 * np.abs(score)),
            np.maximum(margin, 1.001 * np.abs(score)),
        )
        ends = np.stack([score - margin, score + margin], axis=1) / (spread + 1e-300)
        return np.where(spread > 0, ends, [[-1], [1]])

    def detectable(self, shares: np.ndarray, column: int) -> np.ndarray:
        """The least change in one group's `shares`, away from 0 or 1, that has `POWER`."""
        _, variance, spread, leverage, balance = (values[column] for values in self.moments)
        # The groups that do not change add their noise to the strength.
        others = max(len(self.moments.score) - 2, 0)
        critical = np.sqrt(np.maximum(self.verdict.critical[1] ** 2 - others, 0))
        share = np.clip(np.minimum(shares, 1 - shares), 1e-6, None)
        least, slope = np.full(len(share), np.inf), np.clip(balance, 0, 1)
        for steps in np.split(_STEPS, 20):  # All at once would fill the memory, with many cells.
            change = steps * (1 - share)
            growth = (1 + change / share) * (1 - steps)
            noise = variance * (1 + slope * (growth - 1))
            needed = critical * np.sqrt(noise + change**2 * leverage) + ndtri(POWER) * noise**0.5
            least = np.minimum(
                least, np.where(change * spread > needed, change, np.inf).min(axis=0)
            )
        return least


@dataclass(frozen=True, eq=False)
class Evidence:
    """What all versions of one family's test agree on. Arrays have an entry for each cell.

    Where there is nothing to test, z is 0, the p-values are 1 and the difference is NaN.
    """

    versions: list[Version]

    @classmethod
    def none(cls, n_columns: int, n_cells: int) -> Self:
        moments = Moments(*np.zeros((len(Moments._fields), n_columns, n_cells)))
        verdict = Verdict(np.ones((2, n_cells)), np.zeros((2, n_cells)), np.ones(()))
        return cls([Version(moments, np.zeros(n_cells), verdict)])

    @property
    def several(self) -> bool:
        """Whether there are three or more groups, and so no one difference."""
        return len(self.versions[0].moments.score) > 1

    @property
    def overall(self) -> float:
        """The p-value of the family as a whole."""
        return max(float(version.verdict.overall) for version in self.versions)

    @property
    def p(self) -> np.ndarray:
        return self._p_values[0]

    @property
    def p_adjusted(self) -> np.ndarray:
        return self._p_values[1]

    @property
    def z(self) -> np.ndarray:
        """Above 0 if the share rises with the label. For several groups it has no sign."""
        return self.versions[0].strength if self.several else self.versions[0].z[0]

    @property
    def sides(self) -> np.ndarray:
        """The groups furthest below and above the others, as (2, cell); of two, 0 and 1."""
        z = self.versions[0].z
        return np.argsort(z, axis=0, kind="stable")[[0, -1]] if self.several else self._both

    @property
    def difference(self) -> np.ndarray:
        """The label's coefficient in a regression of the share, weighted by the totals."""
        moments = self.versions[0].moments
        known = (moments.spread[0] > 0) & (not self.several)
        return moments.score[0] / np.where(known, moments.spread[0], np.nan)

    def interval(self) -> np.ndarray:
        """Around `difference`, as in `Version`: the shortest that holds every version's."""
        ends = np.array([version.interval() for version in self.versions])
        hull = np.stack([ends[:, :, 0].min(axis=0), ends[:, :, 1].max(axis=0)], axis=1)
        difference = self.difference
        limit = np.maximum(np.abs(difference), 1)  # A regression can overshoot.
        return np.clip(hull, -limit, limit)

    def detectable(self, shares: np.ndarray, column: int = 0) -> np.ndarray:
        """As in `Version`, for all of them. NaN where no change is large enough."""
        least = np.max([version.detectable(shares, column) for version in self.versions], axis=0)
        return np.where(np.isfinite(least), least, np.nan)

    @property
    def _both(self) -> np.ndarray:
        return np.indices((2, len(self.z)))[0]

    @cached_property
    def _p_values(self) -> np.ndarray:
        first = self.versions[0]
        p = np.max([version.verdict.p for version in self.versions], axis=0)
        for other in self.versions[1:]:
            p[:, np.sum(first.z * other.z, axis=0) <= 0] = 1
        return p
