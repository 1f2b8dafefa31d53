"""Many tables as one Excel workbook, in which text is never taken for a formula or a number."""

import io
import re
from collections.abc import Mapping
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

MOST_CELLS = 250_000  # that are filled, in all sheets; they take a second or two
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LONGEST_NAME = 1_048_575, 16_384, 32_767, 31  # Excel's
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f\ud800-\udfff\ufffe\uffff\U00010000-\U0010ffff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_FIRST = "contents"


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each of `tables`, which are by the names of their CSV files.

    The first sheet lists them. It says which were left out for their size, and where text was cut.
    """
    import xlsxwriter

    # In memory, so that no copy of a transcript is left among the system's temporary files.
    book = xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # One fit gives one file.
    bold, first = book.add_format({"bold": True}), book.add_worksheet(_FIRST)
    filled = {file: _filled(table) for file, table in tables.items()}
    left_out, taken, listed = _left_out(filled), {_FIRST, "history"}, []
    for file, table in tables.items():
        name, note = "", f"Left out, as it is too large. Open {file}."
        if file not in left_out:
            name = _sheet_name(file.removesuffix(".csv"), taken)
            n_cut = _write(book.add_worksheet(name), table, filled[file], bold)
            note = f"{n_cut:,} cells are cut at Excel's limit. {file} has them whole." * bool(n_cut)
        listed.append((name, file, len(table), note))
    contents = pd.DataFrame(listed, columns=["sheet", "file", "rows", "note"])
    _write(first, contents, _filled(contents), bold)
    first.set_column(0, 1, 32)
    book.close()
    path.write_bytes(content.getvalue())


def _filled(table: pd.DataFrame) -> np.ndarray:
    return (table.notna() & table.ne("")).to_numpy(bool, na_value=False)


def _left_out(filled: Mapping[str, np.ndarray]) -> set[str]:
    """The tables that Excel has no room for, and then the largest until the rest are quick."""
    left_out, room = set(), MOST_CELLS
    for file, cells in sorted(filled.items(), key=lambda item: item[1].sum()):
        if cells.shape[0] > _MOST_ROWS or cells.shape[1] > _MOST_COLUMNS or cells.sum() > room:
            left_out.add(file)
        else:
            room -= cells.sum()
    return left_out


def _sheet_name(wanted: str, taken: set[str]) -> str:
    plain = _NOT_IN_NAMES.sub("_", wanted)
    endings = (f" {number}" * (number > 1) for number in count(1))
    tried = (plain[: _LONGEST_NAME - len(ending)] + ending for ending in endings)
    name = next(name for name in tried if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _write(sheet: Any, table: pd.DataFrame, filled: np.ndarray, bold: Any) -> int:
    """Returns how many cells were cut."""
    n_cut = 0
    for place, (name, column) in enumerate(table.items()):
        _write_text(sheet, 0, place, str(name), bold)
        rows = np.flatnonzero(filled[:, place])
        for row, value in zip((rows + 1).tolist(), column.iloc[rows].tolist(), strict=True):
            if isinstance(value, bool):
                sheet.write_boolean(row, place, value)
            elif isinstance(value, int | float) and abs(value) < np.inf:
                sheet.write_number(row, place, value)
            else:
                n_cut += _write_text(sheet, row, place, str(value))
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, max(table.shape[1] - 1, 0), 14)
    return n_cut


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> bool:
    """Returns whether it was cut. Excel counts a character beyond 16 bits as two."""
    whole = text = text if text.isascii() else _SURROGATE.sub("?", text)
    if len(text) > _LONGEST_TEXT // 2:
        text = text.encode("utf-16-le")[: 2 * _LONGEST_TEXT].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
    return text != whole
