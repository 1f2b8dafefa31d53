"""What a fit shows, as the facts that a report puts into words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.patterns.convergence import STABLE
from narratives.patterns.distributions import change_table
from narratives.patterns.results import Results

_LISTED = 3
_FEWEST_MOVES = 5  # for a change to be called common


class Findings(NamedTuple):
    """The Series are shares by pattern, largest first.

    Attributes:
        largest: Of the tokens, for the largest stable patterns.
        opening: Of the narratives with tokens, for the stable pattern that most of them begin in.
        closing: The same for where they end.
        changes: The commonest rows of `change_table` between stable patterns.
        unstable: The patterns that the draws often cut otherwise.
        mean_run: The tokens in a stretch of one pattern, over the posterior.
    """

    largest: pd.Series
    opening: pd.Series
    closing: pd.Series
    changes: pd.DataFrame
    unstable: list[int]
    mean_run: float


def findings(results: Results) -> Findings:
    """Only stable patterns are singled out."""
    model, counts = results.model, results.counts()
    stable = model.stability_ >= STABLE
    shares = pd.Series(model.state_shares_)
    patterns = results.tokens.groupby("id", sort=False)["pattern"]
    ends = (end.value_counts(normalize=True).head(1) for end in (patterns.first(), patterns.last()))
    opening, closing = (end[stable[end.index]] for end in ends)
    changes = change_table(counts)
    common = stable[changes["from"]] & stable[changes["to"]] & (changes["count"] >= _FEWEST_MOVES)
    n_tokens = shares.sum() * len(results.tokens)
    return Findings(
        shares[stable].head(_LISTED),
        opening,
        closing,
        changes[common].head(_LISTED),
        np.flatnonzero(~stable).tolist(),
        n_tokens / (n_tokens - np.trace(counts)),
    )
