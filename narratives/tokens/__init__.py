"""From a corpus to the sequences that the model sees: medical concepts, or words."""

from narratives.tokens.tokenizer import Tokenizer

__all__ = ["Tokenizer"]
