"""What `narratives concepts` does."""

import pandas as pd

from narratives.options import ReadOptions, TokenOptions
from narratives.options.keywords import with_keywords
from narratives.study.inputs import Source, prepare
from narratives.tokens.table import warn_of_tokenless

_COLUMNS = ["id", "position", "text", "concept", "unit", "negated", "start", "end", "context"]


@with_keywords
def concepts(
    source: Source,
    *,
    unmatched: bool = False,
    tokenizing: TokenOptions = TokenOptions(),
    reading: ReadOptions = ReadOptions(),
) -> pd.DataFrame:
    """The concepts in each narrative, one row each.

    Args:
        source: A file, a folder, a DataFrame or a Corpus.
        unmatched: Give the frequent terms that the lexicon misses instead, with their context.

    Examples:
        >>> found = concepts(pd.DataFrame({"text": ["A papule with no scale."]}))
        >>> found[["concept", "negated"]].to_numpy().tolist()
        [['papule', False], ['scale', True]]
    """
    corpus, tokenizer = prepare(source, tokenizing, reading)
    if unmatched:
        return tokenizer.unmatched(corpus)
    tokens = tokenizer.tokenize(corpus)
    warn_of_tokenless(corpus, tokens, tokenizer.tokens)
    return tokens[_COLUMNS]
