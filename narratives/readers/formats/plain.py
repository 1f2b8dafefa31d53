"""Plain text: one narrative a file."""

from itertools import pairwise

from narratives.data.segments import Speech
from narratives.readers.formats.turns import with_speakers
from narratives.tables.context import Context

_WRAPPED = 60  # a line at least this long may have been broken only to fit the page


def parse(text: str, context: Context) -> list[Speech]:
    """One segment a line. A sentence runs on where the line seems to have been wrapped."""
    lines = [line.strip() for line in text.splitlines()]
    speech = [
        Speech(line, ends_sentence=not _runs_on(line, following))
        for line, following in pairwise([*lines, ""])
        if line
    ]
    return with_speakers(speech, context)


def _runs_on(line: str, following: str) -> bool:
    return bool(following) and (following[0].islower() or len(line) >= _WRAPPED)
