"""Two groups' transitions over the stretch of a narrative that both of them reach."""

import numpy as np
import pandas as pd
from scipy import sparse

from narratives.patterns.counts import sparse_transition_counts

# Trimming loses the longer group's endings, so it is kept for mean lengths at least this far apart.
_UNEVEN = 1.25


def is_uneven(mean_lengths: list[float]) -> bool:
    """Whether one group's narratives are much longer than the other's."""
    return max(mean_lengths) >= _UNEVEN * min(mean_lengths)


def trimmed_counts(
    draws: np.ndarray,
    lengths: np.ndarray,
    rows: np.ndarray,
    levels: np.ndarray,
    n_patterns: int,
    follows: np.ndarray | None = None,
) -> sparse.csr_array | None:
    """The `sparse_transition_counts` of `rows`, whose groups are `levels`; None unless uneven.

    Each narrative of the longer group is cut to the shorter group's length at its own quantile.
    """
    shorter, longer = sorted((rows[levels == k] for k in (0, 1)), key=lambda r: lengths[r].mean())
    if not is_uneven([lengths[shorter].mean(), lengths[longer].mean()]):
        return None
    limits = lengths.copy()
    quantiles = (pd.Series(lengths[longer]).rank().to_numpy() - 0.5) / len(longer)
    limits[longer] = np.quantile(lengths[shorter], quantiles, method="inverted_cdf")
    ends = np.repeat(np.cumsum(lengths) - lengths + limits, lengths)
    kept = np.where(np.arange(len(ends)) < ends, draws, -1)
    return sparse_transition_counts(kept, lengths, n_patterns, follows)[rows]
