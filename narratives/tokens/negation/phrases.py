"""Noun phrases, whose words need not be in the lexicon."""

from typing import NamedTuple

from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.grammar import is_adjective
from narratives.tokens.negation.passage import Passage
from narratives.tokens.speech import COMMA, HESITATION, HYPHEN, SLASH, SPACE

_LONGEST = 20
# The items of a list are of one kind; any other unit is a finding.
_KINDS = {"DX": "DX", "DIF": "DX", "REC": "REC", "LOC": "LOC", "CONF": "CONF"}
_OPENERS = grammar.DETERMINERS | grammar.MODIFIERS | {"either", "having", "being"}
_ONWARD_WORDS = frozenset(
    {"suggesting", "indicating", "including", "suggestive", "indicative", "namely", "specifically"}
)


class Phrase(NamedTuple):
    """Some modifiers and their head, at `words[start:stop]`. `unit` is that of the last match."""

    start: int
    stop: int
    matches: list[Match]
    head: str
    unit: str

    @property
    def kind(self) -> str:
        return _KINDS.get(self.unit, "finding")


def phrase_of(passage: Passage, start: int, stop: int, matches: list[Match]) -> Phrase:
    """The phrase over a span."""
    unit = matches[-1].entry.unit if matches else ""
    return Phrase(start, stop, matches, passage.forms[stop - 1], unit)


def noun_phrase(passage: Passage, start: int, is_noun: bool = True) -> Phrase:
    """The phrase at `start`, which is empty if none begins there.

    It takes in what its head carries: "episodes of bleeding". Unless it is a noun's, as after "is
    not", an adjective completes it.
    """
    forms, matches = passage.forms, list[Match]()
    place = stop = start
    while place < start + _LONGEST:
        place = _after_openers(passage, place, place == start or forms[place - 1] in ("of", "for"))
        match = passage.at.get(place)
        if not match and not _is_noun_word(passage, place, place == stop > start):
            break
        matches += [match] if match else []
        place = stop = match.stop if match else place + 1
        if carries := _carries(passage, stop):
            place += carries
            is_noun = True
        elif is_adjective(forms[stop - 1]) and (closed := _after_bracket(passage, stop)):
            place = closed  # "no significant (>50%) stenosis"
        elif not _goes_on(passage, stop, is_noun):
            break
    return phrase_of(passage, start, stop, matches)


def _after_openers(passage: Passage, place: int, at_start: bool) -> int:
    openers = _OPENERS if at_start else grammar.MODIFIERS
    for _ in range(4):
        is_perfect = passage.forms[place - 1 : place + 1] == ["having", "had"]
        if not (passage.forms[place] in openers or is_perfect) or place in passage.at:
            break
        if passage.gaps[place + 1] > HESITATION:
            break
        place += 1
    return place


def _after_bracket(passage: Passage, place: int) -> int:
    """The place after a short remark in brackets that opens at `place`, or 0."""
    if passage.has_mark(place, "(") and place - 1 not in passage.at:
        for stop in range(place + 1, place + 4):
            if passage.marks(stop).strip() == ")":
                return stop
    return 0


def _is_noun_word(passage: Passage, place: int, is_inside: bool) -> bool:
    form, gaps = passage.forms[place], passage.gaps
    if gaps[place + 1] == HYPHEN or (is_inside and gaps[place] == HYPHEN):
        return form != "no"  # "follow-up", "in-stent stenosis"
    if form in grammar.NOT_NOUNS or form in _ONWARD_WORDS:
        return False
    follows = passage.forms[place + 1] if gaps[place + 1] <= SPACE else ""
    if form in grammar.SEEN or grammar.is_participle(form):
        # "No enlarged nodes", but "no nodes enlarged" and "and noticed a rash".
        is_verb = follows in grammar.NOT_NOUNS and follows not in ("or", "and")
        if is_inside:
            return not is_verb and (
                form not in grammar.SEEN or is_adjective(passage.forms[place - 1])
            )
        return not (is_verb and follows)
    if form in ("consistent", "compatible", "concerning", "suspicious", "worrisome", "due"):
        return follows not in ("with", "for", "to")
    return not (form.endswith("ing") and is_inside and follows in grammar.DETERMINERS)


def _carries(passage: Passage, place: int) -> int:
    """How many words tie the head before `place` to a phrase that is denied with it."""
    head, form = passage.forms[place - 1], passage.forms[place]
    if passage.gaps[place] > HESITATION or place in passage.at:
        return 0
    if form not in grammar.CARRIERS.get(head, ("of",)) or head in grammar.OPAQUE_HEADS:
        return 0
    # "No swelling of the legs" denies the swelling alone.
    is_site = passage.forms[place + 1] in ("the", "his", "her", "your", "their", "both")
    if is_site and head not in grammar.CARRIERS and head not in ("recurrence", "any", "none"):
        return 0
    return int(passage.gaps[place + 1] <= HESITATION or passage.has_mark(place + 1, ":"))


def _goes_on(passage: Passage, place: int, is_noun: bool) -> bool:
    """Whether the word at `place` belongs to the same phrase as the one before it."""
    gap, before = passage.gaps[place], passage.forms[place - 1]
    unit, next_unit = passage.unit(place - 1), passage.unit(place)
    if gap <= HYPHEN or (gap == SLASH and before[0].isdigit()):
        return True
    if unit == "CONF" or next_unit in ("CONF", "DIF") or gap > COMMA:
        return False
    if "\n" in passage.marks(place) and passage.ends_line(place):
        return False
    if unit == "REC":
        return gap == SPACE and next_unit in ("REC", "")
    if is_adjective(before):
        # In "no red, scaly plaques" the comma only parts two adjectives.
        are_two = is_noun and is_adjective(passage.forms[place]) and bool(unit and next_unit)
        tied = gap == SPACE or (gap == HESITATION and not unit) or are_two
        return tied and (is_noun or next_unit == "DX" or not unit)
    if gap > SPACE:
        return False
    if unit == "LOC":
        return True
    if unit and (next_unit or is_adjective(passage.forms[place])):
        return False  # "no scale erythematous plaque"
    # Nouns pile up in writing ("no bowel wall thickening"); without punctuation, one ends a phrase.
    return passage.forms[place] in grammar.CARRIERS or not passage.runs_on(place)
