"""What a user can say about tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class TokenOptions:
    """How narratives become tokens.

    Attributes:
        tokens: Model the medical concepts that are mentioned, or the words.
        lexicon: dermatology, hpo, mondo, uberon, a CSV or OBO file, or the folder of a UMLS
            release. Repeat it to use several, the one that should win first.
        semantic_type: A UMLS semantic type to keep, such as T047. Repeat it for several.
        language: The language of the narratives, such as de, es, nl or fr. English if not given.
        stop_words: A text file of further words to leave out, one a line.
    """

    tokens: Literal["concepts", "words"] = "concepts"
    lexicon: Sequence[str] = ("dermatology",)
    semantic_type: Sequence[str] = ()
    language: str | None = None
    stop_words: Path | None = None
