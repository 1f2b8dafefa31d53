"""Compounds and contractions taken apart, so that every spelling of a term reads alike."""

import re
import unicodedata
from functools import lru_cache

from narratives.tokens.languages import ENGLISH, Language
from narratives.tokens.signs import AFTER
from narratives.tokens.speech import GLUED, HYPHEN, SLASH, Word, spoken_words

_SYMBOLS = {"%": "percent", "&": "and"}
_CONTRACTION = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|would|could|should|ca|wo(?=n'))(n'?t)|(can)(not)",
    re.IGNORECASE,
)
_STEMS = {"ca": "can", "wo": "will"}
_NON = re.compile(r"(non)(?!etheless)(\w{3,})", re.IGNORECASE)
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_JOINERS = {GLUED: "", HYPHEN: "-", SLASH: "/"}


def split_words(words: list[Word], language: Language = ENGLISH) -> list[Word]:
    """Split "well-defined", "nonblanching" and "isn't" in two, and drop Latin accents."""
    parts: list[Word] = []
    is_english = language is ENGLISH
    for word in words:
        split = _split(word.text, is_english)
        if split is None:
            parts.append(word)
            continue
        done = 0
        for number, (form, text, gap) in enumerate(split):
            begin = word.text.index(text, done)
            done = begin + len(text)
            stop = word.stop if number == len(split) - 1 else word.begin + done
            gap, marks = (gap, "") if number else (word.gap, word.marks)
            sign = word.sign if number == (len(split) - 1) * (word.sign == AFTER) else ""
            parts.append(Word(form, text, gap, word.segment, word.begin + begin, stop, marks, sign))
    return parts


def term_words(term: str, language: Language = ENGLISH) -> list[Word]:
    """The parts of a lexicon's term; none if some of it would be dropped from a transcript."""
    # After a lower-case word, ER and MM are read as the abbreviations that they are here.
    words = spoken_words([(0, f"a {term}", "", True)], language)[1:]
    kept = "".join(word.text for word in words)
    whole = sum(map(str.isalnum, kept)) == sum(map(str.isalnum, term))
    return split_words(words, language) if whole else []


def wording(parts: list[Word]) -> str:
    """The parts as they were written, less whatever was dropped between them."""
    rest = (
        ("" if part.text == "%" else _JOINERS.get(part.gap, " ")) + part.text for part in parts[1:]
    )
    return parts[0].text + "".join(rest)


@lru_cache(maxsize=2**16)
def _split(text: str, is_english: bool) -> tuple[tuple[str, str, int], ...] | None:
    """The form, text and gap of each part, or None for a word that stays as it is."""
    parts = []
    for piece in text.split("-"):
        if is_english and (found := _CONTRACTION.fullmatch(piece)):
            verb, negation = filter(None, found.groups())
            stem = _STEMS.get(verb.lower(), verb.lower())
            parts += [(stem, verb, HYPHEN), ("not", negation, GLUED)]
        elif is_english and (found := _NON.fullmatch(piece)):
            parts += [("non", found[1], HYPHEN), (fold(found[2]), found[2], GLUED)]
        else:
            parts.append((_SYMBOLS.get(piece) or fold(piece), piece, HYPHEN))
    return None if [form for form, _, _ in parts] == [text.lower()] else tuple(parts)


def fold(piece: str) -> str:
    """In lower case and without Latin accents."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", piece.lower()))
    return unicodedata.normalize("NFC", bare).replace("ß", "ss").replace("œ", "oe")
