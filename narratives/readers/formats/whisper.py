"""The JSON of Whisper, and of WhisperX, whisper.cpp and the other programs that run its models."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isfinite, isnan, nan
from pathlib import Path
from typing import Any

from narratives.data.segments import Speech
from narratives.errors import InputError
from narratives.readers.formats.errors import NotATranscript
from narratives.tables.context import Context
from narratives.tables.files import read_bytes, read_text, tidy

_LISTS = ("segments", "transcription", "chunks", "words")
_WORD = re.compile(r"\[[^\[\]]{0,80}\]\S*|\([^()]{0,80}\)\S*|\S+")  # a tag stays whole
_CONTROL = re.compile(r"\[_\w+\]|<\|[^|]*\|>|\[\*\]")


def read(path: Path, context: Context) -> list[Speech]:
    """A segment for each word that has its time, or else for each of Whisper's segments."""
    data = read_bytes(path)
    if b'"systeminfo"' in data[:40]:  # whisper.cpp, whose tokens may be half of a UTF-8 letter
        text = tidy(data.decode(errors="replace"))
    else:
        text = read_text(path, context.options.encoding)
    other = NotATranscript(
        f"{path} is not the JSON of a speech-to-text program, which lists segments with a start, "
        "an end and a text. Save a table as .csv or .jsonl."
    )
    try:
        record = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if not re.search(r'"(?:text|segments|transcription)"\s*:', text):
            raise other from error
        raise InputError(f"{path} is cut short or is not JSON: {error}.") from error
    entries = _entries(record)
    if entries is None:
        raise other
    speech: list[Speech] = []
    for number, entry in enumerate(entries, start=1):
        try:
            segment, words = _part(entry), [_part(word) for word in _timed_words(entry)]
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise InputError(
                f"{path}, segment {number}: it needs a text, and a start and an end in seconds."
            ) from error
        if words and _letters(segment.text) != "".join(_letters(word.text) for word in words):
            context.note(
                "Segments whose text differs from their timed words ({n}), as after a correction, "
                "were read from the text, without the words' times: {some}.",
                [f"segment {number} of {path}"],
            )
            words = []
        speech += _with_times(segment, words) if words else [segment]
    return join_syllables(speech)


def join_syllables(parts: Sequence[Speech]) -> list[Speech]:
    """Rejoin " mel", "an", "oma": where each piece is timed, only a space starts a word."""
    said = [part for part in parts if part.text.strip()]
    if not said or said[0].text[0] != " " or any(" " in part.text.strip() for part in said):
        return said
    starts = [n for n, part in enumerate(said) if part.text[0] == " "]
    return [
        said[first]._replace(text="".join(p.text for p in said[first:stop]), end=said[stop - 1].end)
        for first, stop in pairwise([*starts, len(said)])
    ]


def _entries(record: Any) -> list[Any] | None:
    """The segments, or None if the record is something else."""
    if isinstance(record, list):
        timed = record and isinstance(record[0], dict) and {"start", "timestamp"} & {*record[0]}
        return record if timed and {"text", "word"} & {*record[0]} else None
    if not isinstance(record, dict):
        return None
    # With speakers, insanely-fast-whisper repeats its chunks under that name.
    for name in ("speakers", *_LISTS):
        entries = record.get(name)
        if not isinstance(entries, list):
            continue
        if not entries and name in _LISTS:
            return []
        if entries and isinstance(entries[0], dict) and {"text", "word"} & {*entries[0]}:
            if name == "segments" and record.get("words") and "words" not in entries[0]:
                whole = " ".join(str(entry.get("text")) for entry in entries if type(entry) is dict)
                listed = {"text": whole, "words": record["words"]}
                if _same_letters(listed):  # the words of all segments, in one list
                    return [listed]
            return entries
    only_text = isinstance(record.get("text"), str) and {*record} <= {"text", "language", "usage"}
    return [record] if only_text else None


def _same_letters(entry: dict[str, Any]) -> bool:
    words = entry["words"] if isinstance(entry["words"], list) else []
    said = "".join(str(word.get("word")) for word in words if isinstance(word, dict))
    return _letters(said) == _letters(entry["text"])


def _timed_words(entry: dict[str, Any]) -> list[dict[str, Any]]:
    # Whisper's own tokens are numbers; whisper.cpp's are timed pieces of words.
    tokens = [t for t in entry.get("tokens") or [] if isinstance(t, dict) and "offsets" in t]
    words = entry.get("words") or tokens
    return [word for word in words if not _CONTROL.fullmatch(word.get("text", ""))]


def _part(entry: dict[str, Any]) -> Speech:
    if "offsets" in entry:
        times = [entry["offsets"][side] / 1000 for side in ("from", "to")]
    else:
        times = entry.get("timestamp") or [entry.get("start"), entry.get("end")]
    start, end = (
        nan if time is None or not isfinite(float(time)) else float(time) for time in times
    )
    text = tidy(entry["text"] if "text" in entry else entry["word"])
    speaker = "" if entry.get("speaker") is None else str(entry["speaker"]).strip()
    return Speech(text, speaker, start=start, end=end, ends_sentence=False)


def _with_times(segment: Speech, timed: Sequence[Speech]) -> Iterator[Speech]:
    """The words as the segment's text spells them, with the times of their first and last letters.

    A word with no time, as WhisperX leaves figures, lasts from the one before to the one after.
    """
    starts = _filled([word.start for word in timed], [word.end for word in timed], segment.start)
    ends = _filled([word.end for word in timed][::-1], starts[::-1], segment.end)[::-1]
    owners = [n for n, word in enumerate(timed) for _ in _letters(word.text)] or [0]
    place = 0
    for text in _WORD.findall(segment.text):
        stop = place + len(_letters(text))
        last = owners[max(stop - 1, 0)]
        first = owners[place] if stop > place else last
        yield segment._replace(
            text=text,
            speaker=segment.speaker or timed[first].speaker,
            start=starts[first],
            end=ends[last],
        )
        place = stop


def _filled(times: list[float], edges: list[float], edge: float) -> list[float]:
    """The times, with the last known edge of an earlier word wherever one is missing."""
    result = []
    for time, following in zip(times, edges, strict=True):
        result.append(edge if isnan(time) else time)
        edge = edge if isnan(following) else following
    return result


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
