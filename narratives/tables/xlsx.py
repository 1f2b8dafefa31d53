"""Excel workbooks: choose the sheet, and lay its cells out in rows."""

from bisect import bisect_right
from itertools import groupby, islice
from pathlib import Path

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables import files
from narratives.tables.context import Context
from narratives.tables.header import HEADER_WITHIN, find_header
from narratives.tables.table import Sheet
from narratives.tables.workbook import Stored, read_workbook

_ANY_LAYOUT = 5_000_000  # rows times columns, beyond which one place in fifty must be filled


def read_sheet(path: Path, context: Context, wanted: str | None) -> Sheet:
    """Read the sheet called `wanted`, or else the only one that has a known header."""
    from openpyxl.utils import get_column_letter

    book = read_workbook(path)
    name = _choose(path, book, context, wanted)
    source = f"{path} (sheet {name})" if len(book) > 1 else str(path)
    if book[name].uncomputed:
        row, column = book[name].uncomputed[0]
        raise InputError(
            f"{source}, row {row}: the formula in {get_column_letter(column)}{row} has no stored "
            "result. Open the workbook in a spreadsheet and save it."
        )
    return _lay_out(source, book[name])


def _choose(path: Path, book: dict[str, Stored], context: Context, wanted: str | None) -> str:
    if wanted is not None:
        found = [name for name in book if name.casefold() == wanted.casefold()]
        if not found:
            raise InputError(
                f"{path} has no sheet '{wanted}'. Give {option('sheet')} one of {some(book)}.",
                parameter="sheet",
            )
        return found[0]
    if not book:
        raise InputError(f"{path} has only charts, and no sheet of cells.")
    filled = [name for name, stored in book.items() if stored.cells]
    tables = [name for name in filled if _has_header(book[name], context)] or filled
    if len(tables) > 1:
        raise InputError(
            f"{path} has tables on several sheets: {some(tables)}. Choose the narratives with "
            f"{option('sheet')}; a table of {option('labels')} needs a file of its own.",
            parameter="sheet",
        )
    context.note(
        "Sheets with no known columns were passed over: {some}.",
        [f"{name} in {path}" for name in filled if name not in tables],
    )
    return (tables or list(book))[0]


def _has_header(stored: Stored, context: Context) -> bool:
    rows = groupby(stored.cells.items(), key=lambda cell: cell[0][0])
    top = [[text for _, text in cells] for _, cells in islice(rows, HEADER_WITHIN)]
    return find_header(top, context.options, context.expected)[1] > 0


def _lay_out(source: str, stored: Stored) -> Sheet:
    """Only the rows and columns that hold something, with a merged cell in each of its rows."""
    numbers = sorted({row for row, _ in stored.cells})
    columns = sorted({column for _, column in stored.cells})
    if len(numbers) * len(columns) > max(_ANY_LAYOUT, 50 * len(stored.cells)):
        raise InputError(
            f"{source} has {len(stored.cells):,} cells scattered over {len(numbers):,} rows and "
            f"{len(columns):,} columns. Copy the table alone to a new workbook."
        )
    places = {column: place for place, column in enumerate(columns)}
    rows = {number: [""] * len(columns) for number in numbers}
    for (row, column), text in stored.cells.items():
        rows[row][places[column]] = text
    copies = []
    for column, first, last in stored.merged:
        if text := stored.cells.get((first, column), ""):
            for row in numbers[bisect_right(numbers, first) : bisect_right(numbers, last)]:
                rows[row][places[column]] = text
                copies.append((row, column))
    if sum(len(text) for row in rows.values() for text in row) > files.MAX_BYTES:
        raise InputError(
            f"{source} holds more than {files.MAX_BYTES // 10**6} MB of text, the limit for one "
            "file. Split it, and give the folder."
        )
    return Sheet(
        source,
        list(rows.values()),
        typed=stored.two_ways != {"text"},
        row_numbers=numbers,
        column_numbers=columns,
        copies=copies,
    )
