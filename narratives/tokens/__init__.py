"""From a corpus to the sequences that the model sees: medical concepts, or words."""

from typing import TYPE_CHECKING

from narratives.tokens.tokenizer import Tokenizer

if TYPE_CHECKING:
    from narratives.tokens.extractor import ConceptExtractor

__all__ = ["ConceptExtractor", "Tokenizer"]


def __getattr__(name: str) -> type:
    if name != "ConceptExtractor":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # Imported late, since scikit-learn takes a second to import.
    from narratives.tokens.extractor import ConceptExtractor

    return ConceptExtractor


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
