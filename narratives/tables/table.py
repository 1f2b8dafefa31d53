"""Find the header in rows of cells, whatever format they came from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.options import ReadOptions
from narratives.storage.spreadsheets import unescape
from narratives.tables.columns import header_score
from narratives.tables.context import Context

HEADER_WITHIN = 30  # rows that are not empty
_TOTALS = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


class NotATable(InputError):
    """The file holds no narratives at all, so that a folder can be read without it."""


class Sheet(NamedTuple):
    """Rows of cells as a file holds them, with any title and empty rows.

    Attributes:
        source: How messages name the file.
        rows: The cells, as text.
        first_row: The number by which the user knows `rows[0]`.
        typed: Whether the format stores numbers as such, so that 1.234 is never a thousand.
        semicolons: Whether semicolons part the cells, as where the decimal mark is a comma.
    """

    source: str
    rows: list[list[str]]
    first_row: int = 1
    typed: bool = False
    semicolons: bool = False


@dataclass(frozen=True)
class Table:
    """A sheet's cells under lower-case column names, indexed by the row numbers the user sees."""

    source: str
    cells: pd.DataFrame
    typed: bool
    semicolons: bool

    def error(self, row: object, problem: str) -> InputError:
        """The error for a fault in one row."""
        return InputError(f"{self.source}, row {row}: {problem}")


def find_header(rows: Sequence[Sequence[str]], options: ReadOptions) -> tuple[int, int]:
    """The place and the score of the first row that names the most known columns."""
    filled = ((place, row) for place, row in enumerate(rows) if "".join(row).strip())
    top = list(islice(filled, HEADER_WITHIN))
    if not top:
        return 0, 0
    widths = [sum(bool(cell.strip()) for cell in row) for _, row in top]
    # A lone "Transcript" above rows that all have several cells is a title, not a header.
    scores = [
        0 if widths[n] == 1 < min(widths[n + 1 :], default=0) else header_score(row, options)
        for n, (_, row) in enumerate(top)
    ]
    best = scores.index(max(scores)) if max(scores) else widths.index(max(widths))
    return top[best][0], max(scores)


def to_table(sheet: Sheet, context: Context) -> Table:
    """Drop the title, empty rows and repeats of the header, and trim the cells."""
    place, _ = find_header(sheet.rows, context.options)
    if not sheet.rows or not "".join(sheet.rows[place]).strip():
        raise NotATable(f"{sheet.source} is empty.")
    header = [" ".join(unescape(cell.strip()).lower().split()) for cell in sheet.rows[place]]
    body = _even_rows(sheet, place, context)
    first = sheet.first_row + place + 1
    raw = np.array(body, dtype=object).reshape(len(body), len(header))
    columns = {}
    filled = np.zeros(len(body), dtype=bool)
    repeats_header = np.full(len(body), len(header) > 1)
    for number, name in enumerate(header):
        trimmed = map(str.strip, raw[:, number])
        cleaned = np.array([unescape(c) if "'" in c else c for c in trimmed], dtype=object)
        filled |= cleaned != ""
        repeats_header[repeats_header] = [cell.lower() == name for cell in cleaned[repeats_header]]
        if name or any(cleaned):
            columns[number] = cleaned
    names = [header[number] or f"column {number + 1}" for number in columns]
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(
                f"{sheet.source}, row {first - 1}: {count} columns are called '{name}'. "
                "Rename all but one."
            )
    context.note(
        "Cells under no heading are kept as labels: {some}. If they are text that spilled over, "
        "put that text in quotes.",
        [f"column {number + 1} of {sheet.source}" for number in columns if not header[number]],
    )
    index = pd.RangeIndex(first, first + len(body))
    cells = pd.DataFrame(dict(zip(names, columns.values(), strict=True)), index, dtype=object)
    cells = cells[filled & ~repeats_header]
    if len(cells) > 1 and _is_footer(cells.iloc[-1].tolist()):
        context.note(
            "A last row of totals is not a narrative, and was left out: {some}.",
            [f"row {cells.index[-1]} of {sheet.source}"],
        )
        cells = cells.iloc[:-1]
    return Table(sheet.source, cells, sheet.typed, sheet.semicolons)


def _is_footer(row: list[str]) -> bool:
    first, *rest = row
    return (
        "" in rest and bool(_TOTALS.fullmatch(first)) and not re.search(r"[^\W\d]", "".join(rest))
    )


def _even_rows(sheet: Sheet, place: int, context: Context) -> list[list[str]]:
    """The rows below the header, each as wide as it is."""
    width = len(sheet.rows[place])
    body = sheet.rows[place + 1 :]
    for offset in [offset for offset, row in enumerate(body) if len(row) != width]:
        row, number = body[offset], sheet.first_row + place + 1 + offset
        if row == ["```"]:  # the end of a table that was copied from a page of Markdown
            row = []
        if "".join(row[width:]).strip():
            raise InputError(
                f"{sheet.source}, row {number}: it has {len(row)} cells, and the header (row "
                f"{sheet.first_row + place}) has {width}. Put text that holds the separator in "
                "double quotes, or save the table from a spreadsheet."
            )
        if len(row) < width and "".join(row).strip():
            context.note(
                "Rows with fewer cells than the header ({n}) were filled out with blanks: {some}. "
                "Check that no text is broken over lines, and that the file is whole.",
                [f"row {number} of {sheet.source}"],
            )
        body[offset] = (row + [""] * width)[:width]
    return body
