"""Checklists, in which the answer comes after the finding: "Scale: no", "Itching? No"."""

from narratives.tokens.negation.passage import Passage
from narratives.tokens.speech import CLAUSE, COMMA, SENTENCE, SPACE, TURN

_LONGEST_LABEL = 4
_ASSENT = frozenset({"ok", "okay", "good", "fine", "right", "no", "none", "never"})
# What may be added to an answer: "none known".
_ASIDES = frozenset(
    {"known", "noted", "reported", "seen", "today", "currently", "recently", "use", "any"}
)


def answers(passage: Passage, no: frozenset[str], yes: frozenset[str]) -> list[int]:
    """The places of the words of `no` that answer the label before them."""
    found, every = set[int](), yes | no
    # Backwards, since on a single line an answer is known by the one that follows it.
    for place in reversed(passage.places_of(no)):
        if place in passage.at or not _follows_label(passage, label_end(passage, place), every):
            continue
        end = place + 1 + (passage.forms[place + 1] in _ASIDES and passage.gaps[place + 1] <= SPACE)
        if _is_whole(passage, end) or _next_is_answered(passage, end, found, yes):
            found.add(place)
    return sorted(found)


def label_end(passage: Passage, place: int) -> int:
    """Where the label of an answer ends, also in "Tobacco: patient denies"."""
    has_subject = passage.forms[place - 1] in ("patient", "pt") and passage.gaps[place] == SPACE
    return place - (has_subject and passage.gaps[place - 1] == CLAUSE)


def _follows_label(passage: Passage, place: int, every: frozenset[str]) -> bool:
    gap, marks = passage.gaps[place], passage.marks(place)
    if gap == TURN or passage.forms[place - 1] in every:
        return False
    if gap == SENTENCE:
        # "Itching? No.", but not "The itch? No, it's on the arm."
        goes_on = passage.gaps[place + 1] == COMMA and passage.forms[place + 1] not in _ASSENT
        return "?" in marks and not goes_on
    if gap == CLAUSE:
        return not passage.has_mark(place, ";)")
    if gap == COMMA:
        # "Scale, no. Crust, yes." is a list read aloud; "a papule, no, a plaque" is not.
        return passage.gaps[place + 1] >= SENTENCE and _is_short_sentence(passage, place)
    if passage.has_mark(place, "=\t"):
        return True
    # With nothing between them, only a short line of its own shows a label and its answer.
    is_last = passage.gaps[place + 1] >= SENTENCE or "\n" in passage.marks(place + 1)
    is_parted = is_last or passage.gaps[place + 1] == COMMA
    return is_parted and place - 1 in passage.at and passage.ends_line(passage.at[place - 1].start)


def _is_short_sentence(passage: Passage, place: int) -> bool:
    match = passage.at.get(place - 1)
    return match is not None and passage.gaps[match.start] >= CLAUSE


def _is_whole(passage: Passage, end: int) -> bool:
    """Whether nothing more is said after the answer, in its phrase."""
    if passage.ends_line(end):
        return True
    # "itching: no" on one line and "scale: yes" on the next, but not a line that merely wraps.
    return "\n" in passage.marks(end) and any(
        passage.has_mark(other, ":=") for other in _label_ends(passage, end)
    )


def _next_is_answered(passage: Passage, start: int, found: set[int], yes: frozenset[str]) -> bool:
    """Whether a label and its answer follow on the same line: "Itching: no Scale: yes"."""
    return any(
        passage.has_mark(place, ":=") and (place in found or passage.forms[place] in yes)
        for place in _label_ends(passage, start)
    )


def _label_ends(passage: Passage, start: int) -> list[int]:
    """The places after a label of a few words that may begin at `start`."""
    ends = []
    for place in range(start + 1, start + _LONGEST_LABEL + 1):
        ends.append(place)
        if passage.gaps[place] > SPACE:
            break
    return ends
