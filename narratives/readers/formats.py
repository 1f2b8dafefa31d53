"""Send each file to the reader for its format."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from narratives.errors import InputError
from narratives.readers import chat, delimited, frame, jsonl, plain, subtitles, textgrid, word, xlsx
from narratives.readers.columns import header_score, names_speech
from narratives.readers.context import Context
from narratives.readers.files import read_text, suffix_of
from narratives.readers.segments import Speech
from narratives.readers.table import Sheet, Table, to_table

Source: TypeAlias = str | PathLike[str] | pd.DataFrame
TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".jsonl", ".ndjson")
SUFFIXES = (*TABLES, ".textgrid", ".txt", ".docx", ".vtt", ".srt", ".cha")


def read_file(path: Path, context: Context) -> Sheet | list[Speech]:
    """The table in a file, or the speech of the one narrative that it holds."""
    match suffix_of(path):
        case suffix if suffix in TABLES:
            return read_sheet(path, context, context.options.sheet)
        case ".textgrid":
            return textgrid.read_tier(path, context)
        case ".docx":
            return word.read_document(path, context)
        case ".vtt" | ".srt":
            return subtitles.read_cues(path, context)
        case ".cha":
            return chat.read_utterances(path, context)
        case ".txt":
            text = read_text(path, context.options.encoding)
            if _is_table(text, context):  # as Excel saves "Unicode Text"
                return delimited.parse(text, str(path), context.options)
            return plain.parse(text, context)
    raise InputError(
        f"{path} is not in a format that can be read. Save it as .csv, .tsv, .xlsx, .jsonl, "
        ".TextGrid, .txt, .docx, .vtt, .srt or .cha."
    )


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


def _is_table(text: str, context: Context) -> bool:
    separator, header = delimited.sniff(text, context.options)
    if separator == "\t" and len(header) > 1 and names_speech(header, context.options):
        return True
    # Prose has commas too, so there it takes two known names to make a header.
    return header_score(header, context.options) >= 2
