"""The cells that an Excel workbook stores, as the user sees them."""

import datetime
import re
import warnings
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from narratives.tables.files import not_office, read_office, tidy
from narratives.tables.numerals import TWO_WAYS

_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]', re.IGNORECASE)
_CONTROL = re.compile(r"[\x01-\x08\x0b-\x1f]")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


class Stored(NamedTuple):
    """One worksheet. Rows and columns count from 1.

    Attributes:
        cells: The text of each cell that has some, by row and column.
        merged: The column, the first row and the last row of each merged cell.
        uncomputed: The row and column of each formula that has no stored result.
        two_ways: Whether cells such as 1.234 are stored as "text", as a "number", or both.
    """

    cells: dict[tuple[int, int], str]
    merged: list[tuple[int, int, int]]
    uncomputed: list[tuple[int, int]]
    two_ways: set[str]


def read_workbook(path: Path) -> dict[str, Stored]:
    """Each worksheet, by name."""
    import openpyxl

    stream = read_office(path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that it cannot keep
            book = openpyxl.load_workbook(stream, read_only=True, keep_links=False)
            return {sheet.title: _stored(sheet) for sheet in book.worksheets}
    except Exception as error:  # whatever the zip and XML parsers raise
        raise not_office(path) from error


def _stored(sheet: Any) -> Stored:
    # openpyxl's worksheets make a cell for every place up to the farthest, or in a merged range:
    # billions, for one stray cell. The parser beneath them gives only what the file holds.
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    stored, epoch = Stored({}, [], [], set()), sheet.parent.epoch
    tidied = cache(_text)  # A file stores a text once, however many cells have it.

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell = super().parse_cell(element)
            no_result = cell["value"] is None and cell["data_type"] == "n"
            if no_result and element.find(FORMULA_TAG) is not None:
                stored.uncomputed.append((cell["row"], cell["column"]))
            return cell

    with sheet._get_source() as source:
        parser = Parser(source, sheet._shared_strings, data_only=True)
        for _, row in parser.parse():
            for cell in (cell for cell in row if cell["value"] is not None):
                value = cell["value"]
                if isinstance(value, str):
                    text = tidied(value)
                else:
                    text = _shown(value, ReadOnlyCell(sheet, **cell).number_format, epoch)
                if "." in text and TWO_WAYS.fullmatch(text):
                    stored.two_ways.add("text" if isinstance(value, str) else "number")
                if text:
                    stored.cells[cell["row"], cell["column"]] = text
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        stored.merged.append((area.min_col, area.min_row, area.max_row))
    return stored


def _shown(value: Any, number_format: str, epoch: datetime.datetime) -> str:
    """A value as the user sees it, but unrounded, so that XLSX and CSV give the same corpus."""
    from openpyxl.utils.datetime import from_excel

    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).removesuffix(" 00:00:00")
    codes = _codes(number_format)
    if "d" in codes or "y" in codes:
        try:
            return str(from_excel(value, epoch)).removesuffix(" 00:00:00")
        except (OverflowError, ValueError):
            return "#VALUE!"
    if ("h" in codes or "s" in codes) and value >= 0:
        minutes, seconds = divmod(round(value * 86_400, 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        # Excel stores a typed 1:02 as hours and minutes; whoever typed it meant what they see.
        return f"{clock}:{seconds:06.3f}" if seconds or "s" in codes else clock
    if "%" in codes:
        return f"{value * 100:.15g}%"
    if value == int(value):
        return str(int(value)).zfill(0 if codes.strip("0") else len(codes))
    return f"{value:.15g}"


def _text(value: str) -> str:
    return _CONTROL.sub(" ", tidy(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)))


@lru_cache(maxsize=256)
def _codes(number_format: str) -> str:
    """The format of a positive number, less its colours and fixed text."""
    codes = _LITERALS.sub("", number_format).partition(";")[0].lower()
    return "" if codes in ("general", "standard") else codes
