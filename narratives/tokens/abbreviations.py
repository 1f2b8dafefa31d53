"""Abbreviations that a narrative defines for itself: "granuloma annulare (GA)"."""

from collections.abc import Iterator

from narratives.tokens.english import FUNCTION_WORDS
from narratives.tokens.entries import Entry, looks_like_acronym
from narratives.tokens.matching import Match
from narratives.tokens.speech import CLAUSE, COMMA, SPACE, Word

# What may lead from a term to its abbreviation, and from an abbreviation to its term.
_TO_SHORT = {
    tuple(phrase.split())
    for phrase in ("or", "aka", "abbreviated", "abbreviated as", "known as", "also known as")
}
_TO_LONG = {("stands", "for"), ("is", "short", "for"), ("short", "for"), ("meaning",), ("ie",)}


def follow_abbreviations(words: list[Word], matches: list[Match]) -> list[Match]:
    """The matches, with each defined abbreviation read as defined from there to the end.

    One that is defined as something which the lexicon lacks no longer matches at all.
    """
    places = [
        place
        for place, word in enumerate(words)
        if word.text != word.form and looks_like_acronym(word.text)
    ]
    if not places:
        return matches
    at = {place: match for match in matches for place in range(match.start, match.stop)}
    found = {match.start: match for match in matches}
    meanings: dict[str, Entry | None] = {}
    for place in places:
        listed = at.get(place)
        if listed and listed.stop - listed.start > 1:
            continue
        short = words[place].text.removesuffix("'s").removesuffix("s")
        for meaning in _definitions(words, at, place, short.lower()):
            meanings[short] = meaning
            break
        if short in meanings:
            found.pop(place, None)
            if entry := meanings[short]:
                found[place] = Match(place, place + 1, entry)
    return [found[start] for start in sorted(found)]


def _definitions(
    words: list[Word], at: dict[int, Match], place: int, letters: str
) -> Iterator[Entry | None]:
    """What the abbreviation at `place` is said there to mean."""
    for stop in _long_form_stops(words, place):
        term = at.get(stop - 1)
        if term and _abbreviates(letters, words[term.start : stop]):
            yield term.entry
        elif spelt := _spelt_out(letters, words[max(stop - 2 * len(letters), 0) : stop]):
            if "(" not in words[place].marks:
                continue
            if term and term.stop - term.start > 1:
                yield term.entry  # "chronic plaque psoriasis (CPP)"
            elif place in at and not _shares_a_word(at[place].entry, spelt):
                yield None
    for start in _long_form_starts(words, place):
        term = at.get(start)
        if term and term.start == start and _abbreviates(letters, words[start : term.stop]):
            yield term.entry


def _long_form_stops(words: list[Word], place: int) -> Iterator[int]:
    if place and words[place].gap <= CLAUSE and _is_set_off(words, place):
        yield place
    for length in (1, 2, 3):
        stop = place - length
        if stop <= 0 or tuple(word.form for word in words[stop:place]) not in _TO_SHORT:
            continue
        # "Psoriasis or PRP" offers two diagnoses; "granuloma annulare, or GA, is" names one.
        if words[stop].form != "or" or (words[stop].gap == COMMA and _goes_on(words, place)):
            yield stop


def _goes_on(words: list[Word], place: int) -> bool:
    return place + 1 < len(words) and words[place + 1].gap == COMMA


def _is_set_off(words: list[Word], place: int) -> bool:
    closes = place + 1 == len(words) or words[place + 1].gap >= COMMA
    return closes and any(mark in words[place].marks for mark in "(=")


def _long_form_starts(words: list[Word], place: int) -> Iterator[int]:
    after = words[place + 1 : place + 4]
    if after and after[0].gap <= CLAUSE:
        if any(mark in after[0].marks for mark in "(="):
            yield place + 1
        for length in (1, 2, 3):
            if tuple(word.form for word in after[:length]) in _TO_LONG:
                yield place + 1 + length


def _abbreviates(letters: str, long_form: list[Word]) -> bool:
    """Whether the letters come in this order in the words, and begin where they do."""
    spelling = "".join(word.form for word in long_form)
    rest = iter(spelling)
    is_shorter = len(spelling) > len(letters) + 1
    return is_shorter and spelling[0] == letters[0] and all(letter in rest for letter in letters)


def _spelt_out(letters: str, before: list[Word]) -> list[Word]:
    """The last words, if their initials are the letters."""
    last = [word for word in before if word.form not in FUNCTION_WORDS][-len(letters) :]
    is_tied = all(word.gap <= SPACE for word in last[1:])
    return last if is_tied and "".join(word.form[0] for word in last) == letters else []


def _shares_a_word(entry: Entry, words: list[Word]) -> bool:
    """Whether "basal cell cancer" may be one more wording of the lexicon's own concept."""
    known = {word[:5] for term in (entry.concept, *entry.terms) for word in term.lower().split()}
    return any(word.form[:5] in known for word in words)
