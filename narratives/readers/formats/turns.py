"""Find who speaks, and when, in lines that begin like "[00:01:02] Doctor: ..."."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from narratives.data.segments import Speech
from narratives.tables.context import Context

_TIME = r"[\[(]?(?P<time>(?:\d+:)?\d+:[0-5]\d(?:[.,]\d+)?)[\])]?"
_NAME = r"(?P<name>[^\W\d_][\w.'\u2019-]{0,30}(?:,? [\w.'\u2019()#-]{1,30}){0,3})"
_OPENINGS = [
    re.compile(pattern)
    for pattern in (
        rf"{_NAME}\s+{_TIME}\s*:\s*",
        rf"{_NAME}(?:\s{{2,}}|\t){_TIME}$",  # as Otter and Teams write a change of speaker
        rf"(?:{_TIME}\s+)?(?:>>\s*|-\s*)?\[?{_NAME}\]?\s?:(?!\d|//)\s*",
    )
]
_ROLE = re.compile(
    r"(doctor|physician|clinician|patient|interviewer|interviewee|participant|researcher"
    r"|experimenter|moderator|nurse|speaker)[ _]?(\d*|[a-z])|dr\.?( .+|\d*)",
    re.IGNORECASE,
)


def with_speakers(lines: Sequence[Speech], context: Context) -> list[Speech]:
    """Move speakers' names out of the text, if the lines are a dialogue.

    "Diagnosis: psoriasis" looks like a turn too. So it takes a name that is a role, or is the one
    asked for, or recurs in a text that is laid out in turns. A name holds until the next one.
    """
    openings = [_opening(line.text) for line in lines]
    names = Counter(match["name"].casefold() for match in openings if match)
    if not names:
        return list(lines)
    asked = (context.options.only_speaker or "").strip().casefold()
    laid_out = openings[0] is not None or 2 * names.total() >= len(lines)
    if not (asked in names or any(map(_ROLE.fullmatch, names))) and not (
        laid_out and max(names.values()) > 1
    ):
        return list(lines)
    context.note(
        "Names that open a line were read as speakers, not as speech: {some}.",
        [match["name"] for match in openings if match],
    )
    turns: list[Speech] = []
    speaker, start = "", np.nan
    for line, match in zip(lines, openings, strict=True):
        text = line.text
        if match:
            speaker, text = match["name"], text[match.end() :]
            start = _seconds(match["time"]) if match["time"] else np.nan
        if text:
            start = start if np.isnan(line.start) else line.start
            turns.append(line._replace(text=text, speaker=speaker, start=start))
            start = np.nan
    return turns


def _opening(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.match(text) for pattern in _OPENINGS)), None)


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60**power for power, part in enumerate(parts))
