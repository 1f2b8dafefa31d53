"""Find a lexicon's terms among the words of a narrative."""

from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from narratives.tokens.english import word_set
from narratives.tokens.entries import Entry
from narratives.tokens.inflection import (
    BASE,
    PAST,
    PLURAL,
    POSSESSIVE,
    PRESENT_PARTICIPLE,
    uninflect,
)
from narratives.tokens.languages import ENGLISH, Language, lemma
from narratives.tokens.morphemes import fold, term_words
from narratives.tokens.speech import COMMA, HESITATION, HYPHEN, SPACE, Word

# These change the meaning of the word they are tied to: "anti-fungal" is not "fungal".
_PREFIXES = ("anti", "hyper", "hypo", "intra", "para", "peri", "pre", "pseudo", "semi", "sub", "un")
_SUFFIXES = word_set("like less proof resistant")
# "Crusted" and "biopsied" name a change and an action; "armed" and "spotted" name no site or spot.
_VERBAL_UNITS = ("SEC", "REC")
# In other languages, a word of a term stands for every form of its lemma.
_ANY_FORM = -1
_LONGEST_STUTTER = 8  # repeats of a word inside a term


class Match(NamedTuple):
    """An entry found at `words[start:stop]`."""

    start: int
    stop: int
    entry: Entry


class Term(NamedTuple):
    """One wording, with each word's form, the inflections it accepts and the gap it may follow."""

    entry: Entry
    forms: tuple[str, ...]
    inflections: tuple[int, ...]
    gaps: tuple[int, ...]
    cased: str
    weight: int


# Terms by their words' base forms, joined by spaces. Every beginning of a key is a key too.
Index = dict[str, list[Term]]


def build_index(entries: list[Entry], language: Language = ENGLISH) -> Index:
    """Index the entries' wordings. Of two that are spelt alike, the earlier one wins.

    The index is shared between callers, and must not be changed.
    """
    return _index_of(tuple(entries), language)


@lru_cache(maxsize=2)  # Each command, and each study that is loaded, asks for the same one.
def _index_of(entries: tuple[Entry, ...], language: Language) -> Index:
    index: Index = {}
    respelt = []
    for entry in entries:
        for text in (*entry.terms, *entry.cased_terms):
            if words := term_words(text, language):
                cased = "".join(word.text for word in words) if text in entry.cased_terms else ""
                _add(index, entry, words, cased, language)
                respelt += [(entry, other, cased) for other in _other_spellings(words)]
    for entry, words, cased in respelt:
        _add(index, entry, words, cased, language)
    return index


def find_matches(
    words: list[Word], index: Index, language: Language = ENGLISH, breaks: Container[int] = ()
) -> list[Match]:
    """The matches in spoken order. Where two overlap the longer wins, and then the later.

    The later, because a phrase ends in its head: "dry skin cancer" is about a skin cancer. No
    match runs on into a word whose place is among `breaks`.
    """
    bases = _bases(words, language)
    # In a transcript typed in capitals, TEN is a number.
    case_tells = 4 * sum(not word.text.isupper() for word in words) >= len(words)
    candidates = [
        candidate
        for start, (base, after) in enumerate(pairwise([*bases, ""]))
        if base in index and (index[base] or f"{base} {after}" in index)
        if not _follows_prefix(words, start, language)
        for candidate in _candidates(words, bases, start, index, case_tells, breaks)
    ]
    taken = bytearray(len(words))
    matches = []
    for _, _, start, stop, entry in sorted(candidates, reverse=True):
        if not any(taken[start:stop]):
            taken[start:stop] = b"\1" * (stop - start)
            matches.append(Match(start, stop, entry))
    return sorted(matches)


def _bases(words: list[Word], language: Language) -> list[str]:
    if language is ENGLISH:
        return [uninflect(word.form)[0] for word in words]
    return [_folded_lemma(word.text, language.code) for word in words]


@lru_cache(maxsize=2**18)
def _folded_lemma(text: str, code: str) -> str:
    return fold(lemma(text, code))


def _candidates(
    words: list[Word],
    bases: list[str],
    start: int,
    index: Index,
    case_tells: bool,
    breaks: Container[int],
) -> Iterator[tuple[int, int, int, int, Entry]]:
    key, said, stop = bases[start], [words[start]], start + 1
    while True:
        term = _best_term(index[key], said, case_tells)
        if term and not _precedes_suffix(words, stop):
            yield term.weight, len(said), start, stop, term.entry
        limit = min(stop + _LONGEST_STUTTER, len(words))
        while stop < limit and stop not in breaks and _is_stutter(words, stop):
            stop += 1
        if stop == len(words) or stop in breaks or (key := f"{key} {bases[stop]}") not in index:
            return
        said.append(words[stop])
        stop += 1


def _is_stutter(words: list[Word], place: int) -> bool:
    word = words[place]
    return word.form == words[place - 1].form and SPACE <= word.gap <= COMMA and len(word.form) > 1


def _best_term(terms: list[Term], said: list[Word], case_tells: bool) -> Term | None:
    """The first term spelt just as it was said, or else the first that inflects to it."""
    best = None
    forms = tuple([word.form for word in said])
    for term in terms:
        if len(said) > 1 and any(w.gap > gap for w, gap in zip(said[1:], term.gaps, strict=True)):
            continue
        if term.cased:
            written = "".join(word.text for word in said)
            if case_tells and written in (term.cased, f"{term.cased}s", f"{term.cased}'s"):
                return term
        elif forms == term.forms:
            return term
        elif best is None and all(
            accepted == _ANY_FORM or uninflect(form)[1] & accepted
            for form, accepted in zip(forms, term.inflections, strict=True)
        ):
            best = term
    return best


def _follows_prefix(words: list[Word], start: int, language: Language) -> bool:
    widest = SPACE if language is ENGLISH else HYPHEN  # "un" and "para" are words elsewhere.
    return start > 0 and words[start].gap <= widest and words[start - 1].form in _PREFIXES


def _precedes_suffix(words: list[Word], stop: int) -> bool:
    return stop < len(words) and words[stop].gap == HYPHEN and words[stop].form in _SUFFIXES


def _add(index: Index, entry: Entry, words: list[Word], cased: str, language: Language) -> None:
    forms = tuple(word.form for word in words)
    weight = sum(form not in language.function_words for form in forms)
    # A term may cross the punctuation that it has itself, and the commas of a list: "hand, foot
    # and mouth disease".
    is_list = "and" in forms[2:]
    gaps = tuple(max(word.gap, COMMA if is_list else HESITATION) for word in words[1:])
    inflections = tuple(
        _accepted(word, entry.unit, weight > 1) if language is ENGLISH else _ANY_FORM
        for word in words
    )
    key = ""
    for base in _bases(words, language):
        key = f"{key} {base}".lstrip()
        terms = index.setdefault(key, [])
    terms.append(Term(entry, forms, inflections, gaps, cased, weight))


def _accepted(word: Word, unit: str, in_phrase: bool) -> int:
    """The inflections that may stand for a word of a term.

    A plural or possessive on its own stays one: a shingle is not shingles, nor a hive hives.
    """
    inflection = uninflect(word.form)[1]
    if inflection == BASE:
        verbal = PAST | PRESENT_PARTICIPLE if unit in _VERBAL_UNITS else 0
        return BASE | PLURAL | POSSESSIVE | verbal
    if inflection == PLURAL or (inflection == POSSESSIVE and word.text[0].isupper()):
        return PLURAL | POSSESSIVE | (BASE if in_phrase else 0)
    return PLURAL | POSSESSIVE if inflection == POSSESSIVE else inflection


def _other_spellings(words: list[Word]) -> Iterator[list[Word]]:
    """A term with its hyphen closed up, its prefix set apart, or its letters said one by one."""
    for place, word in enumerate(words):
        before, after = words[:place], words[place + 1 :]
        if place and word.gap == HYPHEN and before[-1].form != "non" and len(word.form) > 2:
            left = before[-1]
            joined = left._replace(form=left.form + word.form, text=left.text + word.text)
            yield [*before[:-1], joined, *after]
        for prefix in (*_PREFIXES, "post"):
            if word.form.startswith(prefix) and len(word.form) > len(prefix) + 3:
                cut = len(prefix)
                head = word._replace(form=prefix, text=word.text[:cut])
                yield [*before, head, Word(word.form[cut:], word.text[cut:], HYPHEN, 0), *after]
    text = words[0].text
    if len(words) == 1 and 3 <= len(text) <= 5 and text.isalpha() and text.isupper():
        yield [Word(letter.lower(), letter, SPACE, 0) for letter in text]
