"""What a fit shows, as the facts that a report puts into words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.messages import option
from narratives.patterns.convergence import STABLE
from narratives.patterns.distributions import change_table
from narratives.patterns.results import Results

MUCH_PASTED = 0.05  # of the words
_LISTED = 3
_FEWEST_MOVES, _LEAST_SHARE = 5, 0.1  # for a change to be called common


class Findings(NamedTuple):
    """The Series are shares by pattern, largest first.

    Attributes:
        largest: Of the tokens, for the largest stable patterns.
        opening: Of the narratives with tokens, for the stable pattern that most of them begin in.
        closing: The same for where they end.
        changes: The commonest rows of `change_table` between stable patterns.
        unstable: The patterns that another seed may not find.
        marked: Those that rest on a speaker, a few cases or pasted text.
        n_narrow: How many of the three commonest changes do.
        mean_run: The tokens in a stretch of one pattern, over the posterior.
    """

    largest: pd.Series
    opening: pd.Series
    closing: pd.Series
    changes: pd.DataFrame
    unstable: list[int]
    marked: list[int]
    n_narrow: int
    mean_run: float


def findings(results: Results) -> Findings:
    """Only patterns and moves that are stable, and are no artefact, are singled out."""
    assignment, counts = results.assignment, results.counts()
    steady, marked = (
        assignment.stability >= STABLE,
        results.pattern_spreads["rests_on"].to_numpy() != "",
    )
    stable = steady & ~marked
    shares = pd.Series(assignment.shares)
    patterns = results.tokens.groupby("id", sort=False)["pattern"]
    ends = (end.value_counts(normalize=True).head(1) for end in (patterns.first(), patterns.last()))
    opening, closing = (end[stable[end.index]] for end in ends)
    changes = change_table(counts)
    common = stable[changes["from"]] & stable[changes["to"]] & (changes["count"] >= _FEWEST_MOVES)
    moves = changes["from"] * len(counts) + changes["to"]
    narrow = common & (results.move_spreads["rests_on"].to_numpy()[moves] != "")
    narrow |= marked[changes["from"]] | marked[changes["to"]]
    # What is left of the changes once the artefacts are gone may be too rare to be worth a word.
    common &= ~narrow & ((changes["share"] >= _LEAST_SHARE) | (not narrow.any()))
    n_tokens = shares.sum() * len(results.tokens)
    return Findings(
        shares[stable].nlargest(_LISTED),
        opening,
        closing,
        changes[common].head(_LISTED),
        np.flatnonzero(~steady).tolist(),
        np.flatnonzero(marked).tolist(),
        int(narrow.head(_LISTED).sum()),
        n_tokens / (n_tokens - np.trace(counts)),
    )


def doubts(results: Results) -> list[str]:
    """What a user must hear of before they read the patterns."""
    share, passages = results.pasted_stretches.share, results.pasted
    if share < MUCH_PASTED or results.tokenizer.pasted == "once" or passages.empty:
        return []
    return [
        f"{share:.0%} of the words lie in passages that another narrative has word for word; the "
        f"commonest is in {passages['narratives'].iloc[0]:,} narratives. Pasted text makes "
        f"patterns and transitions of its own: {option('pasted', 'once')} counts each passage once."
    ]
