"""The one public object: it turns a corpus into a table of tokens."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError, InputWarning, OptionError
from narratives.messages import option
from narratives.tokens.concepts import concept_tokens, coverage, unmatched_terms
from narratives.tokens.corrections import doubts
from narratives.tokens.english import STOP_WORDS
from narratives.tokens.matching import Index, Match, build_index, find_matches
from narratives.tokens.morphemes import split_words
from narratives.tokens.speech import Word
from narratives.tokens.storage import Settings, read_settings, write_settings
from narratives.tokens.table import Token, narrative_words, token_table, word_tokens

# Under this share of content words, the concepts leave out most of what was said.
_LOW_COVERAGE = 0.2


class Tokenizer:
    """Turns narratives into sequences of medical concepts, or of words.

    Args:
        tokens: "concepts" or "words". Words need no lexicon, and none is read for them.
        lexicon: One or several of "dermatology", "hpo", "mondo", "uberon", the path of a CSV or
            OBO file, and the folder of a UMLS release. The longest match wins, whichever lexicon
            has it; where several have the same wording, the one listed first wins.
        semantic_types: The UMLS semantic types to keep, as codes ("T047") or names ("Disease or
            Syndrome"). By default disorders, symptoms, anatomy, procedures and drugs.

    Raises:
        InputError: An argument or a lexicon is faulty.
    """

    def __init__(
        self,
        tokens: str = "concepts",
        lexicon: str | PathLike[str] | Sequence[str | PathLike[str]] = ("dermatology",),
        *,
        semantic_types: str | Sequence[str] | None = None,
    ) -> None:
        if tokens == "words":
            self._settings = Settings(tokens, (), (), STOP_WORDS, [])
        elif tokens == "concepts":
            # Imported late, since words do without the readers' libraries.
            from narratives.tokens.lexicons import load_lexicons

            sources = [lexicon] if isinstance(lexicon, str | PathLike) else list(lexicon)
            types = [semantic_types] if isinstance(semantic_types, str) else semantic_types or []
            entries = load_lexicons(sources, types)
            # A saved file may be shared, so it keeps a lexicon's name without its folders.
            names = tuple(Path(source).absolute().name for source in sources)
            self._settings = Settings(tokens, names, tuple(types), STOP_WORDS, entries)
        else:
            raise OptionError("tokens", f"is {tokens!r}. Choose 'concepts' or 'words'.")

    @property
    def tokens(self) -> str:
        """The kind of token: "concepts" or "words"."""
        return self._settings.tokens

    @property
    def lexicon(self) -> tuple[str, ...]:
        """The names of the lexicons, in order of precedence; none for words."""
        return self._settings.lexicon

    def __repr__(self) -> str:
        return f"Tokenizer(tokens={self.tokens!r}, lexicon={self.lexicon!r})"

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        """One row a token, in corpus order. A narrative without tokens has no row.

        The columns are `id`; `position`, from 0; `token`, what the model sees ("no scale" for a
        negated "scale"); `text`, the wording; `concept`, its preferred name ("" for a word);
        `unit` and `unit_source` ("annotation", "lexicon" or ""); `negated`; `start` and `end`
        (seconds, or NaN); and `segment`, the row of `corpus.segments`, counted from 0, where the
        token begins. A segment that has a `concept` gives just that concept.

        Warns:
            InputWarning: The lexicon covers little of the corpus, or a corrected table of
                concepts may not be read as it was meant.
        """
        _check_corpus(corpus)
        if self.tokens == "words":
            stop_words = self._settings.stop_words
            found = [t for words in narrative_words(corpus) for t in word_tokens(words, stop_words)]
        else:
            found = self._concepts(corpus)
        for doubt in doubts(corpus.segments, self._settings.entries):
            warnings.warn(doubt, InputWarning, stacklevel=2)
        units = {entry.concept.casefold(): entry.unit for entry in self._settings.entries}
        return token_table(corpus, found, units)

    def unmatched(self, corpus: Corpus, min_count: int = 2) -> pd.DataFrame:
        """The terms of one to three words that the lexicon misses, the most frequent first.

        The columns are `term`, `count`, `narratives` (how many use it), and the `id` and
        `context` of its first use.
        """
        _check_corpus(corpus)
        if self.tokens == "words":
            raise InputError(
                f"Only a lexicon leaves terms unmatched. Use {option('tokens', 'concepts')}.",
                parameter="tokens",
            )
        ids = corpus.segments["id"].tolist()
        matched = ((ids[words[0].segment], words, found) for words, found in self._matches(corpus))
        return unmatched_terms(matched, min_count)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one JSON file that holds the lexicons' entries and the stop list."""
        write_settings(self._settings, Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved tokenizer. The lexicons that it was made from are not needed."""
        tokenizer = cls.__new__(cls)
        tokenizer._settings = read_settings(Path(path))
        return tokenizer

    @cached_property
    def _index(self) -> Index:
        return build_index(self._settings.entries)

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
            warnings.warn(
                f"The lexicon ({', '.join(self.lexicon)}) covers only {covered / total:.0%} of "
                f"the {total:,} content words, so the concepts leave out most of what was said. "
                f"See what it misses with `narratives concepts INPUT {option('unmatched', True)}` "
                "(in Python, Tokenizer.unmatched), then add a lexicon for your field with "
                f"{option('lexicon')} (a CSV of your own, hpo, mondo or uberon), or use "
                f"{option('tokens', 'words')}.",
                InputWarning,
                stacklevel=3,
            )
        return found


def _check_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise InputError(
            f"A Tokenizer takes a Corpus, not this {type(corpus).__name__}. Read a file or a "
            "DataFrame with read_corpus, or give a list of texts to ConceptExtractor."
        )
