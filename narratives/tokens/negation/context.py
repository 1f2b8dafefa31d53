"""Findings that are not this patient's here and now: hypothetical, past, or a relative's."""

import re
from collections.abc import Iterator

from narratives.data.segments import CONTEXTS
from narratives.tokens.english import word_set
from narratives.tokens.matching import Match
from narratives.tokens.negation import grammar
from narratives.tokens.negation.passage import WINDOW, Passage, any_of
from narratives.tokens.negation.phrases import noun_phrase
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, SPACE

HYPOTHETICAL, PAST, RELATIVE = CONTEXTS

_KIN = word_set(
    """mother father mom mum dad parent parents sister sisters brother brothers sibling siblings
    grandmother grandfather grandparent grandparents grandma grandpa aunt aunts uncle uncles cousin
    cousins son sons daughter daughters wife husband niece nephew relative relatives family twin"""
)
_KINS = _KIN | {f"{kin}'s" for kin in _KIN} | {"fh", "fhx"}
# The relative must be the one who has it: "her mother reports a rash" is about the patient.
_RELATIVE = re.compile(
    r"(?:family (?:medical )?(?:history|hx)|fh|fhx) "
    r"|\S+ (?:members? |and (?:\S+ ){1,3}?|who |also |both |all |recently |too |never "
    r"|(?:does|did) not )*"
    r"(?:(?:has|have|had)(?! (?:not )?(?:notic|not|observ|report|brought|given|tried|been giv))"
    r"|died|passed away|suffer(?:s|ed)?|developed|gets|got|with|underwent"
    r"|(?:is|was|were|are) (?:\S+ )?(?:diagnosed|treated|affected)) "
)
_COMPANY = re.compile(r"\b(?:by|with|to|from) (?:his|her|their|my|the) $")
_IN_RELATIVE = re.compile(r"\b(?:in|among) (?:(?:his|her|my|your|the|a|both) )?(?:\w+ )?$")
_HYPOTHETICAL = re.compile(
    any_of(
        """if, unless, whether, in case, in the event, (?:risks?|chances?) (?:of|for), prevent,
        prevents, preventing, prevention of, prophylaxis (?:for|against), as needed for, prn,
        (?:watch|watching|monitor|monitoring|look out|watch out|screen|screening) for,
        (?:return|call|come back) (?:\\S+ ){0,5}?(?:for|with) (?=any|new|worse|increas|persist),
        should (?:he|she|you|they|it|there|the patient|any|symptoms),
        (?:can|may|might|could) (?:also |sometimes )?(?:cause|lead to|result in|develop|become
        |experience|progress to|turn into|trigger)""".replace("\n        |", "|")
    )
)
_ASKS = re.compile(r"(?:(?:and|so|ok|okay) )*(?:any|(?:do|did|have|are) you|is there|are there) ")
_PAST = re.compile(
    r"(?:(?:history|hx) (?:of(?! present| the present)|(?:is |was )?(?:\w+ )?(?:for|includes?))"
    r"|h o|s p|status post|pmh|pmhx|used to|previously (?:had|diagnosed|treated)) "
)
_PAST_ADJECTIVES = word_set("previous prior former remote childhood past")
_LONG_AGO = re.compile(
    r"(?:years?|months?|decades?) ago |in (?:the past (?!\w)|childhood |(?:19|20)\d\d )"
    r"|as a (?:child|kid|baby|teenager) |last year "
)
_STILL_THERE = re.compile(r"\b(?:since|began|started|onset|first|until|noticed|appeared|than) ")
_DURATION = re.compile(r"\b(?:hours?|days?|weeks?|months?|years?|minutes?|long) $")
_FIRST_WORDS = (_KINS | _PAST_ADJECTIVES) | word_set(
    """if unless whether in risk risks chance chances prevent prevents preventing prevention as prn
    prophylaxis watch watching monitor monitoring look screen screening return call come should can
    may might could any do did have are is history hx h s status pmh pmhx used previously year years
    month months decade decades last"""
)
_NEXT_WORDS = {
    "in": word_set("case the childhood") | {str(year) for year in range(1900, 2100)},
    "as": word_set("needed a"),
    "look": word_set("out"),
    **dict.fromkeys(["do", "did", "have", "are", "is"], word_set("you there")),
}
_SUBJECTS = word_set("i he she we they you patient i'm he's she's i've i'll we'll")
_ENDS = word_set(
    """but however although though whereas because so then now currently today presents presented
    presenting comes came admitted complains reports who"""
)
# These are no findings.
_UNMARKED = ("CONF", "DIF", "LOC")


def contexts(passage: Passage) -> dict[int, str]:
    """The context of each match that has one, by its `start`."""
    found: dict[str, list[Match]] = {PAST: [], HYPOTHETICAL: [], RELATIVE: []}
    for place in passage.places_of(_FIRST_WORDS):
        if not _may_be_cue(passage, place):
            continue
        for context, matches in _marked_by(passage, place):
            found[context] += matches
    # A relative's past illness is above all a relative's.
    return {
        match.start: context
        for context, matches in found.items()
        for match in matches
        if match.entry.unit not in _UNMARKED
    }


def _may_be_cue(passage: Passage, place: int) -> bool:
    """A quick look at the next word, which spares the patterns most everyday words."""
    following = _NEXT_WORDS.get(passage.forms[place])
    return following is None or passage.forms[place + 1] in following


def _marked_by(passage: Passage, place: int) -> Iterator[tuple[str, list[Match]]]:
    form, text = passage.forms[place], passage.text_from(place)

    def after(cue: re.Match[str]) -> int:
        return place + cue[0].count(" ")

    if form in _KINS:
        is_company = _COMPANY.search(passage.text_before(place)) and "who " not in text[:30]
        if not is_company and (cue := _RELATIVE.match(text)):
            yield RELATIVE, _clause_from(passage, after(cue))
        elif form.endswith("'s") or passage.has_mark(place + 1, ":"):
            is_label = passage.gaps[place + 1] == CLAUSE and passage.gaps[place] >= COMMA
            if is_label and noun_phrase(passage, place + 1).matches:
                yield RELATIVE, _clause_from(passage, place + 1)
            elif form.endswith("'s"):
                yield RELATIVE, noun_phrase(passage, place + 1).matches
        if _IN_RELATIVE.search(passage.text_before(place)):
            yield RELATIVE, _clause_before(passage, place)
    elif cue := _HYPOTHETICAL.match(text):
        if passage.forms[place - 1] not in ("as", "even") or form != "if":
            matches = _clause_from(passage, after(cue), is_condition=True)
            yield HYPOTHETICAL, [m for m in matches if m.entry.unit != "REC" or form == "if"]
    elif form in ("any", "do", "did", "have", "are", "is"):
        opening = passage.text_before(place, COMMA)
        if len(opening) < 12 and _ASKS.match(opening + text) and _is_question(passage, place):
            yield HYPOTHETICAL, _clause_from(passage, place + 2 - (form == "any"))
    elif cue := _PAST.match(text):
        # "A 3-day history of fever" is the present illness.
        is_purpose = form == "used" and passage.forms[place - 1] not in _SUBJECTS
        if not is_purpose and not _DURATION.search(passage.text_before(place)):
            yield PAST, _clause_from(passage, after(cue))
    elif form == "history" and passage.has_mark(place + 1, ":"):
        if passage.forms[place - 1] in ("medical", "surgical", "past"):
            yield PAST, _clause_from(passage, place + 1)
    elif form in _PAST_ADJECTIVES:
        is_plain = place not in passage.at and passage.forms[place - 1] != "the"
        if is_plain and passage.gaps[place + 1] <= SPACE:
            yield PAST, noun_phrase(passage, place + 1).matches
    elif _LONG_AGO.match(text) and not _STILL_THERE.search(passage.text_before(place) + text):
        yield PAST, _clause_before(passage, place)


def _is_question(passage: Passage, place: int) -> bool:
    """Whether the sentence is a question: it does not go on to a verb, as "any rash is" does."""
    if passage.forms[place] != "any":
        return True
    return all(passage.forms[p] not in grammar.VERBS for p in passage.rest_of_sentence(place + 1))


def _clause_from(passage: Passage, start: int, is_condition: bool = False) -> list[Match]:
    """The matches from `start` to where another statement begins."""
    if passage.gaps[start] > HESITATION and not passage.has_mark(start, ":"):
        return []
    stop, forms = start, passage.forms
    for place in passage.rest_of_sentence(start):
        if place > start and place not in passage.at:
            is_parted = passage.gaps[place] > HESITATION or forms[place - 1] == "and"
            opens = forms[place] in _SUBJECTS or forms[place] in grammar.VERBS
            if forms[place] in _ENDS or (is_parted and opens):
                break
        if place > start and passage.has_mark(place, ";:") and place > start + 2:
            break
        if is_condition and place > start and passage.gaps[place] == COMMA:
            # "If it itches, a steroid may help": the main clause has begun.
            rest = passage.text_from(place).split()
            is_item = {"or", "and"} & {*passage.text_from(place, COMMA).split()}
            if not is_item or not grammar.VERBS.isdisjoint(rest) or passage.unit(place) == "REC":
                break
        stop = place + 1
    return passage.matches_in(start, stop)


def _clause_before(passage: Passage, stop: int) -> list[Match]:
    start = stop
    while start > stop - WINDOW and passage.gaps[start] <= HESITATION:
        if passage.forms[start - 1] in _ENDS or passage.forms[start - 1] in _SUBJECTS:
            break
        start -= 1
    return passage.matches_in(start, stop)
