"""The one public object: it turns a corpus into a table of tokens."""

from collections.abc import Sequence
from os import PathLike
from typing import Any, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options import TokenOptions
from narratives.storage.records import reading_record, write_record
from narratives.tokens.concepts import Concepts
from narratives.tokens.kind import TokenKind
from narratives.tokens.kinds import KINDS, kind_named
from narratives.tokens.pasted import counted_once


class Tokenizer:
    """Turns narratives into sequences of medical concepts, words or utterances.

    Args:
        tokens: "concepts", "words" or "utterances". Only concepts read a lexicon.
        lexicon: One or several of "dermatology", "hpo", "mondo", "uberon", the path of a CSV or
            OBO file, and the folder of a UMLS release. The longest match wins, whichever lexicon
            has it; where several have the same wording, the one listed first wins.
        semantic_types: The UMLS semantic types to keep, as codes ("T047") or names ("Disease or
            Syndrome"). By default disorders, symptoms, anatomy, procedures and drugs.
        language: A code ("de") or name ("German"), for the stop words, lemmas, abbreviations and
            negations. English if not given, with a warning if the text is plainly not.
        stop_words: A text file or a list of further words to leave out.
        split: For utterances, "sentences", "segments" or "pauses".
        embed: For utterances, the name or folder of a sentence-transformers model.
        pasted: "once" leaves out the later copies of a passage that narratives share.

    Raises:
        InputError: An argument or a lexicon is faulty.

    Examples:
        >>> from narratives import read_corpus
        >>> corpus = read_corpus(pd.DataFrame({"text": ["A papule with no scale."]}))
        >>> Tokenizer().tokenize(corpus)["token"].tolist()
        ['papule', 'no scale']
    """

    def __init__(
        self,
        tokens: str = "concepts",
        lexicon: str | PathLike[str] | Sequence[str | PathLike[str]] = ("dermatology",),
        *,
        semantic_types: str | Sequence[str] | None = None,
        language: str | None = None,
        stop_words: str | PathLike[str] | Sequence[str] | None = None,
        split: str | None = None,
        embed: str | None = None,
        pasted: str = "keep",
    ) -> None:
        given: dict[str, Any] = {"lexicon": lexicon, "semantic_type": semantic_types}
        given |= {"language": language, "stop_words": stop_words}
        given |= {"tokens": tokens, "split": split, "embed": embed, "pasted": pasted}
        self._take(TokenOptions(**given))

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        """The tokenizer that a command's options describe."""
        tokenizer = cls.__new__(cls)
        tokenizer._take(options)
        return tokenizer

    @classmethod
    def _of_kind(cls, kind: TokenKind, pasted: Any) -> Self:
        tokenizer = cls.__new__(cls)
        tokenizer.kind, tokenizer.pasted = kind, pasted
        return tokenizer

    def _take(self, options: TokenOptions) -> None:
        kind = kind_named(options.tokens)
        for name in ("split", "embed"):
            if getattr(options, name) is not None and not hasattr(kind, name):
                raise OptionError(name, f"needs {option('tokens', 'utterances')}.")
        if options.pasted not in ("keep", "once"):
            raise OptionError("pasted", f"is {options.pasted!r}. Choose keep or once.")
        self.kind, self.pasted = kind.from_options(options), options.pasted

    @property
    def tokens(self) -> str:
        """The kind of token, such as "concepts"."""
        return self.kind.name

    @property
    def lexicon(self) -> tuple[str, ...]:
        """The names of the lexicons, in order of precedence; only concepts have any."""
        return self.kind.lexicon

    @property
    def language(self) -> str | None:
        """The code of the language, if one was given."""
        return self.kind.language

    def __repr__(self) -> str:
        language = f", language={self.language!r}" if self.language else ""
        return f"Tokenizer(tokens={self.tokens!r}, lexicon={self.lexicon!r}{language})"

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        """One row a token, in corpus order. A narrative without tokens has no row.

        The columns are `id`; `position`, from 0; `token`, what the model sees ("no scale" for a
        negated "scale"); `text`, the wording; `concept`, its preferred name ("" for a word);
        `unit` and `unit_source` ("annotation", "lexicon" or ""); `negated`; `start` and `end`
        (seconds, or NaN); `segment`, the row of `corpus.segments`, counted from 0, where the token
        begins; `context` ("hypothetical", "past", "relative" or ""); and `char_start` and
        `char_end`, its place in the narrative's segments joined by spaces, with the "no" of "no
        scale". A segment that has a `concept` gives just that concept. Utterances have `split`,
        how they were cut. Where pasted passages count once, `after_gap` marks a token that follows
        one that was left out.

        Warns:
            InputWarning: The lexicon covers little of the corpus, the text is plainly not English,
                or a corrected table of concepts may not be read as it was meant.
        """
        _check_corpus(corpus)
        tokens = self.kind.tokenize(corpus)
        return counted_once(tokens, corpus) if self.pasted == "once" else tokens

    def unmatched(self, corpus: Corpus, min_count: int = 2) -> pd.DataFrame:
        """The terms of one to three words that the lexicon misses, the most frequent first.

        The columns are `term`, `count`, `narratives` (how many use it), and the `id` and
        `context` of its first use.
        """
        _check_corpus(corpus)
        if not isinstance(self.kind, Concepts):
            raise InputError(
                f"Only a lexicon leaves terms unmatched. Use {option('tokens', 'concepts')}.",
                parameter="tokens",
            )
        return self.kind.unmatched(corpus, min_count)

    def save(self, path: str | PathLike[str]) -> None:
        """Write one JSON file that holds the lexicons' entries and the stop list."""
        record = {"tokens": self.tokens, **self.kind.to_record()}
        once = {"pasted": self.pasted} if self.pasted != "keep" else {}
        write_record(path, "tokenizer", record | once, max(self.kind.format, 2 if once else 1))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a saved tokenizer. The lexicons that it was made from are not needed."""
        with reading_record(path, "tokenizer") as record:
            kind = KINDS[record["tokens"]].from_record(record)
            return cls._of_kind(kind, record.get("pasted", "keep"))


def _check_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise InputError(
            f"A Tokenizer takes a Corpus, not this {type(corpus).__name__}. Read a file or a "
            "DataFrame with read_corpus, or give a list of texts to ConceptExtractor."
        )
