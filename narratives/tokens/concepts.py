"""The concepts of a lexicon as tokens."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputWarning
from narratives.messages import option
from narratives.options import TokenOptions
from narratives.tokens.corrections import warn_of_doubts
from narratives.tokens.detail import sticky_priors
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.entries import Entry
from narratives.tokens.kind import TokenKind, texts_in
from narratives.tokens.matching import Index, Match, build_index, find_matches
from narratives.tokens.mentions import concept_tokens, coverage, unmatched_terms
from narratives.tokens.morphemes import split_words
from narratives.tokens.speech import Word
from narratives.tokens.table import Token, narrative_words, token_table

# Under this share of content words, the concepts leave out most of what was said.
_LOW_COVERAGE = 0.2
_MEDIUM = [(0.02, 2400, 0.05), (0.3, 12, 0.18)]
_SAVED = ("concept", "unit", "parent", "terms", "cased_terms")  # all that matching needs


class LowCoverageWarning(InputWarning):
    """The lexicon misses most words. `about_lexicon` is the text less its advice to use words."""

    def __init__(self, about_lexicon: str) -> None:
        super().__init__(f"{about_lexicon}, or use {option('tokens', 'words')}.")
        self.about_lexicon = about_lexicon

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.about_lexicon,)


@dataclass(frozen=True)
class Concepts(TokenKind):
    """What a lexicon's `entries` match. `lexicon` only names where they came from."""

    name = "concepts"
    entries: list[Entry]
    lexicon: tuple[str, ...] = ()
    semantic_types: tuple[str, ...] = ()

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        # Imported late, since other kinds do without the lexicons' libraries.
        from narratives.tokens.lexicons import load_lexicons

        given, kept = options.lexicon, options.semantic_type
        sources = [given] if isinstance(given, str | PathLike) else list(given)
        types = [kept] if isinstance(kept, str) else kept or []
        # A saved file may be shared, so it keeps a lexicon's name without its folders.
        entries = load_lexicons(sources, types)
        return cls(entries, tuple(Path(s).absolute().name for s in sources), tuple(types))

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        found = self._concepts(corpus)
        warn_of_doubts(corpus.segments, self.entries)
        units = {entry.concept.casefold(): entry.unit for entry in self.entries}
        return token_table(corpus, found, units)

    def unmatched(self, corpus: Corpus, min_count: int) -> pd.DataFrame:
        """The table that `Tokenizer.unmatched` describes."""
        ids = corpus.segments["id"].tolist()
        matched = ((ids[words[0].segment], words, found) for words, found in self._matches(corpus))
        return unmatched_terms(matched, min_count)

    @classmethod
    def priors(cls, detail: str, sequences: Sequence[Sequence[Any]]) -> dict[str, Any]:
        return sticky_priors(detail, sequences, _MEDIUM)

    @classmethod
    def if_none(cls) -> str:
        return f"Try {option('tokens', 'words')}, or another {option('lexicon')}."

    @property
    def method(self) -> str:
        which = "lexicons" if len(self.lexicon) > 1 else "the lexicon"
        return (
            f"matched against {', '.join(self.lexicon)} ({which}), a negated concept counting as "
            "one of its own"
        )

    def to_record(self) -> dict[str, Any]:
        return {
            "lexicon": self.lexicon,
            "semantic_types": self.semantic_types,
            "stop_words": sorted(STOP_WORDS),  # Format 1 has them.
            "entries": [{name: getattr(entry, name) for name in _SAVED} for entry in self.entries],
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        entries = [_entry(fields) for fields in record["entries"]]
        return cls(entries, texts_in(record["lexicon"]), texts_in(record["semantic_types"]))

    @cached_property
    def _index(self) -> Index:
        return build_index(self.entries)

    def _matches(self, corpus: Corpus) -> Iterator[tuple[list[Word], list[Match]]]:
        for words in map(split_words, narrative_words(corpus)):
            if words:
                yield words, find_matches(words, self._index)

    def _concepts(self, corpus: Corpus) -> list[Token]:
        annotated = corpus.segments["unit"].tolist()
        found: list[Token] = []
        covered = total = 0
        for words, matches in self._matches(corpus):
            found += concept_tokens(words, matches, annotated)
            inside, content = coverage(words, matches)
            covered, total = covered + inside, total + content
        if covered < _LOW_COVERAGE * total:
            about_lexicon = (
                f"The lexicon ({', '.join(self.lexicon)}) covers only {covered / total:.0%} of "
                f"the {total:,} content words, so the concepts leave out most of what was said. "
                f"See what it misses with `narratives concepts INPUT {option('unmatched', True)}` "
                "(in Python, Tokenizer.unmatched), then add a lexicon for your field with "
                f"{option('lexicon')} (a CSV of your own, hpo, mondo or uberon)"
            )
            warnings.warn(LowCoverageWarning(about_lexicon), stacklevel=4)
        return found


def _entry(fields: dict[str, Any]) -> Entry:
    concept, unit, parent = texts_in([fields["concept"], fields["unit"], fields["parent"]])
    return Entry(concept, unit, parent, texts_in(fields["terms"]), texts_in(fields["cased_terms"]))
