"""Decide which of the names that open lines are speakers. "Scale: no" has the same shape."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import isnan

from narratives.messages import option
from narratives.readers.formats.turns.headers import Header, Mark
from narratives.readers.formats.turns.margins import is_speech
from narratives.readers.formats.turns.stamps import closing_stamp
from narratives.readers.formats.turns.words import (
    ANSWER,
    DATE,
    is_full_name,
    is_heading,
    is_role,
    looks_like_name,
    may_be_name,
)
from narratives.tables.context import Context

_CODE = re.compile(r"[A-Z]{1,2}|[A-Z]{1,3}[ _-]?\d{1,3}")  # I, JS, P07
_SOAP = {"s", "o", "a", "p"}


def find_speakers(headers: Sequence[Header], context: Context, cues: int = 0) -> set[str]:
    """The speakers' names, case-folded. `cues` is their number, if the lines are captions."""
    asked = (context.options.only_speaker or "").strip().casefold()
    vouched = _vouched(headers, cues)
    places: dict[str, list[int]] = defaultdict(list)
    for place, header in enumerate(headers):
        if header.name and (
            may_be_name(header.name) or header.name.casefold() == asked or place in vouched
        ):
            places[header.name.casefold()].append(place)
    if places.keys() >= _SOAP:
        places = {name: found for name, found in places.items() if name not in _SOAP - {asked}}
    lines = {name: [headers[place] for place in found] for name, found in places.items()}
    labelled = {
        name: marked
        for name, found in lines.items()
        if (marked := [line for line in found if line.mark in (Mark.COLON, Mark.LOOSE)])
    }
    timed = _timed(lines)
    known = timed | _roles(lines, headers) | ({asked} & labelled.keys())
    # Names with a line to themselves and no time: one that is known vouches for those that recur.
    above = {name: [h for h in found if h.said == h.name] for name, found in lines.items()}
    above = {
        name: found for name, found in above.items() if found and looks_like_name(found[0].name)
    }
    if not timed and above.keys() & {*known, asked}:
        known |= {name for name, found in above.items() if len(found) > 1 or name == asked}
    if any(not line.text and line.mark is Mark.TIME for name in timed for line in lines[name]):
        # Where headers have lines to themselves, what opens a line of speech is speech.
        return known

    turns = cues or sum(h.time_first or bool(closing_stamp(h.said)) for h in headers)
    count = sum(map(len, labelled.values()))
    dense = 0 < turns < 2 * count and (bool(cues) or 2 * turns >= count)
    items = _checklist(places, headers, dense) - known
    if cues and count == len(headers) and labelled.keys() - items and not any(map(is_role, known)):
        items = set()  # a meeting's captions name the speaker of every line
    likely = {
        name
        for name, found in labelled.items()
        if name not in items and _may_speak(found, dense, len(headers))
    }
    uses = [line for name in likely for line in labelled[name]]
    first = min((places[name][0] for name in likely), default=0)
    opens = not any(is_speech(headers, place) for place in range(first))
    recurs = len(uses) > len(likely)
    laid_out = opens or 2 * len(uses) >= len(headers) or len(uses) >= 3 * max(len(likely), 2)
    is_form = 5 * sum(map(_is_value, uses)) >= 4 * len(uses) and not (cues and recurs)
    speakers = set()
    if known or (not is_form and (dense or (recurs and laid_out))):
        speakers = known | likely
        if dense:  # somebody who only answers is still on a turn of their own
            speakers |= {name for name in items if is_full_name(lines[name][0].name)}
    if speakers or (not is_form and len(likely) > 1 and 2 * len(uses) >= len(headers)):
        context.note(
            "Words that open a line as a name would were kept as speech: {some}. If one is a "
            f"speaker, give it to {option('only_speaker')}, or write it as a role, such as "
            "Speaker 2.",
            [
                f"'{found[0].name}'"
                for name, found in labelled.items()
                if name not in speakers and found[0].mark is Mark.COLON
                if looks_like_name(found[0].name)
            ],
        )
    return speakers


def _vouched(headers: Sequence[Header], cues: int) -> set[int]:
    """Odd names, such as "Kim at home", that stand where a meeting's other turns have a name."""
    if cues:
        slots = [n for n, header in enumerate(headers) if header.mark is Mark.COLON]
    else:
        slots = [
            n for n, header in enumerate(headers) if header.mark is Mark.TIME and not header.text
        ]
    odd = [n for n in slots if not may_be_name(headers[n].name)]
    if 3 * (len(slots) - len(odd)) < 2 * (cues or len(slots)):
        return set()
    return {n for n in odd if not is_heading(headers[n].name) and not DATE.search(headers[n].name)}


def _timed(lines: dict[str, list[Header]]) -> set[str]:
    """The names that stand beside a time as only a header's does."""
    timed = {name for name, found in lines.items() if any(h.mark is Mark.TIME for h in found)}
    # "Ann [0:04] text" is also how a time is put after the first word of a line.
    inline = {
        name: before
        for name, found in lines.items()
        if (before := [h for h in found if h.text and not (isnan(h.start) or h.time_first)])
        and looks_like_name(before[0].name)
    }
    if any(
        name in timed or len(found) > 1 or (is_full_name(found[0].name) and found[0].start < 60)
        for name, found in inline.items()
    ) or any(map(is_role, inline)):
        timed |= inline.keys()
    return timed


def _roles(lines: dict[str, list[Header]], headers: Sequence[Header]) -> set[str]:
    """The roles that take turns, rather than head a note as "Patient: Ann Lee" does."""
    roles = {name: found for name, found in lines.items() if is_role(found[0].name)}
    marks = Counter(line.mark for found in roles.values() for line in found)
    if not marks[Mark.COLON] and marks.total() < 2 and not any(map(_is_numbered, roles)):
        return set()
    if any(header.mark is Mark.COLON and is_heading(header.name) for header in headers):
        if marks.total() == 1 and "patient" in roles:
            return set()
        if all(len(found) == 1 and looks_like_name(found[0].text) for found in roles.values()):
            return set()
    return set(roles)


def _is_numbered(role: str) -> bool:
    return role.startswith("sp") and role[-1].isdigit()


def _checklist(places: dict[str, list[int]], headers: Sequence[Header], dense: bool) -> set[str]:
    """The labels that are only ever followed by an answer, and are not replies to a question."""
    terse = {
        name: found
        for name, found in places.items()
        if all(ANSWER.fullmatch(headers[place].text.rstrip(".,; ")) for place in found)
        and not _CODE.fullmatch(headers[found[0]].name)
    }
    listed = {place for found in terse.values() for place in found}
    listed |= {n for n, h in enumerate(headers) if h.mark is Mark.COLON and is_heading(h.name)}
    items = set()
    for name, found in terse.items():
        in_list = any(place + 1 in listed or place - 1 in listed for place in found)
        asked = any(place and headers[place - 1].said.endswith("?") for place in found)
        spoken = all(headers[place].text.endswith(".") for place in found)  # "No.", not "no"
        if (in_list and not (spoken and dense)) or not (asked or spoken):
            items.add(name)
    return items


def _may_speak(found: Sequence[Header], dense: bool, lines: int) -> bool:
    """Whether a label would be a speaker, were the text a dialogue."""
    name, recurs = found[0].name, len(found) > 1
    if any(line.mark is Mark.COLON for line in found):
        return recurs or dense or (looks_like_name(name) and any(map(str.isalpha, name)))
    return looks_like_name(name) and (dense or (recurs and 5 * len(found) >= lines))


def _is_value(line: Header) -> bool:
    """Whether what follows a label reads as the entry in a form: "Site: left elbow"."""
    words = line.text.split(maxsplit=3)
    brief = 0 < len(words) <= 3 and line.text[-1] not in ".?!" and not is_full_name(line.name)
    return (brief or bool(ANSWER.match(line.text))) and not _CODE.fullmatch(line.name)
