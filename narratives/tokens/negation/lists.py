"""How far a denial reaches to the right: over a phrase, and the list that the phrase opens.

It never simply runs to the end of the sentence, since transcripts often have no punctuation. The
items need not be in the lexicon. Where the lexicon has units, they tell a list of findings from
the diagnosis that follows it.
"""

from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.grammar import is_adjective
from narratives.tokens.negation.items import AND, LISTED, OR, PAUSE, Item, items_from, onward_from
from narratives.tokens.negation.passage import REACH, Passage
from narratives.tokens.negation.phrases import Phrase, noun_phrase
from narratives.tokens.speech import COMMA

# How far a cue is trusted to go on past a bare comma: "is not", "no" and "denies".
NEVER, USUALLY, ALWAYS = range(3)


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
        items = list(items_from(passage, first, limit, is_sure=trust != NEVER))
        kept, is_whole = _listed(passage, items, trust)
        denied += items[0].phrase.matches + kept
        end = items[-1].end
        onward = is_whole and end < limit and onward_from(passage, end)
        if not onward:
            break
        denied += passage.matches_in(end, onward)
        first, trust = noun_phrase(passage, onward), ALWAYS
    return denied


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
        if phrase.kind == "CONF":
            return denied, False
        if item.link == OR:
            if pending and not is_like:
                return denied, False
            denied += pending + phrase.matches
            pending, doubted, closed = [], False, True
        elif not is_like and not (is_list_cue and item.link != PAUSE):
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
    if forms[0] == "history" and item.link == LISTED:
        return True
    if closed and place == len(items) - 1 and before.link != LISTED:
        return item.link == LISTED  # "no scale or crust, erythema"
    # "No distress, awake and talking" describes the patient.
    return is_adjective(forms[-1]) and not is_adjective(first.head) and not phrase.matches
