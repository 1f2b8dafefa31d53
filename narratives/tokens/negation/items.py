"""The items of a list: noun phrases, what ties them together, and what trails each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from narratives.tokens.english import word_set
from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.passage import Passage, any_of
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
_HARD_STOPS = word_set(
    "but however although though yet except apart aside other than no not and or"
)
_STATEMENTS = grammar.VERBS | grammar.TURNING_WORDS
_ONLY_REPORTING = grammar.COPULAS | grammar.SEEN | {"has", "have"}
OR, AND, PAUSE, LISTED = "or", "and", "pause", ","


class Item(NamedTuple):
    """A phrase of a list, with what ties it to the one before and what follows it."""

    link: str
    phrase: Phrase
    tail: list[Match]  # in the phrases that only place or time it: "in the chest", "after meals"
    verb: str  # the first word of its own predicate, or ""
    end: int


def items_from(passage: Passage, phrase: Phrase, limit: int, is_sure: bool) -> Iterator[Item]:
    """The list that a phrase opens. If it surely is one, loose ends inside it are passed over."""
    link = ""
    while True:
        phrase, stop = _with_brackets(passage, phrase)
        tail, verb, end = _tail(passage, stop, stop > phrase.stop)
        if carried := _carried(passage, phrase, stop, end):
            phrase = phrase._replace(matches=phrase.matches + carried)
        yield Item(link, phrase, tail, verb, end)
        link, start = _link(passage, end, end > phrase.stop and end == stop)
        if end >= limit or (verb and link != OR and verb not in grammar.SEEN):
            return
        if onward_from(passage, end):
            return
        if verb and link != OR:
            link = link and PAUSE  # "no edema noted, clubbing or cyanosis"
        phrase = noun_phrase(passage, start)
        if not link or phrase.stop == start:
            if not is_sure or not (resumed := _resume(passage, end)):
                return
            link, start = _link(passage, resumed, False)
            if not link or (phrase := noun_phrase(passage, start)).stop == start:
                return
            link = OR if link == OR else PAUSE
        if passage.forms[start] in ("non", "negative", "absent") or "+" in passage.marks(start):
            return


def _resume(passage: Passage, start: int) -> int:
    """The next comma, if only a loose end lies before it: "no pain when he walks, or fever"."""
    is_subordinate = False
    for place in range(start, start + _LONGEST_TAIL):
        form, gap = passage.forms[place], passage.gaps[place]
        if gap > COMMA:
            break
        if gap == COMMA and place > start:
            return place
        if form in ("when", "while", "that") and gap < COMMA:
            is_subordinate = True
        elif form in _HARD_STOPS or (form in _STATEMENTS and not is_subordinate):
            break
    return 0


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
        if form in ("or", "nor", "and", "no", "not", "without") or onward_from(passage, place):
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
            # "or the passage of stones", but not "or the rash will spread"
            said = passage.text_from(start).split()
            if form == "and" or passage.forms[start] != "the" or grammar.VERBS.intersection(said):
                return "", place
        link = PAUSE if is_semicolon else AND
        return (link if form == "and" and not both else OR), start
    if gap == SLASH:
        return OR, place
    if gap == COMMA:
        return LISTED, place
    is_parted = gap > SPACE or place - 1 in passage.at or place in passage.at
    return (PAUSE if is_parted else ""), place


def onward_from(passage: Passage, place: int) -> int:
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
