"""Excel workbooks."""

import datetime
import io
import re
import warnings
from pathlib import Path
from typing import Any

from narratives.errors import InputError
from narratives.messages import option, some
from narratives.tables.context import Context
from narratives.tables.files import not_office, read_office, tidy
from narratives.tables.table import Sheet, find_header


def read_sheet(path: Path, context: Context, wanted: str | None) -> Sheet:
    """Read the sheet called `wanted`, or else the only one that has a known header."""
    stream = read_office(path)
    book = _load(path, stream, computed=True)
    sheets = {name: _rows(cells) for name, cells in book.items()}
    name = _choose(path, sheets, context, wanted)
    source = f"{path} (sheet {name})" if len(book) > 1 else str(path)
    if any(cell.value is None and hasattr(cell, "row") for row in book[name] for cell in row):
        _check_formulas(source, book[name], _load(path, stream, computed=False)[name])
    return Sheet(source, sheets[name], typed=True)


def _load(path: Path, stream: io.BytesIO, computed: bool) -> dict[str, list[tuple[Any, ...]]]:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that it cannot keep
            book = openpyxl.load_workbook(stream, read_only=True, data_only=computed)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs state too small a size
            return {sheet.title: list(sheet.rows) for sheet in book.worksheets}
    except Exception as error:  # whatever the zip and XML parsers raise
        raise not_office(path) from error


def _choose(
    path: Path, sheets: dict[str, list[list[str]]], context: Context, wanted: str | None
) -> str:
    if wanted is not None:
        found = [name for name in sheets if name.casefold() == wanted.casefold()]
        if not found:
            raise InputError(
                f"{path} has no sheet '{wanted}'. Give {option('sheet')} one of {some(sheets)}.",
                parameter="sheet",
            )
        return found[0]
    filled = [name for name, rows in sheets.items() if any(map(any, rows))]
    tables = [name for name in filled if find_header(sheets[name], context.options)[1]] or filled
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
    return (tables or list(sheets))[0]


def _check_formulas(
    source: str, values: list[tuple[Any, ...]], formulas: list[tuple[Any, ...]]
) -> None:
    for value_row, formula_row in zip(values, formulas, strict=True):
        for value, formula in zip(value_row, formula_row, strict=True):
            if formula.data_type == "f" and value.value is None and value.data_type == "n":
                raise InputError(
                    f"{source}, row {formula.row}: the formula in {formula.coordinate} has no "
                    "stored result. Open the workbook in a spreadsheet and save it."
                )


def _rows(cells: list[tuple[Any, ...]]) -> list[list[str]]:
    rows = [[_shown(cell) for cell in row] for row in cells]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _shown(cell: Any) -> str:
    """A cell as the user sees it, but unrounded, so that XLSX and CSV give the same corpus."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}"
        # Excel stores a typed 1:02 as hours and minutes; whoever typed it meant what they see.
        return f"{clock}:{seconds:06.3f}" if seconds or "s" in cell.number_format.lower() else clock
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value).replace("_x000D_", ""))
    if "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format):
        return f"{value * 100:.15g}%"
    if value == int(value):
        padded = re.fullmatch("0+", cell.number_format)
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return f"{value:.15g}"
