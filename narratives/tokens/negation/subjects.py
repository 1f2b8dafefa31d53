"""How far a denial reaches to the left: over the subject of "is absent", or an answer's label."""

from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.grammar import is_adjective
from narratives.tokens.negation.passage import WINDOW, Passage
from narratives.tokens.speech import COMMA, HESITATION, HYPHEN, SLASH, SPACE

_LONGEST = 40
# The others also begin a clause: "as her pain has gone".
_PLACING = grammar.PREPOSITIONS - {"as", "since", "after", "before"}


def subject_before(passage: Passage, stop: int, is_plural: bool) -> list[Match]:
    """The matches in the subject that ends before `stop`, and in the list that it closes."""
    denied, start = _owner(passage, stop)
    if start == stop:
        return []
    unit = denied[-1].entry.unit if denied else ""
    others: list[Match] = []
    is_list = False
    while stop - start < _LONGEST:
        link = passage.forms[start - 1] if passage.gaps[start] <= HESITATION else ""
        if link in ("or", "nor") or (link == "and" and is_plural):
            end, is_list = start - 1, True
        elif passage.gaps[start] == SLASH or (
            passage.gaps[start] == COMMA and (is_list or is_plural)
        ):
            end = start
        else:
            break
        if passage.gaps[end] > COMMA:
            break
        more, start = _owner(passage, end)
        # In "he has fever and cultures were negative" the fever belongs to another verb.
        is_object = passage.gaps[start] <= HESITATION and (
            passage.forms[start - 1] in grammar.VERBS | grammar.PREPOSITIONS
        )
        if start == end or is_object or any(unit and m.entry.unit != unit for m in more[-1:]):
            break
        others += more
    return others + denied


def _owner(passage: Passage, stop: int) -> tuple[list[Match], int]:
    """The matches that head the phrase before `stop`, and where the phrase starts.

    "Scale on the plaque" is about the scale; "signs of infection" is about both.
    """
    start = _run_start(passage, stop)
    denied = passage.matches_in(start, stop)
    while start < stop < start + _LONGEST:
        while passage.gaps[start] <= SPACE and passage.forms[start - 1] in grammar.DETERMINERS:
            start -= 1
            if stop - start > _LONGEST:
                break
        link = passage.forms[start - 1] if passage.gaps[start] <= HESITATION else ""
        if link not in _PLACING:
            break
        end = start - 1
        earlier = _run_start(passage, end) if passage.gaps[end] <= HESITATION else end
        if earlier == end:
            return (denied if link == "of" else []), start
        is_site = passage.forms[start] in grammar.DETERMINERS and earlier in passage.at
        is_carried = link in ("of", "for") and passage.forms[end - 1] not in grammar.OPAQUE_HEADS
        denied = passage.matches_in(earlier, end) + (denied if is_carried and not is_site else [])
        start = earlier
    return denied, start


def _run_start(passage: Passage, stop: int) -> int:
    """Where the nouns and adjectives that end before `stop` begin."""
    start = stop
    while start > stop - WINDOW:
        match = passage.at.get(start - 1)
        if start < stop and not _are_tied(passage, start):
            break
        if match and match.entry.unit in ("CONF", "DIF"):
            break
        if not match and passage.forms[start - 1] in grammar.NOT_NOUNS:
            break
        start = match.start if match else start - 1
    return start


def _are_tied(passage: Passage, place: int) -> bool:
    gap, unit = passage.gaps[place], passage.unit(place - 1)
    if gap > SPACE or passage.ends_line(place):
        return False
    if gap <= HYPHEN or unit == "LOC" or is_adjective(passage.forms[place - 1]):
        return True
    return not (unit and passage.unit(place)) and not passage.runs_on(place)
