"""Transcripts, one format a module. `read_file` sends each file to its own."""

from pathlib import Path

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats import chat, docx, plain, subtitles, textgrid
from narratives.tables import delimited
from narratives.tables.columns import header_score, names_speech
from narratives.tables.context import Context
from narratives.tables.files import TABLES, read_text, suffix_of
from narratives.tables.opening import read_sheet
from narratives.tables.table import Sheet


def read_file(path: Path, context: Context) -> Sheet | list[Speech]:
    """The table in a file, or the speech of the one narrative that it holds."""
    match suffix_of(path):
        case suffix if suffix in TABLES:
            return read_sheet(path, context, context.options.sheet)
        case ".textgrid":
            return textgrid.read_tier(path, context)
        case ".docx":
            return docx.read_document(path, context)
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


def _is_table(text: str, context: Context) -> bool:
    separator, header = delimited.sniff(text, context.options)
    if separator == "\t" and len(header) > 1 and names_speech(header, context.options):
        return True
    # Prose has commas too, so there it takes two known names to make a header.
    return header_score(header, context.options) >= 2
