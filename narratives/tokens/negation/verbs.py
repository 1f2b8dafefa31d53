"""What "not" and "never" deny, across the verbs that may come between: "does not show any"."""

import re

from narratives.tokens.english import word_set
from narratives.tokens.matching import Match
from narratives.tokens.negation import cues, grammar
from narratives.tokens.negation.lists import ALWAYS, NEVER, USUALLY, denied_with
from narratives.tokens.negation.passage import Passage
from narratives.tokens.negation.phrases import noun_phrase, phrase_of
from narratives.tokens.speech import COMMA, HESITATION, SPACE

_IDENTITY = re.compile(r"\b(?:be|been|being|like|(?:look|seem|appear|sound|resembl|fit)\w*) $")
_SUBJECT = re.compile(r"(?:\S+ ){1,4}?(?:is|are|was|were|has|have) ")
_ONLY_THERE = grammar.SEEN | {"likely", "the", "there"}
_SECOND_VERB = re.compile(r"(?:(?!(?:but|and|if|because|that|to) )\S+ ){1,6}?n?or ")
# After one of these and "not" comes a verb, however much it looks like an adjective.
_HELPERS = word_set("do does did can could will would should must")


def denied_by_verb(passage: Passage, place: int, start: int) -> list[Match]:
    """The matches denied by the cue from `place` up to `start`."""
    if passage.forms[start] == "however" and passage.gaps[start] <= COMMA:
        return _predicate(passage, start + 1, widest=COMMA)
    text = passage.text_from(start)
    if passage.gaps[start] > HESITATION:
        return []
    if thinks := cues.THINKS.match(text):
        clause = start + thinks[0].count(" ")
        said = passage.matches_in(start, clause)
        if passage.gaps[clause] > HESITATION:
            return said
        return said + _predicate(passage, _after_subject(passage, clause), is_clause=True)
    denied = _predicate(passage, start, is_verb=passage.forms[place - 1] in _HELPERS)
    # "Did not fall or have any pain", "does not sting or itch"
    if second := _SECOND_VERB.match(text):
        other = start + second[0].count(" ")
        bridge = cues.VERB_BRIDGE.match(text, second.end())
        is_bare = other == start + 2 and passage.forms[place - 1] in _HELPERS
        if is_bare or (bridge and bridge["verb"]):
            denied += _predicate(passage, other, is_verb=True)
    return denied


def _after_subject(passage: Passage, start: int) -> int:
    """Where what is doubted begins: "I don't think the rash is infected" leaves the rash."""
    text = passage.text_from(start)
    subject = cues.THAT_IT_IS.match(text)
    if not subject:
        subject = _SUBJECT.match(text)
        if not subject or not _ONLY_THERE.isdisjoint(text[subject.end() :].split()[:1]):
            return start
    return start + subject[0].count(" ")


def _predicate(
    passage: Passage,
    place: int,
    is_clause: bool = False,
    is_verb: bool = False,
    widest: int = HESITATION,
) -> list[Match]:
    """The matches in a denied predicate that begins at `place`."""
    bridge = cues.VERB_BRIDGE.match(passage.text_from(place))
    if not bridge or passage.gaps[place] > widest:
        return []
    start = place + bridge[0].count(" ")
    crossed = passage.matches_in(place, start)
    if crossed and crossed[-1].stop > start:
        start = crossed.pop().start
    crossed = [match for match in crossed if match.entry.unit != "DIF"]
    if passage.gaps[start] > HESITATION and not (bridge["verb"] and passage.has_mark(start, ":")):
        return crossed
    form = passage.forms[start]
    is_noun = bool(is_clause or bridge["verb"] or bridge["site"] or form in ("a", "an", "any"))
    first = noun_phrase(passage, start, is_noun)
    if first.unit == "DIF" or _is_denied_again(passage, start, first.stop):
        return []
    if bridge["site"] and first.unit != "LOC" and form in grammar.DETERMINERS - {"any", "a"}:
        return []  # "not in the plaque"
    if not bridge["site"] and first.unit == "LOC" and form in ("your", "his", "her", "my"):
        return []  # "I can't see your face"
    if not is_noun:
        term = passage.at.get(start)
        if is_verb or not grammar.is_adjective(form):
            # Another verb is denied, and its object is not: "does not itch", "do not pick it".
            if not term:
                return crossed
            first = phrase_of(passage, start, term.stop, [term])
        elif not term and (grammar.is_participle(form) or form in grammar.JUDGEMENTS):
            return crossed  # "has not tolerated steroids", "not clear"
    # "It isn't eczema, psoriasis" may correct itself; "has not had fever, chills" lists.
    is_identity = is_clause or not bridge["verb"] or _IDENTITY.search(bridge["verb"])
    trust = ALWAYS if form == "any" else NEVER if is_identity else USUALLY
    return crossed + denied_with(passage, first, trust)


def _is_denied_again(passage: Passage, start: int, stop: int) -> bool:
    """Whether a second denial undoes the first: "I have not seen melanoma ruled out"."""
    if start not in passage.at and passage.forms[start] in cues.FIRST_WORDS:
        return True
    follows = passage.text_from(stop) if passage.gaps[stop] <= SPACE else ""
    return follows.startswith(("ruled out ", "excluded "))
