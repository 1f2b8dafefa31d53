"""Send a table to the reader for its format."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from narratives.errors import InputError
from narratives.tables import delimited, frame, jsonl, xlsx
from narratives.tables.context import Context
from narratives.tables.files import suffix_of
from narratives.tables.table import Sheet, Table, to_table

Source: TypeAlias = str | PathLike[str] | pd.DataFrame


def read_sheet(path: Path, context: Context, sheet: str | None = None) -> Sheet:
    """The cells of a file that must be a table."""
    match suffix_of(path):
        case ".xlsx" | ".xlsm":
            return xlsx.read_sheet(path, context, sheet)
        case ".jsonl" | ".ndjson":
            return jsonl.read_sheet(path, context.options)
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return delimited.read_sheet(path, context.options)
    raise InputError(f"{path} is not a table. Save it as .csv, .tsv, .xlsx or .jsonl.")


def read_table(source: Source, context: Context) -> Table:
    """The cells of a DataFrame, or of a CSV, TSV, XLSX or JSONL file."""
    if isinstance(source, pd.DataFrame):
        return to_table(frame.read_sheet(source), context)
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file '{source}'.")
    return to_table(read_sheet(path, context), context)
