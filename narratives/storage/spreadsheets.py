"""Write tables that are safe to open in a spreadsheet."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, TextIO

import pandas as pd

# Apostrophes that are already there are escaped too, or `unescape` could not tell them from ours.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def write_csv(frame: pd.DataFrame, target: str | PathLike[str] | TextIO) -> None:
    """Write `csv_text` as UTF-8 to a path or a text stream."""
    if isinstance(target, str | PathLike):
        Path(target).write_text(csv_text(frame), encoding="utf-8", newline="")
    else:
        target.write(csv_text(frame))


def csv_text(frame: pd.DataFrame) -> str:
    """A table as CSV.

    Text that a spreadsheet would run as a formula gets an apostrophe in front; numbers are left
    alone. The index is written only if it has a name that no column has.
    """
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    safe = frame.reset_index(named) if named else frame.copy(deep=False)
    for place, dtype in enumerate(safe.dtypes):
        if dtype.kind == "O":
            cells = [_escape(cell) for cell in safe.iloc[:, place].tolist()]
            safe.isetitem(place, pd.Series(cells, index=safe.index, dtype=object))
    # Only with CRLF line ends does the csv module quote a lone CR on every version of Python.
    text = safe.rename(columns=_escape).to_csv(index=False, lineterminator="\r\n")
    pieces = text.split('"')
    pieces[::2] = [unquoted.replace("\r\n", "\n") for unquoted in pieces[::2]]
    return '"'.join(pieces)


def unescape(cell: str) -> str:
    """Take away the apostrophe that `write_csv` put before a cell, if it put one."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _escape(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
