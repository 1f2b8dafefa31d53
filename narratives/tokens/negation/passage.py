"""A narrative's words and matches, laid out for rules that look left and right of a cue."""

from collections.abc import Iterator

from narratives.tokens.matching import Match
from narratives.tokens.speech import CLAUSE, COMMA, HESITATION, SENTENCE, SLASH, TURN, Word

# Words that a pattern may look at, before or after a cue.
WINDOW = 16
# No rule looks further than this from its cue, which keeps the time linear in the text.
REACH = 100
# Speech with no punctuation for this many words is taken to have none at all.
_UNPUNCTUATED = 30
_END = Word("", "", TURN, -1)


def any_of(options: str) -> str:
    """A pattern for one of some phrases, which are parted by commas, and the space after it."""
    phrases = sorted((" ".join(p.split()) for p in options.split(",")), key=len, reverse=True)
    return f"(?:(?:{'|'.join(phrases)}) )"


class Passage:
    """Parallel lists with one place a word, and sentinels that also come before the first word.

    Attributes:
        forms: The words in lower case; "" for a sentinel.
        gaps: The break before each word.
        at: The match that covers each place, where there is one.
    """

    def __init__(self, words: list[Word], matches: list[Match]) -> None:
        self.words = [*words, _END, _END, _END, _END]
        self.forms = [word.form for word in self.words]
        self.gaps = [word.gap for word in self.words]
        self.at = {place: match for match in matches for place in range(match.start, match.stop)}

    def places_of(self, forms: frozenset[str]) -> list[int]:
        """Where any of these words is said."""
        return [place for place, form in enumerate(self.forms) if form in forms]

    def marks(self, place: int) -> str:
        """The punctuation and line breaks before a word."""
        return self.words[place].marks

    def unit(self, place: int) -> str:
        """The unit of the match at a place, or ""."""
        return self.at[place].entry.unit if place in self.at else ""

    def matches_in(self, start: int, stop: int) -> list[Match]:
        """The matches that begin in a span."""
        return [m for p in range(start, stop) if (m := self.at.get(p)) and m.start == p]

    def text_from(self, place: int, widest: int = HESITATION) -> str:
        """The words from `place` to the next wider gap, each followed by a space."""
        gaps, stop, limit = self.gaps, place + 1, place + WINDOW
        while stop < limit and (gaps[stop] <= widest or self._is_shorthand(stop)):
            stop += 1
        return " ".join(self.forms[place:stop]) + " "

    def text_before(self, place: int, widest: int = SLASH) -> str:
        """The words from the last wider gap up to `place`, each followed by a space."""
        start = place
        while start > max(place - WINDOW, 0) and self.gaps[start] <= widest:
            start -= 1
        return " ".join(self.forms[start:place]) + " " * (start < place)

    def rest_of_sentence(self, place: int) -> Iterator[int]:
        """The places from `place` on, within reach. Without punctuation, that is a few words."""
        for other in range(place, place + (6 if self.runs_on(place) else REACH)):
            if self.gaps[other] >= SENTENCE:
                return
            yield other

    def runs_on(self, place: int) -> bool:
        """Whether the text around a place lacks the punctuation that would show a phrase's end."""
        count = 0
        for step in (1, -1):
            other = place + (step > 0)
            while count < _UNPUNCTUATED and self.gaps[other] < COMMA:
                count, other = count + 1, other + step
        return count >= _UNPUNCTUATED

    def ends_line(self, place: int) -> bool:
        """Whether the word before `place` closes a phrase: punctuation or a new line follows it."""
        marks = self.marks(place)
        is_new_line = "\n" in marks and self.words[place].text.istitle()
        return self.gaps[place] >= COMMA or is_new_line or "\t" in marks

    def has_mark(self, place: int, marks: str) -> bool:
        """Whether one of some marks, and no end of a sentence, comes before a word."""
        return self.gaps[place] <= CLAUSE and any(mark in self.marks(place) for mark in marks)

    def _is_shorthand(self, place: int) -> bool:
        """The slash in w/o, h/o and s/p parts nothing."""
        forms = self.forms
        return self.gaps[place] == SLASH and len(forms[place - 1]) == len(forms[place]) == 1
