"""The one public object: it turns a corpus into a table of tokens."""

from collections.abc import Sequence
from os import PathLike

import pandas as pd

from narratives.corpus import Corpus
from narratives.errors import InputError
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.table import narrative_words, token_table, word_tokens


class Tokenizer:
    """Turns narratives into sequences of medical concepts, or of words."""

    def __init__(
        self,
        tokens: str = "concepts",
        lexicon: str | PathLike[str] | Sequence[str | PathLike[str]] = ("dermatology",),
    ) -> None:
        if tokens != "words":
            raise InputError(f"tokens is {tokens!r}; choose 'words'.")
        self.tokens = tokens

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        """One row a token, in corpus order."""
        found = [t for words in narrative_words(corpus) for t in word_tokens(words, STOP_WORDS)]
        return token_table(corpus, found, {})
