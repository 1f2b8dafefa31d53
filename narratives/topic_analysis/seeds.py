"""Sets of seed words, typed as an option or kept in a file."""

import re
from collections.abc import Sequence
from os import PathLike
from os.path import expanduser, isfile
from pathlib import Path

from narratives.errors import InputError, OptionError
from narratives.messages import option
from narratives.options import ReadOptions
from narratives.tables.context import Context
from narratives.tables.files import read_text, suffix_of, tidy
from narratives.tables.opening import read_sheet

_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx")


def read_seed_words(
    given: str | PathLike[str] | Sequence[str | PathLike[str] | Sequence[str]],
    options: ReadOptions,
) -> list[list[str]]:
    """Each item is a list of words, a text such as "scale, plaque; nevus", or a file."""
    sets: list[list[str]] = []
    for item in [given] if isinstance(given, str | PathLike) else given:
        if not isinstance(item, str | PathLike):
            found = [[str(word).strip() for word in item]]
        elif isfile(path := Path(expanduser(item))):  # noqa: PTH111, PTH113  (any text is safe)
            found = _in_file(path, options)
        elif isinstance(item, PathLike) or item.lower().endswith(_ENDINGS):
            raise InputError(
                f"{option('seed_words')}: there is no file '{item}'.", parameter="seed_words"
            )
        else:
            found = [_words(part) for part in tidy(item).split(";")]
        if not any(found):
            raise OptionError("seed_words", f"'{item}' holds no words.")
        sets += filter(None, found)
    return sets


def _in_file(path: Path, options: ReadOptions) -> list[list[str]]:
    """One set a line or a row."""
    if suffix_of(path) == ".xlsx":
        lines = [",".join(row) for row in read_sheet(path, Context(options)).rows]
    else:
        lines = read_text(path, options.encoding).split("\n")
    return [_words(line) for line in lines if not re.match(r'\s*"?(#|sep=.\s*$)', line)]


def _words(line: str) -> list[str]:
    return [word for cell in re.split(r"[,;\t|]", line) if (word := cell.strip(" \"'"))]
