"""Which matches are said to be absent.

A cue negates the phrase next to it and the rest of a list that this phrase opens. It never simply
runs to the end of the sentence, since transcripts often have no punctuation.
"""

from collections.abc import Iterator
from typing import NamedTuple

from narratives.tokens import cues
from narratives.tokens.english import FUNCTION_WORDS
from narratives.tokens.matching import Match
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, HYPHEN, SLASH, SPACE, TURN, Word

# Words that a pattern may look at, before or after a cue.
_WINDOW = 12
# The items of a list are of one kind; any other unit is a finding.
_KINDS = {"DX": "DX", "DIF": "DX", "REC": "REC", "LOC": "LOC", "CONF": "CONF"}


class Phrase(NamedTuple):
    """Some modifiers and their head, which need not be in the lexicon, ending before `stop`."""

    matches: list[Match]
    stop: int

    @property
    def unit(self) -> str:
        return self.matches[-1].entry.unit if self.matches else ""

    @property
    def kind(self) -> str:
        return _KINDS.get(self.unit, "finding")


def negated_starts(words: list[Word], matches: list[Match]) -> set[int]:
    """The `start` of each match that is negated."""
    places = [place for place, word in enumerate(words) if word.form in cues.FIRST_WORDS]
    if not places or not matches:
        return set()
    scopes = _Scopes(words, matches)
    negated = {match.start: match for place in places for match in scopes.of_cue(place)}
    # "No chest pain" denies the pain and not the chest, like "no pain in the chest", and "no red
    # skin" denies the redness.
    described = {stop for _, stop, entry in negated.values() if entry.unit in ("PRI", "SEC")}
    return {
        start
        for start, stop, entry in negated.values()
        if entry.unit != "LOC"
        or not (
            (stop in negated and words[stop].gap <= SPACE)
            or (start in described and words[start].gap <= SPACE)
        )
    }


class _Scopes:
    """A narrative's words and matches, with the rules for how far a cue reaches."""

    def __init__(self, words: list[Word], matches: list[Match]) -> None:
        # The sentinel ends every phrase, and as words[-1] it also comes before the first word.
        self.words = [*words, Word("", "", TURN, -1)]
        self.at = {place: match for match in matches for place in range(match.start, match.stop)}

    def of_cue(self, place: int) -> list[Match]:
        """The matches negated by the cue that may begin at `place`."""
        form, term = self.words[place].form, self.at.get(place)
        if cues.CANCELS_CUE.search(f"{self._text_before(place)}|{form} "):
            return []
        if form == "non":
            after = self.at.get(place + 1)
            return [after] if after and not term and self.words[place + 1].gap <= HESITATION else []
        ahead = self._forward(place)
        if term and term.entry.unit not in ("CONF", "DIF"):
            return ahead
        # Some cues face either way: "biopsy ruled out melanoma", "melanoma was ruled out".
        if form in ("absent", "ruled", "excluded") and self._follows_copula(place):
            return self._backward(place)
        behind = self._backward(place)
        return (behind or ahead) if form == "not" else (ahead or behind)

    def _forward(self, place: int) -> list[Match]:
        words, text = self.words, self._text_from(place)
        form = words[place].form
        cue = cues.NOUN_CUE.match(text)
        if not cue and form not in cues.VERB_CUES:
            return []
        if form == "no" and words[place].gap >= COMMA and words[place + 1].gap == HESITATION:
            return []  # "No, um, scale is present" answers a question.
        cue_end = cue.end() if cue else len(form) + 1
        bridge = (cues.NOUN_BRIDGE if cue else cues.VERB_BRIDGE).match(text, cue_end)
        assert bridge is not None  # Every part of a bridge is optional.
        if form == "no" and bridge[0].startswith(("a ", "an ", "the ")):
            return []  # "A papule, no a plaque" corrects itself.
        start = place + text.count(" ", 0, bridge.end())
        term = self.at.get(place)
        if term and term.stop > start:
            # The term holds the cue, as "no hair loss" might: it stands as it is, but opens a list.
            opens_list = term.start == place and term.entry.unit not in ("CONF", "DIF")
            return self._rest_of_list(Phrase([term], term.stop), form) if opens_list else []
        crossed = [m for p in range(place, start) if (m := self.at.get(p)) and m.start > place]
        if crossed and crossed[-1].stop > start:
            start = crossed[-1].start
        if words[start].gap > HESITATION:
            return crossed
        is_noun = bool(cue or bridge["verb"] or bridge["noun"])
        first = self._phrase(start, is_noun)
        if not cue and bridge["site"] and first.unit != "LOC":
            return []
        if cue and first.unit == "CONF":
            return crossed  # "no I think so"
        if first.stop == start or not (first.matches or cue or self._is_adjective(start)):
            return crossed
        return crossed + first.matches + self._rest_of_list(first, form)

    def _phrase(self, place: int, is_noun: bool = True) -> Phrase:
        """The phrase that begins at `place`. Unless it is a noun's, an adjective completes it."""
        matches: list[Match] = []
        while True:
            match = self.at.get(place)
            if match:
                matches.append(match)
            elif self.words[place].form in FUNCTION_WORDS or not self.words[place].form:
                return Phrase(matches, place)
            place = match.stop if match else place + 1
            gap, after = self.words[place].gap, self.at.get(place)
            unit, next_unit = (m.entry.unit if m else None for m in (match, after))
            if unit == "CONF":
                goes_on = False
            elif (self.words[place - 1].form, self.words[place].form) == ("history", "of"):
                goes_on, place = True, place + 1
            elif unit == "REC":
                goes_on = gap <= SPACE and next_unit == "REC"
            elif self._is_adjective(place - 1):
                # In "no red, scaly plaques" the comma only parts two adjectives.
                tied = gap <= SPACE or (gap <= COMMA and is_noun and self._is_adjective(place))
                goes_on = tied and (is_noun or next_unit == "DX")
            else:
                goes_on = gap <= HYPHEN or (gap == SPACE and unit == "LOC" and after is not None)
            if not goes_on:
                return Phrase(matches, place)

    def _rest_of_list(self, first: Phrase, cue: str) -> list[Match]:
        """Items after a comma count only once "or" shows that they were part of a list."""
        if first.kind == "CONF" or self.words[first.stop - 1].form in cues.CLOSED_HEADS:
            return []
        negated: list[Match] = []
        pending: list[Match] = []
        closed = False
        for link, item in self._items_after(first):
            is_like = item.kind == first.kind or not item.matches
            if link == "or":
                if pending and not is_like:
                    break
                negated += pending + item.matches
                pending, closed = [], True
            elif closed or not is_like or (len(item.matches) > 1 and item.unit != first.unit):
                break
            elif cue in cues.LIST_CUES:
                negated += item.matches
                closed = link == "and"
            elif link == "and":
                if item.unit == first.unit and self.words[item.stop].gap >= COMMA:
                    negated += pending + item.matches
                break
            else:
                pending += item.matches
        return negated

    def _items_after(self, item: Phrase) -> Iterator[tuple[str, Phrase]]:
        """Each further phrase, with what ties it to the one before: "or", "and" or ","."""
        while (word := self.words[item.stop]).gap <= COMMA:
            start = item.stop
            if word.form in ("or", "nor", "and") and start not in self.at:
                both = word.form == "and" and self.words[start + 1].form == "or"
                link = "and" if word.form == "and" and not both else "or"
                start += 1 + both
                if link == "or" and (bridge := cues.NOUN_BRIDGE.match(self._text_from(start))):
                    start += bridge[0].count(" ")
                    start = self.at[start].start if start in self.at else start
                if self.words[start].gap > HESITATION:
                    return
            elif word.gap == SLASH:
                link = "or"
            elif word.gap > SPACE or (start in self.at and start - 1 in self.at):
                link = ","
            else:
                return
            item = self._phrase(start)
            if item.stop == start or self.words[start].form in cues.FIRST_WORDS:
                return
            yield link, item

    def _backward(self, place: int) -> list[Match]:
        """The subject of "is absent", "was ruled out" or "-free"."""
        words, form = self.words, self.words[place].form
        if form == "free":
            ends = words[place].gap == HYPHEN or words[place + 1].gap > SPACE
            before = self.at.get(place - 1)
            return [before] if before and ends and words[place].gap <= SPACE else []
        if not cues.TRAILING_CUE.match(self._text_from(place)):
            return []
        if form == "none" and words[place + 1].gap < COMMA:
            return []
        stop = place
        while words[stop - 1].form in cues.AUXILIARIES and words[stop].gap <= HESITATION:
            stop -= 1
        # "Scale: absent" is a form filled in.
        widest = CLAUSE if stop == place and form in ("none", "absent") else HESITATION
        subject = self.at.get(stop - 1)
        if not subject or words[stop].gap > widest or words[stop].gap == COMMA:
            return []
        if form in ("ruled", "excluded") and cues.CONDITIONS.intersection(
            self._text_before(subject.start).split()[-3:]
        ):
            return []
        is_plural = any(word.form in ("are", "were", "have") for word in words[stop:place])
        return self._subjects(subject, is_plural)

    def _subjects(self, subject: Match, is_plural: bool) -> list[Match]:
        words, place = self.words, subject.start
        while words[place].gap <= SPACE and place - 1 in self.at and self._is_adjective(place - 1):
            place = self.at[place - 1].start
        phrase = [self.at[p] for p in range(place, subject.stop)]
        place -= words[place].gap <= SPACE and words[place - 1].form in cues.DETERMINERS
        link = words[place - 1].form if words[place].gap <= HESITATION else ""
        if link in cues.PREPOSITIONS:
            # "Scale on the plaque is absent" denies the scale.
            owner = self.at.get(place - 2)
            if owner and words[place - 1].gap <= SPACE:
                return self._subjects(owner, is_plural)
            return phrase if link == "of" else []
        if link == "or" or (link == "and" and is_plural):
            place -= 1
            while words[place].gap <= COMMA and (other := self.at.get(place - 1)):
                if other.entry.unit != subject.entry.unit:
                    break
                phrase.append(other)
                place = other.start
        return phrase

    def _follows_copula(self, place: int) -> bool:
        before = self._text_before(place).split()[-2:]
        return "there" not in before and not cues.COPULAS.isdisjoint(before)

    def _is_adjective(self, place: int) -> bool:
        return cues.ADJECTIVE.fullmatch(self.words[place].form) is not None

    def _text_from(self, place: int) -> str:
        """The words from `place` to the next punctuation, each followed by a space."""
        text = f"{self.words[place].form} "
        for word in self.words[place + 1 : place + _WINDOW]:
            if word.gap > HESITATION and (text, word.form) != ("w ", "o"):
                break
            text += f"{word.form} "
        return text

    def _text_before(self, place: int) -> str:
        start = place
        while start > place - _WINDOW and self.words[start].gap <= SLASH:
            start -= 1
        return "".join(f"{word.form} " for word in self.words[start:place])
