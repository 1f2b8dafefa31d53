"""Words as tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.options import TokenOptions
from narratives.tokens.corrections import warn_of_doubts
from narratives.tokens.detail import sticky_priors
from narratives.tokens.detection import sample_of, warn_of_language
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.kind import ModelInput, TokenKind, texts_in
from narratives.tokens.languages import ENGLISH, code_of, find_language
from narratives.tokens.stop_list import read_stop_words
from narratives.tokens.table import Token, narrative_words, token_table

# Words have grammar, which draws states to it, so they need strong priors sooner than concepts.
_MEDIUM = [(0.02, 2400, 0.05), (0.1, 30, 0.18), (0.3, 12, 0.18)]
_AMPLE = 20_000  # With fewer, so broad an eta would outweigh the words of small patterns.


@dataclass(frozen=True)
class Words(TokenKind):
    """The words off the stop list, in lower case, repeats included."""

    name = "words"
    stop_words: frozenset[str] = STOP_WORDS
    language: str | None = None

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        listed = find_language(options.language).stop_words
        return cls(listed | read_stop_words(options.stop_words), code_of(options.language))

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        found: list[Token] = []
        samples = []
        for words in narrative_words(corpus, find_language(self.language)):
            samples.append(sample_of(words))
            found += [
                Token(word.form, word.text, "", "", False, word.segment, word.segment, *word.span)
                for word in words
                if word.form not in self.stop_words
            ]
        warn_of_language(self.language, samples)
        warn_of_doubts(corpus.segments, [])
        return token_table(corpus, found, {})

    @classmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        return ModelInput(sequences, sticky_priors(detail, sequences, _MEDIUM, ample=_AMPLE))

    @property
    def method(self) -> str:
        language = find_language(self.language)
        own = len(self.stop_words - language.stop_words)
        return (
            "in lower case and without punctuation, fillers and "
            + ("stop words" if language is ENGLISH else f"{language.name} stop words")
            + f" ({own:,} of them the study's own)" * bool(own)
        )

    @property
    def format(self) -> int:
        return 1 if find_language(self.language) is ENGLISH else 2

    def to_record(self) -> dict[str, Any]:
        unused: dict[str, Any] = {"lexicon": [], "semantic_types": []}  # Format 1 has them.
        named = {"language": self.language} if self.language else {}
        return unused | {"stop_words": sorted(self.stop_words), "entries": []} | named

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        if record["entries"]:
            raise ValueError("words have no lexicon")
        return cls(frozenset(texts_in(record["stop_words"])), code_of(record.get("language")))
