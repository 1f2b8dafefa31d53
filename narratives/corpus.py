"""Another way to import `narratives.Corpus`."""

from narratives.data.corpus import Corpus

__all__ = ["Corpus"]
