"""The first step of every command: from INPUT to a corpus and a tokenizer."""

from dataclasses import asdict
from typing import TypeAlias

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import OptionError
from narratives.messages import option
from narratives.options import ReadOptions, TokenOptions
from narratives.readers.pipeline import read
from narratives.storage.files import File
from narratives.tokens import Tokenizer
from narratives.tokens.kinds import kind_named

Source: TypeAlias = File | pd.DataFrame | Corpus


def read_source(source: Source, reading: ReadOptions) -> Corpus:
    if not isinstance(source, Corpus):
        return read(source, reading)
    unset = asdict(ReadOptions())
    if given := [
        name for name, value in asdict(reading).items() if value not in (unset[name], None)
    ]:
        raise OptionError(given[0], "is an option for reading, and this Corpus is read already.")
    return source


def prepare(
    source: Source, tokenizing: TokenOptions, reading: ReadOptions
) -> tuple[Corpus, Tokenizer]:
    return read_source(source, reading), Tokenizer.from_options(tokenizing)


def prepare_terms(
    source: Source, tokenizing: TokenOptions, reading: ReadOptions
) -> tuple[Corpus, Tokenizer]:
    """`prepare`, for a command that counts terms and has no use for their order."""
    if kind_named(tokenizing.tokens).quotable:
        raise OptionError(
            "tokens",
            f"is {tokenizing.tokens}, which only fit and classify take: this command counts "
            f"terms. Use {option('tokens', 'words')}.",
        )
    return prepare(source, tokenizing, reading)
