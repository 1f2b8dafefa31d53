"""What a user can say about tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


class Default(str):
    """A value that the user did not give, so that an earlier fit may settle it instead."""


@dataclass(frozen=True, kw_only=True)
class TokenOptions:
    """How narratives become tokens.

    Attributes:
        tokens: Model the medical concepts that are mentioned, the words, or whole utterances.
            Utterances show what a speaker does, in any field; the other two show the subjects.
        lexicon: dermatology, hpo, mondo, uberon, a CSV or OBO file, or the folder of a UMLS
            release. Repeat it to use several, the one that should win first.
        semantic_type: A UMLS semantic type to keep, such as T047. Repeat it for several.
        language: The language of the narratives, such as de, es, nl or fr. English if not given.
        stop_words: A text file of further words to leave out, one a line.
        split: What an utterance is: a sentence, a row, turn or cue as it stands, or the speech
            between two pauses. By default sentences, or pauses for timed text without punctuation.
        embed: A sentence-transformers model, by name or folder, whose embeddings are added to the
            utterances' words. It runs on this machine, and needs the extra "models".
        pasted: Keep every copy of a passage that several narratives have word for word, or count
            it once.
    """

    tokens: Literal["concepts", "words", "utterances"] = Default("concepts")  # type: ignore[assignment]
    lexicon: Sequence[str] = ("dermatology",)
    semantic_type: Sequence[str] = ()
    language: str | None = None
    stop_words: Path | None = None
    split: Literal["sentences", "segments", "pauses"] | None = None
    embed: str | None = None
    pasted: Literal["keep", "once"] = Default("keep")  # type: ignore[assignment]
