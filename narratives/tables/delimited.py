"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.tables.files import MAX_BYTES
from narratives.tables.header import HEADER_WITHIN, find_header
from narratives.tables.table import Sheet

TOP = 100_000  # characters in which to look for the header
_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"
_SELDOM_QUOTED = "\t|"  # Programs that write these often leave quotes in the text as they are.


def parse(text: str, source: str, options: ReadOptions, expected: Collection[str] = ()) -> Sheet:
    """Split text into cells at the separator that gives the best header."""
    # The default limit is 131,072 characters a cell, which a long interview can pass.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    separator, header = sniff(text, options, expected)
    # Spreadsheets leave the commas of a one-column table unquoted where the separator is ";".
    if len(header) < 2:
        separator = _NO_SEPARATOR
    rows: list[list[str]] = []
    try:
        rows.extend(split(text, separator, strict=True))
    except csv.Error as error:
        if separator in _SELDOM_QUOTED and (lines := _a_row_a_line(text, separator, header)):
            return Sheet(source, lines, separator=separator)
        raise InputError(
            f"{source}, row {len(rows) + 1}: a cell opens with a double quote and does not close "
            "with one. Put the whole cell in quotes and double those inside it, or save the table "
            "from a spreadsheet."
        ) from error
    sheet = Sheet(source, rows, separator=separator)
    if len(header) < 2 or len(rows) == text.count("\n") + (not text.endswith("\n")):
        return sheet
    top = rows.index(header) if header in rows else len(rows)
    first = next((n + 1 for n in range(top + 1, len(rows)) if "\n" in "".join(rows[n])), None)
    if not first or not (lines := _a_row_a_line(text, separator, header)):
        return sheet
    place = f"row {first} of {source}"
    if separator in _SELDOM_QUOTED:
        message = (
            "A double quote that opens a cell was read as part of the text, since every line is "
            "a whole row: {some}. If the cell does run over several lines, save it as .xlsx."
        )
        return sheet._replace(rows=lines, notes=[(message, place)])
    message = (
        "A cell in double quotes runs over lines that could each be a whole row: {some}. If they "
        "are rows, delete the quote that opens it."
    )
    return sheet._replace(notes=[(message, place)])


def sniff(text: str, options: ReadOptions, expected: Collection[str] = ()) -> tuple[str, list[str]]:
    """The separator that gives the best header, and that header."""
    trials = []
    for separator in _SEPARATORS:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(filter(any, split(text[:TOP], separator)), HEADER_WITHIN))
        place, score = find_header(rows, options, expected)
        header = rows[place] if rows else []
        # With no known name to go by, decimal commas must not pass for the separator.
        even = not score and len(header) > 1 and sum(len(row) == len(header) for row in rows)
        worded = not score and not any(cell[:1].isdigit() for cell in header) and len(header) > 1
        trials.append(((score, worded, even, len(header)), separator, header))
    return max(trials, key=lambda trial: trial[0])[1:]


def split(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    """The rows of a text, in which a cell in double quotes may hold anything."""
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _a_row_a_line(text: str, separator: str, header: list[str]) -> list[list[str]]:
    """The rows if no quote reaches past its line; none unless all are as wide as the header."""
    rows, below_header = [], False
    for line in text.removesuffix("\n").split("\n"):
        row = [cell.lstrip(" ") for cell in line.split(separator)]
        if '"' in line:
            with suppress(csv.Error):
                quoted = next(split(line, separator, strict=True))
                row = quoted if len(quoted) == len(header) else row
        if below_header and len(row) != len(header) and line.strip():
            return []
        below_header = below_header or row == header
        rows.append(row)
    return rows if below_header else []
