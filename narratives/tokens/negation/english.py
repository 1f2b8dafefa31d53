"""What each English cue denies: the phrase after it, or the subject before it."""

import re

from narratives.tokens.english import word_set
from narratives.tokens.inflection import uninflect
from narratives.tokens.matching import Match
from narratives.tokens.negation import cues, grammar
from narratives.tokens.negation.lists import ALWAYS, USUALLY, denied_from, denied_with
from narratives.tokens.negation.passage import Passage
from narratives.tokens.negation.phrases import Phrase, noun_phrase, phrase_of
from narratives.tokens.negation.subjects import subject_before
from narratives.tokens.negation.verbs import denied_by_verb
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, HYPHEN, SPACE

_AFTER_FREE = grammar.ADVERBS | word_set("for since at and today on after with x")
_NOT_OBJECTS = grammar.NOT_NOUNS | _AFTER_FREE
_OUTCOMES = cues.RULING | cues.ENDED | {"went"}
_BETWEEN = grammar.AUXILIARIES | word_set("did does do could came back returned tested remained")
_ELSEWHERE = word_set("to down up on for from by into red")  # "The rash has gone up the arm"
_ASIDES = word_set("however though also specifically")  # "She denies, however, any fever"
_CAN = re.compile(r"\b(?:can|able to) (?:\w+ly |now |also )?$")
_NOW_GONE = re.compile(r"\b(?:which|that) (?:has|have|had|is|are) (?:\w+ ){0,2}$")
_HOW_IT_ENDED = re.compile(r"(?:\S+ ){1,2}(?:with|after|in|within|by|on|over|when) ")


def denied_by(passage: Passage, place: int) -> list[Match]:
    """The matches negated by the cue that may begin at `place`."""
    form, term = passage.forms[place], passage.at.get(place)
    before = passage.text_before(place)
    if before and cues.CANCELS_CUE.search(f"{before[-60:]}|{passage.text_from(place)[:30]}"):
        return []
    if form == "non":
        after = passage.at.get(place + 1)
        return [after] if after and not term and passage.gaps[place + 1] <= HESITATION else []
    if form in _OUTCOMES and not _is_settled(passage, place, before):
        return []
    if term and term.entry.unit not in ("CONF", "DIF"):
        # The term holds the cue, as "no hair loss" might: it stands as it is, but opens a list.
        opens_list = term.start == place and form in ("no", "without", "denies", "denied")
        first = phrase_of(passage, place, term.stop, [term])
        return denied_with(passage, first, _trust(form))[1:] if opens_list else []
    # Some cues face either way: "biopsy ruled out melanoma", "melanoma was ruled out".
    if form == "not":
        return _backward(passage, place) or _forward(passage, place)
    last = before.split()[-2:]
    is_passive = "there" not in last and not grammar.COPULAS.isdisjoint(last)
    cue = cues.NOUN_CUE.match(passage.text_from(place))
    takes_object = cue is not None and cue[0].endswith(" for ")
    if is_passive and not takes_object and form in ("absent", "ruled", "excluded", "resolved"):
        return _backward(passage, place)
    ahead = _forward(passage, place)
    return ahead if takes_object else ahead or _backward(passage, place)


def _trust(cue: str) -> int:
    return ALWAYS if cue in cues.LIST_CUES else USUALLY


def _is_settled(passage: Passage, place: int, before: str) -> bool:
    """Whether "ruled out" or "resolved" reports a fact, and not a wish, a rule or a doubt."""
    form = passage.forms[place]
    clause = re.split(r"\b(?:but|and|because|so|which) ", before)[-1]
    if cues.UNSETTLED.search(clause):
        return False
    if form in ("rule", "exclude"):
        return _CAN.search(before) is not None
    return form in cues.RULING or not cues.PARTLY.search(clause)


def _forward(passage: Passage, place: int) -> list[Match]:
    text, term = passage.text_from(place), passage.at.get(place)
    if verb_cue := cues.VERB_CUE.match(text):
        if term and term.stop > place + 1 and term.entry.unit in ("CONF", "DIF"):
            return []  # "not sure", "not ruled out"
        found = denied_by_verb(passage, place, place + verb_cue[0].count(" "))
        if found or text.split()[0] not in ("nor", "neither"):
            return found
    cue = cues.NOUN_CUE.match(text)
    if not cue or (term and term.entry.unit == "CONF"):
        return []
    form, start = passage.forms[place], place + cue[0].count(" ")
    if form == "negative" and passage.forms[start] == "including" and passage.gaps[start] <= COMMA:
        return denied_from(passage, start + 1 + (passage.forms[start + 1] == "for"))
    if _is_no_cue(passage, place, cue[0], start):
        return []
    if form in cues.LIST_CUES and passage.forms[start] in _ASIDES:
        return denied_with(passage, noun_phrase(passage, start + 1), ALWAYS)
    if form in cues.LIST_CUES or form in ("without", "nor"):
        bridge = cues.NOUN_BRIDGE.match(text, cue.end())
        assert bridge is not None  # Every part of a bridge is optional.
        start = _first_of_term(passage, start, place + text.count(" ", 0, bridge.end()))
    if passage.gaps[start] > HESITATION and (form == "no" or not passage.has_mark(start, ":")):
        return []
    first = noun_phrase(passage, start)
    if first.matches and first.matches[0].entry.unit == "CONF" and form == "no":
        if first.matches[0].start == start and not passage.forms[start].startswith("suspic"):
            return []  # "no I think so"
        return first.matches + denied_from(passage, first.stop + 1)
    if cue[0] in ("negative ", "neg ", "resolved ", "zero "):
        return first.matches  # An adjective describes its own noun alone.
    return _repeated_label(passage, place, first) + denied_with(passage, first, _trust(form))


def _repeated_label(passage: Passage, place: int, first: Phrase) -> list[Match]:
    """The label in "Allergies: no known drug allergies"."""
    label = passage.at.get(place - 1)
    is_same = uninflect(passage.forms[place - 1])[0] == uninflect(first.head)[0]
    return [label] if label and is_same and passage.has_mark(place, ":-") else []


def _is_no_cue(passage: Passage, place: int, cue: str, start: int) -> bool:
    """Whether a word that can deny what follows has another sense here."""
    gaps, follows = passage.gaps, passage.forms[start]
    if cue == "no ":
        # "No, um, scale is present" answers a question; "a papule, no a plaque" corrects itself.
        is_answer = gaps[place] >= COMMA and gaps[start] == HESITATION
        return is_answer or follows in ("a", "an", "the", "one", "this", "that", "my", "his", "her")
    if cue in ("negative ", "neg ", "resolved "):
        # "Culture-negative endocarditis" is there, and so is the fever in "HIV negative fever".
        is_predicate = gaps[place] <= SPACE and passage.forms[place - 1] not in grammar.NOT_NOUNS
        return is_predicate or gaps[start] > SPACE or follows in ("pressure", "predictive")
    if cue == "clear of ":
        return passage.forms[place - 1] in ("steer", "stay", "keep")
    return False


def _first_of_term(passage: Passage, earliest: int, start: int) -> int:
    """Back to the first term that a bridge ran into: "denies feeling dizzy" may hold one."""
    return next((p for p in range(earliest, start) if p in passage.at), start)


def _backward(passage: Passage, place: int) -> list[Match]:
    """The subject of "is absent", "was ruled out" or "-free"."""
    forms, gaps, form = passage.forms, passage.gaps, passage.forms[place]
    text = passage.text_from(place)
    if form == "free":
        ends = gaps[place] == HYPHEN or gaps[place + 1] > SPACE or forms[place + 1] in _AFTER_FREE
        before = passage.at.get(place - 1)
        return [before] if before and ends and gaps[place] <= SPACE else []
    cue = cues.TRAILING_CUE.match(text)
    if not cue or (form not in cues.ENDED and cues.EARLIER.search(text)):
        return []
    end = place + cue[0].count(" ")
    stop = place
    while stop > place - 6 and forms[stop - 1] in _BETWEEN and gaps[stop] <= HESITATION:
        stop -= 1
    has_object = gaps[end] <= SPACE and (
        forms[end] in grammar.DETERMINERS or forms[end] not in _NOT_OBJECTS
    )
    if form in cues.ENDED:  # "resolved 3 days later"
        has_object = has_object and (forms[end] in grammar.DETERMINERS or end in passage.at)
    is_active = grammar.COPULAS.isdisjoint(forms[stop:place])
    if has_object and is_active and form not in ("negative", "neg", "absent"):
        return []  # "The rash has not involved the face", "steroids cleared the rash"
    if form in ("gone", "cleared") and forms[end] in _ELSEWHERE:
        return []
    if forms[stop - 1] in ("which", "that"):
        if not _NOW_GONE.search(passage.text_before(place)) or _HOW_IT_ENDED.match(text):
            return []  # "Pain that resolved with rest" tells of an episode.
        stop -= 1
    elif gaps[stop] > HESITATION:
        # "Scale: not seen", "hyponatremia, now resolved"
        is_label = gaps[stop] == CLAUSE and not passage.has_mark(stop, ";)")
        is_aside = gaps[stop] == COMMA and form == "resolved" and gaps[end] >= COMMA
        if has_object or not (is_label or is_aside):
            return []
    is_plural = not grammar.PLURAL_VERBS.isdisjoint(forms[stop:place]) or stop == place
    denied = subject_before(passage, stop, is_plural and gaps[stop] != COMMA)
    if form in ("negative", "neg") or form in cues.ENDED:
        return [match for match in denied if match.entry.unit != "LOC"]  # "The chest is negative"
    return denied
