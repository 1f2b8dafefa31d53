"""The first step of every command: from INPUT to a corpus and a tokenizer."""

import warnings
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from narratives.data.codes import WIDE_CELLS, CodeColumn
from narratives.data.corpus import Corpus
from narratives.errors import InputError, Notice, OptionError
from narratives.messages import option
from narratives.options import CodeOptions, ReadOptions, TokenOptions
from narratives.readers.pipeline import read
from narratives.results.kinds import holds_gaze
from narratives.storage.files import File
from narratives.tokens import Tokenizer
from narratives.tokens.cells import Cells, Rows
from narratives.tokens.kinds import kind_named

Source: TypeAlias = File | pd.DataFrame | Corpus


def read_source(source: Source, reading: ReadOptions, codes: CodeColumn | None = None) -> Corpus:
    if not isinstance(source, Corpus):
        return read(source, reading, codes)
    unset = asdict(ReadOptions())
    if given := [
        name for name, value in asdict(reading).items() if value not in (unset[name], None)
    ]:
        raise OptionError(given[0], "is an option for reading, and this Corpus is read already.")
    return source if codes is None else _with_codes(source, codes.name)


def _with_codes(corpus: Corpus, name: str) -> Corpus:
    """A corpus that was read without naming the column keeps it beside the others."""
    segments, column = corpus.segments, name.lower()
    if column not in (*segments, WIDE_CELLS):
        raise InputError(
            f"The Corpus has no codes called '{name}'. Give the file or DataFrame itself."
        )
    if column not in segments or segments[column].eq("").all():
        return corpus
    return replace(corpus, segments=segments.assign(unit=segments[column].astype(str)))


def sequences_if_gaze(source: Source, coding: CodeOptions) -> tuple[Source, CodeOptions]:
    """A folder that `gaze` wrote stands for its sequences, as given codes."""
    if not holds_gaze(source):
        return source, coding
    named = coding.states is not None or coding.token_column is not None
    return Path(str(source)) / "sequences.csv", coding if named else replace(coding, states="code")


def tokenizer_of_codes(coding: CodeOptions, tokenizing: TokenOptions | None) -> Tokenizer | None:
    """The tokenizer for the researcher's own codes; None unless the options name any."""
    if coding.uncoded not in ("infer", "skip"):
        raise OptionError("uncoded", f"is {coding.uncoded!r}. Choose infer or skip.")
    if coding.states is not None and coding.token_column is not None:
        raise OptionError(
            "states",
            f"takes the codes as the patterns, and {option('token_column')} looks for patterns "
            "above them. Give one of the two.",
        )
    given = coding.states if coding.token_column is None else coding.token_column
    if given is None and not coding.wide:
        if coding.uncoded != CodeOptions.uncoded:
            raise OptionError("uncoded", f"needs {option('states')}, the column of your codes.")
        return None
    name = WIDE_CELLS if given is None else str(given).strip()
    if coding.wide and name.lower() != WIDE_CELLS:
        chosen = option("states" if coding.token_column is None else "token_column", WIDE_CELLS)
        raise OptionError("wide", f"calls the table's cells {WIDE_CELLS}. Give {chosen}.")
    tokenizing = tokenizing or TokenOptions()
    note_unused(replace(tokenizing, pasted=TokenOptions.pasted), "Each row is taken as it stands")
    kind = Rows if coding.token_column is None else Cells
    column = CodeColumn(name, coding.wide, kind is Rows and coding.uncoded == "infer")
    return Tokenizer._of_kind(kind(column), tokenizing.pasted)


def note_unused(options: Any, reason: str, *used: str) -> None:
    """Say which of the options that were given have no effect."""
    given = [n for n, usual in vars(type(options)()).items() if getattr(options, n) != usual]
    if unused := [option(name) for name in given if name not in used]:
        warnings.warn(
            f"{reason}, so these change nothing: {', '.join(unused)}.", Notice, stacklevel=5
        )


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
