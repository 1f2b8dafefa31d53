"""WebVTT and SRT subtitles."""

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.subtitles.repeats import Cue, join_highlights, unroll
from narratives.readers.formats.turns import with_speakers
from narratives.readers.formats.turns.stamps import split_cue
from narratives.tables.context import Context
from narratives.tables.files import read_text, suffix_of

_TIMING = re.compile(r"\d++:\d[\d:.,]*+\s*+[-\u2013\u2014]++\s*>")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*)>")
_WEBEX_VOICE = re.compile(r'\d+ "([^"]+)" \(\d+\)')  # in the cue's name
# Only the formats' own markup: a transcriber's tag, or "<5 mm", is part of the text.
_MARKUP = re.compile(r"</?(?:[bciuv]|lang|ruby|rt|font)(?:[.\s][^<>]*)?>|\{\\an?\d+\}")
_EMPTY_LINE = "<i></i>"


def read(path: Path, context: Context) -> list[Speech]:
    """One segment for each line of a cue, or each timed word. Only punctuation ends a sentence."""
    return parse(read_text(path, context.options.encoding), suffix_of(path)[1:], path, context)


def parse(text: str, kind: str, path: Path, context: Context) -> list[Speech]:
    """Read subtitles of the kind "vtt" or "srt"."""
    cues = _read_cues(text, kind, path)
    joined = join_highlights(cues, _MARKUP)
    shown = [lines for cue in joined if (lines := list(_lines(cue)))]
    said = unroll(shown)
    if len(joined) < len(cues) or said != shown:
        context.note(
            "Captions that roll up or highlight each word show it several times, and it was read "
            "once: {some}.",
            [str(path)],
        )
    speech = [line for lines in said for line in lines]
    if not any(line.speaker for line in speech):
        speech = with_speakers(speech, sum(map(bool, said)), str(path), context)
    return [part for line in speech for part in split_cue(line)]


def _read_cues(text: str, kind: str, path: Path) -> list[Cue]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = _keep_empty_tops([line.strip() for line in text.split("\n")])
    if not any(lines):
        return []
    try:
        captions = webvtt.from_buffer(io.StringIO("\n".join(lines).strip()), format=kind).captions
    except (MalformedFileError, MalformedCaptionError) as error:
        opening = "the line WEBVTT" if kind == "vtt" else "a cue's number and then its times"
        raise InputError(f"{path} is not a .{kind} file, which opens with {opening}.") from error
    _check_complete(path, kind, lines, captions)
    cues = []
    for caption in captions:
        voice = _WEBEX_VOICE.fullmatch(caption.identifier or "")
        text = (f"<v {voice[1]}>" if voice else "") + "\n".join(caption.lines)
        cues.append(Cue(_seconds(caption.start_time), _seconds(caption.end_time), text))
    return sorted(cues, key=lambda cue: cue.start)


def _keep_empty_tops(lines: list[str]) -> list[str]:
    """A rolling caption starts with its top line blank, which must not end the cue."""
    for number in range(1, len(lines) - 1):
        if not lines[number] and _TIMING.match(lines[number - 1]):
            below = lines[number + 1 : number + 3]
            in_note = below[0].startswith(("NOTE", "STYLE", "REGION"))
            if below[0] and not in_note and not any(map(_TIMING.match, below)):
                lines[number] = _EMPTY_LINE
    return lines


def _check_complete(path: Path, kind: str, lines: list[str], cues: list[Any]) -> None:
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
            if kind == "srt":
                example = f"its number and {example.replace('.', ',')}"
            raise InputError(
                f"{path}, line {number + 1}: '{line[:40]}' is not in a valid cue. A cue follows an "
                f"empty line, opens with {example}, and has no empty line inside it."
            )


def _lines(cue: Cue) -> Iterator[Speech]:
    pieces = ["", *_VOICE.split(cue.text)]
    for speaker, said in zip(pieces[::2], pieces[1::2], strict=True):
        name = html.unescape(speaker).strip()
        for line in html.unescape(_MARKUP.sub("", said)).splitlines():
            if line.strip():
                yield Speech(line.strip(), name, start=cue.start, end=cue.end, ends_sentence=False)


def _seconds(time: Any) -> float:
    hours, minutes, seconds, milliseconds = time.to_tuple()
    return (((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds) / 1000
