"""What `narratives concepts` does."""

import warnings
from typing import Any

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.study.inputs import Source, prepare

_COLUMNS = ["id", "position", "text", "concept", "unit", "negated", "start", "end"]


def concepts(source: Source, *, unmatched: bool = False, **options: Any) -> pd.DataFrame:
    """The concepts in each narrative, one row each.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        unmatched: Give the frequent terms that the lexicon misses instead, with their context.
        **options: The fields of `TokenOptions` and `ReadOptions`.
    """
    corpus, tokenizer = prepare(source, options)
    if unmatched:
        return tokenizer.unmatched(corpus)
    tokens = tokenizer.tokenize(corpus)
    warn_of_tokenless(corpus, tokens, tokenizer.tokens)
    return tokens[_COLUMNS]


def warn_of_tokenless(corpus: Corpus, tokens: pd.DataFrame, kind: str) -> None:
    """Count the narratives that have text but no token. The reader reports the empty ones."""
    spoken = pd.Index(corpus.segments["id"].unique())
    if len(lost := spoken.difference(pd.Index(tokens["id"].unique()), sort=False)):
        warnings.warn(
            f"No {kind} were found in {len(lost):,} of {len(corpus):,} narratives "
            f"({', '.join(lost[:5])}{', ...' * (len(lost) > 5)}), so they have no row of tokens.",
            InputWarning,
            stacklevel=3,
        )
