"""What a kind of token must bring, so that nothing else need know which kind it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from narratives.data.codes import CodeColumn
from narratives.data.corpus import Corpus
from narratives.options import TokenOptions
from narratives.tokens.pasted import GAP


class ModelInput(NamedTuple):
    """What the infinite HMM is given for one corpus.

    Attributes:
        steps: The sequences, as its `fit` takes them.
        arguments: Its priors and, unless a step is one token, its emissions.
        learnt: What was learnt from the corpus to make the steps, as JSON values.
    """

    steps: Sequence[Sequence[Any]]
    arguments: dict[str, Any]
    learnt: dict[str, Any] | None = None


class TokenKind(ABC):
    """One way to turn narratives into steps, with its settings. `kinds.KINDS` lists them."""

    name: ClassVar[str]  # in the plural, as a user chooses it
    quotable: ClassVar[bool] = False  # whether one token can be read on its own
    lexicon: tuple[str, ...] = ()  # the names of its lexicons, if it has any
    language: str | None = None  # its code, if the user named one

    @property
    def codes(self) -> CodeColumn | None:
        """The column that the narratives must be read with, if any."""
        return None

    @classmethod
    @abstractmethod
    def from_options(cls, options: TokenOptions) -> Self:
        """Read whatever the options name, such as lexicons."""

    @abstractmethod
    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        """The table that `Tokenizer.tokenize` describes."""

    def sequences(self, tokens: pd.DataFrame, corpus: Corpus) -> list[list[Any]]:
        """What `design` takes, from the table of tokens. Nothing in it is learnt."""
        return in_sequences(tokens["token"].tolist(), tokens, corpus.narratives.index)

    @classmethod
    @abstractmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        """The steps and the priors for these sequences at a level of detail."""

    @classmethod
    def terms(cls, tokens: pd.DataFrame) -> pd.DataFrame:
        """The table with a row for each word or concept, for what counts those."""
        return tokens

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


def in_sequences(steps: Iterable[Any], tokens: pd.DataFrame, ids: Iterable[str]) -> list[list[Any]]:
    """One step a token, as a list for each of `ids`; or as several, where tokens were left out."""
    found: dict[str, list[list[Any]]] = {}
    gaps = tokens[GAP].tolist() if GAP in tokens else [False] * len(tokens)
    for step, narrative, gap in zip(steps, tokens["id"].tolist(), gaps, strict=True):
        if gap or narrative not in found:
            found.setdefault(narrative, []).append([])
        found[narrative][-1].append(step)
    return [sequence for narrative in ids for sequence in found.get(narrative, [[]])]


def texts_in(values: Any) -> tuple[str, ...]:
    """A record's list of strings, checked."""
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError("expected a list of strings")
    return tuple(values)
