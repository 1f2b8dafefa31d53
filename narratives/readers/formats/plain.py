"""Plain text: one narrative a file, unless it is another format under the ending .txt."""

import re
from itertools import pairwise
from pathlib import Path

from narratives.data.segments import Speech
from narratives.readers.formats import subtitles
from narratives.readers.formats.turns import read_turns
from narratives.tables import delimited
from narratives.tables.columns import header_score, names_speech
from narratives.tables.context import Context
from narratives.tables.files import read_text
from narratives.tables.opening import read_sheet
from narratives.tables.table import Sheet

_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # in what a program printed to a terminal
_WRAPPED = 60  # a line at least this long may have been broken only to fit the page


def read(path: Path, context: Context) -> list[Speech] | Sheet:
    """One segment a line. A sentence runs on where the line seems to have been wrapped."""
    text = _COLOUR.sub("", read_text(path, context.options.encoding))
    if text.lstrip().startswith("WEBVTT"):
        return subtitles.parse(text, "vtt", path, context)
    if _is_table(text, context):  # as Excel saves "Unicode Text"
        return read_sheet(path, context)
    lines = [line.strip() for line in text.splitlines()]
    speech = [
        Speech(line, ends_sentence=not _runs_on(line, following))
        for line, following in pairwise([*lines, ""])
        if line
    ]
    return read_turns(speech, str(path), context)


def _runs_on(line: str, following: str) -> bool:
    return bool(following) and (following[0].islower() or len(line) >= _WRAPPED)


def _is_table(text: str, context: Context) -> bool:
    separator, header = delimited.sniff(text, context.options)
    if separator == "\t" and len(header) > 1 and names_speech(header, context.options):
        return True
    # Prose has commas too, so there it takes two known names to make a header.
    return header_score(header, context.options) >= 2
