"""The one description of a turn's header.

A header is a name, a time, or both in either order. It opens a line of speech, or stands above
the speech on one line or two:

    Ann: text          [0:01] Ann: text      [Ann] [0:01] text      Ann (0:01): text
    Ann  0:01          0:01 Ann              0:01 --> 0:04          Ann
    text               text                  Ann                    0:01
                                             text                   text

This module finds what has that shape. `speakers` decides which of the names are people.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from math import nan
from typing import NamedTuple

from narratives.readers.formats.turns.stamps import STAMP, closing_stamp, is_plain, times
from narratives.readers.formats.turns.words import (
    is_full_name,
    is_role,
    looks_like_name,
    may_be_name,
)


class Mark(Enum):
    """What sets a name apart from the speech."""

    COLON = auto()  # Ann: text
    LOOSE = auto()  # [Ann] text, Ann - text, or a tab
    TIME = auto()  # its place beside a time, in a layout that speech does not have
    NONE = auto()  # nothing but a time that follows, or a line to itself


class Header(NamedTuple):
    """A line, taken apart.

    Attributes:
        said: The speech if `name` is no speaker's: the line, less a time that opens it.
        text: The speech if it is.
        name: What may be a name, or "".
        mark: What sets the name apart.
        start: Seconds, or NaN.
        end: Seconds, or NaN.
        time_first: Whether the time opens the line, and so holds even if the name does not.
    """

    said: str
    text: str = ""
    name: str = ""
    mark: Mark = Mark.NONE
    start: float = nan
    end: float = nan
    time_first: bool = False


_REACH = 140  # characters in which a header ends
_LEAD = re.compile(r"(?:>>|[-\u2013])? {0,3}")
_AFTER_TIME = re.compile(r"[ \t]{0,9}(?:[:|]|[-\u2013](?= ))?\s*")
_COLON = re.compile(r"((?>\([^()]{1,40}\)|[^:\t]){1,90}?)(?:\t?:(?!/|(?<=\d:)\d)|\uff1a)\s*")
_LOOSE = re.compile(
    r"(?:\[{1,2}([^\[\]]{1,60})\]{1,2}|\(([^()]{1,60})\)|\{([^{}]{1,60})\}"
    r"|([^\t]{1,60}?)(?:\t| [-\u2013\u2014] ))\s*"
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CHAT_MESSAGE = re.compile(r"From +(.+?)(?: +to +.+)?")


def read_headers(lines: Sequence[str]) -> list[Header]:
    """Take apart each line of a document."""
    stamps = [STAMP.match(line) for line in lines]
    # One "10:30" that opens a line, or fills it, may be speech. Several are a layout.
    shapes = Counter(stamp.end() == len(stamp.string) for stamp in stamps if stamp)
    headers = []
    for line, stamp in zip(lines, stamps, strict=True):
        header = _name_first(line) or read_label(line)
        if stamp:
            rest = line[stamp.end() :]
            timed = read_label(rest[_skip(_AFTER_TIME, rest) :])
            named = timed.mark is Mark.COLON and looks_like_name(timed.name)
            if not is_plain(stamp) or shapes[not rest] > 1 or named:
                start, end = times(stamp)
                header = timed._replace(start=start, end=end, time_first=True)
        headers.append(header)
    return _with_names_beside_times(_with_times_after_colons(headers))


def read_label(line: str) -> Header:
    """Take apart a line that has no time."""
    rest = line[_skip(_LEAD, line) :]
    if rest.startswith("**"):
        rest = rest.replace("**", "", 2)
    if match := _COLON.match(rest):
        tagged = _LOOSE.match(rest)  # as in "[Ann] Scale: no" or "Ann<tab>Scale: no"
        if not (tagged and tagged.end() < match.end(1) and is_role(_loose_name(tagged))):
            return Header(line, rest[match.end() :], _bare(match[1]), Mark.COLON)
    if match := _LOOSE.match(rest):
        return Header(line, rest[match.end() :], _loose_name(match), Mark.LOOSE)
    return Header(line, name=_bare(rest) if len(rest) <= 60 else "")


def _name_first(line: str) -> Header | None:
    stamp = STAMP.search(line, 1, _REACH) if not STAMP.match(line) else None
    if not stamp:
        return None
    before, rest = line[: stamp.start()].replace("**", ""), line[stamp.end() :]
    name = before.rstrip(" \t-\u2013\u2014|,\u2022\u00b7@")
    if (
        not name
        or ":" in _BRACKETED.sub("", name)
        or (name[-1] in ".?!" and not looks_like_name(name))
    ):
        return None
    if "#" in stamp[0] and not is_role(name):
        return None  # f4 puts its stamps after the speech
    rest = rest.removeprefix("**")
    gap = before[len(name) :]
    set_off = "  " in gap or "\t" in gap or _bare(name) != name or rest.lstrip().startswith(":")
    mark = Mark.TIME if set_off else Mark.NONE
    return Header(line, rest[_skip(_AFTER_TIME, rest) :], _bare(name), mark, *times(stamp))


def _with_times_after_colons(headers: list[Header]) -> list[Header]:
    stamps = [
        STAMP.match(header.text) if header.mark is Mark.COLON and may_be_name(header.name) else None
        for header in headers
    ]
    if all(is_plain(stamp) for stamp in stamps if stamp):
        return headers
    return [
        Header(
            header.said, header.text[stamp.end() :].strip(), header.name, Mark.TIME, *times(stamp)
        )
        if stamp and not header.time_first
        else header
        for header, stamp in zip(headers, stamps, strict=True)
    ]


def _with_names_beside_times(headers: list[Header]) -> list[Header]:
    """Mark the names that only their place shows to be names, if most times have one there."""
    padded = [*headers, Header(""), Header("")]

    def is_speech(place: int) -> bool:
        header = padded[place]
        return bool(header.said) and not header.time_first and header.mark is not Mark.TIME

    leading = [n for n, header in enumerate(headers) if header.time_first]
    alone = [n for n in leading if not headers[n].said]
    trailing = [n for n, h in enumerate(headers) if not h.time_first and closing_stamp(h.said)]
    # Each layout: where it would have names, and how far below them the speech would begin.
    layouts = [
        ([n for n in leading if headers[n].said], 1),
        (trailing, 1),
        ([n + 1 for n in alone], 1),
        ([n - 1 for n in alone], 2),
    ]
    for places, below in layouts:
        bare = [
            n
            for n in places
            if padded[n].name and not padded[n].text and is_speech(min(n + below, len(headers)))
        ]
        names = Counter(padded[n].name for n in bare)
        likely = [name for name in names if looks_like_name(name)]
        sure = any(names[name] > 1 or is_role(name) or is_full_name(name) for name in likely)
        if (sure or len(likely) > 1) and 2 * sum(names[name] for name in likely) > len(places):
            for n in bare:
                name = headers[n].name
                if looks_like_name(name) or (names[name] > 1 and name[-1] not in ".?!,"):
                    headers[n] = padded[n] = headers[n]._replace(mark=Mark.TIME)
    return headers


def _skip(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0


def _loose_name(match: re.Match[str]) -> str:
    return _bare(match[match.lastindex or 0])


def _bare(name: str) -> str:
    """A name less the brackets round it, and the words that Zoom's chat puts round it."""
    name = name.strip()
    wrapped = name[:1] + name[-1:] in ("[]", "()", "{}", '""')
    if wrapped and name[0] not in _BRACKETED.sub("", name[1:-1]):
        name = name[1:-1].strip()
    if " to " in name and (message := _CHAT_MESSAGE.fullmatch(name)):
        return message[1]
    return name
