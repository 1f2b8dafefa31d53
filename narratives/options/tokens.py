"""What a user can say about tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class TokenOptions:
    """How narratives become tokens.

    Attributes:
        tokens: Model the medical concepts that are mentioned, or the words.
        lexicon: dermatology, hpo, mondo, uberon, a CSV or OBO file, or the folder of a UMLS
            release. Repeat it to use several, the one that should win first.
        semantic_type: A UMLS semantic type to keep, such as T047. Repeat it for several.
    """

    tokens: Literal["concepts", "words"] = "concepts"
    lexicon: Sequence[str] = ("dermatology",)
    semantic_type: Sequence[str] = ()
