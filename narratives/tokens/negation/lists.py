"""How far a denial reaches to the right: over a phrase, and the list that the phrase opens.

It never simply runs to the end of the sentence, since transcripts often have no punctuation. The
items need not be in the lexicon. Where the lexicon has units, they tell a list of findings from
the diagnosis that follows it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.grammar import is_adjective
from narratives.tokens.negation.passage import REACH, Passage, any_of
from narratives.tokens.negation.phrases import Phrase, noun_phrase
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, SLASH, SPACE

# After these the denial goes on: "no opacity to suggest pneumonia", "no red flags such as fever".
_ONWARD = re.compile(
    any_of(
        """(?:to|that would|which would|that might|that could|that|which)
        (?:suggests?|indicates?|supports?|confirms?), suggesting, indicating,
        (?:suggestive|indicative|characteristic|typical|diagnostic) (?:of|for),
        (?:consistent|compatible|in keeping) with, (?:concerning|suspicious|worrisome) for,
        such as, including, to include, like, namely, specifically, in particular, particularly,
        especially, eg, ie, for example, as well as"""
    )
)
_LONGEST_TAIL = 14
_ONLY_REPORTING = grammar.COPULAS | grammar.SEEN | {"has", "have"}
OR, AND, PAUSE, LISTED = "or", "and", "pause", ","
# How far a cue is trusted to go on past a bare comma: "is not", "no" and "denies".
NEVER, USUALLY, ALWAYS = range(3)


class Item(NamedTuple):
    """A phrase of a list, with what ties it to the one before and what follows it."""

    link: str
    phrase: Phrase
    tail: list[Match]  # in the phrases that only place or time it: "in the chest", "after meals"
    verb: str  # the first word of its own predicate, or ""
    end: int


def denied_from(passage: Passage, start: int) -> list[Match]:
    """The matches in the noun phrase at `start`, and in the rest of its list."""
    return denied_with(passage, noun_phrase(passage, start), USUALLY)


def denied_with(passage: Passage, first: Phrase, trust: int) -> list[Match]:
    """The same, for a first phrase that is known."""
    denied: list[Match] = []
    limit = first.start + REACH
    while first.stop > first.start:
        if first.kind == "CONF" or first.head in grammar.CLOSED_HEADS:
            return denied + first.matches
        items = list(_items(passage, first, limit))
        kept, is_whole = _listed(passage, items, trust)
        denied += items[0].phrase.matches + kept
        end = items[-1].end
        onward = is_whole and end < limit and _onward(passage, end)
        if not onward:
            break
        denied += passage.matches_in(end, onward)
        first, trust = noun_phrase(passage, onward), ALWAYS
    return denied


def _onward(passage: Passage, place: int) -> int:
    """Where the denial goes on after words such as "to suggest", or 0."""
    found = passage.gaps[place] <= CLAUSE and _ONWARD.match(passage.text_from(place))
    if not found or passage.has_mark(place, ";"):
        return 0
    # "No flow, consistent with thrombosis" draws a conclusion from the absence.
    if passage.gaps[place] > HESITATION and re.search("sugg|indic|with |for $|of ", found[0]):
        return 0
    start = place + found[0].count(" ")
    start = passage.at[start].start if start in passage.at else start
    return start if passage.gaps[start] <= CLAUSE else 0


def _listed(passage: Passage, items: list[Item], trust: int) -> tuple[list[Match], bool]:
    """What is denied after the first item, and whether the list ran to its last item.

    A doubtful item counts only once a later "or" shows that it was part of the list.
    """
    first, is_list_cue = items[0].phrase, trust == ALWAYS
    denied: list[Match] = []
    pending: list[Match] = []
    doubted = closed = False
    for place, item in enumerate(items[1:], start=1):
        phrase, before = item.phrase, items[place - 1]
        if _goes_with_tail(phrase, before, first):
            items[place] = item._replace(tail=before.tail)
            continue
        is_like = not (phrase.unit and first.unit) or phrase.kind == first.kind
        if item.link == OR:
            if pending and not is_like:
                return denied, False
            denied += pending + phrase.matches
            pending, doubted, closed = [], False, True
        elif not is_like and not (is_list_cue and item.link != PAUSE and phrase.kind != "CONF"):
            return denied, False
        elif len(phrase.matches) > 1 and _units_differ(phrase, first) and not is_list_cue:
            return denied, False  # "no scale, erythematous plaque or patch"
        elif doubted or trust == NEVER or _is_doubtful(passage, items, place, is_list_cue, closed):
            pending += phrase.matches
            doubted = True
        else:
            denied += phrase.matches
            closed = closed or item.link == AND
    return denied, not doubted


def _goes_with_tail(phrase: Phrase, before: Item, first: Phrase) -> bool:
    """Whether an item is one more place or occasion: "no rash on the arms or legs"."""
    if not (before.tail and phrase.unit):
        return False
    unit = before.tail[-1].entry.unit
    is_other = unit != first.unit and (unit in ("LOC", "REC") or bool(first.unit))
    return unit == phrase.unit and is_other


def _units_differ(phrase: Phrase, first: Phrase) -> bool:
    return bool(phrase.unit and first.unit) and phrase.unit != first.unit


def _is_doubtful(
    passage: Passage, items: list[Item], place: int, is_list_cue: bool, closed: bool
) -> bool:
    """Whether an item after a comma or "and" may as well be a statement of its own."""
    item, before, first = items[place], items[place - 1], items[0].phrase
    phrase = item.phrase
    forms = passage.forms[phrase.start : phrase.stop]
    if item.link == PAUSE or forms[0] in grammar.DETERMINERS - {"any"}:
        return True
    if forms[0] == "any":
        return bool(item.verb) and not is_list_cue
    if not grammar.AFFIRMING.isdisjoint((forms[0], forms[-1])) or forms[-1][0].isdigit():
        return True
    if item.verb:
        # "No itching, pain and bleeding were found", but "no murmur, pulses are strong".
        said = passage.text_from(phrase.stop).split()[:3]
        is_seen = not grammar.SEEN.isdisjoint(said) and item.verb not in ("is", "was")
        is_last = place > 1 or (item.link == AND and passage.gaps[before.end] < COMMA)
        return not (is_seen and is_last and not closed)
    if is_list_cue:
        return False
    if _units_differ(phrase, first) or first.head in grammar.MANNER_HEADS:
        return True
    if item.link == AND and (before.tail or passage.runs_on(phrase.start)):
        return True
    if closed and place == len(items) - 1 and before.link != LISTED:
        return item.link == LISTED  # "no scale or crust, erythema"
    # "No distress, awake and talking" describes the patient.
    return is_adjective(forms[-1]) and not is_adjective(first.head) and not phrase.matches


def _items(passage: Passage, phrase: Phrase, limit: int) -> Iterator[Item]:
    link = ""
    while True:
        phrase, stop = _with_brackets(passage, phrase)
        tail, verb, end = _tail(passage, stop, stop > phrase.stop)
        if carried := _carried(passage, phrase, stop, end):
            phrase = phrase._replace(matches=phrase.matches + carried)
        yield Item(link, phrase, tail, verb, end)
        link, start = _link(passage, end, end > phrase.stop and end == stop)
        if not link or end >= limit or (verb and link != OR):
            return
        phrase = noun_phrase(passage, start)
        if phrase.stop == start or passage.forms[start] in ("non", "negative", "absent"):
            return


def _carried(passage: Passage, phrase: Phrase, start: int, end: int) -> list[Match]:
    """The finding in "no evidence on this study of pneumonia"."""
    if phrase.head not in ("evidence", "history", "signs", "sign", "indication", "suggestion"):
        return []
    for place in range(start + 1, end):
        if passage.forms[place] in ("of", "for") and passage.forms[place + 1] != "the":
            return noun_phrase(passage, place + 1).matches
    return []


def _with_brackets(passage: Passage, phrase: Phrase) -> tuple[Phrase, int]:
    """The phrase with the examples or other name that brackets give, and where those end."""
    start = phrase.stop
    if not passage.has_mark(start, "("):
        return phrase, start
    for stop in range(start + 1, start + _LONGEST_TAIL):
        if ")" in passage.marks(stop) or passage.gaps[stop] > CLAUSE:
            inside = set(passage.forms[start:stop]) - {"or", "and", "eg", "ie", "such", "as", "of"}
            if inside.isdisjoint(grammar.NOT_NOUNS) and inside.isdisjoint(grammar.AFFIRMING):
                like = [m for m in passage.matches_in(start, stop) if m.entry.unit == phrase.unit]
                phrase = phrase._replace(matches=phrase.matches + like)
            return phrase, stop
    return phrase, start


def _gap(passage: Passage, place: int, after_bracket: bool) -> int:
    """The gap before a word, less a bracket that the list itself opened."""
    rest = passage.marks(place).replace(")", "").strip()
    if after_bracket and passage.gaps[place] == CLAUSE and rest in ("", ","):
        return COMMA if rest else SPACE
    return passage.gaps[place]


def _tail(passage: Passage, start: int, after_bracket: bool) -> tuple[list[Match], str, int]:
    """The matches in what places or times a phrase, the verb that follows, and where they end."""
    forms, place, verb = passage.forms, start, ""
    while place < start + _LONGEST_TAIL:
        form = forms[place]
        if _gap(passage, place, after_bracket and place == start) > HESITATION:
            break
        if form in ("or", "nor", "and", "no", "not", "without") or _onward(passage, place):
            break
        if form in grammar.TURNING_WORDS:
            break
        if form in grammar.VERBS or form in grammar.SEEN:
            if form not in _ONLY_REPORTING:
                return [], verb or form, place
            verb = verb or form
        elif place == start:
            if grammar.is_participle(form) and place not in passage.at:
                verb = form
            elif form not in grammar.PREPOSITIONS or passage.runs_on(place):
                break
        place = passage.at[place].stop if place in passage.at else place + 1
    return passage.matches_in(start, place), verb, place


def _link(passage: Passage, place: int, after_bracket: bool) -> tuple[str, int]:
    """What ties the next item to the list, if anything does, and where that item starts."""
    form, gap = passage.forms[place], _gap(passage, place, after_bracket)
    is_semicolon = gap == CLAUSE and passage.marks(place).strip() == ";"
    if gap > COMMA and not is_semicolon:
        return "", place
    if form in ("or", "nor", "and") and place not in passage.at:
        both = form == "and" and passage.forms[place + 1] == "or"
        start = place + 1 + both
        start += passage.forms[start] in ("of", "for")  # "no history of asthma or of eczema"
        if passage.gaps[start] > HESITATION:
            return "", place
        if passage.forms[start] in ("the", "his", "her", "your", "this", "that"):
            return "", place  # "or the rash will spread"
        link = PAUSE if is_semicolon else AND
        return (link if form == "and" and not both else OR), start
    if gap == SLASH:
        return OR, place
    if gap == COMMA:
        return LISTED, place
    is_parted = gap > SPACE or place - 1 in passage.at or place in passage.at
    return (PAUSE if is_parted else ""), place
