"""Transcripts, one format a module. To add one, write its `read` and list it in `READERS`."""

from collections.abc import Callable
from pathlib import Path

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.messages import some
from narratives.readers.formats import (
    chat,
    docx,
    elan,
    elan_export,
    plain,
    qdpx,
    subtitles,
    textgrid,
    whisper,
    whisper_table,
)
from narratives.tables.context import Context
from narratives.tables.files import TABLES, read_bytes, read_text, suffix_of
from narratives.tables.opening import read_sheet
from narratives.tables.table import Sheet

__all__ = ["READERS", "SUFFIXES", "read_file"]

Content = Sheet | list[Speech]

# Of several files of one recording that hold as much, the one whose ending comes first is read.
READERS: dict[str, Callable[[Path, Context], Content]] = {
    ".eaf": elan.read,
    ".textgrid": textgrid.read,
    ".cha": chat.read,
    ".json": whisper.read,
    **dict.fromkeys(TABLES, lambda path, context: read_sheet(path, context, context.options.sheet)),
    ".vtt": subtitles.read,
    ".srt": subtitles.read,
    ".qdpx": qdpx.read,
    ".docx": docx.read,
    ".txt": plain.read,
}
SUFFIXES = tuple(READERS)

# Formats with no ending of their own. Each has `recognises(top)`, and `parse`, which may decline.
_BY_CONTENT = (whisper_table, elan_export)
_SHARED_ENDINGS = (".txt", ".csv", ".tsv", ".tab")
_TOP = 10_000  # bytes


def read_file(path: Path, context: Context) -> Content:
    """The table in a file, or the speech of the one narrative that it holds."""
    suffix, options = suffix_of(path), context.options
    if suffix not in READERS:
        raise InputError(
            f"{path} is not in a format that can be read. Save it as {some(SUFFIXES, 30)}."
        )
    if suffix in _SHARED_ENDINGS and not (options.id_column or options.case_column):
        # They are told by ASCII alone, so a large table need not be decoded for it.
        top = read_bytes(path)[:_TOP].translate(None, b"\0\xef\xbb\xbf\xfe\xff").decode("latin-1")
        for module in _BY_CONTENT:
            if module.recognises(top.replace("\r", "\n")):
                text = read_text(path, options.encoding)
                speech: list[Speech] | None = module.parse(text, str(path), context)
                if speech is not None:
                    return speech
    return READERS[suffix](path, context)
