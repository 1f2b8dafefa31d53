"""WebVTT and SRT subtitles."""

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.turns import with_speakers
from narratives.tables.context import Context
from narratives.tables.files import read_text, suffix_of

_TIMING = re.compile(r"\s*\d+:\d[\d:.,]*\s*[-\u2013\u2014]+\s*>")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
# Only the formats' own markup: a transcriber's tag, or "<5 mm", is part of the text.
_MARKUP = re.compile(r"</?(?:[bciuv]|lang|ruby|rt|font)(?:[.\s][^>]*)?>|<[\d:.]+>|\{\\an?\d+\}")


def read_cues(path: Path, context: Context) -> list[Speech]:
    """One segment for each line of a cue. Only punctuation ends a sentence."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    kind = suffix_of(path)[1:]
    lines = [line.strip() for line in read_text(path, context.options.encoding).split("\n")]
    text = "\n".join(lines).strip()
    if not text:
        return []
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format=kind).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        opening = "the line WEBVTT" if kind == "vtt" else "a cue's number and then its times"
        raise InputError(f"{path} is not a .{kind} file, which opens with {opening}.") from error
    _check_complete(path, lines, cues)
    speech = [part for cue in sorted(cues, key=lambda cue: cue.start) for part in _voices(cue)]
    return speech if any(part.speaker for part in speech) else with_speakers(speech, context)


def _check_complete(path: Path, lines: list[str], cues: list[Any]) -> None:
    """The library passes over a cue that it cannot parse; find any line that was lost so."""
    kept = iter([line.strip() for cue in cues for line in cue.lines if line.strip()])
    expected = next(kept, None)
    started = in_note = False
    for number, line in enumerate(lines):
        opens_block = number == 0 or not lines[number - 1]
        if opens_block:
            in_note = line.startswith(("NOTE", "STYLE", "REGION"))
        timing = bool(_TIMING.match(line))
        started |= timing
        names_cue = number + 1 < len(lines) and bool(_TIMING.match(lines[number + 1]))
        if started and line == expected and not timing:
            expected = next(kept, None)
        elif (timing and line == expected) or (
            started and line and not (timing or in_note or names_cue or line.isdigit())
        ):
            example = "00:00:01.000 --> 00:00:02.500"
            if suffix_of(path) == ".srt":
                example = f"its number and {example.replace('.', ',')}"
            raise InputError(
                f"{path}, line {number + 1}: '{line[:40]}' is not in a valid cue. A cue follows an "
                f"empty line, opens with {example}, and has no empty line inside it."
            )


def _voices(cue: Any) -> Iterator[Speech]:
    start, end = _seconds(cue.start_time), _seconds(cue.end_time)
    pieces = ["", *_VOICE.split("\n".join(cue.lines))]
    for speaker, said in zip(pieces[::2], pieces[1::2], strict=True):
        for line in html.unescape(_MARKUP.sub("", said)).splitlines():
            if line.strip():
                name = html.unescape(speaker).strip()
                yield Speech(line.strip(), name, start=start, end=end, ends_sentence=False)


def _seconds(time: Any) -> float:
    hours, minutes, seconds, milliseconds = time.to_tuple()
    return (((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds) / 1000
