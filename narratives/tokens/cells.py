"""The two kinds of token that are the input's own rows: with a given code, or as that code."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import pandas as pd

from narratives.data.codes import CodeColumn
from narratives.data.corpus import Corpus
from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options import TokenOptions
from narratives.tokens.detail import sticky_priors
from narratives.tokens.kind import ModelInput, TokenKind
from narratives.tokens.offsets import segment_texts
from narratives.tokens.pasted import leaving_out
from narratives.tokens.table import Token, token_table
from narratives.tokens.utterances.kind import Utterances

CODE = "code"  # A column of tokens that are rows; "" where the row has none.
_MEDIUM = [(0.0, 10, 0.5)]  # Without stickiness, each code would get a state of its own.


@dataclass(frozen=True)
class _OfColumn(TokenKind):
    column: CodeColumn

    @property
    def codes(self) -> CodeColumn:
        return self.column

    @classmethod
    def from_options(cls, options: TokenOptions) -> Self:
        remedy = f"Name their column with {option('states')} or {option('token_column')}."
        raise OptionError("tokens", f"is {cls.name!r}. {remedy}")

    def _rows(self, corpus: Corpus) -> pd.DataFrame:
        """A token for each segment, with its code."""
        segments, texts = corpus.segments, segment_texts(corpus.segments)
        rows = [Token(t, t, "", "", False, n, n, 0, len(t)) for n, t in enumerate(texts.tolist())]
        bare = replace(corpus, segments=segments.assign(text=texts, concept="", unit=""))
        return token_table(bare, rows, {}).assign(**{CODE: segments["unit"].to_numpy()})

    @property
    def format(self) -> int:
        return 3

    def to_record(self) -> dict[str, Any]:
        return {"column": self.column.name, "wide": self.column.wide}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        return cls(CodeColumn(str(record["column"]), bool(record["wide"])))


class Rows(_OfColumn):
    """Each row's text, with the code that is its pattern."""

    name = "rows"
    quotable = True

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        return self._rows(corpus)

    @classmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        raise InputError("Given codes are the patterns, so there is no model to fit to them.")

    @classmethod
    def terms(cls, tokens: pd.DataFrame) -> pd.DataFrame:
        return Utterances.terms(tokens)

    @property
    def method(self) -> str:
        where = "in its cell" if self.column.wide else f"under '{self.column.name}'"
        return f"each with the code {where}"


class Cells(_OfColumn):
    """Each row's code as the token. A row without one breaks the sequence."""

    name = "cells"

    def tokenize(self, corpus: Corpus) -> pd.DataFrame:
        rows = self._rows(corpus)
        rows = rows.assign(token=rows[CODE]).drop(columns=CODE)
        return leaving_out(rows, blank) if (blank := rows["token"] == "").any() else rows

    @classmethod
    def design(cls, sequences: Sequence[Sequence[Any]], detail: str) -> ModelInput:
        return ModelInput(sequences, sticky_priors(detail, sequences, _MEDIUM))

    @property
    def method(self) -> str:
        where = "a step of a sequence" if self.column.wide else f"a cell of '{self.column.name}'"
        return f"each {where}, taken as it stood"
