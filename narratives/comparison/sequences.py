"""The sequences of patterns that are compared, and what is counted in them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy  # It loads `stats`, which takes long, only when that is used.
from scipy import sparse

from narratives.patterns.counts import sparse_transition_counts

# Trimming loses the longer group's endings, so it is kept for mean lengths at least this far apart.
_UNEVEN = 1.25
_FEWEST_TO_TRIM_TO = 5  # narratives in a group, if two groups have as many
_MOST_DRAWS = 20  # for runs, which are dear to count


def is_uneven(mean_lengths: list[float]) -> bool:
    """Whether one group's narratives are much longer than another's."""
    return max(mean_lengths) >= _UNEVEN * min(mean_lengths)


@dataclass(frozen=True, eq=False)
class Sequences:
    """Narratives' patterns, end to end. Counts are averaged over the draws.

    Attributes:
        draws: As (draw, token); -1 is in no pattern.
        lengths: Each narrative's number of tokens.
        n_patterns: They are numbered from 0.
        follows: Whether a move leads to each token; by default to all but a narrative's first.
    """

    draws: np.ndarray
    lengths: np.ndarray
    n_patterns: int
    follows: np.ndarray | None = None

    @cached_property
    def moves(self) -> sparse.csr_array:
        """As (narrative, from * n_patterns + to)."""
        return sparse_transition_counts(self.draws, self.lengths, self.n_patterns, self.follows)

    @cached_property
    def use(self) -> np.ndarray:
        """Tokens as (narrative, pattern)."""
        width = self.n_patterns + 1
        places, size = self._owners * width + 1, len(self.lengths) * width
        counts = sum(np.bincount(places + row, minlength=size) for row in self.draws)
        return np.reshape(counts, (-1, width))[:, 1:] / len(self.draws)

    def runs(self, length: int) -> tuple[np.ndarray, sparse.csr_array]:
        """Those that occur, as numbers whose digits are patterns, and (narrative, run) counts."""
        picked = np.linspace(0, len(self.draws) - 1, min(len(self.draws), _MOST_DRAWS))
        draws = self.draws[picked.round().astype(int)].astype(np.int64)
        follows = self._positions > 0 if self.follows is None else self.follows
        codes, whole = draws, draws >= 0
        for step in range(1, length):
            codes = codes[:, :-1] * self.n_patterns + draws[:, step:]
            whole = whole[:, :-1] & (draws[:, step:] >= 0) & follows[step:]
        distinct, places = np.unique(codes[whole], return_inverse=True)
        owners = self._owners[np.nonzero(whole)[1]]
        shape = len(self.lengths), len(distinct)
        counts = sparse.csr_array((np.ones(len(places)), (owners, places)), shape)
        return distinct, counts / len(draws)

    def only(self, kept: np.ndarray) -> Self:
        """Just the narratives where `kept` is True."""
        if kept.all():
            return self
        tokens = np.repeat(kept, self.lengths)
        follows = None if self.follows is None else self.follows[tokens]
        return replace(
            self, draws=self.draws[:, tokens], lengths=self.lengths[kept], follows=follows
        )

    def trimmed(self, groups: np.ndarray) -> Self | None:
        """The stretch of a narrative that all groups reach; None if they are about equally long.

        Each narrative of a much longer group is cut to the shortest group's length at its own
        quantile.
        """
        sizes = np.bincount(groups)
        means = np.bincount(groups, self.lengths) / sizes
        enough = sizes >= min(_FEWEST_TO_TRIM_TO, np.sort(sizes)[-2:][0])
        shortest = np.flatnonzero(enough)[means[enough].argmin()]
        if not is_uneven([means[shortest], means.max()]):
            return None
        limits, model = self.lengths.copy(), self.lengths[groups == shortest]
        for group in np.flatnonzero(means > means[shortest]):
            quantiles = (scipy.stats.rankdata(self.lengths[groups == group]) - 0.5) / sizes[group]
            limits[groups == group] = np.quantile(model, quantiles, method="inverted_cdf")
        return replace(self, draws=np.where(self._positions < limits[self._owners], self.draws, -1))

    @cached_property
    def _owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def _positions(self) -> np.ndarray:
        return np.arange(len(self._owners)) - (np.cumsum(self.lengths) - self.lengths)[self._owners]
