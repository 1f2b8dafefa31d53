"""Find who speaks, and when, in lines of text, and leave out what is not speech."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import isnan, nan

from narratives.data.segments import Speech
from narratives.readers.formats.turns.headers import Header, Mark, read_headers, read_label
from narratives.readers.formats.turns.margins import is_notice, title_lines
from narratives.readers.formats.turns.speakers import find_speakers
from narratives.readers.formats.turns.stamps import (
    STAMP,
    in_figures,
    is_plain,
    split_at_stamps,
    stray_stamps,
)
from narratives.readers.formats.turns.words import is_full_name, is_role, looks_like_name
from narratives.tables.context import Context

__all__ = ["is_header", "read_turns", "with_speakers"]

_CUE_NAME = re.compile(r"\d{1,6}|[\da-f-]{36}(?:/[\d-]{1,12})?")
_FIGURES = re.compile(r"(?:^|\t)[\[(]?\d[\d.,:]{0,20}s?[\])]?(?:\s|$)")
_LINE_NUMBER = re.compile(r"([0-9]{1,5})[.)]?\s+")
_LEFT_OUT = "Titles, footers and notices are not speech, and were left out: {some}."


def read_turns(lines: Sequence[Speech], source: str, context: Context) -> list[Speech]:
    """The speech in the lines of a document, with the speakers and times of its headers."""
    texts = _without_line_numbers(in_figures([line.text for line in lines]))
    notices = {text for text in texts if is_notice(text)}
    context.note(_LEFT_OUT, [f"'{text}'" for text in texts if text in notices])
    numbers = {n for n, pair in enumerate(pairwise(texts)) if _names_cue(*pair)}
    kept = [n for n, text in enumerate(texts) if text and text not in notices and n not in numbers]
    headers = read_headers([texts[n] for n in kept])
    speakers = find_speakers(headers, context)
    named = [header.name.casefold() in speakers for header in headers]
    opens_turn = [name or header.time_first for name, header in zip(named, headers, strict=True)]
    titles = title_lines(headers, opens_turn)
    context.note(_LEFT_OUT, [f"'{headers[n].said}'" for n in sorted(titles)])
    skipped = titles | {n for n, pair in enumerate(pairwise(headers)) if _is_badge(*pair, speakers)}
    rest = [n for n in range(len(kept)) if n not in skipped]
    speech = _speech([lines[kept[n]] for n in rest], [headers[n] for n in rest], speakers, context)
    speech = _run_on(split_at_stamps(speech))
    _note_doubts(speech, source, context)
    return speech


def with_speakers(
    lines: Sequence[Speech], cues: int, source: str, context: Context
) -> list[Speech]:
    """Move speakers' names out of the lines of so many captions, which have their own times."""
    headers = [read_label(line.text) for line in lines]
    speakers = find_speakers(headers, context, cues)
    pairs = zip(lines, headers, strict=True)
    named = {line.start for line, header in pairs if header.name.casefold() in speakers}
    if len(speakers) > 1 and 5 * len(named) >= 4 * cues:
        context.note(
            "Nearly every caption names its speaker. Those that do not ({n}) were given to the "
            "speaker before: {some}.",
            [f"{line.start:g} s in {source}" for line in lines if line.start not in named],
        )
    return _speech(lines, headers, speakers, context)


def is_header(line: str) -> bool:
    """Whether a line is surely a turn's header and nothing else, even out of its context."""
    header = read_headers([line])[0]
    if header.time_first and not header.said:
        return True
    timed = not isnan(header.start)
    return not header.text and (
        (timed and (header.mark is Mark.TIME or is_full_name(header.name))) or is_role(header.name)
    )


def _speech(
    lines: Sequence[Speech], headers: Sequence[Header], speakers: set[str], context: Context
) -> list[Speech]:
    """A name holds until the next name, and a time until the next header."""
    speech: list[Speech] = []
    names: dict[str, None] = {}
    speaker, start, end, spent = "", nan, nan, False
    for line, header in zip(lines, headers, strict=True):
        named = header.name.casefold() in speakers
        if header.time_first or (named and (spent or not isnan(header.start))):
            start, end, spent = header.start, header.end, False
        if named:
            speaker, names[header.name] = header.name, None
        if text := header.text if named else header.said:
            if isnan(line.start):  # a range of times makes a line a caption, as in subtitles
                closed = line.ends_sentence and isnan(end)
                line = line._replace(start=start, end=end, ends_sentence=closed)
            speech.append(line._replace(text=text, speaker=speaker))
            spent = True
    context.note("Names that open a line were read as speakers, not as speech: {some}.", names)
    return speech


def _without_line_numbers(texts: list[str]) -> list[str]:
    """The lines of a dialogue in which nearly all are numbered, less those numbers."""
    found = [_LINE_NUMBER.match(text) for text in texts]
    numbers = [int(match[1]) for match in found if match]
    counted = sum(later == number + 1 for number, later in pairwise(numbers))
    if counted < 2 or 3 * (counted + 1) < 2 * len(texts):
        return texts
    rest = [
        text[match.end() :] if match else text for text, match in zip(texts, found, strict=True)
    ]
    return rest if 3 * sum(":" in text[:40] for text in rest) >= len(rest) else texts


def _names_cue(line: str, below: str) -> bool:
    """Whether a line is a cue's number, as where subtitles were pasted into a document."""
    return bool(_CUE_NAME.fullmatch(line)) and "-->" in below and bool(STAMP.fullmatch(below))


def _is_badge(line: Header, below: Header, speakers: set[str]) -> bool:
    """Whether a line is the initials that Teams shows for a missing photo."""
    if len(line.said) != 2 or below.text or below.name.casefold() not in speakers:
        return False
    initials = [word[0] for word in below.name.upper().split()]
    return isnan(below.start) and len(initials) > 1 and set(line.said) <= set(initials)


def _run_on(speech: list[Speech]) -> list[Speech]:
    """A program cuts timed lines by the clock, so a sentence may go on in the next."""
    return [
        part._replace(ends_sentence=False)
        if following.start > part.start and following.text[0].islower()
        else part
        for part, following in pairwise([*speech, Speech(" ")])
    ]


def _note_doubts(speech: Sequence[Speech], source: str, context: Context) -> None:
    """Report times and names that are still in the speech."""
    stamps = [stamp for part in speech for stamp in stray_stamps(part.text)]
    texts = [part.text for part in speech]
    figures = [text for text in texts if _FIGURES.search(text)]
    names = [text for text in texts if len(text) < 60 and looks_like_name(text)]
    columns = "\t" in "".join(figures) and any(part.start >= 0 for part in speech)
    examples = []
    if len(stamps) > 2 or not all(map(is_plain, stamps)):
        examples = [stamps[0][0]]
    elif (len(figures) > 2 or columns) and 3 * len(figures) >= len(texts):
        examples = figures
    elif len(names) > len(set(names)) > 1 and 4 * len(names) >= len(texts):
        examples = names
    context.note(
        "The layout of some transcripts ({n}) was not understood, so times, numbers or names may "
        "be read as words: {some}. Write each turn as '[00:01:02] Name: text'.",
        [f"'{example[:40]}' in {source}" for example in examples[:1]],
    )
