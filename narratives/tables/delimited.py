"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.tables.files import MAX_BYTES, read_text
from narratives.tables.table import HEADER_WITHIN, Sheet, find_header

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_TOP = 100_000  # characters in which to look for the header


def read_sheet(path: Path, options: ReadOptions) -> Sheet:
    """Read a delimited file."""
    return parse(read_text(path, options.encoding), str(path), options)


def parse(text: str, source: str, options: ReadOptions) -> Sheet:
    """Split text into cells at the separator that gives the best header."""
    # The default limit is 131,072 characters a cell, which a long interview can pass.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    separator, header = sniff(text, options)
    # Spreadsheets leave the commas of a one-column table unquoted where the separator is ";".
    if len(header) < 2:
        separator = _NO_SEPARATOR
    rows: list[list[str]] = []
    try:
        rows.extend(_split(text, separator, strict=True))
    except csv.Error as error:
        raise InputError(
            f"{source}, row {len(rows) + 1}: a cell opens with a double quote and does not close "
            "with one. Put the whole cell in quotes and double those inside it, or save the table "
            "from a spreadsheet."
        ) from error
    return Sheet(source, rows, semicolons=separator == ";")


def sniff(text: str, options: ReadOptions) -> tuple[str, list[str]]:
    """The separator that gives the best header, and that header."""
    trials = []
    for separator in _SEPARATORS:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(filter(any, _split(text[:_TOP], separator)), HEADER_WITHIN))
        place, score = find_header(rows, options)
        header = rows[place] if rows else []
        trials.append(((score, len(header)), separator, header))
    return max(trials, key=lambda trial: trial[0])[1:]


def _split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
