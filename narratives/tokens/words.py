"""Words as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.options import TokenOptions
from narratives.tokens.corrections import warn_of_doubts
from narratives.tokens.detail import sticky_priors
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.kind import TokenKind, texts_in
from narratives.tokens.table import Token, narrative_words, token_table

# Words have grammar, which draws states to it, so they need strong priors sooner than concepts.
_MEDIUM = [(0.02, 2400, 0.05), (0.1, 30, 0.18), (0.3, 12, 0.18)]
_AMPLE = 20_000  # With fewer, so broad an eta would outweigh the words of small patterns.


@dataclass(frozen=True)
class Words(TokenKind):
    """The words off the stop list, in lower case, repeats included."""

    name = "words"
    stop_words: frozenset[str] = STOP_WORDS

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        return cls()

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        found = [
            Token(word.form, word.text, "", "", False, word.segment, word.segment, *word.span)
            for words in narrative_words(corpus)
            for word in words
            if word.form not in self.stop_words
        ]
        warn_of_doubts(corpus.segments, [])
        return token_table(corpus, found, {})

    @classmethod
    def priors(cls, detail: str, sequences: Sequence[Sequence[Any]]) -> dict[str, Any]:
        return sticky_priors(detail, sequences, _MEDIUM, ample=_AMPLE)

    @property
    def method(self) -> str:
        return "in lower case and without punctuation, fillers and stop words"

    def to_record(self) -> dict[str, Any]:
        unused: dict[str, Any] = {"lexicon": [], "semantic_types": []}  # Format 1 has them.
        return unused | {"stop_words": sorted(self.stop_words), "entries": []}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        if record["entries"]:
            raise ValueError("words have no lexicon")
        return cls(frozenset(texts_in(record["stop_words"])))
