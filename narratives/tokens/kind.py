"""What a kind of token must bring, so that nothing else need know which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.options import TokenOptions


class TokenKind(ABC):
    """One way to turn narratives into steps, with its settings. `kinds.KINDS` lists them."""

    name: ClassVar[str]  # in the plural, as a user chooses it
    lexicon: tuple[str, ...] = ()  # the names of its lexicons, if it has any
    language: str | None = None  # its code, if the user named one

    @classmethod
    @abstractmethod
    def from_options(cls, options: TokenOptions) -> Self:
        """Read whatever the options name, such as lexicons."""

    @abstractmethod
    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        """The table that `Tokenizer.tokenize` describes."""

    @classmethod
    @abstractmethod
    def priors(cls, detail: str, sequences: Sequence[Sequence[Any]]) -> dict[str, Any]:
        """alpha, gamma, kappa and eta for these sequences at a level of detail."""

    @classmethod
    def if_none(cls) -> str:
        """What to try when narratives hold no such token."""
        return ""

    @property
    @abstractmethod
    def method(self) -> str:
        """How the tokens were made, to end "The narratives gave 900 tokens, ..."."""

    @property
    def format(self) -> int:
        """The oldest format of the tokenizer's file that holds these settings."""
        return 1

    @abstractmethod
    def to_record(self) -> dict[str, Any]:
        """All that `tokenize` depends on, as JSON values."""

    @classmethod
    @abstractmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """The kind that gave the record."""


def texts_in(values: Any) -> tuple[str, ...]:
    """A record's list of strings, checked."""
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected a list of strings")
    return tuple(values)
