"""Negation in German, Spanish, Dutch and French: one short rule, and each language's words.

A cue denies the list of phrases after it, or the finding just before it. As in English, the
patterns name what may stand between, so that "nicht ausgeschlossen" and "no se puede descartar"
deny nothing without having to be named.
"""

from narratives.tokens.matching import Match
from narratives.tokens.negation.passage import Passage
from narratives.tokens.negation.wordings import Wording
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, SLASH, SPACE


def denied_ahead(passage: Passage, place: int, wording: Wording) -> list[Match]:
    """The matches that a cue at `place` denies to its right."""
    if place in passage.at or wording.unsettled.search(
        f"{passage.text_before(place)}|{passage.forms[place]} "
    ):
        return []
    text = passage.text_from(place)
    cue = wording.ahead.match(text) or wording.adjacent.match(text)
    if not cue:
        return []
    start = place + cue[0].count(" ")
    start = next((p for p in range(place + 1, start) if p in passage.at), start)
    if passage.gaps[start] > HESITATION and not (
        start - place > 1 and passage.has_mark(start, ":")
    ):
        return []
    if cue.re is wording.adjacent and start not in passage.at:
        return []
    return _listed(passage, start, wording)


def _listed(passage: Passage, start: int, wording: Wording) -> list[Match]:
    """The matches in the list that begins at `start`."""
    denied: list[Match] = []
    item: list[Match] = []
    link, in_tail, place = "or", False, start
    for place in [start, *passage.rest_of_sentence(start + 1)]:
        form, match, gap = passage.forms[place], passage.at.get(place), passage.gaps[place]
        if match and match.start < place:
            continue
        if place > start and gap > COMMA:
            break
        is_link = not match and (form in wording.ors or form in wording.ands)
        if is_link or (place > start and gap >= SLASH):
            denied += item
            item, in_tail = [], False
            link = "or" if form in wording.ors or gap == SLASH else "and"
            if is_link:
                continue
        if match:
            if link != "or" and denied and match.entry.unit != denied[0].entry.unit:
                break
            item += [] if in_tail else [match]
        elif form in wording.verbs:
            # "Kein Fieber, Husten besteht weiter": the last item has a verb of its own.
            return denied + (item if link == "or" or form in wording.seen else [])
        elif form in wording.turning or (link != "or" and not item and form in wording.articles):
            break
        elif form in wording.closed:
            in_tail = True
        elif form in wording.prepositions:
            is_carried = form in wording.of and not item and place > start
            in_tail = in_tail or not (is_carried or passage.forms[place - 1] in wording.ors)
    return denied + item


def denied_behind(passage: Passage, match: Match, wording: Wording) -> list[Match]:
    """A match and the list that it ends, if a cue follows it: "Schuppung fehlt"."""
    stop = match.stop
    is_label = passage.gaps[stop] == CLAUSE and passage.has_mark(stop, ":(")
    if passage.gaps[stop] > HESITATION and not is_label:
        return []
    if not wording.behind.match(passage.text_from(stop)):
        return []
    before = passage.text_before(match.start)
    if wording.unsettled.search(f"{before}|"):
        return []
    denied = [match]
    while len(denied) < 20:
        start = denied[-1].start
        is_joined = passage.gaps[start] <= SPACE and passage.forms[start - 1] in (
            wording.ors | wording.ands
        )
        is_listed = len(denied) > 1 and passage.gaps[start] == COMMA
        other = passage.at.get(start - 1 - is_joined)
        if not other or not (is_joined or is_listed) or passage.gaps[other.stop] > COMMA:
            break
        if passage.gaps[other.start] <= SPACE and passage.forms[other.start - 1] in wording.verbs:
            break  # It is another verb's object.
        denied.append(other)
    return denied
