"""What was said, word by word: a transcript less its tags, fillers, pause marks and fragments."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from narratives.tokens import signs
from narratives.tokens.languages import ENGLISH, Language

# What lies between a word and the one before it, from the closest tie to the hardest break.
# A HESITATION is an ellipsis, or a comma that may be there only to set off a filler.
GLUED, HYPHEN, SPACE, HESITATION, SLASH, COMMA, CLAUSE, SENTENCE, TURN = range(9)


class Word(NamedTuple):
    """One spoken word: `form` is `text` in lower case, and `segment` a row of the segments.

    It stands from `begin` up to `stop` in that segment's text. `marks` are the punctuation,
    tabs and line breaks before it. `sign` is `signs.AFTER` or `signs.BEFORE` if a minus denies it.
    """

    form: str
    text: str
    gap: int
    segment: int
    begin: int = 0
    stop: int = 0
    marks: str = ""
    sign: str = ""

    @property
    def span(self) -> tuple[int, int]:
        return self.begin, self.stop


# Twice as fast as calling the class, for what is done once a word.
_word = partial(tuple.__new__, Word)

# A row of `Corpus.segments`: its number, text, speaker and whether it ends a sentence.
Segment = tuple[int, str, str, bool]

_EVENTS = (
    r"(?:(?:long|short|brief) )?(?:pause|silence)|laugh(?:s|ing|ter)?|chuckles?|cough(?:s|ing)"
    r"|sighs?|inaudible|unintelligible|indistinct|unclear|crosstalk|noise|clears throat"
)
_TAG = re.compile(
    rf"""
      </?[^\W\d][\w\ :="'-]{{0,60}}(?:(?<!\ )|/)>(?!\d)   # <UNIN/>, but not "<5 mm or >2 cm"
    | \[[^\[\]\n]{{0,80}}\] | \{{[^{{}}\n]{{0,80}}\}} | \(\([^()\n]{{0,80}}\)\)
    | \((?:{_EVENTS.replace(" ", "[ ]")})[\ \d:.]*\) | \(\.+\)
    | (?<!\w)&[-=+~][\w:]+                                # CHAT's fillers, events and fragments
    | (?:https?://|www\.)\S*[\w/]
    """,
    re.VERBOSE | re.IGNORECASE,
)

# `\w` leaves out the combining marks with which many scripts write their vowels.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c)[0] == "M")
LETTERS = rf"[^\W_]+(?:[{_MARKS}\u200c\u200d]+[^\W_]*)*"
_PIECE = re.compile(
    rf"""
      (?:[A-Za-z]\.){{2,}}(?![^\W_])                      # e.g., B.C.C.
    | (?:vs|dr|mr|mrs|approx)\. | {signs.NEGATIVE}ve
    | {LETTERS}(?:(?:['-]|(?<=\d)[.,](?=\d)){LETTERS})*(?:[-~](?!-))?
    | \.{{2,}} | -+ | \n\s*\n | [^\w\s] | [\n\t]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TYPOGRAPHY = str.maketrans(
    {"\u2019": "'", "\u02bc": "'", "\u2010": "-", "\u2011": "-", "\u00ad": "", "\u200b": ""}
)
_LETTER = re.compile(rf".[{_MARKS}\u1161-\u11ff]*", re.DOTALL)  # with what combines with it
_RANGE_DASH = re.compile(r"(?<=\w)\u2013(?=\w)")

_PUNCTUATION = {
    **dict.fromkeys(".!?\n\u3002\uff01\uff1f\u061f\u0964", SENTENCE),
    **dict.fromkeys(";:()[]|-\u2013\u2014\u2022\uff1b", CLAUSE),
    **dict.fromkeys(",\uff0c\u3001\u060c", COMMA),
    "\u2026": HESITATION,
    "/": SLASH,
}
_FILLER = re.compile(
    r"u+[hm]+|e+r+m*|e+h+m*|a+h+m*|o+h+|h+m+|m{2,}|m+-?h+m+|m+-m+|u+h+-?h?u+h+|u+m-h+u?m+|huh"
    r"|sil|sp|spn|xxx|yyy"
)
# Millimetres and the emergency room are spelt like fillers.
_MEASURE = re.compile(r"\d$|^(?:one|two|three|four|five|six|seven|eight|nine|ten|few|several)$")
_ACRONYMS = frozenset({"ER", "MM"})

_WORD, _DROPPED, _SIGN = -1, -2, -3
_LONGEST_MARKS = 8


def spoken_words(segments: Iterable[Segment], language: Language = ENGLISH) -> list[Word]:
    """The words of one narrative, each with the kind of break that comes before it."""
    segments = list(segments)
    has_lower_case = any(text not in (text.upper(), "sp") for _, text, _, _ in segments)
    words: list[Word] = []
    among_signs = signs.has_plus("\n".join([segment[1] for segment in segments]))
    gap, marks, sign, hesitated, speaker = TURN, "", "", False, None
    for row, text, who, ends_sentence in segments:
        pieces = (_short_pieces if len(text) < 30 else _pieces)(text, language, among_signs)
        if pieces and who != speaker:
            gap, speaker = TURN, who
        for (kind, form, spelling), (begin, stop) in pieces:
            if kind >= 0:
                sign = sign if kind <= SPACE else ""  # A sign leads only the word next to it.
                gap, marks = kind if kind > gap else gap, marks[-_LONGEST_MARKS:] + spelling
            elif kind == _SIGN:
                if spelling == signs.BEFORE:
                    sign = spelling
                elif words and gap <= CLAUSE:
                    words[-1] = words[-1]._replace(sign=spelling)
            elif (
                kind == _WORD
                or (spelling in _ACRONYMS and has_lower_case)
                or (form == "mm" and gap == SPACE and _MEASURE.search(words[-1].form))
            ):
                if hesitated and gap == COMMA:
                    gap = HESITATION
                elif gap == SENTENCE and marks == "." and not hesitated:
                    earlier = words[-2].text if len(words) > 1 else ""
                    if language.shortens(earlier, words[-1].text, spelling):
                        gap = SPACE
                words.append(_word((form, spelling, gap, row, begin, stop, marks, sign)))
                gap, marks, sign, hesitated = SPACE, "", "", False
            else:
                hesitated = True
        if ends_sentence:
            gap = max(gap, SENTENCE)
        if ends_sentence or " " in text:
            marks = f"{marks[-_LONGEST_MARKS:]}\n"
    return words


def untagged(text: str) -> str:
    """The text with spaces in place of its tags, events and addresses."""
    return _TAG.sub(lambda tag: " " * len(tag[0]), text)


def _pieces(
    text: str, language: Language, among_signs: bool
) -> list[tuple[tuple[int, str, str], tuple[int, int]]]:
    """What `_classify` says of each piece, and where in `text` it begins and stops."""
    places = None
    if not text.isascii():
        text, places = _respelt(text)
    text = language.without_elisions(signs.mark_signs(text, among_signs))
    found = _PIECE.finditer(untagged(text))
    pieces = [(_classify(piece[0], language), piece.span()) for piece in found]
    if places is None:
        return pieces
    return [(what, (places[begin], places[stop])) for what, (begin, stop) in pieces]


def _respelt(text: str) -> tuple[str, Sequence[int]]:
    """The text in plain typography, and the place in the original of each character and the end."""
    places: Sequence[int] = range(len(text) + 1)
    plain = unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY)
    if len(plain) != len(text):
        letters = list(_LETTER.finditer(text))
        parts = [unicodedata.normalize("NFC", one[0]).translate(_TYPOGRAPHY) for one in letters]
        places = [one.start() for one, part in zip(letters, parts, strict=True) for _ in part]
        plain, places = "".join(parts), [*places, len(text)]
    return _RANGE_DASH.sub("-", plain), places


# Timed tokens bring the same few thousand texts again and again.
_short_pieces = lru_cache(maxsize=2**16)(_pieces)


@lru_cache(maxsize=2**16)
def _classify(piece: str, language: Language) -> tuple[int, str, str]:
    """The kind of a piece (a word, something dropped, or a gap), its form and its spelling."""
    form = piece.lower()
    if piece in ("%", "&"):
        return _WORD, form, piece
    if piece in (signs.AFTER, signs.BEFORE):
        return _SIGN, "", piece
    if form == f"{signs.NEGATIVE}ve":
        return _WORD, "negative", "\u2212ve"
    if piece == "\n":
        return SPACE, "", piece
    if not piece[0].isalnum():
        gap = HESITATION if piece.startswith("..") else _PUNCTUATION.get(piece[0], SPACE)
        return gap, "", piece[:3]
    if form == "non-":
        return _WORD, "non", piece[:-1]
    if piece[-1] in "-~" or _FILLER.fullmatch(form) or language.is_filler(form):
        return _DROPPED, form, piece
    if piece[-1] == ".":
        return _WORD, form.replace(".", ""), piece.replace(".", "")
    return _WORD, form, piece
