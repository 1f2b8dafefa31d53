"""The first step of every command: from INPUT to a corpus and a tokenizer."""

from dataclasses import fields
from typing import Any, TypeAlias

import pandas as pd

from narratives.data.corpus import Corpus
from narratives.errors import InputError
from narratives.options import TokenOptions
from narratives.options.fitting import take
from narratives.readers import ReadOptions, read_corpus
from narratives.storage.files import File
from narratives.tokens import Tokenizer

Source: TypeAlias = File | pd.DataFrame | Corpus


def read_source(source: Source, options: dict[str, Any]) -> Corpus:
    """`options` must all be fields of `ReadOptions`."""
    if unknown := sorted(options.keys() - {field.name for field in fields(ReadOptions)}):
        raise TypeError(f"{unknown[0]!r} is not an option.")
    if not isinstance(source, Corpus):
        return read_corpus(source, **options)
    if given := [name for name, value in options.items() if value is not None]:
        raise InputError(f"{given[0]} is an option for reading, and this Corpus is read already.")
    return source


def prepare(source: Source, options: dict[str, Any]) -> tuple[Corpus, Tokenizer]:
    """`options` must all be fields of `TokenOptions` or `ReadOptions`."""
    chosen = take(TokenOptions, options)
    corpus = read_source(source, options)
    return corpus, Tokenizer(chosen.tokens, chosen.lexicon, semantic_types=chosen.semantic_type)
