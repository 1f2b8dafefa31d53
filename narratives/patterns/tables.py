"""A fit as tables: its tokens, patterns and transitions."""

import numpy as np
import pandas as pd

from ihmm import InfiniteHMM
from narratives.patterns.counts import total_transitions
from narratives.patterns.naming import telling_tokens

_FIRST = ["id", "position", "token", "pattern", "probability", "support"]


def token_table(model: InfiniteHMM, tokens: pd.DataFrame) -> pd.DataFrame:
    """The tokenizer's table that the model was fitted on, with each token's pattern."""
    chances = np.concatenate(model.predict_proba(model.sequences_))
    patterns = chances.argmax(axis=1)
    table = tokens.assign(
        pattern=patterns,
        probability=chances.max(axis=1),
        support=(model.matched_draws_ == patterns).mean(axis=0),
    )
    return table[_FIRST + [column for column in table if column not in _FIRST]]


def pattern_table(model: InfiniteHMM, tokens: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """One row a pattern. `tokens` is from `token_table`."""
    patterns = pd.RangeIndex(model.n_states_)
    groups = tokens.groupby("pattern")
    opens_run = (tokens["position"] == 0) | (tokens["pattern"].diff() != 0)
    sizes = groups.size().reindex(patterns, fill_value=0)
    return pd.DataFrame(
        {
            "pattern": patterns,
            "name": names,
            "share": model.state_shares_,
            "stability": model.stability_,
            "tokens": sizes,
            "narratives": groups["id"].nunique().reindex(patterns, fill_value=0),
            "mean_run": sizes / opens_run.groupby(tokens["pattern"]).sum(),
            "start": model.startprob_,
            "words": [", ".join(words) for words in telling_tokens(model, 10)],
        }
    )


def transition_table(model: InfiniteHMM, names: list[str]) -> pd.DataFrame:
    """One row for each ordered pair of patterns."""
    n = model.n_states_
    lengths = np.array([len(sequence) for sequence in model.sequences_])
    counts = total_transitions(model.matched_draws_, lengths, n)
    totals = counts.sum(axis=1, keepdims=True)
    origins, targets = np.divmod(np.arange(n * n), n)
    low, high = model.transmat_interval_
    return pd.DataFrame(
        {
            "from": origins,
            "to": targets,
            "probability": model.transmat_.ravel(),
            "probability_low": low.ravel(),
            "probability_high": high.ravel(),
            "count": counts.ravel(),
            "share": (counts / np.where(totals > 0, totals, np.nan)).ravel(),
            "from_name": [names[k] for k in origins],
            "to_name": [names[k] for k in targets],
        }
    )
