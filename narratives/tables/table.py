"""From rows of cells, whatever format they came from, to columns under a header."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from narratives.errors import InputError
from narratives.storage.spreadsheets import unescape
from narratives.tables.cells import clean
from narratives.tables.context import Context
from narratives.tables.header import explaining_rows, find_header
from narratives.tables.missing import MISSING
from narratives.tables.numerals import as_choices, shows_mark
from narratives.tables.qualtrics import note_previews

TOTALS = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


class NotATable(InputError):
    """The file holds no narratives at all, so that a folder can be read without it."""


class Sheet(NamedTuple):
    """Rows of cells as a file holds them, with any title and empty rows.

    Attributes:
        source: How messages name the file.
        rows: The cells, as text.
        first_row: The number by which the user knows `rows[0]`.
        typed: Whether the format stores numbers as such, so that 1.234 is never a thousand.
        separator: What parts the cells, if the file is text.
        row_numbers: The number of each row, if empty ones were left out.
        column_numbers: The same for columns.
        copies: The row and column numbers of cells that only repeat a merged cell above them.
        notes: What to report if the sheet is read as a table: messages, each with one place.
    """

    source: str
    rows: list[list[str]]
    first_row: int = 1
    typed: bool = False
    separator: str = ""
    row_numbers: Sequence[int] = ()
    column_numbers: Sequence[int] = ()
    copies: Collection[tuple[int, int]] = ()
    notes: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Table:
    """A sheet's cells under lower-case column names, indexed by the row numbers the user sees.

    `copies` has, for a column, the rows that only repeat a merged cell. See `Sheet` for the rest.
    """

    source: str
    cells: pd.DataFrame
    typed: bool
    separator: str
    copies: Mapping[str, list[int]] = field(default_factory=dict)

    def error(self, row: object, problem: str, parameter: str | None = None) -> InputError:
        """The error for a fault in one row."""
        return InputError(f"{self.source}, row {row}: {problem}", parameter=parameter)

    @cached_property
    def has_decimal_commas(self) -> bool:
        """Whether some number shows a decimal comma, and cannot be a list such as 1,3."""
        columns = ([cell for cell in cells if cell not in MISSING] for cells in self._with(","))
        return any(shows_mark(cells, ",") and not as_choices(cells) for cells in columns)

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks without which some of the table's numbers cannot be read."""
        marks = {m for m in ".," if any(shows_mark(cells, m) for cells in self._with(m))}
        return marks if self.separator in (";", "\t") or self.has_decimal_commas else marks - {","}

    def _with(self, mark: str) -> list[list[str]]:
        columns = (column.tolist() for _, column in self.cells.items())
        return [cells for cells in columns if mark in "".join(cells)]


def to_table(sheet: Sheet, context: Context) -> Table:
    """Drop the title, empty rows and repeats of the header, and trim the cells."""
    place, _ = find_header(sheet.rows, context.options, context.expected)
    if not sheet.rows or not "".join(sheet.rows[place]).strip():
        raise NotATable(f"{sheet.source} is empty.")
    for message, about in sheet.notes:
        context.note(message, [about])
    numbers = np.array(sheet.row_numbers or np.arange(len(sheet.rows)) + sheet.first_row)
    header = [column_name(cell) for cell in sheet.rows[place]]
    extra, certain = explaining_rows(header, sheet.rows[place + 1 : place + 3])
    if not certain:
        context.note(
            "A row of units below the header was left out: {some}.",
            [f"row {numbers[place + 1]} of {sheet.source}"],
        )
    rows = numbers[place + 1 + extra :]
    grid = _grid(sheet, place, rows, numbers[place], context)
    columns = [
        clean_column(grid[:, n], rows, name, sheet.source, context) for n, name in enumerate(header)
    ]
    kept = _rows_of_data(header, columns, rows, sheet.source, context)
    named: dict[int, tuple[str, np.ndarray]] = {}
    for n, name, column in zip(
        sheet.column_numbers or range(1, len(header) + 1), header, columns, strict=True
    ):
        if name or column[kept].any():
            named[n] = name or f"column {n}", column[kept]
            context.note(
                "Cells under no heading are kept as labels: {some}. If they are text that spilled "
                "over, put that text in quotes.",
                [] if name else [f"column {n} of {sheet.source}"],
            )
    for name, count in Counter(name for name, _ in named.values()).items():
        if count > 1:
            raise InputError(
                f"{sheet.source}, row {numbers[place]}: {count} columns are called '{name}'. "
                "Rename all but one."
            )
    copies: dict[str, list[int]] = {}
    for row, n in sheet.copies:
        if n in named:
            copies.setdefault(named[n][0], []).append(row)
    cells = pd.DataFrame(dict(named.values()), rows[kept], dtype=object)
    note_previews(cells, sheet.source, context)
    return Table(sheet.source, cells, sheet.typed, sheet.separator, copies)


def column_name(cell: str) -> str:
    """The name that a cell of the header gives its column."""
    return " ".join(unescape(cell.strip()).lower().split())


def clean_column(
    written: np.ndarray, rows: np.ndarray, name: str, source: str, context: Context
) -> np.ndarray:
    """A column's cells, trimmed. A spreadsheet's errors are made blank, and reported."""
    cells, errors = clean(written)
    context.note(
        "Cells that hold a spreadsheet's error ({n}) were read as empty: {some}. Text that starts "
        "with - or = becomes such an error; look in the original.",
        [f"{written[n].strip()} in row {rows[n]} of {source} ({name})" for n in errors],
    )
    return cells


def _rows_of_data(
    header: list[str], columns: list[np.ndarray], rows: np.ndarray, source: str, context: Context
) -> np.ndarray:
    """A mask of the rows that are not empty, stray, the header again, or totals."""
    kept, stray = np.zeros((2, len(rows)), dtype=bool)
    repeats = np.arange(len(rows) if len(header) > 1 else 0)
    for name, column in zip(header, columns, strict=True):
        undecided = ~kept
        (kept if name else stray)[undecided] |= column[undecided] != ""
        spellings = [cell for cell in set(column[repeats].tolist()) if cell.lower() == name]
        repeats = repeats[np.isin(column[repeats], spellings)]
    context.note(
        "Rows with nothing under any heading ({n}) were left out: {some}.",
        [f"row {row} of {source}" for row in rows[stray & ~kept]],
    )
    kept[repeats] = False
    if kept.sum() > 1:
        last = np.flatnonzero(kept)[-1]
        shown = zip(header, columns, strict=True)
        if is_footer([column[last] for name, column in shown if name or column.any()]):
            note_footer(rows[last], source, context)
            kept[last] = False
    return kept


def note_footer(row: int, source: str, context: Context) -> None:
    """Report that a row of totals was left out."""
    context.note("A last row of totals was left out: {some}.", [f"row {row} of {source}"])


def is_footer(row: list[str]) -> bool:
    """Whether a table's last row only sums up the others."""
    first, *rest = row
    return "" in rest and bool(TOTALS.fullmatch(first)) and not re.search(r"[^\W\d]", "".join(rest))


def _grid(
    sheet: Sheet, place: int, numbers: np.ndarray, header_row: int, context: Context
) -> np.ndarray:
    """The last rows of a sheet, which have these numbers, each as wide as the header."""
    width = len(sheet.rows[place])
    body = sheet.rows[len(sheet.rows) - len(numbers) :]
    for offset in np.flatnonzero(np.fromiter(map(len, body), int, len(body)) != width):
        row, number = body[offset], numbers[offset]
        if row == ["```"]:  # the end of a table that was copied from a page of Markdown
            row = []
        if "".join(row[width:]).strip():
            raise InputError(
                f"{sheet.source}, row {number}: it has {len(row)} cells, and the header (row "
                f"{header_row}) has {width}. Put text that holds the separator in double quotes, "
                "or save the table from a spreadsheet."
            )
        if len(row) < width and "".join(row).strip():
            context.note(
                "Rows with fewer cells than the header ({n}) were filled out with blanks: {some}. "
                "Check that no text is broken over lines, and that the file is whole.",
                [f"row {number} of {sheet.source}"],
            )
        body[offset] = (row + [""] * width)[:width]
    return np.fromiter(chain.from_iterable(body), object, len(body) * width).reshape(-1, width)
