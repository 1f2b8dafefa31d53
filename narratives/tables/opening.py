"""Send a table to the reader for its format."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from narratives.errors import InputError
from narratives.tables import delimited, frame, jsonl, spss_stata, xlsx
from narratives.tables.context import Context
from narratives.tables.files import read_text, suffix_of
from narratives.tables.table import Sheet, Table, to_table

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
DELIMITED = (".csv", ".tsv", ".tab", ".txt")


def read_sheet(path: Path, context: Context, sheet: str | None = None) -> Sheet:
    """The cells of a file that must be a table."""
    match suffix_of(path):
        case ".xlsx" | ".xlsm":
            return xlsx.read_sheet(path, context, sheet)
        case ".jsonl" | ".ndjson":
            return jsonl.read_sheet(path, context.options)
        case ".sav" | ".zsav" | ".dta":
            return spss_stata.read_sheet(path, context)
        case suffix if suffix in DELIMITED:
            text = read_text(path, context.options.encoding)
            return delimited.parse(text, str(path), context.options, context.expected)
    raise InputError(f"{path} is not a table. Save it as .csv, .tsv, .xlsx, .jsonl, .sav or .dta.")


def read_table(source: Source, context: Context) -> Table:
    """The cells of a DataFrame or of a file, as text."""
    if isinstance(source, pd.DataFrame):
        return to_table(frame.read_sheet(source), context)
    return to_table(read_sheet(existing(source), context), context)


def existing(source: str | PathLike[str]) -> Path:
    """The path of a file that the user has named."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file '{source}'.")
    return path
