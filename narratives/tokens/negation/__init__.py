"""Which matches are said to be absent, and which are hypothetical, past or a relative's."""

from collections.abc import Iterator
from typing import NamedTuple

from narratives.tokens import signs
from narratives.tokens.english import word_set
from narratives.tokens.languages import ENGLISH, Language
from narratives.tokens.matching import Match
from narratives.tokens.negation import cues, other_languages
from narratives.tokens.negation.answers import answers, label_end
from narratives.tokens.negation.context import contexts
from narratives.tokens.negation.english import denied_by
from narratives.tokens.negation.passage import Passage
from narratives.tokens.negation.phrases import noun_phrase
from narratives.tokens.negation.subjects import subject_before
from narratives.tokens.negation.wordings import WORDINGS, wording_of
from narratives.tokens.speech import SPACE, Word

__all__ = ["Assertions", "assertions"]

_NO = word_set("no none nil nope never denies denied negative neg absent false n nkda")
_YES = word_set("yes present positive pos true y reports endorses")


class Assertions(NamedTuple):
    """What is said of the matches, each known by its `start`.

    Attributes:
        negated: For each negated match, the place of the first word of its cue.
        contexts: "hypothetical", "past" or "relative", for each match that is one of them.
    """

    negated: dict[int, int]
    contexts: dict[int, str]


def assertions(words: list[Word], matches: list[Match], language: Language = ENGLISH) -> Assertions:
    """Read a narrative's denials and, in English, its contexts."""
    if not matches:
        return Assertions({}, {})
    passage = Passage(words, matches)
    denials = _english(passage) if language is ENGLISH else _other(passage, language.code)
    cue_of = {match.start: cue for cue, denied in denials for match in denied}
    found = [passage.at[start] for start in cue_of]
    # "No chest pain" denies the pain and not the chest, like "no pain in the chest", and "no red
    # skin" denies the redness.
    described = {stop for _, stop, entry in found if entry.unit in ("PRI", "SEC")}
    negated = {
        start: cue_of[start]
        for start, stop, entry in found
        if entry.unit != "LOC"
        or not (
            (stop in cue_of and passage.gaps[stop] <= SPACE)
            or (start in described and passage.gaps[start] <= SPACE)
        )
    }
    return Assertions(negated, contexts(passage) if language is ENGLISH else {})


def _english(passage: Passage) -> Iterator[tuple[int, list[Match]]]:
    answered = set(answers(passage, _NO, _YES))
    for place in answered:
        stop = label_end(passage, place)
        label = subject_before(passage, stop, is_plural=passage.has_mark(stop, ":?"))
        # "Skin: negative" finds nothing wrong with the skin, which is still there.
        is_normal = passage.forms[place].startswith("neg")
        yield place, [match for match in label if not (is_normal and match.entry.unit == "LOC")]
    for place in passage.places_of(cues.FIRST_WORDS):
        if place not in answered:
            yield place, denied_by(passage, place)
    for place, word in enumerate(passage.words):
        if word.sign == signs.AFTER:
            yield place, subject_before(passage, place + 1, is_plural=False)
        elif word.sign:
            yield place, noun_phrase(passage, place).matches


def _other(passage: Passage, code: str) -> Iterator[tuple[int, list[Match]]]:
    for place, word in enumerate(passage.words):
        if word.sign and place in passage.at:
            yield place, [passage.at[place]]
    if code not in WORDINGS:
        return
    wording = wording_of(code)
    answered = set(answers(passage, wording.no, wording.yes))
    for place in answered:
        yield place, [passage.at[place - 1]] if place - 1 in passage.at else []
    for place in passage.places_of(wording.first):
        if place not in answered:
            yield place, other_languages.denied_ahead(passage, place, wording)
    for match in passage.matches_in(0, len(passage.forms)):
        yield match.stop, other_languages.denied_behind(passage, match, wording)
