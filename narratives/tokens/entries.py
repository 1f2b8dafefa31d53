"""A lexicon's entries: how wordings are sorted into them, and how several lexicons become one."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from narratives.tokens.english import EVERYDAY_INITIALS, EVERYDAY_TERMS, FUNCTION_WORDS, SHORT_WORDS
from narratives.tokens.inflection import in_dictionary, uninflect


class Entry(NamedTuple):
    """One concept. `terms` match in any letter case, `cased_terms` only as they are written."""

    concept: str
    unit: str
    parent: str
    terms: tuple[str, ...]
    cased_terms: tuple[str, ...]
    definition: str = ""  # for relatedness; it plays no part in matching


def make_entry(
    concept: str, unit: str, parent: str, synonyms: Iterable[str], abbreviations: Iterable[str]
) -> Entry:
    """An entry in which an abbreviation keeps its case only if it also spells an everyday word."""
    terms, cased = [_tidy(synonym) for synonym in synonyms], list[str]()
    for abbreviation in map(_tidy, abbreviations):
        (cased if _spells_a_word(abbreviation) else terms).append(abbreviation)
    wordings = tuple(dict.fromkeys(terms)), tuple(dict.fromkeys(cased))
    return Entry(_tidy(concept), unit, _tidy(parent), *wordings)


def vocabulary_entries(records: Iterable[tuple[str, str, str, list[str]]]) -> list[Entry]:
    """Entries from a vocabulary that was not written for matching speech.

    Each record is a name, a unit, a parent and synonyms. Left out are everyday words, wordings of
    under three characters, and synonyms that several concepts share, which could mean any of them.
    """
    records = list(records)
    names = {name.casefold() for name, *_ in records}
    senses = {(s.casefold(), name.casefold()) for name, _, _, synonyms in records for s in synonyms}
    claims = Counter(synonym for synonym, _ in senses)
    entries = []
    for name, unit, parent, synonyms in records:
        own = [
            synonym
            for synonym in synonyms
            if claims[synonym.casefold()] == 1 and synonym.casefold() not in names
        ]
        if kept := [w for w in (name, *own) if len(w) > 2 and not _is_everyday(w)]:
            acronyms = [wording for wording in kept if looks_like_acronym(wording)]
            # Mondo gives "pie" as well as PIE.
            capitals = {acronym.upper() for acronym in acronyms}
            spelt_out = [wording for wording in kept if wording.upper() not in capitals]
            entries.append(make_entry(name, unit, parent, spelt_out, acronyms))
    return entries


def merge(lexicons: Iterable[list[Entry]]) -> list[Entry]:
    """One list, in order of precedence.

    A concept whose name an earlier lexicon knows, as a name or a synonym, is that lexicon's
    concept: it adds its wordings to it, and its unit and definition if there was none.
    """
    merged: list[Entry] = []
    owners: dict[str, int] = {}
    for lexicon in lexicons:
        earlier = dict(owners)
        for entry in lexicon:
            name = entry.concept.casefold()
            place = earlier.get(name)
            if place is None:
                place = len(merged)
                merged.append(entry._replace(terms=(), cased_terms=()))
            old = merged[place]
            terms = [term for term in entry.terms if term.casefold() not in earlier]
            cased = [term for term in entry.cased_terms if term.casefold() not in earlier]
            merged[place] = old._replace(
                unit=old.unit or entry.unit,
                definition=old.definition or entry.definition,
                terms=(*old.terms, *terms),
                cased_terms=(*old.cased_terms, *cased),
            )
            for wording in (name, *terms):
                owners.setdefault(wording.casefold(), place)
    return merged


def looks_like_acronym(wording: str) -> bool:
    """Whether a wording is one short word with a capital after its first letter: BCC, HbA1c."""
    return len(wording) <= 6 and " " not in wording and wording[1:] != wording[1:].lower()


def _tidy(name: str) -> str:
    """One spelling for names that look alike, since a name is a token."""
    return " ".join(name.replace("\u2019", "'").split())


def _spells_a_word(abbreviation: str) -> bool:
    form = abbreviation.lower().replace(".", "")
    if len(form) <= 2:
        return len(form) == 1 or form in SHORT_WORDS
    return form in FUNCTION_WORDS or form in EVERYDAY_INITIALS or in_dictionary(form)


def _is_everyday(wording: str) -> bool:
    forms = wording.lower().split()
    if all(form in FUNCTION_WORDS for form in forms):
        return True
    return len(forms) == 1 and not EVERYDAY_TERMS.isdisjoint([forms[0], uninflect(forms[0])[0]])
