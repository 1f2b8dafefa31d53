"""Times as transcripts write them: [00:01:02], #00:01:02-5#, 0:01 --> 0:04 and the like."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from math import isnan, nan

from narratives.data.segments import Speech
from narratives.readers.formats.turns.words import looks_like_name

# Every repeat here and in the patterns built on these is bounded, so a search is linear.
_CLOCK = (
    r"\d{1,4}:(?:[0-5]?\d:[0-5]?\d(?:[:;]\d{2,3})?|[0-5]\d)(?:[.,]\d{1,9}(?!:)|-\d(?![\d:]))?"
    r"(?![:.]?\d|,\d{1,9}+(?!:))(?:\ ?[AP]M\b)?"
)
_SECONDS = r"\d{1,6}\.\d{1,9}"
_ARROW = r"[ \t]{0,3}(?:[-\u2013\u2014]{1,2}>|\u2192)[ \t]{0,3}"
_TO = rf"(?:{_ARROW}|[ \t]{{0,3}}[-\u2013\u2014,][ \t]{{0,3}}|\t)"
STAMP = re.compile(
    rf"""(?P<open>[\[({{<\#]\ ?)?(?<![\w:.])(?:
        (?:\d{{4}}-\d\d-\d\d[ T])?(?P<start>{_CLOCK})(?:{_TO}(?P<end>{_CLOCK}))?
      | (?P<first>{_SECONDS})s?(?:{_ARROW}|\t|(?<=s)\ ?-\ ?)(?P<last>{_SECONDS})s?
      | (?<=\[)(?P<dotted>\d\d\.[0-5]\d\.[0-5]\d)
    )(?(open)\ ?[\])}}>\#])""",
    re.VERBOSE,
)
_CUE_STAMP = re.compile(rf"<(?P<start>{_CLOCK})(?:-->(?P<end>{_CLOCK}))?>")
_BEFORE_HOUR = re.compile(
    r"\b(?:at|by|to|till?|until|from|since|about|around|before|after|and|or|of|is|was|it's|the"
    r"|um|gegen|bis|om|\u00e0|las?) $",
    re.IGNORECASE,
)
_AFTER_HOUR = re.compile(r" ?(?:[ap]\.?m\b|o'clock|position|dilution|uhr|uur)", re.IGNORECASE)

# Teams spells a time out for screen readers, in the user's language, and a copy keeps that.
_SPELT = re.compile(
    r"(?<!\S)(?=\d)(?:(\d{1,2}) (?:h|stun|uur)[a-z]{0,6} ?)?(?:(\d{1,2}) minut[a-z]{1,2} ?)?"
    r"(?:(\d{1,2}) se[ckg][a-z]{3,6})?(\d{1,2}(?::\d\d){1,2})?$",
    re.IGNORECASE,
)
_FIGURES_ALONE = re.compile(r"\d{1,2}(?: \d{1,4}){1,2}(?::\d\d){1,2}")


def times(stamp: re.Match[str]) -> tuple[float, float]:
    """The start and the end in seconds; the end is NaN unless the stamp is a range."""
    found = stamp.groupdict()
    if found.get("first"):
        return float(found["first"]), float(found["last"])
    start = seconds(found["start"] or found["dotted"].replace(".", ":"))
    return start, max(seconds(found["end"]), start) if found["end"] else nan


def seconds(clock: str) -> float:
    """A clock time in seconds. Frames, a fourth field whose rate is unknown, are dropped."""
    figures = clock.rstrip("APM ").replace(",", ".").replace("-", ".").replace(";", ":")
    fields = [float(field) for field in figures.split(":")[:3]]
    if clock.endswith("M"):
        fields = [fields[0] % 12 + 12 * clock.endswith("PM"), *fields[1:], 0][:3]
    return round(sum(field * 60**power for power, field in enumerate(reversed(fields))), 6)


def is_plain(stamp: re.Match[str]) -> bool:
    """Whether somebody could have said it, as they can 10:30 but not [10:30] or 00:10:30."""
    start = stamp["start"]
    if not start or _is_early(stamp) or start.count(":") > 1 or ">" in stamp[0]:
        return False
    return (stamp["open"] or "(").startswith("(")


def stray_stamps(text: str) -> Iterator[re.Match[str]]:
    """The times in a text, less those that its words show to be spoken."""
    for stamp in STAMP.finditer(text):
        if not stamp["open"] and text.startswith(("]", ")"), stamp.end()):
            continue  # part of a tag, as in [inaudible 00:01:02]
        before = text[max(stamp.start() - 8, 0) : stamp.start()]
        spoken = _BEFORE_HOUR.search(before) or _AFTER_HOUR.match(text, stamp.end())
        if not (is_plain(stamp) and (spoken or stamp[0].endswith("M"))):
            yield stamp


def closing_stamp(line: str) -> re.Match[str] | None:
    """The stamp that ends a line, if there is one."""
    stamps = list(STAMP.finditer(line, max(len(line) - 80, 0)))
    return stamps[-1] if stamps and stamps[-1].end() == len(line) else None


def split_at_stamps(lines: Sequence[Speech]) -> list[Speech]:
    """Cut lines at the stamps inside them. One that ends a line also starts the next."""
    found = [list(stray_stamps(line.text)) for line in lines]
    # Only a recording has times in its first minute, so these show that bare times are stamps.
    early = sum(_is_early(s) for stamps in found for s in stamps if s["open"] in (None, "("))
    bare = early + any(line.start < 60 for line in lines) > 1
    parts: list[Speech] = []
    reached = nan
    for line, stamps in zip(lines, found, strict=True):
        stamps = [stamp for stamp in stamps if bare or not _is_bare(stamp)]
        if not isnan(reached) and not line.start >= reached:
            line = line._replace(start=reached)
        parts += _cut(line, stamps)
        closes = stamps and stamps[-1].end() == len(line.text)
        reached = times(stamps[-1])[0] if closes else nan
    return parts


def split_cue(line: Speech) -> list[Speech]:
    """Cut a caption at the times of its words, which WebVTT writes as <00:01.200>."""
    return _cut(line, list(_CUE_STAMP.finditer(line.text))) if "<" in line.text else [line]


def _is_bare(stamp: re.Match[str]) -> bool:
    """Whether nothing but its figures marks it as a stamp."""
    return is_plain(stamp) or not (stamp["open"] or re.search(r"-\d$", stamp[0]))


def in_figures(lines: Sequence[str]) -> list[str]:
    """The lines, with Teams's "Ann Lee 0 minutes 3 seconds" put as "Ann Lee  [0:00:03]"."""
    found = [_SPELT.search(line) if len(line) < 150 else None for line in lines]
    found = [match if match and any(match.groups()[:3]) else None for match in found]
    names = [
        line[: match.start()].strip() if match else ""
        for line, match in zip(lines, found, strict=True)
    ]
    sure = [
        bool(match and (match[4] or (match[2] and match[3] and looks_like_name(name))))
        for match, name in zip(found, names, strict=True)
    ]
    if not any(sure):
        return list(lines)
    alone = {*lines, *compress(names, sure)} - {""}
    result = []
    for line, match, name, is_sure in zip(lines, found, names, sure, strict=True):
        if match and (is_sure or name in alone):
            hours, minutes, rest = (int(field or 0) for field in match.groups()[:3])
            line = f"{name}  [{hours}:{minutes:02}:{rest:02}]".strip()
        result.append("" if _FIGURES_ALONE.fullmatch(line) else line)
    return result


def _is_early(stamp: re.Match[str]) -> bool:
    return (stamp["start"] or "").startswith(("0:", "00:"))


def _cut(line: Speech, stamps: Sequence[re.Match[str]]) -> list[Speech]:
    parts = []
    said, place, start, end = "", 0, line.start, nan
    for stamp in stamps:
        said += line.text[place : stamp.start()]
        place = stamp.end()
        if said[-1:].isalpha() and line.text[place : place + 1].isalpha():
            continue  # karaoke times the syllables of a word
        following, until = times(stamp)
        if said.strip():
            end = following if isnan(end) and not following < start else end
            parts.append(
                line._replace(text=said.strip(), start=start, end=end, ends_sentence=False)
            )
        said, start, end = "", following, until
    if said := (said + line.text[place:]).strip():
        parts.append(line._replace(text=said, start=start, end=line.end if isnan(end) else end))
    elif parts:
        parts[-1] = parts[-1]._replace(ends_sentence=line.ends_sentence)
    return parts
