"""A fit as tables: its tokens, patterns and transitions."""

from collections.abc import Set

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM
from narratives.patterns.assignment import Assignment
from narratives.patterns.counts import row_shares
from narratives.patterns.naming import telling_tokens
from narratives.tokens.pasted import GAP

_FIRST = ["id", "position", "token", "pattern", "probability", "support"]


def token_table(model: InfiniteHMM, tokens: pd.DataFrame) -> pd.DataFrame:
    """The tokenizer's table that the model was fitted on, with each token's pattern."""
    chances = np.concatenate(model.predict_proba(model.sequences_))
    return with_patterns(tokens, chances.argmax(axis=1), chances.max(axis=1), model.matched_draws_)


def with_patterns(
    tokens: pd.DataFrame, patterns: np.ndarray, chances: np.ndarray, draws: np.ndarray
) -> pd.DataFrame:
    """The table with each token's `pattern`, its `probability` and its `support` in the draws."""
    table = tokens.assign(
        pattern=patterns.astype(np.int64),
        probability=chances,
        support=(draws == patterns).mean(axis=0),
    )
    return table[_FIRST + [column for column in table if column not in _FIRST]]


def opens_run(tokens: pd.DataFrame) -> pd.Series:
    """Whether each token is the first of a stretch of one pattern."""
    return (tokens["position"] == 0) | (tokens["pattern"].diff() != 0) | tokens.get(GAP, False)


def pattern_table(
    assignment: Assignment, tokens: pd.DataFrame, names: list[str], grammar: Set[str]
) -> pd.DataFrame:
    """One row a pattern. `tokens` is from `token_table`; no word of `grammar` is listed."""
    patterns = pd.RangeIndex(len(names))
    groups = tokens.groupby("pattern")
    sizes = groups.size().reindex(patterns, fill_value=0)
    return pd.DataFrame(
        {
            "pattern": patterns,
            "name": names,
            "share": assignment.shares,
            "stability": assignment.stability,
            "tokens": sizes,
            "narratives": groups["id"].nunique().reindex(patterns, fill_value=0),
            "mean_run": sizes / opens_run(tokens).groupby(tokens["pattern"]).sum(),
            "start": assignment.start,
            "words": [", ".join(words) for words in telling_tokens(assignment, 10, grammar)],
        }
    )


def transition_table(assignment: Assignment, names: list[str], counts: np.ndarray) -> pd.DataFrame:
    """One row for each ordered pair of patterns. `counts` are the corpus's, as (from, to)."""
    n = len(names)
    origins, targets = np.divmod(np.arange(n * n), n)
    counted = row_shares(counts), *np.full((2, n, n), np.nan)
    chances, low, high = counted if assignment.chances is None else assignment.chances
    return pd.DataFrame(
        {
            "from": origins,
            "to": targets,
            "probability": chances.ravel(),
            "probability_low": low.ravel(),
            "probability_high": high.ravel(),
            "count": counts.ravel(),
            "share": row_shares(counts).ravel(),
            "from_name": [names[k] for k in origins],
            "to_name": [names[k] for k in targets],
        }
    )


def position_table(tokens: pd.DataFrame, n_patterns: int, n_parts: int) -> pd.DataFrame:
    """The share of each pattern's tokens (rows) in each equal part of a narrative (columns).

    A token that straddles parts is shared between them, so short narratives leave no stripes.
    """
    lengths = tokens.groupby("id", sort=False)["position"].transform("size").to_numpy()
    positions, patterns = tokens["position"].to_numpy(), tokens["pattern"].to_numpy()
    before = [
        np.bincount(patterns, np.clip(edge * lengths - positions, 0, 1), n_patterns)
        for edge in np.linspace(0, 1, n_parts + 1)
    ]
    middles = pd.Index((np.arange(n_parts) + 0.5) / n_parts, name="place")
    return pd.DataFrame(row_shares(np.diff(before, axis=0).T), columns=middles).rename_axis(
        "pattern"
    )


def frequent_tokens(tokens: pd.DataFrame, pattern: int, n: int | None) -> pd.Series:
    """The counts of a pattern's `n` most frequent tokens, or of all."""
    counts = tokens.loc[tokens["pattern"] == pattern, "token"].value_counts(sort=False)
    return counts.sort_values(ascending=False, kind="stable").iloc[:n]
