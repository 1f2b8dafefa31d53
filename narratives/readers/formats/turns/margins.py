"""What stands round the speech: titles, dates, a program's notices and its footer."""

import re
from collections.abc import Sequence

from narratives.readers.formats.turns.headers import Header, Mark
from narratives.readers.formats.turns.stamps import closing_stamp
from narratives.readers.formats.turns.words import ANSWER, DATE, is_role, looks_like_name

_NOTICE = re.compile(
    r"""(?:transcri(?:bed|ption|pt)|generated|created|powered)\ (?:by|with|using)\ .{0,40}
        (?:https?://|www\.|\.(?:ai|com|io)\b|scribe|whisper|otter).*
    | \(?transcribed\ (?:by|with)\ (?-i:[A-Z]).*
    | this\ (?:editable\ )?(?:transcript|file)\ (?:was|is)\ .{0,30}(?:generated|exported|longer).*
    | (?:ai-generated\ content|ki-generierte\ inhalte)\ .*
    | (?:transcription|meeting|recording)\ ended\ after\ [\d:]+.{0,3}
    | (?:.{1,70}\ )?(?:started|stopped)\ (?:the\ )?transcription
    | .{1,70}\ (?:hat\ die\ transkription|heeft\ de\ transcriptie|la\ transcripci\u00f3n)
        (?:\ (?:gestartet|beendet|angehalten|gestart|gestopt))?
    | .{1,70}\ a\ (?:commenc|d\u00e9marr|arr\u00eat)\u00e9\ la\ transcription
    | (?-i:[A-Z]\S+\ [A-Z]).{1,50}\ (?:joined|left)\ the\ meeting
    | [\[(]?end\ of\ (?:the\ )?(?:transcript|recording|audio|interview|file)[\])]?\.?
    | [^:?!]{1,100}\.(?:m4a|mp[34]|wav|wma|ogg|flac|aac|mov|mkv|webm)(?:\ \([\dhms ]+\))?
    | detect(?:ed|ing)\ language(?::|\ '|\ using).* | transcription\ results\ written\ to\ .*
    | \(start\ \(hh:mm:ss\):.*
    | page\ \d+\ of\ \d+ | webvtt | audio\ file | transcript | [-_=*]{3,}""",
    re.VERBOSE | re.IGNORECASE,
)
_FIELD = re.compile(
    r"(?:interview |recording |audio |session |meeting |participant )?"
    r"(?:date|time|duration|length|location|place|title|topic|project|study|file ?(?:name)?|id"
    r"|number|language|transcriber|transcribed by|attendees|participants|speakers|present)",
    re.IGNORECASE,
)
_LIST_BELOW = re.compile(r"(?:summary )?keywords|speakers|attendees|participants", re.IGNORECASE)
_LONGEST_TITLE = 40  # words
_TOP = 30  # lines in which a title ends


def is_notice(line: str) -> bool:
    """Whether a program wrote this line about the transcript."""
    return len(line) < 250 and bool(_NOTICE.fullmatch(line))


def title_lines(headers: Sequence[Header], opens_turn: Sequence[bool]) -> set[int]:
    """The places of the lines above a transcript's first turn that do not read as speech."""
    top = headers[:_TOP]
    # A block of particulars may name the speakers, as in "Interviewer: Ann Lee".
    first = next(
        (n for n, header in enumerate(top) if opens_turn[n] and not _introduces(top, n)), None
    )
    if first is None:
        return set()
    # A program that gives each header a line of its own puts no speech above the first.
    if top[first].mark is Mark.TIME and not top[first].text and sum(opens_turn) > 1:
        return {place for place in range(first) if len(top[place].said.split()) <= _LONGEST_TITLE}
    return {place for place in range(first) if not is_speech(top, place)}


def is_speech(headers: Sequence[Header], place: int) -> bool:
    """Whether a line reads as speech, rather than as part of a title."""
    line, words = headers[place].said, len(headers[place].said.split())
    listed = place and _LIST_BELOW.fullmatch(headers[place - 1].name)
    if listed or _is_field(headers[place]) or (words <= 12 and DATE.search(line)):
        return False
    stamp = closing_stamp(line)
    if (stamp and stamp["open"]) or ANSWER.fullmatch(headers[place].text):
        return True
    ending = line.rstrip("\"'\u201d\u2019")[-1:]
    return words > 12 or line[:1].islower() or ending in (".", "?", "!", ",", "\u2026", "\u3002")


def _introduces(top: Sequence[Header], place: int) -> bool:
    header = top[place]
    return (
        is_role(header.name)
        and looks_like_name(header.text)
        and any(_is_field(near) for near in top[max(place - 3, 0) : place + 4])
    )


def _is_field(header: Header) -> bool:
    return bool(header.text and _FIELD.fullmatch(header.name))
