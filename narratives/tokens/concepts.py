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
from narratives.messages import option, tell
from narratives.options import TokenOptions
from narratives.tokens.abbreviations import follow_abbreviations
from narratives.tokens.corrections import warn_of_doubts
from narratives.tokens.detail import sticky_priors
from narratives.tokens.detection import sample_of, warn_of_language
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.entries import Entry
from narratives.tokens.kind import ModelInput, TokenKind, texts_in
from narratives.tokens.languages import ENGLISH, code_of, find_language
from narratives.tokens.matching import Index, Match, build_index, find_matches
from narratives.tokens.mentions import concept_tokens, coverage, unmatched_terms
from narratives.tokens.morphemes import fold, split_words, wording
from narratives.tokens.negation import assertions
from narratives.tokens.silences import mark_silences, silences_before
from narratives.tokens.speech import Word
from narratives.tokens.stop_list import read_stop_words
from narratives.tokens.table import Token, narrative_words, token_table

# Under this share of content words, the concepts leave out most of what was said.
_LOW_COVERAGE = 0.3
# The share in a few sentences is a matter of chance, and must be lower to mean as much.
_FEW_WORDS, _LOW_COVERAGE_OF_FEW = 100, 0.2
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
    """What a lexicon's `entries` match. `lexicon` only names where they came from.

    `stop_words` are the user's own: a match that is just one of them gives no token.
    """

    name = "concepts"
    entries: list[Entry]
    lexicon: tuple[str, ...] = ()
    semantic_types: tuple[str, ...] = ()
    language: str | None = None
    stop_words: frozenset[str] = frozenset()

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        # Imported late, since other kinds do without the lexicons' libraries.
        from narratives.tokens.lexicons import load_lexicons

        given, kept = options.lexicon, options.semantic_type
        sources = [given] if isinstance(given, str | PathLike) else list(given)
        types = [kept] if isinstance(kept, str) else kept or []
        language, stop_words = code_of(options.language), read_stop_words(options.stop_words)
        entries = load_lexicons(sources, types)
        # A saved file may be shared, so it keeps a lexicon's name without its folders.
        names = tuple(Path(source).absolute().name for source in sources)
        return cls(entries, names, tuple(types), language, stop_words)

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        found = self._concepts(corpus)
        warn_of_doubts(corpus.segments, self.entries)
        units = {entry.concept.casefold(): entry.unit for entry in self.entries}
        return token_table(corpus, found, units)

    def unmatched(self, corpus: Corpus, min_count: int) -> pd.DataFrame:
        """The table that `Tokenizer.unmatched` describes."""
        ids = corpus.segments["id"].tolist()
        matched = ((ids[words[0].segment], words, found) for words, found in self._matches(corpus))
        return unmatched_terms(matched, min_count, self._grammar)

    @classmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        return ModelInput(sequences, sticky_priors(detail, sequences, _MEDIUM))

    @classmethod
    def if_none(cls) -> str:
        return f"Try {option('tokens', 'words')}, or another {option('lexicon')}."

    @property
    def method(self) -> str:
        which = "lexicons" if len(self.lexicon) > 1 else "the lexicon"
        language = find_language(self.language)
        matched = f"matched against {', '.join(self.lexicon)} ({which})"
        matched += f" in {language.name}" * (language is not ENGLISH)
        if not language.is_supported:
            return f"{matched}, with negation not detected"
        return f"{matched}, a negated concept counting as one of its own"

    @property
    def format(self) -> int:
        return 1 if find_language(self.language) is ENGLISH and not self.stop_words else 2

    def to_record(self) -> dict[str, Any]:
        added = {"language": self.language, "own_stop_words": sorted(self.stop_words)}
        return {name: value for name, value in added.items() if value} | {
            "lexicon": self.lexicon,
            "semantic_types": self.semantic_types,
            "stop_words": sorted(STOP_WORDS),  # Format 1 has them.
            "entries": [{name: getattr(entry, name) for name in _SAVED} for entry in self.entries],
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        entries = [_entry(fields) for fields in record["entries"]]
        names, types = texts_in(record["lexicon"]), texts_in(record["semantic_types"])
        own = frozenset(texts_in(record.get("own_stop_words", [])))
        return cls(entries, names, types, code_of(record.get("language")), own)

    @cached_property
    def _index(self) -> Index:
        return build_index(self.entries, find_language(self.language))

    @cached_property
    def _grammar(self) -> frozenset[str]:
        """The words that no lexicon is expected to cover."""
        return frozenset(map(fold, find_language(self.language).function_words | self.stop_words))

    def _matches(self, corpus: Corpus) -> Iterator[tuple[list[Word], list[Match]]]:
        language, silences = find_language(self.language), silences_before(corpus.segments)
        samples = []
        for spoken in filter(None, narrative_words(corpus, language)):
            samples.append(sample_of(spoken))
            words = split_words(spoken, language)
            matches = find_matches(words, self._index, language, mark_silences(words, silences))
            yield words, follow_abbreviations(words, matches)
        warn_of_language(self.language, samples)

    def _concepts(self, corpus: Corpus) -> list[Token]:
        annotated, language = corpus.segments["unit"].tolist(), find_language(self.language)
        unwanted = frozenset(map(fold, self.stop_words))
        found: list[Token] = []
        covered = total = 0
        for words, matches in self._matches(corpus):
            said = assertions(words, matches, language)
            if unwanted:
                matches = [
                    m for m in matches if fold(wording(words[m.start : m.stop])) not in unwanted
                ]
            found += concept_tokens(words, matches, said, annotated)
            inside, content = coverage(words, matches, self._grammar)
            covered, total = covered + inside, total + content
        if total:
            self._tell_coverage(covered / total, total)
        return found

    def _tell_coverage(self, share: float, total: int) -> None:
        lexicon = f"The lexicon ({', '.join(self.lexicon)}) covers"
        if share >= (_LOW_COVERAGE if total >= _FEW_WORDS else _LOW_COVERAGE_OF_FEW):
            tell(f"{lexicon} {share:.0%} of the {total:,} content words.")
            return
        about_lexicon = (
            f"{lexicon} only {share:.0%} of the {total:,} content words, so the concepts leave out "
            f"most of what was said. To find patterns in all of it, fit with "
            f"{option('tokens', 'utterances')}, which needs no lexicon. Or see what is missed with "
            f"`narratives concepts INPUT {option('unmatched', True)}` (in Python, "
            "Tokenizer.unmatched), then add a lexicon for your field with "
            f"{option('lexicon')} (a CSV of your own, hpo, mondo or uberon)"
        )
        warnings.warn(LowCoverageWarning(about_lexicon), stacklevel=5)


def _entry(fields: dict[str, Any]) -> Entry:
    concept, unit, parent = texts_in([fields["concept"], fields["unit"], fields["parent"]])
    return Entry(concept, unit, parent, texts_in(fields["terms"]), texts_in(fields["cased_terms"]))
