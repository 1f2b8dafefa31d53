"""From a narrative's words to its concept tokens, and an account of the words left over."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pandas as pd

from narratives.tokens.matching import Match
from narratives.tokens.morphemes import wording
from narratives.tokens.negation import Assertions
from narratives.tokens.speech import SPACE, TURN, Word
from narratives.tokens.table import Token, concept_token

# What a speaker says again along with a repeated concept: "a papule, uh, a papule".
_RESTARTS = frozenset({"a", "an", "the", "no", "not", "non"})
_LONGEST_UNMATCHED = 3
_CONTEXT = 6


def concept_tokens(
    words: list[Word], matches: list[Match], said: Assertions, annotated: list[str]
) -> list[Token]:
    """One token a match; one for a concept that is repeated at once, timed to cover both.

    `annotated` is the unit of each segment. A repeat that is annotated otherwise is kept.
    """
    tokens: list[Token] = []
    previous_stop = 0
    for start, stop, entry in matches:
        is_negated = start in said.negated
        token = concept_token(entry.concept, is_negated)
        first, last = words[start].segment, words[stop - 1].segment
        span = _span(words, start, stop, said.negated.get(start), previous_stop)
        if (
            tokens
            and tokens[-1].token == token
            and annotated[first] == annotated[tokens[-1].first]
            and all(word.form in _RESTARTS for word in words[previous_stop:start])
            and all(word.gap < TURN for word in words[previous_stop : start + 1])
        ):
            tokens[-1] = tokens[-1]._replace(last=last, stop=span[1])
        else:
            names = token, wording(words[start:stop]), entry.concept, entry.unit
            context = said.contexts.get(start, "")
            tokens.append(Token(*names, is_negated, first, last, *span, context))
        previous_stop = stop
    return tokens


def _span(
    words: list[Word], start: int, stop: int, cue: int | None, earliest: int
) -> tuple[int, int]:
    """The characters of a match, and of a cue that comes just before it: "no scale"."""
    first = words[start]
    if cue == start - 1 >= earliest and words[start - 1].segment == first.segment:
        first = words[start - 1]
    return first.begin, words[stop - 1].stop


def coverage(words: list[Word], matches: list[Match], grammar: frozenset[str]) -> tuple[int, int]:
    """How many content words lie inside a match, and how many there are. `grammar` has the rest."""
    content = _are_content(words, grammar)
    return sum(sum(content[start:stop]) for start, stop, _ in matches), sum(content)


def unmatched_terms(
    narratives: Iterable[tuple[str, list[Word], list[Match]]],
    min_count: int,
    grammar: frozenset[str],
) -> pd.DataFrame:
    """Runs of up to three content words outside every match, the most frequent first."""
    counts: Counter[tuple[str, ...]] = Counter()
    ids: dict[tuple[str, ...], set[str]] = {}
    first_use = {}
    for id_, words, matches in narratives:
        for start, stop in _unmatched_spans(words, matches, grammar):
            term = tuple([word.form for word in words[start:stop]])
            counts[term] += 1
            if term not in ids:
                ids[term], first_use[term] = set(), (id_, words, start, stop)
            ids[term].add(id_)
    frequent = {term: count for term, count in counts.most_common() if count >= min_count}
    # A word that is only ever said as part of a longer term is listed as that term.
    parts = {
        part
        for term, count in frequent.items()
        for part in (term[1:], term[:-1])
        if frequent.get(part) == count
    }
    rows = []
    for term, count in frequent.items():
        if term not in parts:
            id_, words, start, stop = first_use[term]
            context = wording(words[max(start - _CONTEXT, 0) : stop + _CONTEXT])
            rows.append((wording(words[start:stop]).lower(), count, len(ids[term]), id_, context))
    types = {"term": str, "count": "int64", "narratives": "int64", "id": str, "context": str}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _unmatched_spans(
    words: list[Word], matches: list[Match], grammar: frozenset[str]
) -> Iterator[tuple[int, int]]:
    free = _are_content(words, grammar)
    for start, stop, _ in matches:
        free[start:stop] = [False] * (stop - start)
    for start in range(len(words)):
        for last in range(start, min(start + _LONGEST_UNMATCHED, len(words))):
            if not free[last] or (last > start and words[last].gap > SPACE):
                break
            yield start, last + 1


def _are_content(words: list[Word], grammar: frozenset[str]) -> list[bool]:
    return [word.form not in grammar and not word.form[0].isdigit() for word in words]
